//! The thread that encodes a recording and writes it.

// The wall clock only decides when to flush.
#![allow(clippy::disallowed_methods)]

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use mcap::records::{MessageHeader, Metadata};
use mcap::write::NoSeek;
use mcap::{Attachment, McapError, McapResult, WriteOptions};
use theatrum_core::saved::{Changes, Digest, Image, SavedEvents, Turnover, encode};
use theatrum_core::{Command, Event, Handle, Kinematics};

use super::messages::{Channel, Check, Datagram, Inputs, Sample, nanoseconds};
use super::poses::Encoder;
use super::{FORMAT, Prologue};
use crate::{Bookmark, Setup};

/// With a sample each second, a run that is killed then loses less than two.
const FLUSH_PERIOD: Duration = Duration::from_millis(800);
/// What a power cut may lose.
const SYNC_PERIOD: Duration = Duration::from_secs(10);

/// What the frame's thread has copied, for this one to work on.
pub(super) enum Job {
    /// With all kinematics and the digest, which later ones are compared with.
    Start(Image, Vec<(Handle, Kinematics)>, Digest),
    Keyframe(Image),
    Inputs(Vec<Command>),
    Events(Vec<Event>),
    Turnover(Turnover),
    Sample(Vec<(Handle, Kinematics)>, Changes),
    Check(Digest),
    Bookmarks(Vec<Bookmark>),
    Traffic(Vec<Datagram>),
    /// Is answered once all before it is in the file.
    Flush(SyncSender<()>),
}

struct Writer {
    out: mcap::Writer<NoSeek<BufWriter<File>>>,
    rate: f64,
    sequence: u32,
    poses: Encoder,
    digest: Digest,
}

/// Writes batches of jobs, each with its frame, until there are no more.
pub(super) fn write(
    file: File,
    prologue: Prologue,
    jobs: &Receiver<Vec<(u64, Job)>>,
) -> io::Result<()> {
    let options = WriteOptions::new()
        .library(format!("theatrum {}", Setup::RELEASE))
        // A chunk is then written whole, so that a cut leaves no header with a false length.
        .disable_seeking(true)
        .chunk_size(Some(1 << 20))
        .compression_level(1)
        .compression_threads(0);
    let out = options.create(NoSeek::new(BufWriter::new(file.try_clone()?))).map_err(io_error)?;
    let (poses, digest) = Default::default();
    let mut writer = Writer { out, rate: prologue.setup.rate, sequence: 0, poses, digest };
    let outcome = writer.begin(&prologue).and_then(|()| writer.follow(jobs, &file));
    // Dropping it would add an end to whatever half a chunk there is.
    drop(writer.out.into_inner());
    outcome.map_err(io_error)
}

impl Writer {
    fn begin(&mut self, prologue: &Prologue) -> McapResult<()> {
        let about = BTreeMap::from([("format".to_owned(), FORMAT.to_string())]);
        for (channel, topic, encoding) in Channel::ALL {
            self.out.add_channel_with_id(channel as u16, 0, topic, encoding, &about)?;
        }
        self.put(Channel::Setup, 0, &encode(&prologue.setup))?;
        let metadata = prologue.notes.iter().cloned().collect();
        self.out.write_metadata(&Metadata { name: "theatrum".into(), metadata })?;
        prologue.texts.iter().try_for_each(|(name, text)| {
            let (name, media_type) = (name.clone(), "application/toml".into());
            let data = text.as_bytes().into();
            self.out.attach(&Attachment { log_time: 0, create_time: 0, name, media_type, data })
        })
    }

    fn follow(&mut self, jobs: &Receiver<Vec<(u64, Job)>>, file: &File) -> McapResult<()> {
        let (mut flushed, mut synced, mut last_frame) = (Instant::now(), Instant::now(), 0);
        loop {
            match jobs.recv_timeout(FLUSH_PERIOD.saturating_sub(flushed.elapsed())) {
                Ok(batch) => {
                    for (frame, job) in batch {
                        last_frame = last_frame.max(frame);
                        self.work(frame, job)?;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if flushed.elapsed() >= FLUSH_PERIOD {
                flushed = Instant::now();
                self.out.flush()?;
            }
            if synced.elapsed() >= SYNC_PERIOD {
                synced = Instant::now();
                sync(file)?;
            }
        }
        self.put(Channel::End, last_frame, format!("{{\"frame\":{last_frame}}}").as_bytes())?;
        self.out.finish()?;
        Ok(sync(file)?)
    }

    fn work(&mut self, frame: u64, job: Job) -> McapResult<()> {
        let (channel, bytes) = match job {
            Job::Start(image, all, digest) => {
                self.poses.encode(&all);
                self.digest = digest;
                self.work(frame, Job::Keyframe(image))?;
                return self.out.flush();
            }
            Job::Keyframe(image) => {
                self.poses.refresh();
                // In a chunk of its own, so that playing through it need not unpack it.
                self.out.flush()?;
                self.put(Channel::Keyframes, frame, &encode(&image))?;
                return self.out.flush();
            }
            Job::Inputs(commands) => (Channel::Inputs, json(&Inputs { frame, commands })),
            Job::Events(events) => (Channel::Events, encode(&SavedEvents::of(&events))),
            Job::Turnover(turnover) => (Channel::Turnover, encode(&turnover)),
            Job::Sample(all, changes) => {
                (Channel::Samples, encode(&Sample { poses: self.poses.encode(&all), changes }))
            }
            Job::Check(digest) => {
                let check = Check { hash: digest.hash(), changes: digest.since(&self.digest) };
                self.digest = digest;
                (Channel::Checks, encode(&check))
            }
            Job::Bookmarks(bookmarks) => (Channel::Bookmarks, json(&bookmarks)),
            Job::Traffic(datagrams) => (Channel::Traffic, encode(&datagrams)),
            Job::Flush(done) => return self.out.flush().map(|()| _ = done.send(())),
        };
        self.put(channel, frame, &bytes)
    }

    fn put(&mut self, channel: Channel, frame: u64, bytes: &[u8]) -> McapResult<()> {
        let (time, sequence) = (nanoseconds(frame, self.rate), self.sequence);
        self.sequence = sequence.wrapping_add(1);
        let header = MessageHeader {
            channel_id: channel as u16,
            sequence,
            log_time: time,
            publish_time: time,
        };
        self.out.write_to_known_channel(&header, bytes)
    }
}

fn json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("its keys are text")
}

/// A pipe or a device has nothing to sync.
fn sync(file: &File) -> io::Result<()> {
    if file.metadata()?.is_file() { file.sync_data() } else { Ok(()) }
}

/// Keeps the kind of the error, which tells the remedy.
fn io_error(error: McapError) -> io::Error {
    let causes =
        std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    let found = causes.filter_map(|cause| cause.downcast_ref::<io::Error>()).next();
    found.map_or_else(
        || io::Error::other(error.to_string()),
        |cause| io::Error::new(cause.kind(), cause.to_string()),
    )
}
