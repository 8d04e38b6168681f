//! The plan manager, which hands out a list of steps one at a time.

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Message, NewPlan, Reply, Tick, Value};

use super::{Assignment, Task};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct PlanManager {
    steps: Box<[Task]>,
    next: u32,
    /// Whether the steps are new, and so interrupt the task in hand.
    replaced: bool,
}

impl Behaviour for PlanManager {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.sleep();
        object.wake_on::<Assignment>()
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        object.sleep();
        let replaced = std::mem::take(&mut self.replaced);
        if !replaced && !matches!(object.scratch(), Some(Assignment::Free)) {
            return;
        }
        let next = match self.steps.get(self.next as usize) {
            Some(task) => Assignment::Start(Box::new(task.clone())),
            None if replaced => Assignment::Cancel,
            None => return,
        };
        self.next += 1;
        if let Some(assignment) = object.scratch_mut() {
            *assignment = next;
        }
    }

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        let Some(NewPlan(plan)) = message.body() else { return Ok(Reply::Ignored) };
        let Value::Array(steps) = plan else {
            return Err(Fault::new(
                "a plan is a list of steps",
                "write plan = [{ do = \"…\" }], in square brackets",
            ));
        };
        let read = |(index, step): (usize, _)| {
            Task::read(step, message.world()).map_err(|fault| fault.under(index))
        };
        *self = Self {
            steps: steps.iter().enumerate().map(read).collect::<Result<_, _>>()?,
            next: 0,
            replaced: true,
        };
        Ok(Reply::Taken)
    }
}
