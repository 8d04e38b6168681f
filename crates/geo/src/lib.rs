//! Where things are on the Earth: coordinates, the geoid, terrain, water and line of sight, and
//! positions and quantities as people type them.
//!
//! Angles are in degrees and lengths in metres. A bare [`DVec3`] position is geocentric WGS 84.
//! Heights are above sea level unless their name says otherwise.
//!
//! ```
//! use std::sync::Arc;
//! use theatrum_geo::{Flat, Geodetic, Length, Position, Surface};
//!
//! let sea = Surface::new(Arc::new(Flat::new(0.0)));
//! let harbour = "43°41'N 7°17'E".parse::<Position>()?.resolve(&sea).at;
//! let mast: Length = "30 ft".parse()?;
//!
//! let lookout = Geodetic::new(harbour, mast.0);
//! let boat = |metres| Geodetic::new(harbour.destination(180.0, metres), 2.0);
//! assert!(sea.line_of_sight(&lookout.into(), &boat(10_000.0).into()));
//! assert!(!sea.line_of_sight(&lookout.into(), &boat(20_000.0).into()));
//! # Ok::<(), theatrum_geo::InputError>(())
//! ```

#[doc(hidden)]
pub mod batch;
mod earth;
mod prefetch;
mod surface;
mod terrain;
mod typed;
#[doc(hidden)]
pub mod wide;

#[doc(hidden)]
pub use earth::GeoidCell;
pub use earth::{
    Attitude, Bounds, Geodetic, LatLon, LocalFrame, LocalPoint, geocentric_from_normal,
    geoid_height, normal_at, wgs84,
};
pub use glam::{DMat4, DQuat, DVec3};
#[doc(hidden)]
pub use prefetch::{look_ahead, prefetch, prefetch_at};
pub use surface::{Lookout, SightPoint, Surface};
pub use terrain::{
    Cover, ElevationFiles, Flat, Spot, Stretch, Survey, Terrain, TerrainCache, TerrainError,
    island, rolling,
};
pub use typed::{
    Acceleration, Angle, Height, InputError, Length, Position, Seconds, Speed, TurnRate,
};
