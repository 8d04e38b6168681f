//! The objects that a debrief speaks of, including those that have gone.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::ops::Index;
use std::sync::Arc;

use serde::Serialize;
use theatrum_core::{Damage, Force, Handle, Object, ObjectKind, Uuid, WorldView};
use utoipa::ToSchema;

const MOST_SUBJECTS: usize = 500_000;
const AUDITED_A_FRAME: usize = 512;
/// First fields of a type.
const MUNITION: u16 = 2;
const OTHER_PLATFORM_OR_LIFE_FORM: [u16; 3] = [0, 1, 3];

/// A subject's place on the roll, from 1.
pub(super) type Number = NonZeroU32;
/// For each force, how many of its entities are in each condition.
pub(super) type Tally = [[u32; 3]; 4];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Condition {
    Intact,
    Damaged,
    Destroyed,
}

impl Condition {
    fn of(object: Object<'_>) -> Self {
        match object.get().copied().unwrap_or_default() {
            Damage::None => Self::Intact,
            Damage::Slight | Damage::Moderate => Self::Damaged,
            Damage::Destroyed => Self::Destroyed,
        }
    }
}

#[derive(Clone)]
pub(super) struct Subject {
    handle: Handle,
    pub uuid: Uuid,
    pub name: Arc<str>,
    pub force: Force,
    /// Whether it is part of its force's strength.
    is_counted: bool,
    /// Whether it is enrolled on its creation, and not only when an event names it.
    pub is_actor: bool,
    pub enrolled: f64,
    pub removed: Option<f64>,
    condition: Condition,
    /// What its component last said. In a replay that can be behind the events.
    seen: Condition,
}

impl Subject {
    pub fn is_unit(&self) -> bool {
        self.is_actor && !self.is_counted
    }
}

/// An object as a debrief names it.
#[derive(Clone, Serialize, ToSchema)]
pub(super) struct Party {
    /// Its UUID.
    id: String,
    name: String,
    force: &'static str,
}

#[derive(Clone, Default)]
pub(super) struct Roll {
    subjects: Vec<Subject>,
    numbers: BTreeMap<Handle, Number>,
    tally: Tally,
    next_audited: usize,
    full_since: Option<f64>,
}

impl Roll {
    /// Enrols all that is in the world, and counts afresh.
    pub fn call(&mut self, time: f64, world: &WorldView) {
        for object in world.objects() {
            if let Some(number) = self.numbers.get(&object.handle()) {
                let (subject, condition) =
                    (&mut self.subjects[place(*number)], Condition::of(object));
                (subject.handle, subject.condition, subject.seen) =
                    (object.handle(), condition, condition);
            } else if is_actor(object) {
                self.enrol(object, time);
            }
        }
        self.tally = Tally::default();
        (0..self.subjects.len()).for_each(|index| self.count(index, 1));
    }

    pub fn admit(&mut self, handle: Handle, time: f64, world: &WorldView) {
        if world.get(handle).is_some_and(is_actor) {
            self.find(handle, time, world);
        }
    }

    /// Enrols it if need be, unless it is a munition.
    pub fn find(&mut self, handle: Handle, time: f64, world: &WorldView) -> Option<Number> {
        self.numbers.get(&handle).copied().or_else(|| {
            self.enrol(world.get(handle).filter(|object| first_field(*object) != MUNITION)?, time)
        })
    }

    fn enrol(&mut self, object: Object<'_>, time: f64) -> Option<Number> {
        if self.subjects.len() >= MOST_SUBJECTS {
            self.full_since.get_or_insert(time);
            return None;
        }
        self.subjects.push(Subject {
            handle: object.handle(),
            uuid: object.identity().uuid(),
            name: object.name().into(),
            force: object.force(),
            is_counted: is_counted(object),
            is_actor: is_actor(object),
            enrolled: time,
            removed: None,
            condition: Condition::of(object),
            seen: Condition::of(object),
        });
        let index = self.subjects.len() - 1;
        self.count(index, 1);
        self.numbers.insert(object.handle(), number(index));
        Some(number(index))
    }

