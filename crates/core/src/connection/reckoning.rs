//! Dead reckoning: where a remote object is between two reports.

use serde::{Deserialize, Serialize};
use theatrum_geo::{DQuat, DVec3, Geodetic};

use crate::{Fault, Kinematics, Object, WorldView};

/// The last report of an object's motion, from which its state at any time follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reckoning {
    /// When it was true, in seconds.
    pub time: f64,
    /// What was true then.
    pub start: Kinematics,
    /// How its position goes on.
    pub path: Path,
    /// Geocentric metres a second, each second.
    pub acceleration: DVec3,
    /// Radians a second about the body's axes.
    pub spin: DVec3,
    /// Whether the spin turns the body, and not only a steered path.
    pub turns: bool,
    /// Whether it is drawn and seen on our ground, wherever its simulator's may be.
    pub is_clamped: bool,
}

/// How a [`Reckoning`] moves its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Path {
    /// It stays where it is, whatever its velocity.
    #[default]
    Still,
    /// Its acceleration keeps its direction in the Earth's axes.
    Free,
    /// Its velocity and its acceleration turn with the spin.
    Steered,
}

impl Reckoning {
    /// One with no acceleration and no spin, which can be given afterwards.
    #[inline]
    pub fn new(time: f64, start: Kinematics, path: Path) -> Self {
        Self { time, start, path, ..Self::default() }
    }

    /// Whether it gives the same state at all times.
    #[doc(hidden)]
    pub fn is_at_rest(&self) -> bool {
        let stays = self.start.velocity == DVec3::ZERO && self.acceleration == DVec3::ZERO;
        (self.path == Path::Still || stays) && !(self.turns && self.spin != DVec3::ZERO)
    }

    /// The state at a time, always worked out from the report.
    #[inline(always)]
    pub fn at(&self, time: f64) -> Kinematics {
        let (seconds, Kinematics { mut position, mut velocity, mut orientation }) =
            (time - self.time, self.start);
        match self.path {
            Path::Still => {}
            Path::Free => {
                position += (velocity + self.acceleration * (seconds / 2.0)) * seconds;
                velocity += self.acceleration * seconds;
            }
            Path::Steered => {
                let turn = orientation * self.spin * seconds;
                position +=
                    steered_step(turn, velocity * seconds, self.acceleration * seconds * seconds);
                velocity = rotation(turn) * (velocity + self.acceleration * seconds);
            }
        }
        if self.turns {
            orientation *= rotation(self.spin * seconds);
        }
        Kinematics { position, velocity, orientation }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        if self.time.is_finite() && self.acceleration.length() < 1e6 && self.spin.length() < 1e6 {
            return self.start.check();
        }
        Err(Fault::new("this dead reckoning is impossible", "give a finite time and finite rates"))
    }
}

/// The rotation by so many radians about a vector as it is long.
#[inline]
fn rotation(turn: DVec3) -> DQuat {
    let squared = turn.length_squared() / 4.0;
    // The series are good to the last bit or two, and most turns are this small.
    let (sinc, cosine) = if squared < 0.01 {
        let series = |[a, b, c, d]: [f64; 4]| {
            1.0 - squared * a * (1.0 - squared * b * (1.0 - squared * c * (1.0 - squared * d)))
        };
        let (sine, cosine) = ([6.0, 20.0, 42.0, 72.0], [2.0, 12.0, 30.0, 56.0]);
        (series(sine.map(f64::recip)), series(cosine.map(f64::recip)))
    } else {
        let (sine, cosine) = libm::sincos(squared.sqrt());
        (sine / squared.sqrt(), cosine)
    };
    DQuat::from_vec4((turn * (sinc / 2.0)).extend(cosine))
}

/// The integral, as `s` goes from 0 to 1, of `coast + s * boost` rotated by `s * turn`.
fn steered_step(turn: DVec3, coast: DVec3, boost: DVec3) -> DVec3 {
    let squared = turn.length_squared();
    // For each of the two: the weights of the part along the axis, of itself, and of the part across.
    let weights = if squared < 1e-4 {
        // The closed forms divide by the angle.
        let limits = [[1.0 / 6.0, 1.0, 1.0 / 2.0], [1.0 / 8.0, 1.0 / 2.0, 1.0 / 3.0]];
        let slopes = [[120.0, 6.0, 24.0], [144.0, 8.0, 30.0]];
        [0, 1].map(|row| [0, 1, 2].map(|at| limits[row][at] - squared / slopes[row][at]))
    } else {
        let angle = squared.sqrt();
        let (sine, cosine) = libm::sincos(angle);
        let (coasting, boosted) = (sine / angle, (cosine + angle * sine - 1.0) / squared);
        [
            [(1.0 - coasting) / squared, coasting, (1.0 - cosine) / squared],
            [(0.5 - boosted) / squared, boosted, (coasting - cosine) / squared],
        ]
    };
    let weigh = |vector: DVec3, [along, itself, across]: [f64; 3]| {
        turn * (turn.dot(vector) * along) + vector * itself + turn.cross(vector) * across
    };
    weigh(coast, weights[0]) + weigh(boost, weights[1])
}

impl Object<'_> {
    /// Whether it is a remote object that is drawn and seen on our ground or water.
    #[inline]
    pub fn is_clamped(self) -> bool {
        self.get::<Reckoning>().is_some_and(|reckoning| reckoning.is_clamped)
            && self.mount().is_none()
    }
}

impl WorldView {
    /// Where sensors and weapons find an object: at its position, unless it is
    /// [clamped](Object::is_clamped).
    #[inline(always)]
    pub fn footing(&self, object: Object<'_>) -> DVec3 {
        if object.is_clamped() { self.ground_under(object) } else { object.position() }
    }

    fn ground_under(&self, object: Object<'_>) -> DVec3 {
        let at = object.kinematics().geodetic().at;
        Geodetic::new(at, self.surface().spot(at).height).to_geocentric()
    }
}
