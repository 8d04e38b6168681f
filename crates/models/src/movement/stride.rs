//! The arithmetic of one step over the surface. It is in stages that make no call, so that each can be done in batches.

use theatrum_core::Kinematics;
use theatrum_geo::batch::{BATCH, Batch};
use theatrum_geo::{
    DVec3, GeoidCell, LatLon, Spot, Surface, fill, geocentric_from_normal, geoid_height, numbers,
};

use super::course::{Course, fingerprint, orientation};
use super::surface_actuator::Gear;

/// What a mover sets out to do in one frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub course: Course,
    pub altitude: f64,
    pub direction: DVec3,
    /// As a tangent.
    pub most_turn: f64,
    /// On the level.
    pub distance: f64,
    /// Along the slope.
    pub speed: f64,
    /// Whether it is demanded to stand still.
    pub at_ease: bool,
}

/// Where a step leads, before it is checked against the ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Stride {
    pub course: Course,
    /// Whether the place in `course` is right.
    pub is_placed: bool,
}

/// How a body lies on the ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Lie {
    /// The unit vector along the slope ahead.
    way: DVec3,
    roof: DVec3,
    /// The sine and cosine of that slope.
    pub incline: (f64, f64),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    pub kinematics: Kinematics,
    pub fingerprint: u64,
}

numbers!(Start: course, altitude, direction, most_turn, distance, speed, at_ease);
numbers!(Stride: course, is_placed);
numbers!(Lie: way, roof, incline);
numbers!(Pose: kinematics, fingerprint);

impl Start {
    /// The way that it faces once it has turned.
    #[inline(always)]
    pub fn turn(mut self) -> DVec3 {
        self.course.turn(self.course.turn_to(self.direction, self.most_turn));
        self.course.forward
    }

    /// Whether it then faces the way that is demanded, so that turning further would not help.
    pub fn ends_facing(self) -> bool {
        self.course.turn_to(self.direction, self.most_turn).abs() < self.most_turn
    }

    /// The normal where it gets to.
    #[inline(always)]
    pub fn advance(self, forward: DVec3) -> DVec3 {
        Course { forward, ..self.course }.normal_after(self.distance, self.altitude)
    }

    #[inline(always)]
    pub fn stride(self, forward: DVec3, up: DVec3) -> Stride {
        let (course, is_placed) = Course { forward, ..self.course }.nudged_to(up);
        Stride { course, is_placed }
    }
}

impl Stride {
    pub fn placed(self) -> Course {
        if self.is_placed { self.course } else { self.course.placed_anew() }
    }
}

impl Lie {
    /// `uphill` is as [`Course::uphill`] gives it.
    #[inline(always)]
    pub fn new(Course { up, forward, .. }: Course, uphill: DVec3, tilts: bool) -> Self {
        let rise = uphill.dot(forward);
        let cosine = 1.0 / (1.0 + rise * rise).sqrt();
        let roof = if tilts { (up - uphill).normalize() } else { up };
        Self { way: (forward + up * rise) * cosine, roof, incline: (rise * cosine, cosine) }
    }

    /// `height` is above the ellipsoid.
    #[inline(always)]
    pub fn pose(self, course: Course, height: f64, speed: f64, tilts: bool) -> Pose {
        let kinematics = Kinematics {
            position: geocentric_from_normal(course.up, height),
            velocity: self.way * speed,
            orientation: orientation(if tilts { self.way } else { course.forward }, self.roof),
        };
        Pose { kinematics, fingerprint: fingerprint(&kinematics) }
    }
}

/// The stages of many movers' steps.
#[derive(Default)]
pub(super) struct Steps {
    pub starts: Batch<Start, 16>,
    forwards: Batch<DVec3, 3>,
    /// The new normals, and later the ways uphill.
    vectors: Batch<DVec3, 3>,
    pub strides: Batch<Stride, 9>,
    sea_levels: Batch<(f64, bool), 2>,
    places: [LatLon; BATCH],
    pub grounds: [Spot; BATCH],
    slopes: Batch<Spot, 3>,
    pub lies: Batch<Lie, 8>,
    pub poses: Batch<Pose, 11>,
}

impl Steps {
    /// Goes from so many starts to their poses, as if the ground allowed them all.
    pub fn take<G: Gear>(&mut self, count: usize, surface: &Surface) {
        let Self {
            starts,
            forwards,
            vectors,
            strides,
            sea_levels,
            places,
            grounds,
            slopes,
            lies,
            poses,
        } = self;
        fill!(forwards, count, |row| starts.get(row).turn());
        fill!(vectors, count, |row| starts.get(row).advance(forwards.get(row)));
        fill!(strides, count, |row| starts.get(row).stride(forwards.get(row), vectors.get(row)));
        let sea = GeoidCell::round(starts.get(0).course.at);
        fill!(sea_levels, count, |row| sea.height(strides.get(row).course.at));
        for (row, place) in places[..count].iter_mut().enumerate() {
            if !(strides.get(row).is_placed & sea_levels.get(row).1) {
                let course = strides.get(row).placed();
                strides.set(row, Stride { course, is_placed: true });
                sea_levels.set(row, (geoid_height(course.at), true));
            }
            *place = strides.get(row).course.at;
        }
        surface.spots(&places[..count], &mut grounds[..count]);
        grounds[..count].iter().enumerate().for_each(|(row, ground)| slopes.set(row, *ground));
        fill!(vectors, count, |row| strides.get(row).course.uphill(&slopes.get(row)));
        fill!(lies, count, |row| Lie::new(strides.get(row).course, vectors.get(row), G::TILTS));
        fill!(poses, count, |row| {
            let height = slopes.get(row).height + sea_levels.get(row).0;
            lies.get(row).pose(strides.get(row).course, height, starts.get(row).speed, G::TILTS)
        });
    }
}
