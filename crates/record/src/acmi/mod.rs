//! Tacview's ACMI files: reading versions 2.0 to 2.2, playing them into a world, and writing 2.2.

mod container;
mod contents;
mod conversion;
mod interpreter;
mod known;
mod lines;
mod motion;
mod names;
mod player;
mod reader;
mod syntax;
mod tags;
mod writer;

pub use container::recognises;
pub(crate) use container::write_zipped;
pub use contents::{Contents, LastState};
pub use conversion::TemporaryRecording;
pub use player::Player;
pub(crate) use writer::Writer;
