//! The volumes that queries ask about.

use theatrum_geo::{DQuat, DVec3};

/// A volume in geocentric space.
///
/// Routes and areas are lines on the map, so they count as reaching up and down without limit: an
/// aircraft's neighbourhood touches the area that it flies over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region(pub(super) Volume);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Volume {
    Sphere { centre: DVec3, radius: f64 },
    Cuboid { centre: DVec3, orientation: DQuat, half_size: DVec3 },
    Capsule { from: DVec3, to: DVec3, radius: f64 },
}

impl Region {
    /// Everything within `radius` metres of a point.
    #[inline]
    pub fn sphere(centre: DVec3, radius: f64) -> Self {
        Self(Volume::Sphere { centre, radius })
    }

    /// A box with these lengths along the axes that `orientation` gives.
    pub fn cuboid(centre: DVec3, orientation: DQuat, size: DVec3) -> Self {
        Self(Volume::Cuboid { centre, orientation, half_size: size / 2.0 })
    }

    /// Everything within `radius` metres of a straight segment.
    pub fn segment(from: DVec3, to: DVec3, radius: f64) -> Self {
        Self(Volume::Capsule { from, to, radius })
    }

    /// Whether a point is inside, or on the edge.
    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        match self.0 {
            Volume::Sphere { centre, radius } => {
                point.distance_squared(centre) <= radius * radius.abs()
            }
            Volume::Cuboid { centre, orientation, half_size } => {
                (orientation.conjugate() * (point - centre)).abs().cmple(half_size).all()
            }
            Volume::Capsule { from, to, radius } => {
                point.distance_squared(nearest_on_segment(from, to, point)) <= radius * radius.abs()
            }
        }
    }

    /// Its centre and its radius, if it is a sphere.
    #[inline]
    pub(crate) fn as_sphere(&self) -> Option<(DVec3, f64)> {
        if let Volume::Sphere { centre, radius } = self.0 { Some((centre, radius)) } else { None }
    }

    /// The low and high corners of a box along the Earth's axes that holds all of it.
    #[inline]
    pub(crate) fn bounds(&self) -> (DVec3, DVec3) {
        let (low, high, reach) = match self.0 {
            Volume::Sphere { centre, radius } => (centre, centre, DVec3::splat(radius)),
            Volume::Cuboid { centre, orientation, half_size } => {
                let along = |axis: DVec3, half: f64| (orientation * axis).abs() * half;
                let reach = along(DVec3::X, half_size.x)
                    + along(DVec3::Y, half_size.y)
                    + along(DVec3::Z, half_size.z);
                (centre, centre, reach)
            }
            Volume::Capsule { from, to, radius } => {
                (from.min(to), from.max(to), DVec3::splat(radius))
            }
        };
        // The margin covers rounding, so that `contains` is never true outside these bounds.
        let reach = reach * (1.0 + 1e-9) + 1e-6;
        (low - reach, high + reach)
    }
}

#[inline]
pub(super) fn nearest_on_segment(from: DVec3, to: DVec3, point: DVec3) -> DVec3 {
    let along = to - from;
    let fraction = (point - from).dot(along) / along.length_squared();
    if fraction > 0.0 { from + along * fraction.min(1.0) } else { from }
}
