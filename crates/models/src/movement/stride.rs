//! The arithmetic of one step over the surface. It makes no call, so it can be done in batches.

use theatrum_core::Kinematics;
use theatrum_geo::{DVec3, Spot, geocentric_from_normal, numbers};

use super::course::{Course, fingerprint, orientation};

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

/// A step that is yet to be checked against the ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Stride {
    /// The way that it faces once it has turned, should it stay where it is.
    pub forward: DVec3,
    pub next: Course,
    /// Whether the place in `next` is right.
    pub is_placed: bool,
    /// Whether it faces the way that is demanded, so that turning further would not help.
    pub facing: bool,
}

/// All that a pose follows from.
#[derive(Clone, Copy, Default)]
pub(super) struct Footing {
    pub course: Course,
    pub speed: f64,
    pub ground: Spot,
    pub geoid_height: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    pub kinematics: Kinematics,
    /// The sine and cosine of the slope ahead.
    pub incline: (f64, f64),
    pub fingerprint: u64,
}

numbers!(Start: course, altitude, direction, most_turn, distance, speed, at_ease);
numbers!(Stride: forward, next, is_placed, facing);
numbers!(Footing: course, speed, ground, geoid_height);
numbers!(Pose: kinematics, incline, fingerprint);

impl Start {
    /// Turns, and goes forward.
    #[inline(always)]
    pub fn stride(self) -> Stride {
        let mut course = self.course;
        let turn = course.turn_to(self.direction, self.most_turn);
        course.turn(turn);
        let (next, is_placed) = course.nudged_to(course.normal_after(self.distance, self.altitude));
        Stride { forward: course.forward, next, is_placed, facing: turn.abs() < self.most_turn }
    }
}

impl Stride {
    #[inline(always)]
    pub fn placed(self) -> Self {
        if self.is_placed {
            self
        } else {
            Self { next: self.next.placed_anew(), is_placed: true, ..self }
        }
    }
}

impl Footing {
    #[inline(always)]
    pub fn pose(self, tilts: bool) -> Pose {
        let Self { course, speed, ground, geoid_height } = self;
        let (Course { up, forward, .. }, uphill) = (course, course.uphill(&ground));
        let rise = uphill.dot(forward);
        let cosine = 1.0 / (1.0 + rise * rise).sqrt();
        let way = (forward + up * rise) * cosine;
        let (nose, roof) = if tilts { (way, (up - uphill).normalize()) } else { (forward, up) };
        let kinematics = Kinematics {
            position: geocentric_from_normal(up, ground.height + geoid_height),
            velocity: way * speed,
            orientation: orientation(nose, roof),
        };
        Pose { kinematics, incline: (rise * cosine, cosine), fingerprint: fingerprint(&kinematics) }
    }
}
