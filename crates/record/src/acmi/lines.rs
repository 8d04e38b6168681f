//! Cutting text into lines of a bounded length, and joining those that a backslash continues.

use std::borrow::Cow;
use std::io::{self, BufRead};

use encoding_rs::WINDOWS_1252;

const LONGEST: usize = 1 << 20;

pub(super) struct Lines {
    input: Box<dyn BufRead>,
    /// How many line ends have gone by.
    pub count: u64,
    follows_return: bool,
    bytes: Vec<u8>,
}

pub(super) struct Line<'a> {
    /// Where it starts, from 1.
    pub number: u64,
    pub text: Cow<'a, str>,
    /// Without an end, it may be cut short.
    pub has_end: bool,
    pub is_too_long: bool,
}

impl Lines {
    pub fn new(input: Box<dyn BufRead>) -> Self {
        Self { input, count: 0, follows_return: false, bytes: Vec::new() }
    }

    /// The next that is not empty.
    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        self.bytes.clear();
        let (mut number, mut is_escaped) = (self.count + 1, false);
        let has_end = loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                break false;
            }
            let length = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (text, rest) = buffer.split_at(length.unwrap_or(buffer.len()));
            let room = (LONGEST + 1).saturating_sub(self.bytes.len());
            self.bytes.extend_from_slice(&text[..text.len().min(room)]);
            is_escaped = text.last().map_or(is_escaped, |last| *last == b'\\');
            let (end, length) = (rest.first().copied(), text.len());
            self.input.consume(length + usize::from(end.is_some()));
            let was_return = std::mem::replace(&mut self.follows_return, end == Some(b'\r'));
            if end.is_none() || (was_return && length == 0 && end == Some(b'\n')) {
                continue;
            }
            self.count += 1;
            let is_continued = std::mem::take(&mut is_escaped) && !self.bytes.starts_with(b"//");
            match self.bytes.last_mut() {
                None => number += 1,
                Some(last) if is_continued => *last = b'\n',
                Some(_) => break true,
            }
        };
        let guessed = |_| WINDOWS_1252.decode_without_bom_handling(&self.bytes).0;
        let text = str::from_utf8(&self.bytes).map_or_else(guessed, Cow::from);
        let is_too_long = self.bytes.len() > LONGEST;
        Ok((!text.is_empty()).then_some(Line { number, text, has_end, is_too_long }))
    }
}
