//! A fan of sight lines. Each ray is walked once, keeping the steepest thing passed so far.

use serde::Serialize;
use theatrum_core::{Kinematics, Structure};
use theatrum_geo::{DVec3, Geodetic, LatLon, LocalFrame, Spot, Surface};
use theatrum_record::rounded;
use utoipa::ToSchema;

const BEARINGS: usize = 360;
const FEWEST_STEPS: f64 = 200.0;
const MOST_STEPS: f64 = 1000.0;
const STEPS_A_BAND: usize = 50;
/// The finest detail that matters, against its distance. Rays are three times as far apart.
const GRAIN_A_METRE: f64 = 1.0 / 170.0;
/// Metres by which a line may dip under the ground, so that level ground does not hide itself.
const GRAZE: f64 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct Lookout {
    pub at: LatLon,
    pub height: f64,
    pub target_height: f64,
    pub range: f64,
}

/// What can be seen from one place.
#[derive(Serialize, ToSchema)]
#[schema(as = Sight)]
pub(super) struct Fan {
    /// How many rays there are, evenly spaced clockwise from north.
    bearings: usize,
    /// Metres between the places that were tried along each.
    step: f64,
    /// For each, the metres at which each stretch that is seen starts and ends.
    rays: Vec<Vec<f64>>,
}

struct Eye {
    position: DVec3,
    frame: LocalFrame,
}

/// A building's roof where a ray crosses it, in metres out from the eye and above it.
#[derive(Clone, Copy)]
struct Roof {
    near: f64,
    far: f64,
    rise: f64,
}

impl Fan {
    pub fn new(lookout: Lookout, surface: &Surface, buildings: &[(Kinematics, Structure)]) -> Self {
        let posts = lookout.range / surface.terrain().spacing();
        let steps = (2.0 * posts).ceil().clamp(FEWEST_STEPS, MOST_STEPS);
        let step = lookout.range / steps;
        // A wide fan over a large mosaic must not read all of it, so each band is coarser.
        let sketch = |first: usize| surface.sketch(first as f64 * step * GRAIN_A_METRE);
        let bands: Vec<Surface> = (0..steps as usize).step_by(STEPS_A_BAND).map(sketch).collect();
        let eye_height = surface.spot(lookout.at).height + lookout.height;
        let eye = Eye {
            position: Geodetic::new(lookout.at, eye_height).to_geocentric(),
            frame: LocalFrame::at(lookout.at),
        };
        let rays = eye.roofs(buildings).into_iter().enumerate().map(|(ray, roofs)| {
            let end = lookout.at.destination(bearing(ray), lookout.range).normal();
            let normals = (1..=steps as usize).map(|n| eye.frame.up.lerp(end, n as f64 / steps));
            let seen = eye.sees(normals.collect(), &bands, lookout.target_height, roofs);
            stretches(&seen, step)
        });
        Self { bearings: BEARINGS, step, rays: rays.collect() }
    }
}

impl Eye {
    /// Whether a target is seen at each of the places that have these normals.
    fn sees(
        &self,
        normals: Vec<DVec3>,
        bands: &[Surface],
        target_height: f64,
        mut roofs: Vec<Roof>,
    ) -> Vec<bool> {
        let places: Vec<LatLon> = normals.iter().copied().map(LatLon::from_normal).collect();
        let mut spots = vec![Spot::default(); places.len()];
        let parts = places.chunks(STEPS_A_BAND).zip(spots.chunks_mut(STEPS_A_BAND));
        parts.zip(bands).for_each(|((places, spots), band)| band.spots(places, spots));
        roofs.sort_unstable_by(|a, b| a.near.total_cmp(&b.near));
        let (mut ahead, mut crossing) = (roofs.into_iter().peekable(), Vec::new());
        let mut horizon = f64::NEG_INFINITY;
        let samples = normals.into_iter().zip(places).zip(spots);
        samples
            .map(|((normal, place), spot)| {
                let ground = Geodetic::new(place, spot.height).to_geocentric();
                let (out, rise) = self.offset(ground + normal * (target_height + GRAZE));
                crossing.extend(std::iter::from_fn(|| ahead.next_if(|roof| roof.near < out)));
                crossing.retain(|roof: &Roof| {
                    horizon = horizon.max(roof.rise / roof.near).max(roof.rise / roof.far.min(out));
                    roof.far > out
                });
                let is_seen = rise / out >= horizon;
                let (out, rise) = self.offset(ground);
                horizon = horizon.max(rise / out);
                is_seen
            })
            .collect()
    }

    /// Metres out from the eye, and above it.
    fn offset(&self, position: DVec3) -> (f64, f64) {
        let offset = position - self.position;
        (offset.reject_from_normalized(self.frame.up).length(), offset.dot(self.frame.up))
    }

    /// The roofs that each ray crosses.
    fn roofs(&self, buildings: &[(Kinematics, Structure)]) -> Vec<Vec<Roof>> {
        let mut roofs = vec![Vec::new(); BEARINGS];
        let ways: Vec<DVec3> =
            (0..BEARINGS).map(|ray| self.frame.direction(bearing(ray))).collect();
        for (pose, structure) in buildings {
            let half = DVec3::new(structure.length.0, structure.width.0, 0.0) / 2.0;
            let top = pose.position - pose.orientation * DVec3::Z * structure.height.0;
            let (out, rise) = self.offset(top);
            let to_body = pose.orientation.conjugate();
            let start = to_body * (self.position + self.frame.up * rise - top);
            let spread = if out > half.length() {
                libm::asin(half.length() / out).to_degrees()
            } else {
                180.0
            };
            let middle = self.frame.heading_of(top - self.position) + 360.0;
            let [first, last] = [(middle - spread) / bearing(1), (middle + spread) / bearing(1)];
            for ray in (first.ceil() as usize..=last as usize).map(|ray| ray % BEARINGS) {
                let way = to_body * ways[ray];
                let (one, other) = ((-half - start) / way, (half - start) / way);
                // A roof over the eye starts just beside it.
                let near = one.min(other).truncate().max_element().max(GRAZE);
                let far = one.max(other).truncate().min_element();
                roofs[ray].extend((near < far).then_some(Roof { near, far, rise }));
            }
        }
        roofs
    }
}

fn bearing(ray: usize) -> f64 {
    360.0 * ray as f64 / BEARINGS as f64
}

/// Each sample stands for half a step to either side, and the first for all before it too.
fn stretches(seen: &[bool], step: f64) -> Vec<f64> {
    let start = seen[0].then_some(0.0);
    let changes = (1..seen.len()).filter(|n| seen[*n] != seen[n - 1]).map(|n| n as f64 + 0.5);
    let end = seen[seen.len() - 1].then_some(seen.len() as f64);
    start.into_iter().chain(changes).chain(end).map(|steps| rounded(steps * step, 3)).collect()
}
