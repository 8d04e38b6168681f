//! Opening a recording. It is indexed by walking its records, so one that was cut off needs no repair.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mcap::records::{Record, op};
use theatrum_core::Fault;
use theatrum_core::saved::{self, Image};
use theatrum_core::value::{Value, json};

use super::FORMAT;
use super::chunk::{Chunk, Cursor, RECORD_HEAD, records_in};
use super::messages::{Channel, Check, frame_at, nanoseconds};
use crate::checkpoint::starts_with;
use crate::replacing::folder_of;
use crate::{Bookmark, Setup, rounded};

/// An index or a note that is longer than this is damage.
const LONGEST_SMALL_RECORD: u64 = 64 << 20;

/// An open recording. Clones share its index.
#[derive(Clone)]
pub struct Recording(Arc<Opened>);

struct Opened {
    path: PathBuf,
    setup: Arc<Setup>,
    index: Index,
}

/// Times are in nanoseconds.
#[derive(Default)]
struct Index {
    chunks: Vec<Chunk>,
    /// Each with its chunk's number.
    keyframes: Vec<(u64, usize)>,
    /// The latest sample's time in each chunk that has one.
    samples: Vec<(u64, usize)>,
    /// How many messages each channel has, by its id.
    counts: BTreeMap<u16, u64>,
    notes: BTreeMap<String, String>,
    is_whole: bool,
    bytes: u64,
}

impl Index {
    /// Goes as far as the records make sense.
    fn of(file: &File) -> io::Result<Self> {
        let mut index = Self { bytes: file.metadata()?.len(), ..Self::default() };
        let (mut reader, mut offset) = (BufReader::new(file), mcap::MAGIC.len() as u64);
        reader.seek_relative(offset as i64)?;
        let mut head = [0; RECORD_HEAD as usize];
        while reader.read_exact(&mut head).is_ok() {
            let [opcode, length @ ..] = head;
            let length = u64::from_le_bytes(length);
            offset += RECORD_HEAD;
            if opcode == 0 || length > index.bytes.saturating_sub(offset) {
                break;
            }
            let wanted = match opcode {
                op::CHUNK => length.min(16),
                op::MESSAGE_INDEX | op::METADATA if length <= LONGEST_SMALL_RECORD => length,
                _ => 0,
            };
            let mut body = vec![0; wanted as usize];
            reader.read_exact(&mut body)?;
            reader.seek_relative((length - wanted) as i64)?;
            index.note(opcode, (offset, length), &body);
            offset += length;
            index.is_whole =
                opcode == op::FOOTER && offset + mcap::MAGIC.len() as u64 <= index.bytes;
            if opcode == op::FOOTER {
                break;
            }
        }
        // After a power cut the last chunks may be there in name only, and after any cut their index.
        while let Some(last) = index.chunks.pop_if(|_| !index.is_whole) {
            let number = index.chunks.len();
            index.keyframes.retain(|(_, chunk)| *chunk < number);
            index.samples.retain(|(_, chunk)| *chunk < number);
            let Some(records) = last.unpack(file) else { continue };
            index.chunks.push(Chunk { channels: 0, ..last });
            for record in records_in(&records) {
                if let Record::Message { header, .. } = record {
                    index.note_messages(header.channel_id, [header.log_time].into_iter());
                }
            }
            break;
        }
        Ok(index)
    }

    fn note(&mut self, opcode: u8, (offset, length): (u64, u64), body: &[u8]) {
        if let (op::CHUNK, [_, end]) = (opcode, body.as_chunks().0) {
            return self.chunks.push(Chunk {
                offset,
                length,
                channels: 0,
                end: u64::from_le_bytes(*end),
            });
        }
        match [op::MESSAGE_INDEX, op::METADATA]
            .contains(&opcode)
            .then(|| mcap::parse_record(opcode, body))
        {
            Some(Ok(Record::MessageIndex(listed))) => {
                *self.counts.entry(listed.channel_id).or_default() += listed.records.len() as u64;
                self.note_messages(
                    listed.channel_id,
                    listed.records.iter().map(|entry| entry.log_time),
                );
            }
            Some(Ok(Record::Metadata(notes))) => self.notes.extend(notes.metadata),
            _ => {}
        }
    }

