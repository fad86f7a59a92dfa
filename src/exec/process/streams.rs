//! A slot's standard streams. They are files, not pipes: nothing has to be pumped, nothing can
//! deadlock, and a program may ignore its input or open `/dev/stdin`.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use bytesize::ByteSize;
use rustix::fs::{OFlags, fcntl_setfl};

use super::os;
use crate::base::Blob;

/// How much of the end of standard error is kept.
const ERROR_TAIL: u64 = 8 << 10;

pub struct Streams {
    input: File,
    input_len: u64,
    output: File,
    errors: File,
}

pub struct Printed {
    pub stdout: Blob,
    pub stderr: Vec<u8>,
    pub is_too_much: bool,
}

impl Streams {
    pub fn new() -> io::Result<Self> {
        let (output, errors) = (os::nameless_file()?, os::nameless_file()?);
        // Keeps what is written in order when a program also opens `/dev/stdout`.
        fcntl_setfl(&output, OFlags::APPEND)?;
        fcntl_setfl(&errors, OFlags::APPEND)?;
        Ok(Self {
            input: os::nameless_file()?,
            input_len: 0,
            output,
            errors,
        })
    }

    pub fn files(&self) -> [BorrowedFd<'_>; 3] {
        [self.input.as_fd(), self.output.as_fd(), self.errors.as_fd()]
    }

    pub fn supply(&mut self, input: &Blob) -> io::Result<()> {
        self.input_len = input.len();
        // The last program shared these descriptors, and may have changed their flags.
        fcntl_setfl(&self.input, OFlags::empty())?;
        match input {
            Blob::Memory(bytes) => self.input.write_all_at(bytes, 0)?,
            Blob::File { .. } => {
                self.input.rewind()?;
                io::copy(&mut input.reader(), &mut self.input)?;
            }
        }
        self.input.set_len(self.input_len)?;
        self.input.rewind()
    }

    /// Takes what was printed, and leaves the streams empty.
    pub fn collect(&mut self, limit: ByteSize) -> io::Result<Printed> {
        if self.input_len > Blob::MAX_IN_MEMORY {
            self.input.set_len(0)?;
        }
        let (output_len, errors_len) = (length(&self.output)?, length(&self.errors)?);
        let is_too_much = output_len.max(errors_len) > limit.0;
        let stdout = if is_too_much || output_len <= Blob::MAX_IN_MEMORY {
            read(&self.output, 0, output_len.min(Blob::MAX_IN_MEMORY))?.into()
        } else {
            let mut copy = tempfile::tempfile()?;
            self.output.rewind()?;
            let len = io::copy(&mut (&self.output).take(output_len), &mut copy)?;
            Blob::from_file(copy, len)?
        };
        let stderr = read(
            &self.errors,
            errors_len.saturating_sub(ERROR_TAIL),
            errors_len,
        )?;
        for (mut file, len) in [(&self.output, output_len), (&self.errors, errors_len)] {
            if len > 0 {
                file.set_len(0)?;
                file.rewind()?;
            }
        }
        Ok(Printed {
            stdout,
            stderr,
            is_too_much,
        })
    }
}

pub fn length(file: impl AsFd) -> io::Result<u64> {
    Ok(rustix::fs::fstat(file)?.st_size as u64)
}

fn read(file: &File, from: u64, to: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (to - from) as usize];
    file.read_exact_at(&mut bytes, from)?;
    Ok(bytes)
}
