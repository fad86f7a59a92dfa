//! Windows.
//!
//! Programs are our own children, each in a Job Object that measures it and kills all that it
//! starts. Nothing is confined, and every run is cold.

mod job;
mod supervisor;

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::ExitCode;

use bytesize::ByteSize;

use super::launch::{Job, Launch};
use crate::base::files;
use crate::exec::run::{Limits, MAX_STACK, Run};
pub use job::ProcessTree;
pub use signal_hook::low_level::signal_name;
pub use supervisor::Supervisor;
pub use tempfile::tempfile as stream_file;

pub const WARM_STARTS: bool = false;
/// Never opened: the supervisor refuses to start a program that would need them.
pub const PIPE_PATHS: [&str; 2] = ["NUL", "NUL"];

/// Never needed, since a program is never seen to close a pipe.
pub fn release(_pipe: &std::io::PipeWriter) -> std::io::Result<()> {
    Ok(())
}

/// There is no `fork` to start a warm copy with, so there is no server.
pub enum Server {}

impl Server {
    pub fn start(_: Launch, _: Limits) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn suits(&self, _: Limits) -> bool {
        match *self {}
    }

    pub fn run(&mut self, _: Job<'_>) -> io::Result<(Run, bool)> {
        match *self {}
    }
}

pub fn address_space_cap() -> Option<(&'static str, ByteSize)> {
    None
}

pub fn confinement_gaps() -> Vec<&'static str> {
    vec!["using your files, the network and other processes"]
}

/// No process is started as a helper.
pub fn serve_if_helper() -> Option<ExitCode> {
    None
}

/// Stacks have no inherited limit. Each executable states its own.
pub fn stack_ceiling() -> Option<ByteSize> {
    None
}

/// A program cannot change how our handle to a stream behaves.
pub fn reset_flags(_: &File, _appends: bool) -> io::Result<()> {
    Ok(())
}

/// Opens a file that a program wrote its answer to, with the line ends of any other output.
pub fn open_untrusted(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).write(true).open(path)?;
    supervisor::use_line_feeds(&file)?;
    file.rewind()?;
    Ok(file)
}

pub fn is_executable(path: &Path, _: &Metadata) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["exe", "com", "bat", "cmd"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Readies a program that was just linked, by giving it a judge's stack in place of the usual 1 or 2 MiB.
///
/// The size is a field of the executable's header. Setting it there works for every compiler and linker.
pub fn make_executable(path: &Path) -> io::Result<()> {
    const HEADER_POINTER: u64 = 0x3c;
    const OPTIONAL_HEADER: usize = 24;
    const STACK_RESERVE: usize = OPTIONAL_HEADER + 72;
    if path.is_dir() {
        return Ok(());
    }
    let mut file = File::options().read(true).write(true).open(path)?;
    let (mut pointer, mut header) = ([0; 4], [0; STACK_RESERVE]);
    file.seek(SeekFrom::Start(HEADER_POINTER))?;
    let read = file.read_exact(&mut pointer).and_then(|()| {
        file.seek(SeekFrom::Start(u32::from_le_bytes(pointer).into()))?;
        file.read_exact(&mut header)
    });
    // A language of the user's may build something else, such as a script.
    if read.is_err() || !header.starts_with(b"PE\0\0") {
        return Ok(());
    }
    match header[OPTIONAL_HEADER..] {
        [0x0b, 0x02, ..] => file.write_all(&MAX_STACK.0.to_le_bytes()),
        // A 32-bit program has only 2 GiB of addresses for everything.
        _ => file.write_all(&(256_u32 << 20).to_le_bytes()),
    }
}

pub fn create_executable(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// The user's cache and temporary folders are private already, and what is made in them inherits that.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn keep_private(_: &mut tempfile::Builder<'_, '_>) {}

/// Copies the file, since making a link takes a privilege that most users lack.
pub fn symlink(original: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    let link = link.as_ref();
    fs::copy(files::parent(link).join(original), link).map(drop)
}
