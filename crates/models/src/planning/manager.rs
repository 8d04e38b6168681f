//! The plan manager. It follows a plan, and lets its unit, its own reactions and the operator interrupt.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use theatrum_core::{
    Afterwards, Behaviour, Damage, Fault, Fired, Init, Message, NewPlan, NewTask, Reply, Tick,
    Watch,
};
use thin_vec::ThinVec;

use super::condition::Mood;
use super::program::{Op, Trigger};
use super::thread::{Advance, Thread, watch};
use super::{Assignment, Context, Directive, Layer, Order, Program, Report, is_trigger};
use crate::Reason;
use crate::movement::Halt;
use crate::tasks::Job;

type Threads = SmallVec<[Thread; 1]>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct PlanManager {
    /// In the order of their layers. Only the last goes on.
    threads: Threads,
    /// Most plans have none of this.
    more: Option<Box<More>>,
}

#[derive(Default, Serialize, Deserialize)]
struct More {
    inbox: Vec<Instruction>,
    reactions: Vec<Reaction>,
}

#[derive(Serialize, Deserialize)]
enum Instruction {
    Plan(Program),
    Task(Program, Afterwards),
    Order(Order),
}

#[derive(Serialize, Deserialize)]
struct Reaction {
    trigger: Trigger,
    watch: Option<Watch>,
    /// Whether it has fired, and waits for another to finish.
    is_due: bool,
}

impl Behaviour for PlanManager {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.sleep();
        object.wake_on_change::<Damage>()?;
        object.wake_on::<Assignment>()
    }

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        let context = Context { world: message.world(), doer: Some(message.receiver()) };
        let instruction = if let Some(NewPlan(plan)) = message.body() {
            let program = Program::read(plan, context)?;
            // With nothing to replace or to watch, it need not wait. Queueing all of a start's plans would leave holes in the heap.
            if self.threads.is_empty() && self.more.is_none() && program.triggers.is_empty() {
                self.threads.push(Thread::new(Layer::Plan, program.ops, None, None));
                return Ok(Reply::Taken);
            }
            Instruction::Plan(program)
        } else if let Some(NewTask { steps, then, .. }) = message.body() {
            Instruction::Task(Program::read_interruption(steps, context)?, *then)
        } else if let Some(order) = message.body::<Order>() {
            Instruction::Order(order.clone())
        } else {
            return Ok(Reply::Ignored);
        };
        let inbox = &mut self.more.get_or_insert_default().inbox;
        inbox.reserve_exact(1);
        inbox.push(instruction);
        Ok(Reply::Taken)
    }

    fn watch_fired(&mut self, _: &(), fired: Fired, object: &mut Tick<'_>) {
        self.threads.iter_mut().for_each(|thread| thread.hear(fired));
        for reaction in self.more.iter_mut().flat_map(|more| &mut more.reactions) {
            reaction.is_due |= reaction.watch.as_ref().is_some_and(|watch| fired.is(watch));
        }
        object.wake();
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        object.sleep();
        let mut turn = Turn {
            threads: &mut self.threads,
            directives: ThinVec::new(),
            object,
            has_uncovered: false,
        };
        turn.note_ended_task();
        let mut more = self.more.take().map(|more| *more).unwrap_or_default();
        std::mem::take(&mut more.inbox)
            .into_iter()
            .for_each(|instruction| turn.take_up(instruction, &mut more.reactions));
        if turn.object.me().is_destroyed() {
            return turn.drop_below(None, "it was destroyed");
        }
        turn.end_overdue_tasks();
        turn.go_on(&mut more.reactions);
        turn.hand_over();
        self.more = (!more.reactions.is_empty()).then(|| more.into());
    }
}

/// One tick's work.
struct Turn<'a, 'b> {
    threads: &'a mut Threads,
    directives: ThinVec<Directive>,
    object: &'a mut Tick<'b>,
    /// Whether a thread has gone, so that one below it may go on.
    has_uncovered: bool,
}

impl Turn<'_, '_> {
    fn note_ended_task(&mut self) {
        if self.object.scratch::<Assignment>().is_none_or(|assignment| assignment.ended.is_none()) {
            return;
        }
        let Some((layer, failure)) = self
            .object
            .scratch_mut::<Assignment>()
            .and_then(|assignment| assignment.ended.take())
            .map(|ended| *ended)
        else {
            return;
        };
        let Some(thread) = self.threads.iter_mut().find(|thread| thread.layer == layer) else {
            return;
        };
        thread.finish_task();
        if let Some((superior, number)) = thread.more.as_mut().and_then(|more| more.superior.take())
        {
            let is_excused = Halt::reason(self.object).is_some() || self.object.me().is_destroyed();
            self.object.send(
                superior,
                Report { member: self.object.me().handle(), number, failure, is_excused },
            );
        }
    }

