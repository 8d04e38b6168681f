//! The task manager, which carries out one task at a time and reports how each ends.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, EventKind, Fault, Init, Tick};
use theatrum_geo::normal_at;

use super::task::{Journey, Path, Task};
use super::travel::{End, Travel};
use super::{Activity, Assignment, TASK_COMPLETED, TASK_FAILED, TASK_STARTED};
use crate::movement::{Goal, Leg, Limits, Progress};

/// Seconds between looks at an object that is being moved to.
const CHASE_PERIOD: f64 = 1.0;

type Reason = Cow<'static, str>;
/// How a task stands after a tick: `None` while it goes on.
type Outcome = Option<Result<(), Reason>>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct TaskManager {
    in_hand: Option<(Task, Stage)>,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Travelling(Travel),
    WaitingUntil { frame: u64 },
}

impl Behaviour for TaskManager {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.sleep();
        object.require::<Activity>()?;
        object.wake_on::<Assignment>()?;
        object.wake_on::<Progress>()
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        object.sleep();
        match object.scratch::<Assignment>().cloned() {
            Some(Assignment::Start(task)) => {
                self.abandon(object);
                self.start(*task, object);
            }
            Some(Assignment::Cancel) => {
                self.abandon(object);
                stand_by(Activity::default().summary, object);
            }
            _ => {}
        }
        if let Some((task, stage)) = &mut self.in_hand
            && let Some(outcome) = carry_on(task, stage, object)
        {
            finish(task, outcome, object);
            self.in_hand = None;
        }
    }
}

impl TaskManager {
    fn abandon(&mut self, object: &mut Tick<'_>) {
        if let Some((task, _)) = self.in_hand.take() {
            object.report(TASK_FAILED).task(task.name()).reason("replaced by a new plan");
        }
    }

    fn start(&mut self, task: Task, object: &mut Tick<'_>) {
        object.report(TASK_STARTED).task(task.name());
        announce(Activity { task: Some(task.name().into()), summary: describe(&task) }, object);
        put(Assignment::Busy, object);
        put(Goal::Hold, object);
        match first_stage(&task, object) {
            Ok(stage) => self.in_hand = Some((task, stage)),
            Err(reason) => finish(&task, Err(reason), object),
        }
    }
}

fn first_stage(task: &Task, object: &mut Tick<'_>) -> Result<Stage, Reason> {
    let world = object.world();
    let frame = match task {
        Task::Travel { .. } if object.scratch::<Goal>().is_none() => {
            return Err("it has no controller to move it".into());
        }
        Task::Travel { journey, path, speed } => {
            if let Some(warning) = speed
                .zip(object.scratch::<Limits>())
                .and_then(|(speed, limits)| limits.complaint(speed))
            {
                object.report(EventKind::WARNING).reason(warning);
            }
            return Travel::new(*journey, path, *speed, world)
                .map(Stage::Travelling)
                .ok_or_else(|| vanished(task));
        }
        Task::WaitFor(seconds) => world.frame().saturating_add(world.frames_in(*seconds)),
        Task::WaitUntil(time) => world.frames_in(*time),
        Task::Remove => {
            object.remove(object.me().handle()).map_err(|error| error.to_string())?;
            world.frame()
        }
    };
    Ok(Stage::WaitingUntil { frame })
}

fn carry_on(task: &Task, stage: &mut Stage, object: &mut Tick<'_>) -> Outcome {
    let world = object.world();
    let travel = match stage {
        Stage::WaitingUntil { frame } if *frame <= world.frame() => return Some(Ok(())),
        Stage::WaitingUntil { frame } => {
            object.sleep_for((*frame - world.frame()) as f64 / world.rate());
            return None;
        }
        Stage::Travelling(travel) => travel,
    };
    let here = normal_at(object.me().position());
    let leg = match (object.scratch::<Goal>(), object.scratch::<Progress>()) {
        (Some(Goal::Travel(_)), Some(Progress::Blocked(obstacle))) => {
            return Some(Err(obstacle.reason().into()));
        }
        (Some(Goal::Travel(leg)), Some(Progress::Arrived)) => {
            travel.next_leg(leg.end(), object.me().kinematics(), world)
        }
        (Some(Goal::Travel(_)), _) if !travel.leads_to_object() => return None,
        _ => travel.leg(here, world),
    };
    if travel.leads_to_object() {
        object.sleep_for(CHASE_PERIOD);
    }
    match leg {
        Ok(leg) => set_out(leg, object),
        Err(End::Arrived) => Some(Ok(())),
        Err(End::Vanished) => Some(Err(vanished(task))),
    }
}

fn set_out(leg: Leg, object: &mut Tick<'_>) -> Outcome {
    put(Goal::Travel(leg), object);
    put(Progress::UnderWay, object);
    None
}

fn finish(task: &Task, outcome: Result<(), Reason>, object: &mut Tick<'_>) {
    match outcome {
        Ok(()) => {
            object.report(TASK_COMPLETED).task(task.name());
            stand_by("Has finished its plan".into(), object);
        }
        Err(reason) => {
            stand_by(format!("Gave up {}: {reason}", task.name()).into(), object);
            object.report(TASK_FAILED).task(task.name()).reason(reason);
        }
    }
}

fn stand_by(summary: Cow<'static, str>, object: &mut Tick<'_>) {
    announce(Activity { task: None, summary }, object);
    put(Goal::Hold, object);
    put(Assignment::Free, object);
}

fn announce(activity: Activity, object: &mut Tick<'_>) {
    object.set(activity).expect("activities are registered");
}

fn put<T: theatrum_core::Component>(value: T, object: &mut Tick<'_>) {
    if let Some(scratch) = object.scratch_mut() {
        *scratch = value;
    }
}

fn vanished(task: &Task) -> Reason {
    match task {
        Task::Travel { path: Path::Named(name), .. } => format!("{name} no longer exists").into(),
        _ => "its destination no longer exists".into(),
    }
}

fn describe(task: &Task) -> Cow<'static, str> {
    match task {
        Task::Travel { journey, path, .. } => match (journey, path) {
            (Journey::MoveTo, Path::Named(name)) => format!("Moving to {name}").into(),
            (Journey::FollowRoute, Path::Named(name)) => format!("Following {name}").into(),
            (Journey::Patrol, Path::Named(name)) => format!("Patrolling {name}").into(),
            (Journey::MoveTo, _) => "Moving to a position".into(),
            (Journey::FollowRoute, _) => "Following a route".into(),
            (Journey::Patrol, _) => "Patrolling".into(),
        },
        Task::WaitFor(seconds) => format!("Waiting for {seconds} s").into(),
        Task::WaitUntil(time) => format!("Waiting until {time} s after the start").into(),
        Task::Remove => "Leaving the scenario".into(),
    }
}
