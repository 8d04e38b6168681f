//! The `churn` workload: `patrol`, with one in a hundred replaced each frame while 20 lists are held.

use theatrum_core::{Command, Error, EventKind, Force, Handle, List, Object, Predicate, World};

use super::patrol::Field;

pub(super) struct Churn {
    field: Field,
    living: Vec<Handle>,
    _lists: Vec<List>,
}

impl Churn {
    pub fn new(world: &World, field: Field) -> Result<Self, Error> {
        // Five choices of force, in four forms: all differ, and they hold from none to all.
        let (blue, red) = (Force::Friendly, Force::Opposing);
        let forces =
            [&[blue][..], &[red], &[blue, red], &[Force::Neutral], &[blue, Force::Neutral]];
        let mut lists = Vec::new();
        for force in forces.map(|forces| Predicate::force(forces.iter().copied())) {
            let (ground, air) =
                (Predicate::of_type("1:1".parse()?), Predicate::of_type("1:2".parse()?));
            for predicate in [
                force.clone(),
                !force.clone(),
                Predicate::all([force.clone(), ground]),
                Predicate::any([force, air]),
            ] {
                lists.push(world.list(predicate)?);
            }
        }
        Ok(Self { field, living: world.objects().map(Object::handle).collect(), _lists: lists })
    }

    /// One frame's removals and creations.
    pub fn commands(&mut self) -> Vec<Command> {
        let count = self.living.len().div_ceil(100);
        let replace = |_| {
            let victim =
                self.living.swap_remove(self.field.random.below(self.living.len() as u64) as usize);
            [Command::remove(victim), self.field.patroller().into()]
        };
        (0..count).flat_map(replace).collect()
    }

    pub fn note_arrivals(&mut self, world: &World) {
        self.living.extend(
            world
                .events()
                .iter()
                .filter(|event| event.kind == EventKind::CREATED)
                .map(|event| event.object),
        );
    }
}
