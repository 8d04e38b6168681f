//! Dead-reckoning thresholds, and Entity States that are thrown away.

use std::hint::black_box;

use glam::{DQuat, DVec3};
use theatrum_core::Kinematics;
use theatrum_geo::batch::Batch;
use theatrum_geo::numbers;
use theatrum_net::dis::angles_of;
use theatrum_net::dis::pdu::{EntityState, Pdu, Timestamp};

use super::{DT, RATE};

const HEARTBEAT: u32 = 5 * RATE;
/// The cosine of half of 3 degrees.
const LEAST_AGREEMENT: f64 = 0.999_657_325;

type Poses = Batch<Kinematics, 10>;

#[derive(Clone, Copy, Default)]
struct Said {
    pose: Kinematics,
    acceleration: DVec3,
    spin: DVec3,
    frame: f64,
}

numbers!(Said: pose, acceleration, spin, frame);

pub struct Teller {
    first_id: u32,
    said: Batch<Said, 17>,
}

impl Said {
    #[inline(always)]
    fn is_outdated(self, now: Kinematics, frame: f64) -> bool {
        let (frames, Kinematics { position, velocity, orientation }) =
            (frame - self.frame, self.pose);
        let seconds = frames * DT;
        let reckoned = position + (velocity + self.acceleration * (seconds / 2.0)) * seconds;
        let half_turn = self.spin * (seconds / 2.0);
        let squared = half_turn.length_squared();
        let sinc = 1.0 - squared * (1.0 / 6.0 - squared * (1.0 / 120.0 - squared / 5040.0));
        let cosine = 1.0 - squared * (0.5 - squared * (1.0 / 24.0 - squared / 720.0));
        let turned = orientation * DQuat::from_vec4((half_turn * sinc).extend(cosine));
        (reckoned.distance_squared(now.position) > 1.0)
            | (turned.dot(now.orientation).abs() < LEAST_AGREEMENT)
            | (frames >= f64::from(HEARTBEAT))
    }
}

impl Teller {
    pub fn new(first_id: u32) -> Self {
        Self { first_id, said: Batch::default() }
    }

    /// Returns the number of updates.
    pub fn tell(
        &mut self,
        frame: u32,
        count: usize,
        (before, now): (&Poses, &Poses),
        datagram: &mut Vec<u8>,
    ) -> usize {
        let mut outdated = Batch::<bool, 1>::default();
        outdated.fill(
            count,
            #[inline(always)]
            |row| self.said.get(row).is_outdated(now.get(row), frame.into()),
        );
        let mut updates = 0;
        for row in (0..count).filter(|row| outdated.get(*row)) {
            let (before, pose, id) = (before.get(row), now.get(row), self.first_id + row as u32);
            let turn = before.orientation.conjugate() * pose.orientation;
            let spin = turn.xyz() * (2.0 / DT).copysign(turn.w);
            let acceleration = (pose.velocity - before.velocity) / DT;
            self.said.set(row, Said { pose, acceleration, spin, frame: frame.into() });

            let mut state = EntityState::default();
            (state.id.application, state.id.entity) = ((id >> 16) as u16, id as u16);
            (state.motion.location, state.motion.velocity) =
                (pose.position, pose.velocity.as_vec3().into());
            state.motion.orientation = angles_of(pose.orientation);
            let rates = &mut state.dead_reckoning;
            (rates.algorithm, rates.acceleration, rates.angular_velocity) =
                (4, acceleration.as_vec3().into(), spin.as_vec3().into());
            datagram.clear();
            Pdu::EntityState(state).encode((7, 1), Timestamp::at(f64::from(frame) * DT), datagram);
            black_box(&datagram);
            updates += 1;
        }
        updates
    }
}
