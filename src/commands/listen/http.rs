//! A loopback HTTP server that takes JSON from browser extensions and local programs, but not from web pages.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::base::text::decode;
use crate::base::{Context, Events, Result};
use crate::problem::cases::import::MAX_BYTES;

/// The extension sends to all of these. The last ones belong to editors that may be started later.
const USUAL_PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_CONNECTIONS: usize = 32;
/// How long a client may take to send its whole request.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    MethodNotAllowed = 405,
    LengthRequired = 411,
    ContentTooLarge = 413,
    UnsupportedMediaType = 415,
    InternalServerError = 500,
}

#[derive(Debug, PartialEq, Eq)]
struct Refusal(Status, &'static str);

pub struct Request {
    pub body: String,
    stream: TcpStream,
}

impl Request {
    pub fn answer(self, status: Status) {
        answer(&self.stream, status);
    }
}

pub struct Server {
    pub port: u16,
    listeners: Vec<TcpListener>,
    /// Each connection's thread holds a copy, so the count of copies is that of connections.
    sender: Arc<Sender<Result<Request, Refusal>>>,
    requests: Receiver<Result<Request, Refusal>>,
}

impl Server {
    /// Listens on `port`, or on the first free one of those that the extension sends to.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let Some(port) = port else {
            let free = USUAL_PORTS.into_iter().find_map(|port| Self::on(port).ok());
            return free
                .ok_or("choose another with --port, and add it to the extension's options")
                .or_input(|| "every port that Competitive Companion sends to is taken");
        };
        Self::on(port).or_input(|| format!("cannot listen on port {port}"))
    }

    fn on(port: u16) -> io::Result<Self> {
        let mut listeners = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port))?];
        let port = listeners[0].local_addr()?.port();
        // Browsers try `localhost` over IPv6 first, so another program there would get the problems.
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
            bound => listeners.extend(bound),
        }
        for listener in &listeners {
            listener.set_nonblocking(true)?;
        }
        let (sender, requests) = mpsc::channel();
        Ok(Self {
            port,
            listeners,
            sender: Arc::new(sender),
            requests,
        })
    }

    /// The next accepted request, if one comes within a few milliseconds.
    pub fn next(&self, events: &Events) -> Option<Request> {
        for listener in &self.listeners {
            // A thread each, because browsers open spare connections and send nothing on them.
            while Arc::strong_count(&self.sender) <= MAX_CONNECTIONS
                && let Ok((stream, _)) = listener.accept()
            {
                let sender = Arc::clone(&self.sender);
                thread::spawn(move || serve(stream, &sender));
            }
        }
        self.requests
            .recv_timeout(POLL)
            .ok()?
            .map_err(|Refusal(_, why)| events.notice(format!("refused a request: {why}")))
            .ok()
    }
}

fn serve(stream: TcpStream, sender: &Sender<Result<Request, Refusal>>) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    let mut client = Client {
        stream: &stream,
        deadline: Instant::now() + PATIENCE,
    };
    // Sending fails only once the server is gone, when nobody is left to tell.
    match client.body()? {
        Ok(body) => drop(sender.send(Ok(Request { body, stream }))),
        Err(refusal) => {
            let status = refusal.0;
            drop(sender.send(Err(refusal)));
            answer(&stream, status);
            // Closing with unread data would reset the connection before the client saw the answer.
            io::copy(&mut client, &mut io::sink())?;
        }
    }
    Ok(())
}

/// The extension ignores answers and may have hung up, so a failure to send one does not matter.
fn answer(mut stream: &TcpStream, status: Status) {
    let code = status as u16;
    let head =
        format!("HTTP/1.1 {code} {status:?}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(head.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
}

/// A connection whose reads fail after the deadline.
struct Client<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Client<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is itself an error.
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Client<'_> {
    fn body(&mut self) -> io::Result<Result<String, Refusal>> {
        let (mut buffer, mut filled) = (vec![0; MAX_HEAD_BYTES], 0);
        loop {
            filled += match self.read(&mut buffer[filled..])? {
                0 => return Err(ErrorKind::UnexpectedEof.into()),
                count => count,
            };
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut head = httparse::Request::new(&mut headers);
            let start = match head.parse(&buffer[..filled]) {
                Ok(httparse::Status::Complete(start)) => start,
                Ok(httparse::Status::Partial) if filled < MAX_HEAD_BYTES => continue,
                _ => {
                    return Ok(Err(Refusal(
                        Status::BadRequest,
                        "it is not HTTP, or its headers are too long",
                    )));
                }
            };
            let length = match admit(&head) {
                Ok(length) => length,
                Err(refusal) => return Ok(Err(refusal)),
            };
            if header(&head, "expect").is_some() {
                self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
            }
            let mut body = Vec::new();
            buffer[start..filled]
                .chain(self)
                .take(length)
                .read_to_end(&mut body)?;
            return Ok(Ok(decode(&body)));
        }
    }
}

fn header(head: &httparse::Request<'_, '_>, name: &str) -> Option<String> {
    let found = head
        .headers
        .iter()
        .find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).to_ascii_lowercase())
}

/// The length of the body, if the request may be read.
fn admit(head: &httparse::Request<'_, '_>) -> Result<u64, Refusal> {
    const EXTENSIONS: [&str; 3] = [
        "chrome-extension://",
        "moz-extension://",
        "safari-web-extension://",
    ];
    // A browser names the sender of every POST in `Origin`, and a page cannot change that.
    let is_from_page = header(head, "origin")
        .is_some_and(|origin| !EXTENSIONS.iter().any(|scheme| origin.starts_with(scheme)));
    // A site whose own name resolves to the loopback address still has that name in `Host`.
    let is_for_other_host = header(head, "host").is_some_and(|host| {
        let name = host.rsplit_once(':').map_or(&*host, |(name, _port)| name);
        !["localhost", "127.0.0.1", "[::1]"].contains(&name)
    });
    if is_from_page || is_for_other_host {
        return Err(Refusal(Status::Forbidden, "it comes from a web page"));
    }
    if head.method != Some("POST") {
        return Err(Refusal(Status::MethodNotAllowed, "it is not a POST"));
    }
    // A page can send this type only after asking for permission, which is never given.
    let media_type = header(head, "content-type").unwrap_or_default();
    if media_type.split(';').next().map(str::trim) != Some("application/json") {
        return Err(Refusal(
            Status::UnsupportedMediaType,
            "its Content-Type is not application/json",
        ));
    }
    match header(head, "content-length").and_then(|length| length.parse().ok()) {
        None => Err(Refusal(Status::LengthRequired, "it has no Content-Length")),
        Some(length) if length > MAX_BYTES => Err(Refusal(
            Status::ContentTooLarge,
            "it is larger than the limit of 16 MiB",
        )),
        Some(length) => Ok(length),
    }
}
