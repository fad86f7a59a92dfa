//! Inputs and outputs. Large ones stay on disk, so our memory does not follow their size.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::{Context, Error, Result};

/// Immutable bytes that are cheap to clone.
#[derive(Debug, Clone)]
pub enum Blob {
    Memory(Arc<Vec<u8>>),
    /// The first `len` bytes of an open file, which may have no name any more.
    File {
        file: Arc<Mutex<File>>,
        len: u64,
    },
}

impl Blob {
    /// The largest input or answer file that is accepted.
    pub const MAX_FILE: u64 = 1 << 30;
    /// A blob up to this size is kept in memory, which is cheaper than keeping its file open.
    pub const MAX_IN_MEMORY: u64 = 1 << 18;

    /// Opens a file of the user's. A pipe, as from `<(command)`, is drained into a temporary file.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        let file = File::open(path).or_input(|| &name)?;
        let metadata = file.metadata().or_input(|| &name)?;
        if !metadata.is_file() {
            return Self::drain(file, &name.to_string());
        }
        Self::check_size(metadata.len(), &name.to_string())?;
        Self::from_file(file, metadata.len()).or_input(|| &name)
    }

    /// Reads a stream to its end. `name` is what errors call it.
    pub fn drain(mut stream: impl Read, name: &str) -> Result<Self> {
        let mut head = Vec::with_capacity(Self::MAX_IN_MEMORY as usize);
        let mut limited = stream.by_ref().take(Self::MAX_IN_MEMORY);
        limited.read_to_end(&mut head).or_input(|| name)?;
        if (head.len() as u64) < Self::MAX_IN_MEMORY {
            return Ok(head.into());
        }
        let mut file = tempfile::tempfile().or_judge(|| "cannot create a temporary file")?;
        let mut rest = head.as_slice().chain(stream).take(Self::MAX_FILE + 1);
        let len = io::copy(&mut rest, &mut file).or_input(|| name)?;
        Self::check_size(len, name)?;
        Self::from_file(file, len).or_input(|| name)
    }

    fn check_size(len: u64, name: &str) -> Result<()> {
        if len > Self::MAX_FILE {
            return Err(Error::Input(format!(
                "{name}: larger than the limit of 1 GiB"
            )));
        }
        Ok(())
    }

    /// The first `len` bytes of `file`, which nobody may write to afterwards.
    pub fn from_file(mut file: File, len: u64) -> io::Result<Self> {
        if len > Self::MAX_IN_MEMORY {
            return Ok(Self::File {
                file: Arc::new(Mutex::new(file)),
                len,
            });
        }
        let mut bytes = vec![0; len as usize];
        file.rewind()?;
        file.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { len, .. } => *len,
        }
    }

    /// A reader from the first byte. Any number of them may be in use at once.
    pub fn reader(&self) -> Box<dyn BufRead + '_> {
        match self {
            Self::Memory(bytes) => Box::new(bytes.as_slice()),
            Self::File { file, len } => {
                let from_start = Positioned { file, at: 0 }.take(*len);
                Box::new(BufReader::with_capacity(1 << 16, from_start))
            }
        }
    }

    /// All the bytes at once. Do not use it on a solution's output, which may be huge.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        self.head(self.len() as usize)
    }

    /// At most the first `limit` bytes.
    pub fn head(&self, limit: usize) -> Result<Cow<'_, [u8]>> {
        self.slice(0, limit.min(self.len() as usize))
    }

    /// The `len` bytes from `from` on, which must all exist.
    pub fn slice(&self, from: u64, len: usize) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Memory(bytes) => Ok(Cow::Borrowed(&bytes[from as usize..][..len])),
            Self::File { file, .. } => {
                let mut bytes = vec![0; len];
                Positioned { file, at: from }
                    .read_exact(&mut bytes)
                    .or_judge(|| "cannot read a file that was opened earlier")?;
                Ok(Cow::Owned(bytes))
            }
        }
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(Arc::new(bytes))
    }
}

impl From<&str> for Blob {
    fn from(text: &str) -> Self {
        text.as_bytes().to_vec().into()
    }
}

/// A reader with an offset of its own, since all the clones of a blob share one file and its offset.
struct Positioned<'a> {
    file: &'a Mutex<File>,
    at: u64,
}

impl Read for Positioned<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().expect("no panic holds this lock");
        file.seek(SeekFrom::Start(self.at))?;
        let count = file.read(buffer)?;
        self.at += count as u64;
        Ok(count)
    }
}
