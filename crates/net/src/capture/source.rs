//! A file's bytes, unpacked if need be, with a way to look ahead.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

const CHUNK: usize = 1 << 16;
/// Far more than any link's largest frame, so a longer record is damage.
const LONGEST_RECORD: usize = 1 << 24;

pub(super) struct Source {
    reader: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    /// How much of the buffer has been taken.
    taken: usize,
    offset: u64,
    is_gzipped: bool,
    is_drained: bool,
    has_failed: bool,
}

impl Source {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        let is_gzipped = file.fill_buf()?.starts_with(&[0x1f, 0x8b, 8]);
        Ok(Self {
            reader: if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) },
            buffer: Vec::new(),
            taken: 0,
            offset: 0,
            is_gzipped,
            is_drained: false,
            has_failed: false,
        })
    }

    pub fn is_gzipped(&self) -> bool {
        self.is_gzipped
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The next `length` bytes, or as many as there are.
    pub fn peek(&mut self, length: usize) -> &[u8] {
        // The buffer grows by what is really there, and never by what a file claims.
        while self.buffer.len() - self.taken < length.min(LONGEST_RECORD) && !self.is_drained {
            self.buffer.drain(..std::mem::take(&mut self.taken));
            let read = self.reader.by_ref().take(CHUNK as u64).read_to_end(&mut self.buffer);
            self.has_failed = read.is_err();
            self.is_drained = !matches!(read, Ok(CHUNK));
        }
        let ahead = &self.buffer[self.taken..];
        &ahead[..length.min(ahead.len())]
    }

    /// The next `length` bytes, if they are all there.
    pub fn peek_all(&mut self, length: usize) -> Option<&[u8]> {
        (length <= LONGEST_RECORD).then(|| self.peek(length)).filter(|bytes| bytes.len() == length)
    }

    /// Moves past the next `length` bytes, if they are all there.
    pub fn take(&mut self, length: usize) -> Option<&[u8]> {
        self.peek_all(length)?;
        self.taken += length;
        self.offset += length as u64;
        Some(&self.buffer[self.taken - length..self.taken])
    }

    /// The offset reached, unless that is the file's proper end.
    pub fn stopped_short(&mut self) -> Option<u64> {
        (!self.peek(1).is_empty() || self.has_failed).then_some(self.offset)
    }
}

/// The 32-bit number at an offset.
pub(super) fn word(bytes: &[u8], at: usize, is_big_endian: bool) -> Option<u32> {
    let bytes = *bytes.get(at..)?.first_chunk()?;
    Some(if is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
}

/// The big-endian 16-bit number at an offset.
pub(super) fn half_word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}
