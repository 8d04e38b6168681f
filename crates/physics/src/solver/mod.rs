//! The solver: Rapier worlds that follow the components, and write motion back.
//!
//! Dynamic bodies that are near each other share an arena. All else that is solid is an obstacle in
//! each arena that it is near. Everything goes in the order of handles, since rows have none.

mod arena;
mod frame;
mod ground;
mod grouping;
mod linkage;
mod member;
mod obstacle;
mod touching;
mod upkeep;
mod yardstick;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use theatrum_core::{Handle, Solver, SolverStage};

use crate::{Impulse, Joints, Touch};
use arena::Arena;
pub(crate) use arena::GRAVITY;
#[cfg(test)]
pub(crate) use frame::shape_of;
pub(crate) use frame::{ours, theirs};
pub use yardstick::Yardstick;

/// Starts what is saved. State in any other form is rebuilt from the components.
const FORM: &[u8] = b"rapier 0.36.1, layout 1\n";
/// Seconds between looks at what is near the bodies.
const SURVEY_PERIOD: f64 = 0.1;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Physics {
    arenas: Vec<Arena>,
    /// The arena of each dynamic body.
    homes: BTreeMap<Handle, usize>,
    /// The local objects' joints, as the arenas have them.
    riggings: BTreeMap<Handle, Joints>,
    /// How many bodies there are, of any motion.
    bodies: usize,
}

impl Physics {
    pub fn load(saved: &[u8]) -> Option<Self> {
        rmp_serde::from_slice(saved.strip_prefix(FORM)?).ok()
    }

    pub fn touches_of(&self, body: Handle) -> Vec<Touch> {
        self.homes.get(&body).map(|home| self.arenas[*home].touches_of(body)).unwrap_or_default()
    }
}

impl Solver for Physics {
    fn step(&mut self, stage: &mut SolverStage<'_>) {
        let has_new_members = self.review_members(stage);
        let has_new_joints = self.review_joints(stage);
        let world = stage.world();
        if has_new_members || has_new_joints {
            self.regroup(world);
        }
        let period = world.frames_in(SURVEY_PERIOD).max(1);
        let surveys = has_new_members || has_new_joints || world.frame().is_multiple_of(period);
        if surveys {
            // Or else the threads would wait for the one that makes it.
            crate::scene::Scene::current(world);
        }
        let horizon = surveys.then(|| period as f64 * world.dt());
        stage.workers().for_each(self.arenas.iter_mut(), |arena| arena.step(horizon, world));

        let mut events = Vec::new();
        for arena in &mut self.arenas {
            let mut results = std::mem::take(&mut arena.results);
            for (body, kinematics, spin) in results.moved.drain(..) {
                stage.place(body, kinematics);
                stage.put(body, spin);
            }
            results.struck.drain(..).for_each(|body| stage.put(body, Impulse::default()));
            for (body, last) in std::mem::take(&mut results.lost) {
                upkeep::freeze(body, last, stage);
            }
            events.append(&mut results.events);
            arena.results = results;
        }
        events.sort_by_key(|event| event.object);
        events.into_iter().for_each(|event| stage.report(event));
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = FORM.to_vec();
        rmp_serde::encode::write_named(&mut bytes, self).expect("plain data can be encoded");
        bytes
    }
}
