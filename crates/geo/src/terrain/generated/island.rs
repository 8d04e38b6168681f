//! The default theater.
use crate::{LatLon, Terrain};
/// An island.
pub fn island(centre: LatLon, seed: u64) -> impl Terrain {
    super::rolling(centre, 80e3, seed)
}
