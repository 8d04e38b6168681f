//! A recording's channels, and what their messages hold.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use theatrum_core::Command;
use theatrum_core::saved::{Changes, DigestChanges};

use super::poses::Poses;

/// Each has its number as its id. The order of messages in the file is the order of what happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channel {
    Setup = 1,
    Keyframes,
    Inputs,
    Events,
    Turnover,
    Samples,
    Checks,
    Bookmarks,
    Traffic,
    End,
}

impl Channel {
    /// With its topic and its encoding.
    pub const ALL: [(Self, &str, &str); 10] = [
        (Self::Setup, "/theatrum/setup", "msgpack"),
        (Self::Keyframes, "/theatrum/keyframes", "msgpack"),
        (Self::Inputs, "/theatrum/inputs", "json"),
        (Self::Events, "/theatrum/events", "msgpack"),
        (Self::Turnover, "/theatrum/turnover", "msgpack"),
        (Self::Samples, "/theatrum/samples", "msgpack"),
        (Self::Checks, "/theatrum/checks", "msgpack"),
        (Self::Bookmarks, "/theatrum/bookmarks", "json"),
        (Self::Traffic, "/theatrum/dis", "msgpack"),
        (Self::End, "/theatrum/end", "json"),
    ];

    /// A later release may add others.
    pub fn with_id(id: u16) -> Option<Self> {
        Self::ALL.into_iter().map(|(channel, ..)| channel).find(|channel| *channel as u16 == id)
    }
}

/// A message's time is that of its frame, in nanoseconds from frame 0.
pub(super) fn nanoseconds(frame: u64, rate: f64) -> u64 {
    (frame as f64 / rate * 1e9).round() as u64
}

pub(super) fn frame_at(nanoseconds: u64, rate: f64) -> u64 {
    (nanoseconds as f64 / 1e9 * rate).round() as u64
}

/// The commands that were applied after so many frames.
#[derive(Serialize, Deserialize)]
pub(super) struct Inputs {
    pub frame: u64,
    pub commands: Vec<Command>,
}

/// What has changed since the last sample.
#[derive(Serialize, Deserialize)]
pub(super) struct Sample {
    pub poses: Poses,
    pub changes: Changes,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Check {
    pub hash: u64,
    /// Since the last check, or else since the first keyframe.
    pub changes: DigestChanges,
}

/// One datagram that arrived for a DIS connection.
#[derive(Serialize)]
pub struct Datagram {
    /// Seconds by the connection's clock.
    pub time: f64,
    /// Its sender's address and port.
    pub from: Option<String>,
    /// Its payload.
    pub bytes: ByteBuf,
}
