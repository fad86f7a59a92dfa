//! Linux, macOS and other Unix systems.
//!
//! Programs are children of a small supervisor process, not of ours. Our memory is then never
//! counted as theirs, and they are killed even if we are.

mod server;
mod spawn;
mod supervise;
mod supervisor;
mod wire;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "generic.rs")]
mod kernel;

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::process::ExitCode;

use bytesize::ByteSize;
use rustix::fs::OFlags;
use rustix::process::{Resource, getrlimit};

pub use kernel::{ProcessTree, confinement_gaps, release, stream_file};
pub use server::{Server, WARM_STARTS};
pub use signal_hook::low_level::signal_name;
pub use std::os::unix::fs::symlink;
pub use supervisor::Supervisor;

/// The names of the pipes that a program opens itself: the one to read, then the one to write.
/// Unlike a named FIFO, opening one never waits for the other side, which may have ended.
pub const PIPE_PATHS: [&str; 2] = ["/dev/fd/196", "/dev/fd/197"];

/// If this process was started as a supervisor, does that job and gives its exit code.
pub fn serve_if_helper() -> Option<ExitCode> {
    (std::env::args_os().next()? == supervise::NAME).then(supervise::serve)
}

/// The hard limit on stacks that we inherited, if there is one.
pub fn stack_ceiling() -> Option<ByteSize> {
    getrlimit(Resource::Stack).maximum.map(ByteSize)
}

/// The hard limit on address space or data that we inherited, if there is one, with its `ulimit` flag.
pub fn address_space_cap() -> Option<(&'static str, ByteSize)> {
    let cap = |(flag, resource)| Some((flag, ByteSize(getrlimit(resource).maximum?)));
    [("-v", Resource::As), ("-d", Resource::Data)]
        .into_iter()
        .find_map(cap)
}

/// Undoes any change that a program made to the flags of a stream that it shared with us.
pub fn reset_flags(file: &File, appends: bool) -> io::Result<()> {
    let mut flags = OFlags::empty();
    flags.set(OFlags::APPEND, appends);
    Ok(rustix::fs::fcntl_setfl(file, flags)?)
}

/// Opens a file that a program made, without following a link or waiting on a FIFO.
pub fn open_untrusted(path: &Path) -> io::Result<File> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    File::options().read(true).custom_flags(flags).open(path)
}

pub fn is_executable(_path: &Path, metadata: &Metadata) -> bool {
    metadata.permissions().mode() & 0o111 != 0
}

/// For a folder, this also lets its owner list and change it.
pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Creates a new file that is as executable as the umask allows.
pub fn create_executable(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create_new(true).mode(0o777).open(path)
}

/// Creates a folder that only this user can enter, with its parents. One that exists must be writable.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
}

/// Makes a temporary folder one that only this user can enter.
pub fn keep_private(folder: &mut tempfile::Builder<'_, '_>) {
    folder.permissions(Permissions::from_mode(0o700));
}
