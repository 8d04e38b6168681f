//! The task in hand and those set aside, with the events and the sentence that go with them. An
//! entity and a unit keep the same agenda, and differ in how they perform a task.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::{Damage, EventKind, Fault, Init, Tick};
use thin_vec::ThinVec;

use super::{
    Activity, Job, POLL, Step, TASK_COMPLETED, TASK_FAILED, TASK_RESUMED, TASK_STARTED,
    TASK_SUSPENDED,
};
use crate::Reason;
use crate::planning::{Assignment, Directive, Layer};

pub(crate) trait Performer {
    fn step(&mut self, job: &mut Job, object: &mut Tick<'_>) -> Step;

    /// Stops working on a task, which has ended or is set aside. With a reason, it was not done.
    fn leave(&mut self, job: &mut Job, failure: Option<&Reason>, object: &mut Tick<'_>);

    fn describe(&self, job: &Job, object: &Tick<'_>) -> Cow<'static, str> {
        job.describe(object.world())
    }

    fn point(&self, job: &Job) -> u32 {
        job.point()
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    layer: Layer,
    job: Job,
    /// The end of its sentence.
    words: Option<Arc<str>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    in_hand: Option<Entry>,
    set_aside: ThinVec<Entry>,
}

impl Agenda {
    /// A task manager's part of `init`.
    pub fn init(object: &mut Init<'_>) -> Result<(), Fault> {
        object.sleep();
        object.require::<Activity>()?;
        object.wake_on_change::<Damage>()?;
        object.wake_on::<Assignment>()
    }

    pub fn is_idle(&self) -> bool {
        self.in_hand.is_none()
    }

    /// Stops working on the task in hand, which stays in hand, since a person has the controls.
    pub fn suspend(&mut self, performer: &mut impl Performer, object: &mut Tick<'_>) {
        if let Some(entry) = &mut self.in_hand {
            report(TASK_SUSPENDED, entry, object);
            performer.leave(&mut entry.job, None, object);
        }
    }

    pub fn resume(&self, object: &mut Tick<'_>) {
        self.in_hand.iter().for_each(|entry| report(TASK_RESUMED, entry, object));
    }

    /// Starts and stops tasks as the plan manager says, and works on none.
    pub fn listen(&mut self, performer: &mut impl Performer, object: &mut Tick<'_>) {
        object.sleep();
        let has_news = object
            .scratch::<Assignment>()
            .is_some_and(|assignment| !assignment.directives.is_empty());
        let directives = has_news.then(|| {
            object
                .scratch_mut::<Assignment>()
                .map(|assignment| std::mem::take(&mut assignment.directives))
        });
        directives
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|directive| self.obey(directive, performer, object));
        if object.me().is_destroyed() {
            while let Some(layer) =
                self.in_hand.as_ref().or(self.set_aside.last()).map(|entry| entry.layer)
            {
                self.stop(layer, Some("it was destroyed".into()), performer, object);
            }
        }
    }

    pub fn tick(&mut self, performer: &mut impl Performer, object: &mut Tick<'_>) {
        self.listen(performer, object);
        let Some(Entry { layer, job, words }) = &mut self.in_hand else { return };
        let awaited = job.target().and_then(|target| target.awaited(object.world()));
        let (layer, (outcome, mut summary)) = (
            *layer,
            match awaited {
                Some(name) => {
                    object.sleep_for(POLL);
                    (Ok(false), format!("Waiting to hear of {name} from another simulator").into())
                }
                None => (performer.step(job, object), performer.describe(job, object)),
            },
        );
        if outcome == Ok(false) {
            words.iter().for_each(|words| summary.to_mut().push_str(words));
            let (task, point) = (
                Some(job.name(object.world()).into()),
                if layer == Layer::Unit { performer.point(job) } else { 0 },
            );
            return tell(object, |before| Activity { task, summary, point, ..before });
        }
        let failure = outcome.err();
        self.stop(layer, failure.clone(), performer, object);
        if let Some(reason) = &failure {
            let first = summary.chars().next().map_or(0, char::len_utf8);
            let gave_up = || {
                format!(
                    "Gave up {}{}: {reason}",
                    summary[..first].to_lowercase(),
                    &summary[first..]
                )
                .into()
            };
            let summary = if reason.starts_with("No path") { reason.clone() } else { gave_up() };
            tell(object, |before| Activity { summary, ..before });
        }
        object
            .scratch_mut::<Assignment>()
            .into_iter()
            .for_each(|assignment| assignment.ended = Some(Box::new((layer, failure.clone()))));
    }

    fn obey(
        &mut self,
        directive: Directive,
        performer: &mut impl Performer,
        object: &mut Tick<'_>,
    ) {
        match directive {
            Directive::Start(layer, job, words) => {
                if let Some(mut entry) = self.in_hand.take() {
                    report(TASK_SUSPENDED, &entry, object);
                    performer.leave(
                        &mut entry.job,
                        Some(&"its unit was interrupted".into()),
                        object,
                    );
                    self.set_aside.push(entry);
                }
                report(TASK_STARTED, self.in_hand.insert(Entry { layer, job, words }), object);
            }
            Directive::Stop(layer, failure) => self.stop(layer, failure, performer, object),
            Directive::Resume(layer) => {
                if let Some(entry) = self.take_set_aside(layer) {
                    report(TASK_RESUMED, self.in_hand.insert(entry), object);
                }
            }
        }
    }

    fn take_set_aside(&mut self, layer: Layer) -> Option<Entry> {
        self.set_aside
            .iter()
            .position(|entry| entry.layer == layer)
            .map(|index| self.set_aside.remove(index))
    }

    fn stop(
        &mut self,
        layer: Layer,
        failure: Option<Reason>,
        performer: &mut impl Performer,
        object: &mut Tick<'_>,
    ) {
        let mut in_hand = self.in_hand.take_if(|entry| entry.layer == layer);
        if let Some(entry) = &mut in_hand {
            performer.leave(&mut entry.job, failure.as_ref(), object);
            let summary = match (layer, &failure) {
                (_, Some(_)) => Activity::default().summary,
                (Layer::Unit, _) => "Waiting for its unit's next order".into(),
                (Layer::Operator, _) => "Has done what the operator asked".into(),
                _ => "Has finished its plan".into(),
            };
            tell(object, |before| Activity {
                task: None,
                summary,
                has_failed: failure.is_some(),
                point: 0,
                ..before
            });
        }
        let Some(entry) = in_hand.or_else(|| self.take_set_aside(layer)) else { return };
        let name = entry.job.name(object.world());
        let event =
            object.report(if failure.is_some() { TASK_FAILED } else { TASK_COMPLETED }).task(name);
        event.reason = failure;
    }
}

fn report(kind: EventKind, entry: &Entry, object: &mut Tick<'_>) {
    let name = entry.job.name(object.world());
    object.report(kind).task(name);
}

fn tell(object: &mut Tick<'_>, change: impl FnOnce(Activity) -> Activity) {
    crate::update(change(object.latest().cloned().unwrap_or_default()), object);
}
