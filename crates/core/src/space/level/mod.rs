//! One size of the grid's cells, with the points sorted into them.

mod search;

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DMat3, DVec2, Vec3A};
use theatrum_geo::wide::whole;
use theatrum_geo::{DVec3, prefetch_at};

pub(crate) use search::Found;

use super::Located;
use crate::Workers;
use crate::store::Place;

/// The points that are tested together.
const BLOCK: usize = 16;
/// The points that a thread takes at a time.
const PIECE: usize = 4096;

#[derive(Default)]
pub(super) struct Level {
    cells_per_metre: f64,
    /// The table is `side` by `side` cells, a power of two.
    side: usize,
    /// Cell `c` holds the members from `starts[c]` up to `starts[c + 1]`.
    starts: Vec<u32>,
    /// Each member's number among the points.
    numbers: Vec<u32>,
    places: Vec<Place>,
    /// Each member's rough x, y and z from `origin`, and then a block's worth to spare.
    offsets: [Vec<f32>; 3],
    origin: DVec3,
    /// Turns the Earth so that the origin is in the middle of a face.
    turn: DMat3,
    /// Each point's cell, times four, plus its face.
    homes: Vec<u32>,
    /// No member has moved further along any axis since they were sorted.
    drift: f64,
    /// A margin that is enough for most queries, until they are sorted again.
    leeway: f64,
}

impl Level {
    pub fn side(&self) -> usize {
        self.side
    }

    pub fn cells_per_metre(&self) -> f64 {
        self.cells_per_metre
    }

    /// Rounding and clamping keep the order of coordinates, which is all that a query needs.
    #[inline(always)]
    fn cell(&self, coordinates: DVec2) -> [i64; 2] {
        const FARTHEST: DVec2 = DVec2::splat(1e15);
        let cells = (coordinates * self.cells_per_metre).max(-FARTHEST).min(FARTHEST);
        [whole(cells.x), whole(cells.y)]
    }

    #[inline]
    fn wrap(&self, cell: i64) -> usize {
        cell as usize & (self.side - 1)
    }

    pub fn sort(&mut self, points: &[Located], cell_width: f64, workers: &Workers) {
        (self.cells_per_metre, self.leeway) = (1.0 / cell_width, cell_width / 16.0);
        self.side = (points.len() / 2).isqrt().next_power_of_two();
        let origin = Some(points[points.len() / 2].position).filter(|at| at.length() < 1e8);
        self.origin = origin.unwrap_or_default();
        let up = self.origin.normalize_or(DVec3::Z);
        let (across, down) = up.any_orthonormal_pair();
        self.turn = DMat3::from_cols(across, down, up).transpose();
        let mut homes = std::mem::take(&mut self.homes);
        homes.resize(points.len(), 0);
        workers.for_each(homes.chunks_mut(PIECE).zip(points.chunks(PIECE)), |(homes, points)| {
            for (home, point) in homes.iter_mut().zip(points) {
                let (face, place) = face_of(self.turn * point.position);
                let [across, down] = self.cell(place);
                *home = ((self.wrap(down) * self.side + self.wrap(across)) * 4 + face) as u32;
            }
        });

        self.starts.clear();
        self.starts.resize(self.side * self.side + 1, 0);
        self.numbers.resize(points.len(), 0);
        let (starts, numbers, mut total) = (&mut self.starts[..], &mut self.numbers[..], 0);
        homes.iter().for_each(|home| starts[*home as usize / 4] += 1);
        for end in starts.iter_mut() {
            total += *end;
            *end = total;
        }
        for (point, home) in homes.iter().enumerate().rev() {
            let start = &mut starts[*home as usize / 4];
            *start -= 1;
            numbers[*start as usize] = point as u32;
        }
        self.places.resize(points.len(), Place::default());
        self.offsets.iter_mut().for_each(|column| column.resize(points.len() + BLOCK, 0.0));
        self.gather(points, workers, true);
        (self.homes, self.drift) = (homes, 0.0);
    }

    /// Takes the new positions of the same points, and leaves them in their cells. Returns false if
    /// they have drifted so far that they must be sorted again.
    pub fn follow(&mut self, points: &[Located], workers: &Workers) -> bool {
        self.drift += f64::from(self.gather(points, workers, false));
        self.drift < self.leeway / 2.0
    }

    /// Returns the longest move along an axis, which is infinite if any is not a number.
    fn gather(&mut self, points: &[Located], workers: &Workers, is_new: bool) -> f32 {
        let (longest, origin) = (AtomicU32::new(0), self.origin);
        let [xs, ys, zs] = self.offsets.each_mut().map(|column| column.chunks_mut(PIECE));
        let pieces = self.numbers.chunks(PIECE).zip(self.places.chunks_mut(PIECE));
        workers.for_each(pieces.zip(xs.zip(ys).zip(zs)), |((numbers, places), ((xs, ys), zs))| {
            let (offsets, mut steps, mut total) =
                (xs.iter_mut().zip(ys).zip(zs), Vec3A::ZERO, Vec3A::ZERO);
            for (index, (number, ((x, y), z))) in numbers.iter().zip(offsets).enumerate() {
                prefetch_at(points, numbers.get(index + 32).copied().unwrap_or_default() as usize);
                let offset = (points[*number as usize].position - origin).as_vec3a();
                let step = (offset - Vec3A::new(*x, *y, *z)).abs();
                (steps, total, (*x, *y, *z)) = (steps.max(step), total + step, offset.into());
            }
            if is_new {
                places
                    .iter_mut()
                    .zip(numbers)
                    .for_each(|(place, number)| *place = points[*number as usize].place);
            }
            // A maximum may pass over NaN, but a sum does not.
            let bits =
                if total.is_finite() { steps.max_element() } else { f32::INFINITY }.to_bits();
            longest.fetch_max(bits, Ordering::Relaxed);
        });
        f32::from_bits(longest.into_inner())
    }
}

/// The axis that is most nearly vertical at a position, and its place on that face.
#[inline(always)]
fn face_of(position: DVec3) -> (usize, DVec2) {
    let size = position.abs();
    if size.z >= size.x.max(size.y) {
        return (2, position.truncate());
    }
    let axis = usize::from(size.x < size.y);
    (axis, project(position, axis))
}

#[inline]
fn project(position: DVec3, axis: usize) -> DVec2 {
    DVec2::new(
        if axis == 0 { position.y } else { position.x },
        if axis == 2 { position.y } else { position.z },
    )
}
