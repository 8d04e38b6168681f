//! What each frame looks at, for each of our objects.

use theatrum_core::{Handle, Kinematics, Object, Path, Reckoning};
use theatrum_geo::{DQuat, DVec3};

use crate::dis::meaning::pose::{narrow, widen};
use crate::thresholds::Gauge;

/// It holds what peers reckon by at the wire's precision, in two cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Watch {
    pub object: Option<Handle>,
    /// When its next heartbeat of any sort is due. Never, if it is not sent.
    pub due: f64,
    /// When the rest was true, by the wall clock.
    pub time: f64,
    position: DVec3,
    /// Velocity, acceleration and spin.
    rates: [[f32; 3]; 3],
    orientation: [f32; 4],
    /// `None` if its pose is not watched.
    path: Option<Path>,
    /// Whether a new velocity calls for an update too.
    is_coasting: bool,
}

impl Default for Watch {
    fn default() -> Self {
        let (object, time, position, rates, orientation, path, is_coasting) = Default::default();
        Self { object, due: f64::INFINITY, time, position, rates, orientation, path, is_coasting }
    }
}

impl Watch {
    pub fn new(object: Handle, due: f64) -> Self {
        Self { object: Some(object), due, ..Self::default() }
    }

    /// Reads from both cache lines.
    #[inline]
    pub fn touch(&self) -> u64 {
        self.due.to_bits() ^ u64::from(self.orientation[0].to_bits())
    }

    pub fn follow(&mut self, sent: &Reckoning) {
        (self.time, self.position, self.path) = (sent.time, sent.start.position, Some(sent.path));
        self.rates = [sent.start.velocity, sent.acceleration, sent.spin].map(narrow);
        self.orientation = sent.start.orientation.to_array().map(|part| part as f32);
    }

    /// For what moves in steps, between which peers reckon it. It is told of at each step.
    pub fn follow_steps(&mut self, sent: &Kinematics) {
        self.follow(&Reckoning::new(self.time, *sent, Path::Still));
        self.is_coasting = true;
    }

    #[inline]
    fn reckoning(&self) -> Option<Reckoning> {
        let [velocity, acceleration, spin] = self.rates.map(widen);
        let orientation = DQuat::from_array(self.orientation.map(f64::from));
        // One step of Newton's method undoes what rounding did to its length.
        let orientation = orientation * (1.5 - 0.5 * orientation.length_squared());
        let start = Kinematics { position: self.position, velocity, orientation };
        let mut reckoning = Reckoning::new(self.time, start, self.path?);
        (reckoning.acceleration, reckoning.spin, reckoning.turns) =
            (acceleration, spin, spin != DVec3::ZERO);
        Some(reckoning)
    }

    pub fn is_at_rest(&self) -> bool {
        self.reckoning().is_none_or(|reckoning| reckoning.is_at_rest())
    }

    #[inline]
    pub fn strain(&self, object: Object<'_>, gauge: &Gauge, time: f64) -> f64 {
        if self.is_coasting && narrow(object.kinematics().velocity) != self.rates[0] {
            return f64::INFINITY;
        }
        self.reckoning().map_or(0.0, |sent| gauge.strain(&sent.at(time), object.kinematics()))
    }
}