    fn take_up(&mut self, instruction: Instruction, reactions: &mut Vec<Reaction>) {
        match instruction {
            Instruction::Plan(Program { ops, triggers }) => {
                [Layer::Reaction, Layer::Operator]
                    .into_iter()
                    .for_each(|layer| self.remove(layer, Some("replaced by a new plan".into())));
                self.put(
                    Thread::new(Layer::Plan, ops, None, None),
                    Some("replaced by a new plan".into()),
                );
                let arm = |trigger: Trigger| Reaction {
                    watch: Some(watch(&trigger.condition, self.object)),
                    trigger,
                    is_due: false,
                };
                *reactions = triggers.into_iter().map(arm).collect();
            }
            Instruction::Task(program, then) => {
                if then == Afterwards::Drop {
                    reactions.clear();
                    self.drop_below(Some(Layer::Operator), "dropped by the operator");
                }
                let thread = Thread::new(
                    Layer::Operator,
                    program.ops,
                    Some(", on the operator's order".into()),
                    None,
                );
                self.put(thread, Some("replaced by the operator".into()));
            }
            Instruction::Order(Order { from, number, job, last_failed }) => {
                // Whoever gave the last order knows that it is over.
                let superior = self
                    .threads
                    .iter_mut()
                    .filter_map(|thread| thread.more.as_mut())
                    .map(|more| &mut more.superior);
                let was_theirs = superior
                    .filter_map(|superior| superior.take_if(|(last, _)| *last == from))
                    .count()
                    > 0;
                match job {
                    Some(job) => {
                        let giver = self
                            .object
                            .world()
                            .name_of(from)
                            .filter(|_| !matches!(job, Job::KeepStation(_)));
                        let (why, ops) = (
                            giver.map(|name| format!(", on the order of {name}")),
                            Arc::from([Op::Do(job, None)]),
                        );
                        let last_failed = if was_theirs {
                            last_failed
                        } else {
                            Some("replaced by another order".into())
                        };
                        self.put(
                            Thread::new(Layer::Unit, ops, why, Some((from, number))),
                            last_failed,
                        );
                    }
                    None if was_theirs => self.remove(Layer::Unit, last_failed),
                    None => {}
                }
            }
        }
    }

    fn put(&mut self, thread: Thread, last_failed: Option<Reason>) {
        self.remove(thread.layer, last_failed);
        self.threads.reserve_exact(1);
        self.threads
            .insert(self.threads.partition_point(|other| other.layer < thread.layer), thread);
    }

    fn remove(&mut self, layer: Layer, failure: Option<Reason>) {
        let Some(index) = self.threads.iter().position(|thread| thread.layer == layer) else {
            return;
        };
        let thread = self.threads.remove(index);
        if let Some((superior, number)) = thread.more.and_then(|more| more.superior) {
            let (member, failure) = (self.object.me().handle(), failure.clone());
            self.object.send(superior, Report { member, number, failure, is_excused: true });
        }
        self.directives.extend(thread.is_busy.then_some(Directive::Stop(layer, failure)));
        self.has_uncovered = true;
    }

    /// Gives up the threads under a layer, or all.
    fn drop_below(&mut self, layer: Option<Layer>, reason: &'static str) {
        while let Some(thread) =
            self.threads.iter().rfind(|thread| layer.is_none_or(|layer| thread.layer < layer))
        {
            self.remove(thread.layer, Some(reason.into()));
        }
    }

    fn end_overdue_tasks(&mut self) {
        let frame = self.object.world().frame();
        for thread in self
            .threads
            .iter_mut()
            .filter(|thread| thread.deadline().is_some_and(|deadline| deadline <= frame))
        {
            thread.finish_task();
            self.directives.push(Directive::Stop(thread.layer, None));
        }
    }

    /// Starts a reaction that is due, and then the next task of the thread on top.
    fn go_on(&mut self, reactions: &mut Vec<Reaction>) {
        loop {
            let is_reacting = self.threads.iter().any(|thread| thread.layer == Layer::Reaction);
            if let Some(index) =
                reactions.iter().position(|reaction| reaction.is_due).filter(|_| !is_reacting)
            {
                reactions[index].is_due = false;
                let Trigger { condition, ops, is_once, then } = reactions[index].trigger.clone();
                if then == Afterwards::Drop {
                    reactions.clear();
                    self.drop_below(Some(Layer::Reaction), "dropped for a `when`");
                } else if is_once {
                    reactions.remove(index);
                }
                // It keeps up with the lead's copy, in case this engine comes to lead.
                let is_idle = self.object.world().share().is_some_and(|share| !share.leads);
                if is_idle && is_trigger(self.object.me()) {
                    continue;
                }
                self.put(
                    Thread::new(
                        Layer::Reaction,
                        ops,
                        Some(format!(", because {}", condition.words(Mood::Plain))),
                        None,
                    ),
                    None,
                );
            }
            let Some(top) = self.threads.last_mut() else { return };
            if top.is_busy {
                return self
                    .directives
                    .extend(self.has_uncovered.then_some(Directive::Resume(top.layer)));
            }
            match top.advance(self.object) {
                Advance::Starts(start) => return self.directives.push(start),
                Advance::Yields => return,
                Advance::Ends => {
                    let layer = top.layer;
                    self.remove(layer, None);
                }
            }
        }
    }

    fn hand_over(mut self) {
        let world = self.object.world();
        // A task whose ending is met as it starts does nothing, and the next waits for a frame.
        self.end_overdue_tasks();
        let is_free = self.threads.last().is_some_and(|top| !top.is_busy);
        if let Some(frame) =
            self.threads.iter().filter_map(Thread::deadline).chain(is_free.then_some(0)).min()
        {
            self.object.sleep_for(frame.saturating_sub(world.frame()) as f64 / world.rate());
        }
        if !self.directives.is_empty()
            && let Some(assignment) = self.object.scratch_mut::<Assignment>()
        {
            assignment.directives = self.directives;
        }
    }
}
