//! What each frame looks at, for each of our objects.

use theatrum_core::{Kinematics, Path, Reckoning};
use theatrum_geo::wide::Registers;
use theatrum_geo::{DQuat, DVec3};

use crate::dis::meaning::pose::{narrow, widen};
use crate::thresholds::{Gauge, Screening};

/// It holds what peers reckon by, at the wire's precision.
#[derive(Clone, Copy)]
pub(super) struct Watch {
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
    pub has_been_sent: bool,
}

impl Default for Watch {
    fn default() -> Self {
        Self::new(f64::INFINITY)
    }
}

impl Watch {
    pub fn new(due: f64) -> Self {
        let (time, position, rates, orientation, path, is_coasting, has_been_sent) =
            Default::default();
        Self { due, time, position, rates, orientation, path, is_coasting, has_been_sent }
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

    /// For a first test of eight at once.
    #[inline(always)]
    pub fn screening(
        watches: &[Self; 8],
        poses: &[Kinematics; 8],
        time: f64,
        registers: Registers,
    ) -> Screening {
        let mut rows = [[[0.0; 4]; 8]; 6];
        for (lane, (watch, pose)) in watches.iter().zip(poses).enumerate() {
            let since = if watch.path == Some(Path::Still) { watch.time } else { time };
            rows[0][lane] =
                (watch.position.extend(since) - pose.position.extend(watch.time)).as_vec4().into();
            rows[1][lane] = pose.orientation.as_quat().into();
            rows[2][lane] = watch.orientation;
            // The last four overlap the ones before.
            for (rows, first) in rows[3..].iter_mut().zip([0, 4, 5]) {
                rows[lane].copy_from_slice(&watch.rates.as_flattened()[first..first + 4]);
            }
        }
        let [x, y, z, seconds] = registers.columns(rows[0]);
        let ([a, b, c, d], [e, f, g, h]) = (registers.columns(rows[3]), registers.columns(rows[4]));
        Screening {
            gap: [x, y, z],
            velocity: [a, b, c],
            acceleration: [d, e, f],
            spin: [g, h, registers.columns(rows[5])[3]],
            orientation: registers.columns(rows[2]),
            actual_orientation: registers.columns(rows[1]),
            seconds,
        }
    }

    /// Whether it may be astray, given what a screening says.
    #[inline(always)]
    pub fn screened(&self, is_strained: bool) -> bool {
        self.path.is_some() & (is_strained | self.is_coasting)
    }

    pub fn is_at_rest(&self) -> bool {
        self.reckoning().is_none_or(|reckoning| reckoning.is_at_rest())
    }

    pub fn strain(&self, actual: &Kinematics, gauge: &Gauge, time: f64) -> f64 {
        if self.is_coasting && narrow(actual.velocity) != self.rates[0] {
            return f64::INFINITY;
        }
        self.reckoning().map_or(0.0, |sent| gauge.strain(&sent.at(time), actual))
    }
}
