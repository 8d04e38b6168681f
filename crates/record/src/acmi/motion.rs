//! An object's state at any time, from its own irregular samples.

use std::collections::VecDeque;

use theatrum_core::{Fault, Kinematics};
use theatrum_geo::{Attitude, DQuat, DVec3, Geodetic, LatLon, LocalFrame};

use super::contents::Sample;
use crate::spool::{Cursor, Spool};

/// Velocity is taken over this many seconds before and after, because files round their times to 0.01 s.
const REACH: f64 = 0.5;
/// Faster than anything in orbit, so a jump and no motion.
const MOST_SPEED: f64 = 20_000.0;
/// Below this many metres a second, the course says nothing about the heading.
const LEAST_SPEED: f64 = 0.1;

pub(super) struct Motion {
    cursor: Cursor<7>,
    /// The samples within reach of the latest time, and one more on each side.
    window: VecDeque<Fix>,
    /// That of an object whose file gives none, which it keeps when it stops.
    heading: f64,
}

#[derive(Clone, Copy)]
struct Fix {
    time: f64,
    place: Geodetic,
    normal: DVec3,
    orientation: Option<DQuat>,
    heading: Option<f64>,
}

impl From<Sample> for Fix {
    fn from([time, lon, lat, alt, roll, pitch, heading]: Sample) -> Self {
        let at = LatLon::new(lat, lon);
        let [roll, pitch, heading] = [roll, pitch, heading].map(|angle| angle % 360.0);
        let orientation =
            pitch.is_finite().then(|| Attitude { heading, pitch, roll }.to_orientation(at));
        let heading = heading.is_finite().then_some(heading);
        Self { time, place: Geodetic::new(at, alt), normal: at.normal(), orientation, heading }
    }
}

impl Motion {
    pub fn new(cursor: Cursor<7>) -> Self {
        Self { cursor, window: VecDeque::new(), heading: 0.0 }
    }

    /// Times must not go back. Before its first sample and after its last, an object is at that one.
    pub fn at(&mut self, time: f64, spool: &mut Spool<7>) -> Result<Option<Kinematics>, Fault> {
        loop {
            while self.window.get(1).is_some_and(|second| second.time <= time - REACH) {
                self.window.pop_front();
            }
            if self.window.back().is_some_and(|last| last.time >= time + REACH) {
                break;
            }
            let Some(sample) = spool.next(&mut self.cursor)? else { break };
            self.window.push_back(sample.into());
        }
        let Some((first, last)) = self.window.front().zip(self.window.back()) else {
            return Ok(None);
        };
        let (from, to) = (first.time.max(time - REACH), last.time.min(time + REACH));
        let position = |time| self.between(time).place.to_geocentric();
        let velocity = (from < to).then(|| (position(to) - position(from)) / (to - from));
        let velocity =
            velocity.filter(|velocity| velocity.length() < MOST_SPEED).unwrap_or_default();

        let now = self.between(time);
        let orientation = now.orientation.unwrap_or_else(|| {
            let frame = LocalFrame::at(now.place.at);
            let level = libm::hypot(velocity.dot(frame.east), velocity.dot(frame.north));
            let mut pitch = 0.0;
            if level > LEAST_SPEED {
                self.heading = frame.heading_of(velocity);
                pitch = libm::atan2(velocity.dot(frame.up), level).to_degrees();
            }
            let heading = now.heading.unwrap_or(self.heading);
            Attitude { heading, pitch, roll: 0.0 }.to_orientation(now.place.at)
        });
        Ok(Some(Kinematics { position: now.place.to_geocentric(), velocity, orientation }))
    }

    /// Whether nothing will change after `time`, which was the last to be asked for.
    pub fn is_over(&self, time: f64) -> bool {
        self.window.back().is_none_or(|last| last.time + REACH <= time)
    }

    /// It goes over the Earth and not through it, however far apart the samples are.
    fn between(&self, time: f64) -> Fix {
        let next = self.window.partition_point(|fix| fix.time <= time);
        let before = self.window[next.saturating_sub(1)];
        let Some(after) = self.window.get(next).filter(|_| before.time < time) else {
            return before;
        };
        let share = (time - before.time) / (after.time - before.time);
        let mut now = before;
        if before.place != after.place {
            let normal = before.normal.lerp(after.normal, share).normalize_or(before.normal);
            let alt = before.place.alt + (after.place.alt - before.place.alt) * share;
            now.place = Geodetic::new(LatLon::from_normal(normal), alt);
        }
        if let Some((from, to)) =
            before.orientation.zip(after.orientation).filter(|(from, to)| from != to)
        {
            now.orientation = Some(from.lerp(to, share));
        }
        now
    }
}
