//! An input, an answer or an output: in a file or in memory, and read as often as needed.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::encoding::{CaseEncoding, Cleaning};
use crate::limits::MAX_CASE_BYTES;
use crate::{files, text};

#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl Data {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::Bytes(bytes.as_ref().into())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }

    /// The same for texts that differ only in encoding or line ends.
    pub fn digest(&self) -> Result<blake3::Hash> {
        let mut source = self.open()?;
        let mut hasher = blake3::Hasher::new();
        Cleaning::From(CaseEncoding::Unstated).conversion_of(&mut source)?.copy(&mut source, &mut hasher)?;
        Ok(hasher.finalize())
    }

    pub fn open(&self) -> Result<DataReader> {
        match self {
            Self::Bytes(bytes) => Ok(DataReader {
                length: bytes.len() as u64,
                content: Content::Bytes(Cursor::new(bytes.clone())),
            }),
            Self::File(path) => {
                let file = files::open(path)?;
                let opened = DataReader { length: file.metadata()?.len(), content: Content::File(file) };
                if opened.length > MAX_CASE_BYTES {
                    bail!(
                        "{} is larger than the limit of {} for a case",
                        files::shown(path),
                        text::size(MAX_CASE_BYTES)
                    );
                }
                Ok(opened)
            }
        }
    }
}

/// Data to read and read again.
pub struct DataReader {
    pub length: u64,
    content: Content,
}

enum Content {
    File(File),
    Bytes(Cursor<Arc<[u8]>>),
}

impl DataReader {
    pub fn file(mut file: File) -> io::Result<Self> {
        file.rewind()?;
        Ok(Self { length: file.metadata()?.len(), content: Content::File(file) })
    }

    /// A link could lead to the answer, so only a regular file counts.
    pub fn written_by_program(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().filter(|meta| meta.is_file())?;
        Self::file(File::open(path).ok()?).ok()
    }

    /// Copies all of it to a new file.
    pub fn save_as(&mut self, path: &Path, cleaning: Cleaning) -> io::Result<()> {
        let mut target = File::create(path)?;
        let conversion = cleaning.conversion_of(self)?;
        if conversion.is_needed() { conversion.copy(self, &mut target) } else { self.copy_to(&mut target) }
    }

    pub fn into_file(self) -> Result<File, Self> {
        match self.content {
            Content::File(file) => Ok(file),
            Content::Bytes(_) => Err(self),
        }
    }

    /// Copies the rest, within the kernel where it can.
    pub fn copy_to(&mut self, target: &mut File) -> io::Result<()> {
        match &mut self.content {
            Content::File(file) => io::copy(file, target).map(drop),
            Content::Bytes(bytes) => io::copy(bytes, target).map(drop),
        }
    }

    /// Up to `most` bytes from `offset`.
    pub fn slice(&mut self, offset: u64, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(most.min(self.length.saturating_sub(offset)) as usize);
        self.seek(io::SeekFrom::Start(offset))?;
        self.take(most).read_to_end(&mut bytes)?;
        self.rewind()?;
        Ok(bytes)
    }

    /// Calls `visit` on consecutive pieces of the first `length` bytes.
    pub fn scan(&mut self, length: u64, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        self.rewind()?;
        let mut reader = io::BufReader::with_capacity(length.min(1 << 17) as usize + 1, self.take(length));
        while let piece @ [_, ..] = reader.fill_buf()? {
            visit(piece);
            let used = piece.len();
            reader.consume(used);
        }
        self.rewind()
    }
}

impl Read for DataReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.content {
            Content::File(file) => file.read(buffer),
            Content::Bytes(bytes) => bytes.read(buffer),
        }
    }
}

impl Seek for DataReader {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        match &mut self.content {
            Content::File(file) => file.seek(position),
            Content::Bytes(bytes) => bytes.seek(position),
        }
    }
}
