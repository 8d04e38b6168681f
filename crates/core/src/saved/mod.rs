//! State as bytes that a later release can read: MessagePack, with every kind and field by name.
//!
//! The files that hold these bytes are another crate's job.

mod catalog;
mod changes;
mod codec;
pub(crate) mod context;
mod digest;
mod events;
mod image;
pub(crate) mod object;
pub(crate) mod page;

pub use catalog::SavedCatalog;
pub(crate) use changes::Batch;
pub use changes::{Arrival, Changes, Turnover};
pub(crate) use codec::{Decoder, Packed, damaged, load_column};
pub use codec::{decode, encode};
pub use context::note_kind;
pub use digest::{Difference, Digest, DigestChanges};
pub use events::SavedEvents;
pub(crate) use events::lasting;
pub use image::Image;
pub(crate) use image::{Commons, SavedEdit};
