//! Landlock: which files a confined program may use, and whom it may signal.

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use crate::exec::os::launch::Access;

/// Installed software. Not all of `/usr` or `/opt`: people keep projects in `/usr/src` and there.
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const BELOW_PREFIXES: [&str; 8] = [
    "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share",
];

/// What loaders and language runtimes read besides.
const SYSTEM: [&str; 15] = [
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/timezone",
    "/etc/os-release",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/sys/fs/cgroup",
];

/// Distributions move parts of these runtimes to `/etc`, under names with a version.
const SETTINGS: [&str; 4] = ["java", "python", "pypy", "ld-musl"];

/// The kernel's Landlock version: below 1 if it has none.
pub fn version() -> i64 {
    const ASK_VERSION: usize = 1;
    // SAFETY: with this flag the call takes no memory and changes nothing.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0_usize,
            0_usize,
            ASK_VERSION,
        )
    }
}

pub struct Rules(OwnedFd);

impl Rules {
    /// As much as this kernel can enforce, which may be nothing.
    pub fn new(access: &Access, scratch: &Path) -> io::Result<Option<Self>> {
        Ok(build(access, scratch).map_err(io::Error::other)?.map(Self))
    }

    /// Binds this process and its descendants. The supervisor stays outside, and so out of their reach.
    pub fn enforce(&self) -> io::Result<()> {
        // SAFETY: the call takes an open descriptor and no memory.
        match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.0.as_raw_fd(), 0) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn build(access: &Access, scratch: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    let abi = ABI::V6;
    let writable = access.write.iter().map(PathBuf::as_path);
    let rules = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .handle_access(AccessNet::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(system(), AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(&access.read, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(&access.list, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(
            writable.chain([scratch, Path::new("/dev/null")]),
            AccessFs::from_all(abi),
        ))?;
    Ok(rules.into())
}

fn system() -> impl Iterator<Item = PathBuf> {
    let software = PREFIXES
        .into_iter()
        .flat_map(|prefix| BELOW_PREFIXES.map(|name| Path::new(prefix).join(name)));
    let settings = fs::read_dir("/etc")
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| {
            let name = entry.file_name();
            SETTINGS
                .iter()
                .any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        });
    software
        .chain(SYSTEM.map(PathBuf::from))
        .chain(settings.map(|entry| entry.path()))
}
