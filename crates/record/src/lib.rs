//! What a run leaves behind: tracks, events, a summary, checkpoints, recordings and its own past.

pub mod acmi;
mod checkpoint;
mod debrief;
mod events;
mod export;
mod exporter;
mod geojson;
mod recording;
mod replacing;
mod rewinding;
mod setup;
mod spool;
mod summary;
mod tracks;

pub use checkpoint::Checkpoint;
pub use debrief::{Bookmark, Debrief, DebriefReport, Mark, ObjectHistory};
pub use events::{NamedEvent, write_events};
pub use export::{Export, Format};
pub use recording::{
    Datagram, Divergence, Playback, Prologue, Recorder, Recording, Sampling, Verdict,
};
pub use replacing::{Draft, check_replaceable, create_file, replace_file, unwritable};
pub use rewinding::{Past, Stretch};
pub use setup::{Basis, Setup};
pub use summary::{FrameMilliseconds, FrameTimes, Summary};
pub use tracks::{Pose, Tracks, as_text, is_tracked, next_sample};

/// `value` to so many decimals, and never minus zero.
pub fn rounded(value: f64, decimals: u32) -> f64 {
    let scale = 10_u64.pow(decimals) as f64;
    (value * scale).round() / scale + 0.0
}
