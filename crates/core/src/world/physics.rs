//! Where a physics crate joins the frame, and what it may do there.

use std::any::Any;
use std::sync::OnceLock;

use theatrum_geo::DVec3;

use super::{World, WorldView};
use crate::store::{Edit, typed_mut};
use crate::{Component, Event, Handle, Kinematics, ObjectKind, Registry, Workers};

/// What a crate [gives the registry](Registry::extend) to have bodies simulated.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct PhysicsKind {
    /// Whether there are any bodies.
    pub is_needed: fn(&WorldView) -> bool,
    pub new: fn() -> Box<dyn Solver>,
    /// Gives nothing if another version saved it.
    pub load: fn(&[u8]) -> Option<Box<dyn Solver>>,
    pub survey: fn(&WorldView) -> Box<dyn Occluders>,
}

/// Moves bodies. All that it keeps must follow from their past, or else be saved.
#[doc(hidden)]
pub trait Solver: Any + Send + Sync {
    fn step(&mut self, stage: &mut SolverStage<'_>);
    fn save(&self) -> Vec<u8>;
}

/// The bodies of one moment, arranged for queries.
#[doc(hidden)]
pub trait Occluders: Any + Send + Sync {
    fn block(&self, from: DVec3, to: DVec3) -> bool;
}

pub(super) struct Physics {
    kind: Option<PhysicsKind>,
    pub solver: Option<Box<dyn Solver>>,
    /// Made by the first query since anything changed, with whether there are any bodies.
    occluders: OnceLock<(bool, Box<dyn Occluders>)>,
}

impl Physics {
    pub fn of(registry: &Registry) -> Self {
        Self { kind: registry.extension().copied(), solver: None, occluders: OnceLock::new() }
    }

    #[inline]
    pub fn outdate(&mut self) {
        self.occluders.take();
    }

    /// Tells whether it could be read.
    pub fn restore(&mut self, saved: &[u8]) -> bool {
        self.solver = self.kind.and_then(|kind| (kind.load)(saved));
        self.solver.is_some()
    }
}

#[doc(hidden)]
impl WorldView {
    /// There is none until a frame has had a body, and none in a replay.
    pub fn solver<T: Solver>(&self) -> Option<&T> {
        (self.physics.solver.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn occluders<T: Occluders>(&self) -> Option<&T> {
        (&*self.survey()?.1 as &dyn Any).downcast_ref()
    }

    #[inline]
    pub(super) fn is_blocked_by_bodies(&self, from: DVec3, to: DVec3) -> bool {
        self.survey()
            .is_some_and(|(has_bodies, occluders)| *has_bodies && occluders.block(from, to))
    }

    pub(super) fn has_bodies(&self) -> bool {
        self.survey().is_some_and(|(has_bodies, _)| *has_bodies)
    }

    #[inline]
    fn survey(&self) -> Option<&(bool, Box<dyn Occluders>)> {
        let kind = self.physics.kind.as_ref()?;
        Some(self.physics.occluders.get_or_init(|| ((kind.is_needed)(self), (kind.survey)(self))))
    }
}

impl World {
    pub(super) fn step_physics(&mut self) {
        let solver = self.view.physics.solver.take();
        let Some(kind) = self.view.physics.kind.filter(|kind| (kind.is_needed)(self)) else {
            return;
        };
        let mut solver = solver.unwrap_or_else(kind.new);
        solver.step(&mut SolverStage(self));
        self.view.physics.solver = Some(solver);
        self.carry_followers();
    }
}

/// The world during the physics step. The frame has advanced, and changes show at once.
#[doc(hidden)]
pub struct SolverStage<'a>(&'a mut World);

impl SolverStage<'_> {
    pub fn world(&self) -> &WorldView {
        &self.0.view
    }

    pub fn workers(&self) -> &Workers {
        &self.0.workers
    }

    pub fn place(&mut self, object: Handle, kinematics: Kinematics) {
        let Some(place) = self.0.view.slots.place(object) else { return };
        self.0.move_to(place, kinematics);
        if self.0.view.at(place).kind() == ObjectKind::Static {
            self.0.reshape(place);
        }
    }

    /// A component that the object lacks is added at the end of the frame, since rows must not move.
    pub fn put<T: Component>(&mut self, object: Handle, value: T) {
        let World { view, work, network, journal, edits, .. } = &mut *self.0;
        let Some(place) = view.slots.place(object) else { return };
        let page = &mut view.tables[place.table as usize].pages[place.page()];
        let object = page.handles[place.row()];
        let Some(index) = page.layout.component::<T>(0) else {
            let kind =
                view.catalog.registry().component_of::<T>().expect("a solver registers its own");
            edits.insert((object, kind.id, 0), Edit::set(kind, 0, Box::new(vec![value])));
            return;
        };
        typed_mut(&mut *page.components[index])[place.row()] = value;
        let kind = &page.layout.components[index].kind;
        network.note_change(object, kind);
        journal.iter_mut().for_each(|journal| journal.note_write(object, kind.id));
        for part in page.layout.woken_by(kind) {
            work[place.table as usize][place.page()].space.timetables[part].wake(place.row());
        }
        view.physics.outdate();
    }

    pub fn report(&mut self, event: Event) {
        self.0.pending_events.push(event);
    }
}
