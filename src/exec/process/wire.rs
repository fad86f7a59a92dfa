//! The messages between us and a keeper.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use bytesize::ByteSize;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::launch::Guard;
use super::{Ending, Launch, Limits, Usage};

/// The first message to a keeper.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub scratch: OsString,
    pub guard: Guard,
    /// A `clone` that carries this number does not wait for the keeper's leave.
    pub pass: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    /// Left out when it is the same as in the last order.
    pub launch: Option<Launch>,
    pub args: Vec<OsString>,
    #[serde(with = "LimitsForm")]
    pub limits: Limits,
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

/// Paths as bytes: serde's own form refuses those that are not UTF-8.
pub mod paths {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<'a, S: Serializer>(
        paths: impl IntoIterator<Item = &'a PathBuf>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(paths.into_iter().map(|path| path.as_os_str()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Paths>(from: D) -> Result<T, D::Error> {
        let names = Vec::<OsString>::deserialize(from)?;
        Ok(T::of(names.into_iter().map(PathBuf::from).collect()))
    }

    pub trait Paths {
        fn of(paths: Vec<PathBuf>) -> Self;
    }

    impl Paths for Vec<PathBuf> {
        fn of(paths: Vec<PathBuf>) -> Self {
            paths
        }
    }

    impl Paths for Option<PathBuf> {
        fn of(mut paths: Vec<PathBuf>) -> Self {
            paths.pop()
        }
    }
}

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
