//! The state stream. The frame's thread publishes snapshots, and each viewer's task sends what has
//! changed since the last that it sent. A slow viewer skips snapshots, and holds up nobody.

mod census;
mod changes;
mod effects;
mod letter;
mod news;
mod publisher;
mod roster;
mod snapshot;
pub(crate) mod socket;
mod solid;
mod told;
mod traits;
mod workings;

pub(crate) use publisher::{Publisher, Subscriptions};
pub(crate) use roster::is_clamped;
use theatrum_core::{Handle, Uuid, WorldView};

/// The version of the stream's messages.
const FORMAT: u8 = 1;

fn id_of(object: Handle, world: &WorldView) -> Option<Uuid> {
    Some(world.get(object)?.identity().uuid())
}