    pub fn remove(&mut self, handle: Handle, time: f64) {
        if let Some(number) = self.numbers.get(&handle) {
            self.change(place(*number), |subject| subject.removed = Some(time));
        }
    }

    /// Returns whether it was any better before.
    pub fn worsen(&mut self, number: Number, to: Condition) -> bool {
        let is_worse = to > self[number].condition;
        if is_worse {
            self.change(place(number), |subject| subject.condition = to);
        }
        is_worse
    }

    /// Looks over the next few subjects, and returns those whose condition has changed untold.
    pub fn audit(&mut self, world: &WorldView) -> Vec<(Number, Condition)> {
        let mut changed = Vec::new();
        for _ in 0..self.subjects.len().min(AUDITED_A_FRAME) {
            let index = self.next_audited % self.subjects.len();
            self.next_audited = index + 1;
            let subject = &mut self.subjects[index];
            let present = subject.removed.is_none().then(|| world.get(subject.handle));
            let Some(object) = present.flatten() else { continue };
            if *subject.name != *object.name() {
                subject.name = object.name().into();
            }
            // A unit's damage only sums up its members'.
            if !subject.is_counted {
                continue;
            }
            let now = Condition::of(object);
            let before = std::mem::replace(&mut subject.seen, now);
            if now > subject.condition || (now < before && now < subject.condition) {
                self.change(index, |subject| subject.condition = now);
                changed.push((number(index), now));
            }
        }
        changed
    }

    /// The roll must be called again afterwards.
    pub fn truncate(&mut self, cut: f64) {
        let kept = self.subjects.partition_point(|subject| subject.enrolled < cut);
        self.subjects.truncate(kept);
        self.numbers.retain(|_, number| place(*number) < kept);
        self.full_since.take_if(|since| *since >= cut);
        for subject in &mut self.subjects {
            subject.removed.take_if(|removed| *removed >= cut);
        }
    }

    fn change(&mut self, index: usize, change: impl FnOnce(&mut Subject)) {
        self.count(index, -1);
        change(&mut self.subjects[index]);
        self.count(index, 1);
    }

    /// A loss stays a loss when its wreck is cleared away.
    fn count(&mut self, index: usize, step: i32) {
        let Subject { force, is_counted, removed, condition, .. } = self.subjects[index];
        if is_counted && (removed.is_none() || condition == Condition::Destroyed) {
            let count = &mut self.tally[force as usize][condition as usize];
            *count = count.saturating_add_signed(step);
        }
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn full_since(&self) -> Option<f64> {
        self.full_since
    }

    pub fn iter(&self) -> impl Iterator<Item = (Number, &Subject)> {
        self.subjects.iter().enumerate().map(|(index, subject)| (number(index), subject))
    }

    pub fn party(&self, number: Number) -> Party {
        let Subject { uuid, name, force, .. } = &self[number];
        Party { id: uuid.to_string(), name: name.to_string(), force: force.name() }
    }
}

impl Index<Number> for Roll {
    type Output = Subject;

    fn index(&self, number: Number) -> &Subject {
        &self.subjects[place(number)]
    }
}

fn place(number: Number) -> usize {
    number.get() as usize - 1
}

fn number(index: usize) -> Number {
    Number::MIN.saturating_add(index as u32)
}

fn first_field(object: Object<'_>) -> u16 {
    object.identity().object_type().fields()[0]
}

/// Munitions, stores, decoys and smoke are no strength.
fn is_counted(object: Object<'_>) -> bool {
    object.kind() == ObjectKind::Entity
        && object.is_drawn()
        && OTHER_PLATFORM_OR_LIFE_FORM.contains(&first_field(object))
}

fn is_actor(object: Object<'_>) -> bool {
    is_counted(object) || object.kind() == ObjectKind::Unit
}
