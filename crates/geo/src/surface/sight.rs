//! Line of sight over the surface and the Earth's curve.

use glam::DVec3;
use smallvec::SmallVec;

use super::Surface;
use crate::{Geodetic, Stretch, wgs84};

/// The longest chord, in metres, that is taken as one stretch.
const LONGEST_STRETCH: f64 = 4000.0;
/// How many metres a stretch may stray sideways from the real line.
const SIDEWAYS_TOLERANCE: f64 = 0.5;
/// Enough halvings to bring any real line down to stretches.
const MOST_HALVINGS: u32 = 64;

/// One end of a sight line. It holds both forms of its position, so that an observer who looks at
/// many things is converted once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SightPoint {
    position: DVec3,
    place: Geodetic,
}

impl SightPoint {
    /// The point `metres_up` above a geocentric position.
    #[inline]
    pub fn above(position: DVec3, metres_up: f64) -> SightPoint {
        let mut place = Geodetic::from_geocentric(position);
        place.alt += metres_up;
        SightPoint { position: position + crate::normal_at(position) * metres_up, place }
    }

    /// A point whose two forms are already known, which saves converting. They must agree.
    #[inline]
    #[doc(hidden)]
    pub fn from_parts(position: DVec3, place: Geodetic) -> SightPoint {
        SightPoint { position, place }
    }

    /// The geocentric position.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The latitude, longitude and height above sea level.
    #[inline]
    pub fn geodetic(&self) -> Geodetic {
        self.place
    }
}

impl From<Geodetic> for SightPoint {
    fn from(place: Geodetic) -> SightPoint {
        SightPoint { position: place.to_geocentric(), place }
    }
}

impl Surface {
    /// Whether the straight line between two points clears the ground and the water.
    ///
    /// The surface is sampled once a post, leaving out the ends. There is no refraction.
    #[inline]
    pub fn line_of_sight(&self, from: &SightPoint, to: &SightPoint) -> bool {
        self.is_clear(from, to, MOST_HALVINGS)
    }

    /// [`line_of_sight`](Self::line_of_sight) from each eye to each of its targets, in their order.
    #[doc(hidden)]
    pub fn lines_of_sight<'a>(
        &self,
        views: impl Iterator<Item = (&'a SightPoint, &'a [SightPoint])>,
    ) -> Vec<bool> {
        let mut stretches = SmallVec::<[Stretch; 256]>::new();
        let mut others = Vec::new();
        for (from, targets) in views {
            for to in targets {
                match one_stretch(from, to) {
                    Some(stretch) if !self.may_cross_marked_land(&stretch) => {
                        stretches.push(stretch)
                    }
                    _ => {
                        others.push((stretches.len() + others.len(), self.line_of_sight(from, to)))
                    }
                }
            }
        }
        let mut blocked = vec![false; stretches.len()];
        self.terrain.find_blocked(&stretches, self.flood_level(), &mut blocked);
        let mut answers = Vec::with_capacity(blocked.len() + others.len());
        let mut walked = blocked.into_iter().map(|is_blocked| !is_blocked);
        for (index, is_clear) in others {
            answers.extend(walked.by_ref().take(index - answers.len()).chain([is_clear]));
        }
        answers.extend(walked);
        answers
    }

    fn is_clear(&self, from: &SightPoint, to: &SightPoint, halvings_left: u32) -> bool {
        if let Some(stretch) = one_stretch(from, to) {
            return !self.blocks(&stretch);
        }
        from.position.distance_squared(to.position).is_finite()
            && halvings_left > 0
            && self.halves_are_clear(from, to, halvings_left - 1)
    }

    /// Kept out of line, so that the short lines that most sensors test stay cheap.
    #[inline(never)]
    fn halves_are_clear(&self, from: &SightPoint, to: &SightPoint, halvings_left: u32) -> bool {
        let highest_surface = self.highest_ground.max(self.flood_level()).max(0.0);
        if lowest_possible_alt(from, to) > highest_surface {
            return true;
        }
        let position = from.position.midpoint(to.position);
        let middle = SightPoint { position, place: Geodetic::from_geocentric(position) };
        // Each half leaves out its ends, so the point that they share is tested here.
        middle.place.alt + Stretch::GRAZE >= self.spot(middle.place.at).height
            && self.is_clear(from, &middle, halvings_left)
            && self.is_clear(&middle, to, halvings_left)
    }

    #[inline]
    fn blocks(&self, stretch: &Stretch) -> bool {
        if self.may_cross_marked_land(stretch) {
            return stretch.meets(self.terrain.spacing(), |at| self.spot(at).height);
        }
        self.terrain.blocks(stretch, self.flood_level())
    }

    /// Marked land is the one thing that makes the surface other than the flooded ground.
    #[inline]
    fn may_cross_marked_land(&self, stretch: &Stretch) -> bool {
        self.land_areas.iter().any(|area| area.bounds().overlaps(&stretch.bounds()))
    }

    #[inline]
    fn flood_level(&self) -> f64 {
        if self.has_water { self.water_level } else { f64::NEG_INFINITY }
    }
}

/// The line between two points, if it is short enough.
#[inline(always)]
fn one_stretch(from: &SightPoint, to: &SightPoint) -> Option<Stretch> {
    let chord_squared = from.position.distance_squared(to.position);
    let is_short = chord_squared <= LONGEST_STRETCH * LONGEST_STRETCH;
    let stretch = is_short.then(|| Stretch::new(from.place, to.place, chord_squared))?;
    (stretch.sideways_error() <= SIDEWAYS_TOLERANCE).then_some(stretch)
}

/// A height above sea level that the line between two points stays above.
fn lowest_possible_alt(from: &SightPoint, to: &SightPoint) -> f64 {
    const HIGHEST_GEOID: f64 = 86.0;
    const STEEPEST_GEOID: f64 = 5e-4;
    const TIGHTEST_RADIUS: f64 = 6.3e6;

    // The first bound is close for lines near the ground, and the second for lines in space.
    let chord = to.position - from.position;
    let length = chord.length();
    let dip = length * (length / (8.0 * TIGHTEST_RADIUS) + STEEPEST_GEOID);
    let by_ends = from.place.alt.min(to.place.alt) - dip;

    let nearest = (-from.position.dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
    let by_centre = (from.position + chord * nearest).length() - wgs84::A - HIGHEST_GEOID;
    by_ends.max(by_centre)
}
