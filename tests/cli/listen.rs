//! `listen`, with this test in the place of the browser.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Desk, have};

const EXTENSION: &str =
    "Host: localhost:1\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

const STATEMENT: &str = "Input\nThe only line contains two integers a and b (1 <= a, b <= 10).\n\
    Output\nPrint their sum.\nSample Input 1\n1 2\nSample Output 1\n3\n";

struct Listener {
    child: Child,
    port: u16,
}

impl Listener {
    fn once(desk: &Desk) -> Self {
        let mut command = desk.command();
        command.args(["listen", "--port", "0", "--once", "--out", "out"]);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let port = line.split([':', ' ']).find_map(|word| word.parse().ok());
        Self {
            child,
            port: port.unwrap(),
        }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Sends the bytes of a request, and gives the answer's status.
    fn send(&self, request: &str) -> u16 {
        let (mut stream, mut answer) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(!answer.contains("Access-Control"), "{answer}");
        answer.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, headers: &str, body: &Value) -> u16 {
        let body = body.to_string();
        let length = body.len();
        self.send(&format!(
            "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}"
        ))
    }

    /// What it printed, once it has ended by itself.
    fn finish(mut self) -> String {
        let mut printed = String::new();
        self.child
            .stdout
            .take()
            .unwrap()
            .read_to_string(&mut printed)
            .unwrap();
        assert!(self.child.wait().unwrap().success());
        printed.replace('\\', "/")
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn task(name: &str, url: &str, batch_size: u32) -> Value {
    json!({
        "name": name, "url": url, "timeLimit": 1500, "memoryLimit": 128, "interactive": false,
        "tests": [{ "input": "1 2\r\n", "output": "3" }, { "input": "5 5\n", "output": "10\n" }],
        "input": { "type": "stdin" }, "output": { "type": "stdout" },
        "batch": { "id": "one", "size": batch_size },
    })
}

#[test]
fn a_contest_becomes_folders_that_are_ready_to_test() {
    let desk = Desk::new();
    let listener = Listener::once(&desk);
    let _idle = listener.connect();
    let mut interactive = task("../B. Guess", "https://judge.example/b", 3);
    interactive["interactive"] = true.into();
    for task in [
        task("A. Sum", "https://judge.example/a", 3),
        interactive,
        task("A. Sum", "https://judge.example/other", 3),
    ] {
        assert_eq!(listener.post(EXTENSION, &task), 200);
    }
    assert_eq!(
        listener.finish(),
        "out/a-sum: 2 samples\nout/b-guess: interactive, so it needs an interactor and cases of yours\n\
         out/a-sum-2: 2 samples\n"
    );
    assert_eq!(desk.read("out/a-sum/cases/sample-1.in"), "1 2\n");
    assert!(!desk.path("out/b-guess/cases").exists());
    assert!(
        desk.read("out/b-guess/problem.toml")
            .contains("\ninteractive = true\n")
    );
    assert!(desk.read("out/b-guess/dialogues.txt").contains("5 5"));
    if have("python3") {
        desk.write("a.py", "print(sum(map(int, input().split())))");
        desk.run("test a.py -p out/a-sum").exits(0);
    }

    desk.write("page.txt", STATEMENT);
    desk.run("init --statement page.txt --out out/a-sum")
        .exits(0);
    desk.write("big.in", "11 1\n")
        .run("validate big.in -p out/a-sum")
        .exits(1);

    let edited = desk.read("out/a-sum/problem.toml").replace("1.5s", "9s");
    desk.write("out/a-sum/problem.toml", &edited)
        .write("out/a-sum/cases/sample-1.out", "mine");
    let listener = Listener::once(&desk);
    listener.post(EXTENSION, &task("A. Sum", "https://judge.example/a", 1));
    assert!(listener.finish().contains("already there"));
    assert!(edited.contains("time_limit = \"9s\"\nmemory_limit = \"128MiB\""));
    assert_eq!(desk.read("out/a-sum/problem.toml"), edited);
    assert_eq!(desk.read("out/a-sum/cases/sample-1.out"), "mine");
}

#[test]
fn web_pages_and_bad_requests_are_refused_and_leave_nothing() {
    let desk = Desk::new();
    let listener = Listener::once(&desk);
    let good = task("A", "https://judge.example/a", 1);
    for (from, to, status) in [
        ("chrome-extension://abc", "https://page.example", 403),
        ("chrome-extension://abc", "null", 403),
        ("localhost", "localhost.page.example", 403),
        ("application/json", "text/plain", 415),
    ] {
        assert_eq!(
            listener.post(&EXTENSION.replace(from, to), &good),
            status,
            "{to}"
        );
    }
    assert_eq!(listener.post(EXTENSION, &json!({ "name": "A" })), 400);
    for (request, status) in [
        (format!("OPTIONS / HTTP/1.1\r\n{EXTENSION}\r\n\r\n"), 405),
        (format!("POST / HTTP/1.1\r\n{EXTENSION}\r\n\r\n"), 411),
        (
            format!("POST / HTTP/1.1\r\n{EXTENSION}\r\nContent-Length: 16777217\r\n\r\n"),
            413,
        ),
        (
            format!("POST / HTTP/1.1\r\nCookie: {}", "a".repeat(20_000)),
            400,
        ),
    ] {
        assert_eq!(listener.send(&request), status);
    }
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 0);
    assert_eq!(listener.post(EXTENSION, &good), 200);
    assert_eq!(listener.finish(), "out/a: 2 samples\n");
}

#[test]
fn import_keeps_the_limits_too() {
    let desk = Desk::new();
    let mut task = task("A", "https://judge.example/a", 1);
    desk.write("a.json", task.to_string());
    desk.run("import a.json --dry-run").exits(0);
    assert!(!desk.path("problem.toml").exists());
    desk.run("import a.json").exits(0);
    let written = desk.read("problem.toml");
    assert!(written.contains("time_limit = \"1.5s\"\nmemory_limit = \"128MiB\""));

    task["timeLimit"] = 3000.into();
    desk.write("a.json", task.to_string());
    desk.run("import a.json")
        .exits(0)
        .says("states time_limit = \"3s\"; add");
    assert_eq!(desk.read("problem.toml"), written);
}
