//! Which events viewers are told. In a battle, all of them would bury the few that matter.

use std::collections::BTreeSet;

use theatrum_core::value::{Value, json};
use theatrum_core::{Event, EventKind, Handle, WorldView};
use theatrum_geo::Geodetic;
use theatrum_models::{DETECTED, LOST, TASK_FAILED};
use theatrum_record::{NamedEvent, rounded};

#[derive(Default)]
pub(super) struct Editor {
    /// Each force's number, with an object that it has detected.
    sighted: BTreeSet<(u8, Handle)>,
}

impl Editor {
    pub fn is_news(&mut self, event: &Event, world: &WorldView) -> bool {
        if event.kind == DETECTED {
            return self.is_first_sighting(event, world) == Some(true);
        }
        let is_routine = event.task == Some("keep-station") && event.kind != TASK_FAILED;
        !is_routine && ![LOST, EventKind::DETONATED].contains(&event.kind)
    }

    fn is_first_sighting(&mut self, event: &Event, world: &WorldView) -> Option<bool> {
        let (force, other) = (world.get(event.object)?.force(), world.get(event.other?)?);
        if self.sighted.len() > 8 * world.len() {
            self.sighted.retain(|(_, object)| world.get(*object).is_some());
        }
        Some(force != other.force() && self.sighted.insert((force as u8, other.handle())))
    }
}

/// An event as files show it, with what a viewer needs to go there.
pub(super) fn describe(event: &Event, time: f64, world: &WorldView) -> Value {
    let mut described = json!(NamedEvent::new(event, time, world));
    let object = world.get(event.object);
    if let Some(object) = object {
        described["id"] = json!(object.identity().uuid());
    }
    if let Some(position) = object.map(|object| object.position()).or(event.position()) {
        let at = Geodetic::from_geocentric(position).at;
        described["place"] = json!([rounded(at.lat, 7), rounded(at.lon, 7)]);
    }
    described
}
