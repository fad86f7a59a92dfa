//! A slot's standard streams. They are files, not pipes: nothing has to be pumped, nothing can
//! deadlock, and a program may ignore its input or open `/dev/stdin`.

use std::fs::File;
use std::io::{self, PipeWriter, Read, Seek, SeekFrom, Write};
use std::thread::{self, JoinHandle};

use bytesize::ByteSize;

use super::sys;
use crate::base::Blob;

/// How much of the end of standard error is kept.
const ERROR_TAIL: u64 = 8 << 10;

pub struct Streams {
    input: File,
    input_len: u64,
    output: File,
    errors: File,
    /// Copies a pipe into `output`, until the program has ended.
    relay: Option<JoinHandle<io::Result<u64>>>,
}

pub struct Printed {
    pub stdout: Blob,
    pub stderr: Vec<u8>,
    pub is_too_much: bool,
}

impl Streams {
    pub fn new() -> io::Result<Self> {
        let (output, errors) = (sys::stream_file()?, sys::stream_file()?);
        // Keeps what is written in order when a program also opens `/dev/stdout`.
        sys::reset_flags(&output, true)?;
        sys::reset_flags(&errors, true)?;
        Ok(Self {
            input: sys::stream_file()?,
            input_len: 0,
            output,
            errors,
            relay: None,
        })
    }

    pub fn files(&self) -> [&File; 3] {
        [&self.input, &self.output, &self.errors]
    }

    pub fn supply(&mut self, input: &Blob) -> io::Result<()> {
        self.input_len = input.len();
        sys::reset_flags(&self.input, false)?;
        self.input.rewind()?;
        match input {
            Blob::Memory(bytes) => self.input.write_all(bytes)?,
            Blob::File { .. } => drop(io::copy(&mut input.reader(), &mut self.input)?),
        }
        self.input.set_len(self.input_len)?;
        self.input.rewind()
    }

    /// A pipe that leads to standard output, for one run.
    pub fn relay(&mut self, limit: ByteSize) -> io::Result<PipeWriter> {
        let ((reader, writer), mut output) = (io::pipe()?, self.output.try_clone()?);
        self.relay = Some(thread::spawn(move || {
            io::copy(&mut reader.take(limit.0 + 1), &mut output)
        }));
        Ok(writer)
    }

    /// Takes what was printed, and leaves the streams empty. A `written` file stands for standard output.
    pub fn collect(&mut self, written: Option<File>, limit: ByteSize) -> io::Result<Printed> {
        if let Some(relay) = self.relay.take() {
            relay.join().expect("copying does not panic")?;
        }
        if self.input_len > Blob::MAX_IN_MEMORY {
            self.input.set_len(0)?;
        }
        let (output_len, errors_len) = (length(&self.output)?, length(&self.errors)?);
        let (mut answer, len) = match &written {
            Some(file) => (file, length(file)?),
            None => (&self.output, output_len),
        };
        let is_too_much = len.max(output_len).max(errors_len) > limit.0;
        let stdout = if is_too_much || len <= Blob::MAX_IN_MEMORY {
            read(answer, 0, len.min(Blob::MAX_IN_MEMORY))?.into()
        } else {
            let mut copy = tempfile::tempfile()?;
            answer.rewind()?;
            let len = io::copy(&mut answer.take(len), &mut copy)?;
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

fn length(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.len())
}

fn read(mut file: &File, from: u64, to: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (to - from) as usize];
    if !bytes.is_empty() {
        file.seek(SeekFrom::Start(from))?;
        file.read_exact(&mut bytes)?;
    }
    Ok(bytes)
}
