//! Recordings in MCAP: writing them, playing them, and simulating them again.
//! docs/recording.md describes the format.

mod chunk;
mod file;
mod messages;
mod motion;
mod playback;
mod poses;
mod recorder;
mod rerun;
mod varint;
mod verdict;
mod writer;

pub use file::Recording;
pub use messages::Datagram;
pub use playback::Playback;
pub use recorder::{Prologue, Recorder, Sampling};
pub use verdict::{Divergence, Verdict};

const FORMAT: u64 = 1;

/// What an entity believes is larger than all else, and changes with every scan.
const LEFT_OUT: &[&str] = &["picture"];
/// Poses are sampled, so a remote object's reports are not needed to show it.
const GIVEN_ONCE: &[&str] = &["reckoning"];
