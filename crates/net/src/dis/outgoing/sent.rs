//! What peers were last told of an object, beyond its motion.

use super::bodies::Pressing;
use super::gear::SentGear;
use crate::dis::pdu::Parameter;
use crate::thresholds::Glance;

/// It fills one cache line.
#[derive(Default)]
pub(super) struct Sent {
    pub glance: Glance,
    pub state_due: f64,
    pub note_due: f64,
    /// A digest.
    pub name: u32,
    pub appearance: u32,
    pub more: Option<Box<More>>,
}

/// What a plain entity does without.
#[derive(Default)]
pub(super) struct More {
    /// A digest, which is kept only in HLA.
    pub note: u64,
    pub parameters: Vec<Parameter>,
    pub pressing: Option<Box<Pressing>>,
    pub gear: Option<Box<SentGear>>,
}

impl Sent {
    pub fn more(&self) -> &More {
        static NONE: More = More { note: 0, parameters: Vec::new(), pressing: None, gear: None };
        self.more.as_deref().unwrap_or(&NONE)
    }

    pub fn more_mut(&mut self) -> &mut More {
        self.more.get_or_insert_default()
    }

    pub fn gear_mut(&mut self) -> Option<&mut SentGear> {
        self.more.as_mut()?.gear.as_deref_mut()
    }

    /// When its next heartbeat of any sort is.
    pub fn due(&self) -> f64 {
        let gear_due = self.more().gear.as_ref().map_or(f64::INFINITY, |gear| gear.due());
        self.state_due.min(self.note_due).min(gear_due)
    }
}