    /// Takes the times of one channel's messages in the last chunk.
    fn note_messages(&mut self, id: u16, times: impl Iterator<Item = u64>) {
        let (Some(channel), Some(number)) =
            (Channel::with_id(id), self.chunks.len().checked_sub(1))
        else {
            return;
        };
        self.chunks[number].channels |= 1 << id;
        match channel {
            Channel::Keyframes => self.keyframes.extend(times.map(|time| (time, number))),
            Channel::Samples => self.samples.extend(times.max().map(|time| (time, number))),
            _ => {}
        }
    }

    fn read_setup(&self, file: &File) -> Result<Setup, Fault> {
        let Some(records) = self.chunks.first().and_then(|chunk| chunk.unpack(file)) else {
            return Err(if self.is_whole && self.chunks.is_empty() {
                foreign()
            } else {
                nothing_to_play()
            });
        };
        let mut is_ours = false;
        for record in records_in(&records) {
            match record {
                Record::Channel(channel) if channel.topic == Channel::ALL[0].1 => {
                    let format = channel
                        .metadata
                        .get("format")
                        .and_then(|format| format.parse::<u64>().ok());
                    if let Some(format) = format.filter(|format| *format > FORMAT) {
                        let cause = format!(
                            "this recording has format {format}, and this Theatrum reads up to {FORMAT}"
                        );
                        return Err(Fault::new(cause, "use a newer Theatrum"));
                    }
                    is_ours = true;
                }
                Record::Message { data, .. } if is_ours => return saved::decode(&data),
                _ => {}
            }
        }
        Err(foreign())
    }
}

fn foreign() -> Fault {
    Fault::new("this MCAP file is not a Theatrum recording", "name a file that --record wrote")
}

fn nothing_to_play() -> Fault {
    let cause =
        "this recording is cut off or damaged before its first frame, so there is nothing to play";
    Fault::new(cause, "copy it again, or record again")
}

fn unreadable(error: io::Error) -> Fault {
    Fault::new(format!("cannot read it: {error}"), "check the path")
}

impl Recording {
    /// Whether a file starts as MCAP does.
    pub fn recognises(file: &Path) -> bool {
        starts_with(file, &mcap::MAGIC[..5])
    }

    /// Opens one, whole or not.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let file = File::open(path).map_err(unreadable)?;
        if !Self::recognises(path) {
            let is_stub = file.metadata().is_ok_and(|about| about.is_file() && about.len() < 5);
            let other = Fault::new("this is not a recording", "name a file that --record wrote");
            return Err(if is_stub { nothing_to_play() } else { other });
        }
        let index = Index::of(&file).map_err(unreadable)?;
        let setup = Arc::new(index.read_setup(&file)?);
        setup.settings()?;
        if index.keyframes.is_empty() {
            return Err(nothing_to_play());
        }
        Ok(Self(Arc::new(Opened { path: path.to_owned(), setup, index })))
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The folder from which its terrain's files are looked for.
    pub fn home(&self) -> &Path {
        folder_of(&self.0.path)
    }

