//! The messages between us and a supervisor.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use bytesize::ByteSize;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::exec::os::launch::{Confinement, Launch};
use crate::exec::run::{Ending, Limits, Usage};

/// The first message to a supervisor.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub scratch: OsString,
    pub confinement: Confinement,
    /// A `clone` that carries this number does not wait at the fork gate.
    pub token: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Left out when it is the same as in the last request.
    pub launch: Option<Launch>,
    pub args: Vec<OsString>,
    #[serde(with = "LimitsForm")]
    pub limits: Limits,
    /// The descriptor numbers that the program gets for the files sent after this message.
    pub numbers: Vec<RawFd>,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Ended(Ending, #[serde(with = "UsageForm")] Usage),
    /// The program could not be started, for this reason.
    Failed(String),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Limits")]
struct LimitsForm {
    cpu: Duration,
    wall: Duration,
    #[serde(with = "SizeForm")]
    memory: ByteSize,
    #[serde(with = "SizeForm")]
    output: ByteSize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Usage")]
struct UsageForm {
    cpu: Duration,
    wall: Duration,
    #[serde(with = "SizeForm")]
    memory: ByteSize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ByteSize")]
struct SizeForm(u64);

pub fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut frame = vec![0; 4];
    serde_json::to_writer(&mut frame, message)?;
    let length = u32::try_from(frame.len() - 4).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&length.to_ne_bytes());
    socket.write_all(&frame)
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<T> {
    let mut length = [0; 4];
    socket.read_exact(&mut length)?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok(serde_json::from_slice(&body)?)
}

const MAX_FILES: usize = 4;

pub fn send_files(socket: &UnixStream, files: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    assert!(control.push(SendAncillaryMessage::ScmRights(files)));
    sendmsg(
        socket,
        &[IoSlice::new(&[0])],
        &mut control,
        SendFlags::empty(),
    )?;
    Ok(())
}

pub fn receive_files(socket: &UnixStream) -> io::Result<Vec<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut byte = [0];
    recvmsg(
        socket,
        &mut [IoSliceMut::new(&mut byte)],
        &mut control,
        RecvFlags::empty(),
    )?;
    let Some(RecvAncillaryMessage::ScmRights(files)) = control.drain().next() else {
        return Err(io::ErrorKind::UnexpectedEof.into());
    };
    files
        .map(|file| {
            rustix::io::fcntl_setfd(&file, rustix::io::FdFlags::CLOEXEC)?;
            Ok(file)
        })
        .collect()
}
