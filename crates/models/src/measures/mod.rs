//! A scenario's `[measures]`: one number each for a whole run. They only watch, and change no result.

mod written;

use std::sync::Arc;

use theatrum_core::{Event, Force, Handle, Object, ObjectKind, Relation, Value, WorldView, value};
use theatrum_geo::normal_at;
use written::Take;
pub(crate) use written::Written;

use crate::planning::Condition;

/// Seconds between samples, which is how often a plan tests a condition too.
const PERIOD: f64 = 0.25;

/// All the measures of one run, as far as it has got.
#[derive(Clone, Default)]
pub struct Measures {
    all: Vec<Measure>,
    next_sample: u64,
}

#[derive(Clone)]
struct Measure {
    name: String,
    source: Source,
    take: Take,
    /// What has been taken so far, and from how many samples.
    taken: Option<f64>,
    samples: u64,
}

#[derive(Clone)]
enum Source {
    Count(Filter),
    First(Filter),
    When(Condition),
    Holds(Condition),
    Survivors(Party),
    Distance([Arc<str>; 2]),
    Value(Arc<str>, Vec<String>),
    Clock,
}

#[derive(Clone)]
struct Filter {
    event: String,
    who: Option<Party>,
    other: Option<Party>,
    task: Option<String>,
}

#[derive(Clone)]
enum Party {
    Force(Force),
    /// An object, or all under a unit.
    Named(Arc<str>),
}

impl Measures {
    /// In the order written.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|measure| &*measure.name)
    }

    /// To be called at the start, and after each frame with its events and the time at which it began.
    pub fn observe(&mut self, events: &[Event], time: f64, world: &WorldView) {
        let is_due = world.frame() >= self.next_sample;
        if is_due {
            self.next_sample = world.frame() + world.frames_in(PERIOD).max(1);
        }
        for measure in &mut self.all {
            let matching =
                |filter: &Filter| events.iter().filter(|event| filter.passes(event, world)).count();
            match &measure.source {
                Source::Count(filter) => {
                    *measure.taken.get_or_insert(0.0) += matching(filter) as f64
                }
                Source::First(filter) if measure.taken.is_none() && matching(filter) > 0 => {
                    measure.taken = Some(time)
                }
                Source::When(_) if is_due => measure.sample(world),
                _ if is_due && measure.take != Take::End => measure.sample(world),
                _ => {}
            }
        }
    }

    /// The value of each. One whose event never came, or whose object is gone, has none.
    pub fn finish(mut self, world: &WorldView) -> Vec<Option<f64>> {
        // A last sample would weigh too much in a mean.
        let unfinished = self.all.iter_mut().filter(|measure| measure.take != Take::Mean);
        unfinished.for_each(|measure| measure.sample(world));
        self.all.iter().map(|measure| measure.taken.filter(|taken| taken.is_finite())).collect()
    }
}

impl Measure {
    fn sample(&mut self, world: &WorldView) {
        let sample = match &self.source {
            Source::Count(_) | Source::First(_) => return,
            Source::When(condition) => {
                let reached = || condition.holds_in(world).then(|| world.time());
                return self.taken = self.taken.or_else(reached);
            }
            Source::Holds(condition) => Some(condition.holds_in(world).into()),
            Source::Survivors(party) => {
                let is_left = |object: &Object<'_>| {
                    object.kind() == ObjectKind::Entity
                        && object.is_sensed()
                        && !object.is_destroyed()
                };
                Some(
                    world
                        .objects()
                        .filter(is_left)
                        .filter(|object| party.has(object.handle(), world))
                        .count() as f64,
                )
            }
            Source::Distance([from, to]) => {
                let ends = world.lookup(from).zip(world.lookup(to));
                ends.map(|(from, to)| from.position().distance(to.position()))
            }
            Source::Value(who, path) => {
                world.lookup(who).and_then(|who| number_of(who, path, world))
            }
            Source::Clock => Some(world.time()),
        };
        let Some(sample) = sample else { return };
        self.samples += 1;
        self.taken = Some(self.taken.map_or(sample, |so_far| match self.take {
            Take::End => sample,
            Take::Min => so_far.min(sample),
            Take::Max => so_far.max(sample),
            Take::Mean => so_far + (sample - so_far) / self.samples as f64,
        }));
    }
}

impl Filter {
    fn passes(&self, event: &Event, world: &WorldView) -> bool {
        let is_of = |party: &Option<Party>, object: Option<Handle>| {
            party.as_ref().is_none_or(|party| object.is_some_and(|object| party.has(object, world)))
        };
        event.kind.name() == self.event
            && self.task.as_deref().is_none_or(|task| event.task == Some(task))
            && is_of(&self.who, Some(event.object))
            && is_of(&self.other, event.other)
    }
}

impl Party {
    /// A unit stands for its entities, so that it is not counted again beside them.
    fn has(&self, handle: Handle, world: &WorldView) -> bool {
        let object = world.get(handle);
        match self {
            Self::Force(force) => object.is_some_and(|object| {
                object.force() == *force && object.kind() != ObjectKind::Unit
            }),
            Self::Named(name) => match (object, world.lookup(name)) {
                (Some(object), Some(named)) => {
                    let above = |member: &Object<'_>| world.get(member.parent(Relation::Echelon)?);
                    let mut chain = std::iter::successors(Some(object), above);
                    object.kind() != ObjectKind::Unit
                        && chain.any(|member| member.handle() == named.handle())
                }
                _ => world.name_of(handle).is_some_and(|gone| gone.eq_ignore_ascii_case(name)),
            },
        }
    }
}

const MOTIONS: [&str; 8] = ["lat", "lon", "alt", "agl", "speed", "climb", "heading", "damage"];

/// One of [`MOTIONS`], or else a component's name and the keys within it.
fn number_of(object: Object<'_>, path: &[String], world: &WorldView) -> Option<f64> {
    let (me, (first, keys)) = (object.kinematics(), path.split_first()?);
    let place = || me.geodetic();
    Some(match &**first {
        "lat" => place().at.lat,
        "lon" => place().at.lon,
        "alt" => place().alt,
        "agl" => place().alt - world.surface().spot(place().at).height,
        "speed" => me.speed(),
        "climb" => me.velocity.dot(normal_at(me.position)),
        "heading" => me.attitude().heading,
        "damage" => f64::from(*object.get::<theatrum_core::Damage>()? as u8),
        _ => {
            let (.., component) =
                object.components_where(|name| value::same_key(name, first)).next()?;
            let found = keys.iter().try_fold(&component, |outer, key| match outer {
                Value::Array(items) => items.get(key.parse::<usize>().ok()?),
                _ => value::entry(outer.as_object()?, key),
            })?;
            found.as_f64().or(found.as_bool().map(f64::from))?
        }
    })
}
