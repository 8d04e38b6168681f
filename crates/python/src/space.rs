//! Regions and places, as Python gives them.

use serde::Deserialize;
use theatrum::geo::{Angle, Attitude, DVec3, LatLon, Length, Position};
use theatrum::{Error, Fault, Region, WorldView};

use crate::errors::Outcome;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Volume {
    Sphere { centre: Position, radius: Length },
    Cuboid { centre: Position, size: [Length; 3], heading: Angle },
    Segment { start: Position, end: Position, radius: Length },
}

impl Volume {
    pub fn region(&self, world: &WorldView) -> Region {
        let place = |at: &Position| at.resolve(world.surface());
        let point = |at| place(at).to_geocentric();
        match self {
            Self::Sphere { centre, radius } => Region::sphere(point(centre), radius.0),
            Self::Segment { start, end, radius } => {
                Region::segment(point(start), point(end), radius.0)
            }
            Self::Cuboid { centre, size, heading } => {
                let attitude = Attitude { heading: heading.0, pitch: 0.0, roll: 0.0 };
                let size = DVec3::from_array(size.map(|side| side.0));
                Region::cuboid(point(centre), attitude.to_orientation(place(centre).at), size)
            }
        }
    }
}

/// Takes a latitude and a longitude for each.
pub fn places(numbers: &[f64]) -> Result<Vec<LatLon>, Fault> {
    let place = |&[lat, lon]: &[f64; 2]| {
        if lat.abs() <= 90.0 {
            return Ok(LatLon::new(lat, lon));
        }
        let cause = format!("a latitude of {lat} is impossible");
        Err(Fault::new(cause, "are latitude and longitude swapped?"))
    };
    numbers.as_chunks().0.iter().map(place).collect()
}

/// Refuses an answer that may rest on terrain that could not be read.
pub fn sound<T>(answer: T, world: &WorldView) -> Outcome<T> {
    world.surface().terrain().failure().map_or(Ok(answer), |error| Err(Error::from(error).into()))
}
