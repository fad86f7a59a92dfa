//! Unpacking a zipped package into the cache, within limits and never outside its folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::folder::{children, has_extension};
use crate::base::text::escape_line;
use crate::base::{Context, Error, Result, interrupt};
use crate::problem::package::cache_folder;

const MAX_UNPACKED: ByteSize = ByteSize::gib(4);
const MAX_ENTRIES: usize = 200_000;

pub fn is_archive(path: &Path) -> bool {
    has_extension(path, &["zip", "ZIP", "kpp"]) && path.is_file()
}

/// The folder of the package in the zip at `path`.
pub fn unpack(path: &Path) -> Result<PathBuf> {
    let file = File::open(path).or_input(|| path.display())?;
    let found = file.metadata().or_input(|| path.display())?;
    let identity = (path.canonicalize().ok(), found.len(), found.modified().ok());
    let cache = cache_folder(format!("zip {identity:?}").as_bytes())?;
    let mut root = cache.join("unpacked");
    if !root.exists() {
        let failed = || format!("cannot write in {}", cache.display());
        let stage = tempfile::tempdir_in(&cache).or_judge(failed)?;
        extract(file, stage.path(), MAX_UNPACKED).map_err(|cause| {
            let refusal = Error::Input(escape_line(format!("{}: {cause}", path.display())));
            interrupt::check().err().unwrap_or(refusal)
        })?;
        // Another command may have unpacked it meanwhile.
        if let Err(cause) = fs::rename(stage.path(), &root)
            && !root.exists()
        {
            return Err(cause).or_judge(failed);
        }
    }
    // Some judges want the files at the top of the zip, and others in one folder.
    while let [only] = children(&root)?.as_slice()
        && only.is_dir()
        && !only.is_symlink()
    {
        root = only.clone();
    }
    Ok(root)
}

fn extract(file: File, into: &Path, limit: ByteSize) -> io::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    if archive.len() > MAX_ENTRIES {
        return Err(io::Error::other(format!(
            "it has more than the limit of {MAX_ENTRIES} files"
        )));
    }
    let too_large = || io::Error::other(format!("it unpacks to more than the limit of {limit}"));
    if archive
        .decompressed_size()
        .is_some_and(|size| size > limit.as_u64().into())
    {
        return Err(too_large());
    }
    // The sizes that a zip states may be false, so everything is measured before anything is written.
    let mut left = limit.as_u64();
    for index in 0..archive.len() {
        interrupt::check().map_err(io::Error::other)?;
        let entry = archive.by_index(index)?;
        if entry.enclosed_name().is_none() {
            return Err(outside(&String::from_utf8_lossy(entry.name_raw())));
        }
        let size = io::copy(&mut entry.take(left + 1), &mut io::sink())?;
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    archive.extract(into)?;
    let root = into.canonicalize()?;
    for entry in WalkDir::new(&root) {
        let path = entry?.into_path();
        if path.is_symlink() && !path.canonicalize().is_ok_and(|it| it.starts_with(&root)) {
            return Err(outside(
                &path.strip_prefix(&root).unwrap_or(&path).to_string_lossy(),
            ));
        }
    }
    Ok(())
}

fn outside(name: &str) -> io::Error {
    io::Error::other(format!("its entry `{name}` leads outside the package"))
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    /// Unpacks a zip with one file of 2,000 bytes, and maybe a link, and gives the error.
    fn refusal(name: &str, link_to: Option<&str>, limit: u64) -> String {
        let mut zip = ZipWriter::new(tempfile::tempfile().unwrap());
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&[b'0'; 2000]).unwrap();
        if let Some(target) = link_to {
            zip.add_symlink("link", target, SimpleFileOptions::default())
                .unwrap();
        }
        let mut file = zip.finish().unwrap();
        file.rewind().unwrap();
        let around = tempfile::tempdir().unwrap();
        let into = around.path().join("inside");
        fs::create_dir(&into).unwrap();
        fs::write(around.path().join("neighbour"), "mine").unwrap();
        let result = extract(file, &into, ByteSize::b(limit));
        assert_eq!(fs::read_dir(&around).unwrap().count(), 2);
        result.map_or_else(|error| error.to_string(), |()| String::new())
    }

    #[test]
    fn a_zip_stays_in_its_folder_and_within_the_limit() {
        assert_eq!(refusal("data/1.in", None, 2000), "");
        assert!(refusal("data/1.in", None, 1999).contains("more than the limit"));
        assert!(refusal("../1.in", None, 2000).contains("outside"));
        assert_ne!(refusal("1.in", Some("../neighbour"), 3000), "");
    }
}