    /// Its run's settings, definitions and ground.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.0.setup
    }

    /// How many frames had run when it began.
    pub fn first_frame(&self) -> u64 {
        frame_at(self.0.index.keyframes[0].0, self.setup().rate)
    }

    /// The last that can be played.
    pub fn last_frame(&self) -> u64 {
        let last = self.0.index.samples.last().map_or(0, |(time, _)| *time);
        frame_at(last, self.setup().rate).max(self.first_frame())
    }

    /// Simulated seconds between its samples.
    pub fn sample_period(&self) -> f64 {
        let noted = self.0.index.notes.get("sample_period").and_then(|period| period.parse().ok());
        noted.filter(|period| (1e-4..=1e9).contains(period)).unwrap_or(1.0)
    }

    /// What the user should know, if it was not closed properly, or its source was not.
    pub fn note(&self) -> Option<String> {
        let end = self.seconds(self.last_frame());
        (!self.0.index.is_whole)
            .then(|| format!("This recording is cut off, and plays up to {end} s."))
            .or_else(|| self.0.index.notes.get("note").cloned())
    }

    /// Those that were set as it was made.
    pub fn bookmarks(&self) -> Result<Vec<Bookmark>, Fault> {
        let (mut cursor, mut last) = (Cursor::new(self, 0, &[Channel::Bookmarks])?, Vec::new());
        while let Some(message) = cursor.next()? {
            last = message.read()?;
        }
        Ok(last)
    }

    /// The state hash after so many frames, if it has a check there.
    pub fn state_hash_at(&self, frame: u64) -> Result<Option<u64>, Fault> {
        let time = nanoseconds(frame, self.setup().rate);
        let first = self.chunks().iter().position(|chunk| chunk.end >= time);
        let mut cursor = Cursor::new(self, first.unwrap_or(usize::MAX), &[Channel::Checks])?;
        let mut hash = None;
        while let Some(message) = cursor.next()?.filter(|message| message.frame <= frame) {
            hash = (message.frame == frame).then(|| message.read::<Check>()).transpose()?;
        }
        Ok(hash.map(|check| check.hash))
    }

    /// What it holds, for `inspect`.
    pub fn describe(&self) -> Result<Value, Fault> {
        let (Setup { release, name, start, rate, seed, .. }, index) =
            (&**self.setup(), &self.0.index);
        let count = |(channel, topic, _): (Channel, &str, _)| {
            Some((
                topic.rsplit('/').next()?.to_owned(),
                json!(index.counts.get(&(channel as u16))?),
            ))
        };
        let messages: serde_json::Map<_, _> = Channel::ALL.into_iter().filter_map(count).collect();
        Ok(json!({
            "format": 1, "kind": "recording", "file_format": FORMAT, "release": release, "scenario": name,
            "start": start, "rate": rate, "seed": seed, "set": index.notes.get("set"),
            "from": self.seconds(self.first_frame()), "to": self.seconds(self.last_frame()),
            "is_cut_off": !index.is_whole, "note": self.note(), "objects_at_start": self.keyframe_for(0)?.0.objects(),
            "state_hash": self.state_hash_at(self.last_frame())?.map(|hash| format!("{hash:016x}")),
            "sample_period": self.sample_period(), "bytes": index.bytes, "messages": messages,
            "bookmarks": self.bookmarks()?,
        }))
    }

    pub(super) fn seconds(&self, frame: u64) -> f64 {
        rounded(frame as f64 / self.setup().rate, 6)
    }

    pub(super) fn chunks(&self) -> &[Chunk] {
        &self.0.index.chunks
    }

    /// Each reader has its own, since a file has one position.
    pub(super) fn reopen(&self) -> Result<File, Fault> {
        File::open(&self.0.path).map_err(unreadable)
    }

    pub(super) fn damage_in(&self, chunk: usize) -> Fault {
        let seconds = |time: u64| self.seconds(frame_at(time, self.setup().rate));
        let since = chunk.checked_sub(1).map_or(0.0, |before| seconds(self.chunks()[before].end));
        let later = self.0.index.keyframes.iter().find(|(_, number)| *number > chunk);
        let remedy = later.map_or("copy it again".into(), |(time, _)| {
            format!("copy it again, or play on from its next keyframe, at {} s", seconds(*time))
        });
        Fault::new(format!("this recording is damaged after {since} s"), remedy)
    }

    /// The last keyframe that is not after a frame, or else the first, and a cursor just after it.
    pub(super) fn keyframe_for(&self, frame: u64) -> Result<(Image, Cursor), Fault> {
        use Channel::{Checks, Events, Inputs, Keyframes, Samples, Turnover};
        let (keyframes, rate) = (&self.0.index.keyframes, self.setup().rate);
        let (time, chunk) = keyframes
            [keyframes.partition_point(|(time, _)| frame_at(*time, rate) <= frame).max(1) - 1];
        let mut cursor =
            Cursor::new(self, chunk, &[Keyframes, Inputs, Events, Turnover, Samples, Checks])?;
        while let Some(message) = cursor.next()? {
            if (message.channel, message.frame) == (Keyframes, frame_at(time, rate)) {
                let image: Image = message.read()?;
                return if image.frame() == message.frame {
                    Ok((image, cursor))
                } else {
                    Err(self.damage_in(chunk))
                };
            }
        }
        Err(self.damage_in(chunk))
    }
}
