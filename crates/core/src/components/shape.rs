//! The points of routes and areas.

use serde::{Deserialize, Serialize};
use theatrum_geo::{Geodetic, Height, Position, Surface};

/// One point of a route or an area.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    /// Where it is.
    pub place: Geodetic,
    /// Whether it was given a height. One that was not lies on the surface, and an aircraft passes
    /// over it at the altitude that it has.
    pub has_altitude: bool,
}

impl Vertex {
    /// Places a position, as it was typed, on this surface.
    pub fn resolve(position: &Position, surface: &Surface) -> Self {
        Self {
            place: position.resolve(surface),
            has_altitude: !matches!(position.height(), Height::Surface),
        }
    }
}

/// The line of a route, or the outline of an area. Edges are the short way over the Earth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The points in order. An area's last joins its first.
    pub points: Vec<Vertex>,
    /// Outlines within an area that are no part of it.
    #[serde(default)]
    pub holes: Vec<Vec<Vertex>>,
}

impl Shape {
    /// Whether it has points, and all are places.
    pub(crate) fn is_possible(&self) -> bool {
        let is_place = |point: &Vertex| {
            point.place.at.lat.abs() <= 90.0
                && point.place.at.lon.abs() <= 360.0
                && point.place.alt.is_finite()
        };
        !self.points.is_empty()
            && self.points.iter().chain(self.holes.iter().flatten()).all(is_place)
    }
}
