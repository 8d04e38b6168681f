//! Reading a recording's messages in their order, a chunk at a time.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use mcap::records::{Record, op};
use serde::de::DeserializeOwned;
use theatrum_core::{Fault, saved};

use super::Recording;
use super::messages::{Channel, frame_at};

/// An opcode and a length.
pub(super) const RECORD_HEAD: u64 = 9;
/// No chunk is larger when it is unpacked.
const MOST_UNPACKED: u64 = 4 << 30;

/// Where a chunk's body is, and what is known of its messages.
#[derive(Clone, Copy)]
pub(super) struct Chunk {
    pub offset: u64,
    pub length: u64,
    /// A bit for each channel that its index lists, or none if the index is lost.
    pub channels: u32,
    /// Its latest message's time.
    pub end: u64,
}

impl Chunk {
    pub fn may_hold(&self, wanted: &[Channel]) -> bool {
        self.channels == 0 || wanted.iter().any(|channel| self.channels >> *channel as u32 & 1 == 1)
    }

    /// Its records, unless they do not match their checksum.
    pub fn unpack(&self, mut file: &File) -> Option<Vec<u8>> {
        let (mut body, mut records) = (Vec::new(), Vec::new());
        file.seek(SeekFrom::Start(self.offset)).ok()?;
        file.take(self.length).read_to_end(&mut body).ok()?;
        let Record::Chunk { header, data } = mcap::parse_record(op::CHUNK, &body).ok()? else {
            return None;
        };
        let most = header.uncompressed_size.min(MOST_UNPACKED);
        match &*header.compression {
            "" => records = data.into_owned(),
            // The buffer grows with what there really is.
            "zstd" => {
                _ = zstd::Decoder::with_buffer(&*data)
                    .ok()?
                    .take(most)
                    .read_to_end(&mut records)
                    .ok()?
            }
            _ => return None,
        }
        let is_whole = records.len() as u64 == header.uncompressed_size;
        (is_whole && [0, crc32fast::hash(&records)].contains(&header.uncompressed_crc))
            .then_some(records)
    }
}

/// The channels and the messages among a chunk's records.
pub(super) fn records_in(mut bytes: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let next = move || {
        let (&[opcode, ref length @ ..], rest) =
            bytes.split_first_chunk::<{ RECORD_HEAD as usize }>()?;
        let body;
        (body, bytes) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        let is_wanted = [op::CHANNEL, op::MESSAGE].contains(&opcode);
        Some(is_wanted.then(|| mcap::parse_record(opcode, body).ok()).flatten())
    };
    std::iter::from_fn(next).flatten()
}

pub(super) struct Message {
    pub channel: Channel,
    pub frame: u64,
    bytes: Vec<u8>,
}

impl Message {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        match self.channel {
            Channel::Inputs | Channel::Bookmarks => {
                serde_json::from_slice(&self.bytes).map_err(|error| {
                    let cause =
                        format!("a message at frame {} cannot be read: {error}", self.frame);
                    Fault::new(cause, "use the release that recorded it")
                })
            }
            _ => saved::decode(&self.bytes),
        }
    }
}

/// Gives the messages of some channels.
pub(super) struct Cursor {
    recording: Recording,
    file: File,
    wanted: &'static [Channel],
    next_chunk: usize,
    unread: VecDeque<Message>,
}

impl Cursor {
    pub fn new(
        recording: &Recording,
        chunk: usize,
        wanted: &'static [Channel],
    ) -> Result<Self, Fault> {
        let (recording, file) = (recording.clone(), recording.reopen()?);
        Ok(Self { recording, file, wanted, next_chunk: chunk, unread: VecDeque::new() })
    }

    /// From now on gives only these.
    pub fn narrow(&mut self, wanted: &'static [Channel]) {
        self.unread.retain(|message| wanted.contains(&message.channel));
        self.wanted = wanted;
    }

    pub fn next(&mut self) -> Result<Option<Message>, Fault> {
        while self.unread.is_empty()
            && let Some(chunk) = self.recording.chunks().get(self.next_chunk)
        {
            if chunk.may_hold(self.wanted) {
                let records = chunk
                    .unpack(&self.file)
                    .ok_or_else(|| self.recording.damage_in(self.next_chunk))?;
                for record in records_in(&records) {
                    if let Record::Message { header, data } = record
                        && let Some(channel) = Channel::with_id(header.channel_id)
                        && self.wanted.contains(&channel)
                    {
                        let frame = frame_at(header.log_time, self.recording.setup().rate);
                        self.unread.push_back(Message { channel, frame, bytes: data.into_owned() });
                    }
                }
            }
            self.next_chunk += 1;
        }
        Ok(self.unread.pop_front())
    }
}
