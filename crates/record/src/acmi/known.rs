//! Writing only what has changed about an object.

use std::io::{self, Write};

use theatrum_core::{Damage, Object};

use super::tags;
use crate::{Pose, rounded};

/// What the file has said of an object.
pub(super) struct Known {
    pub id: u64,
    pub transform: [f64; 6],
    pub name: String,
    pub group: String,
    pub damage: Damage,
    pub is_munition: bool,
    /// Whether the last sample found it where it was before.
    pub is_resting: bool,
}

impl Known {
    pub fn write_move(&mut self, now: [f64; 6], line: &mut Vec<u8>) -> io::Result<()> {
        let before = std::mem::replace(&mut self.transform, now);
        for (place, field) in now.into_iter().enumerate().filter(|_| before != now) {
            line.extend_from_slice(if place == 0 { b",T=" } else { b"|" });
            if field != before[place] {
                write!(line, "{field}")?;
            }
        }
        Ok(())
    }

    pub fn write_damage(&mut self, now: Damage, line: &mut Vec<u8>) -> io::Result<()> {
        // The event may come before the recording's next sample of the component.
        if [now, Damage::Destroyed].contains(&self.damage) {
            return Ok(());
        }
        self.damage = now;
        write!(line, ",Health={}", tags::health(now))
    }

    pub fn write_line(&self, properties: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        if !properties.is_empty() {
            write!(out, "{:x}", self.id)?;
            out.extend(properties.iter().chain(b"\n"));
        }
        Ok(())
    }
}

/// To about a centimetre, and a tenth of a degree.
pub(super) fn transform(object: Object<'_>) -> [f64; 6] {
    let Pose { lat, lon, alt, heading, pitch, roll, .. } = object.kinematics().into();
    let heading = rounded(heading, 1) % 360.0;
    [
        rounded(lon, 7),
        rounded(lat, 7),
        rounded(alt, 2),
        rounded(roll, 1),
        rounded(pitch, 1),
        heading,
    ]
}
