//! An entity's task manager.

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Message, Reply, Tick};

use super::{Agenda, Job, Performer, Step};
use crate::combat::FireControl;
use crate::movement::{Goal, Halt, Limits, Progress};
use crate::navigation::Pathfinding;
use crate::piloting::Seat;
use crate::{Reason, put};

/// The message by which a unit holds its leader to a speed, or frees it with 0.
pub(crate) struct Pace(pub f32);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct TaskManager {
    agenda: Agenda,
    new_pace: Option<f32>,
    seat: Option<Box<Seat>>,
}

impl Behaviour for TaskManager {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        Agenda::init(object)?;
        object.wake_on::<Halt>()?;
        object.wake_on::<Progress>()
    }

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        if let Some(controls) = message.body() {
            return Seat::hear(&mut self.seat, controls, message.receiver()).map(|()| Reply::Taken);
        }
        let Some(Pace(pace)) = message.body() else { return Ok(Reply::Ignored) };
        self.new_pace = Some(*pace);
        Ok(Reply::Taken)
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        if let Some(pace) = self.new_pace.take() {
            object.scratch_mut::<Limits>().into_iter().for_each(|limits| limits.pace = pace);
        }
        if let Some(seat) = self.seat.as_mut().filter(|seat| seat.is_wanted(object.me())) {
            if !seat.is_taken() {
                self.agenda.suspend(&mut Alone, object);
            }
            self.agenda.listen(&mut Alone, object);
            return seat.steer(object);
        } else if self.seat.take().is_some_and(|seat| seat.is_taken()) {
            Seat::vacate(object);
            self.agenda.resume(object);
        }
        let was_idle = self.agenda.is_idle();
        self.agenda.tick(&mut Alone, object);
        // One that had no plan went straight on until now.
        let has_reason_to_stop =
            (was_idle && !self.agenda.is_idle()) || Halt::reason(object).is_some();
        if has_reason_to_stop && matches!(object.scratch(), Some(Goal::None)) {
            put(Goal::Hold, object);
        }
    }
}

struct Alone;

impl Performer for Alone {
    fn step(&mut self, job: &mut Job, object: &mut Tick<'_>) -> Step {
        job.step(object)
    }

    fn leave(&mut self, job: &mut Job, _: Option<&Reason>, object: &mut Tick<'_>) {
        job.set_aside();
        // Changing a setting is no reason for one with no plan to stop.
        if !matches!(job, Job::Set(_) | Job::Errand(_)) {
            put(Goal::Hold, object);
        }
        if object.scratch().is_some_and(|request| !matches!(request, Pathfinding::Idle)) {
            put(Pathfinding::Idle, object);
        }
        if matches!(job, Job::FireAt(_)) {
            put(FireControl::default(), object);
        }
        object.scratch_mut::<Limits>().into_iter().for_each(|limits| limits.pace = 0.0);
    }
}
