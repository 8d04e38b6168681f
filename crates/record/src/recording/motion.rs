//! Where an object is between two samples.

use theatrum_core::{Handle, Kinematics};

/// Metres beyond what its speed explains, past which an object was put somewhere and did not travel.
const JUMP: f64 = 20.0;

/// One object's way from one frame to a later one.
pub(super) struct Leg {
    pub object: Handle,
    pub from: (u64, Kinematics),
    pub to: (u64, Kinematics),
}

impl Leg {
    /// The curve that has both ends' positions and velocities. `dt` is a frame's seconds.
    pub fn at(&self, frame: u64, dt: f64) -> Kinematics {
        let ((first, start), (last, end)) = (self.from, self.to);
        if frame >= last {
            return end;
        }
        let (seconds, s) = (
            (last - first) as f64 * dt,
            frame.saturating_sub(first) as f64 / (last - first) as f64,
        );
        let (chord, pace) = (end.position - start.position, start.speed().max(end.speed()));
        if chord.length() > 3.0 * pace * seconds + JUMP {
            return start;
        }
        // What is stuck, or carried, has a velocity that it does not follow.
        let tangent = |velocity: theatrum_geo::DVec3| {
            (velocity * seconds).clamp_length_max(2.0 * chord.length())
        };
        let bend = tangent(start.velocity) * (1.0 - s) - tangent(end.velocity) * s;
        Kinematics {
            position: start.position + chord * (s * s * (3.0 - 2.0 * s)) + bend * (s * (1.0 - s)),
            velocity: start.velocity.lerp(end.velocity, s),
            orientation: start.orientation.lerp(end.orientation, s),
        }
    }
}

#[cfg(test)]
mod tests {
    use theatrum_geo::DVec3;

    use super::*;

    fn leg(at: impl Fn(f64) -> (DVec3, DVec3)) -> Leg {
        let state =
            |(position, velocity)| Kinematics { position, velocity, ..Kinematics::default() };
        Leg { object: Handle::born((1, 0)), from: (0, state(at(0.0))), to: (10, state(at(1.0))) }
    }

    #[test]
    fn a_thrown_body_keeps_its_parabola_and_a_placed_one_does_not_slide() {
        let thrown = |t: f64| {
            (
                DVec3::new(30.0 * t, 0.0, 20.0 * t - 4.9 * t * t),
                DVec3::new(30.0, 0.0, 20.0 - 9.8 * t),
            )
        };
        for frame in 0..=10 {
            assert!(
                leg(thrown).at(frame, 0.1).position.distance(thrown(frame as f64 / 10.0).0) < 1e-9
            );
        }
        let placed = leg(|t| (DVec3::X * 500.0 * t, DVec3::X));
        assert_eq!([9, 10].map(|frame| placed.at(frame, 0.1).position.x), [0.0, 500.0]);
    }
}
