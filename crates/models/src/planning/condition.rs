//! What a plan can ask about. A condition is a predicate of the plan's object, so that a watch can wait for it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::{
    Damage, Force, Object, ObjectKind, Predicate, Region, Relation, Test, WorldView,
};

use crate::equipment::Resources;
use crate::{Activity, Contacts, Controls, Instruments, Picture, Strength, units};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Condition {
    /// Seconds since the start.
    Time(f64),
    Signal(Arc<str>),
    /// Of the named object, or else of the plan's own.
    About(Option<Arc<str>>, Fact),
    All(Arc<[Condition]>),
    Any(Arc<[Condition]>),
    Not(Arc<Condition>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fact {
    /// Within so many metres of an object, or inside an area.
    Near(Arc<str>, f64),
    Detected(Quarry, Option<f64>),
    Destroyed,
    Damaged(Damage),
    Resource {
        name: Arc<str>,
        limit: Amount,
        is_below: bool,
    },
    Losses(Amount),
    Aboard(Option<Arc<str>>),
    Passengers(u32),
    Failed,
    /// Metres a second over the ground.
    Faster(f64),
    /// Metres above the surface.
    Higher(f64),
    Doing(Arc<str>),
    Controlled,
    GearDown,
    Passes(Predicate),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Quarry {
    AnyOtherForce,
    Force(Force),
    /// An entity, or any of a unit's.
    Named(Arc<str>),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Amount {
    Count(f64),
    Percent(f64),
}

impl Amount {
    fn out_of(self, whole: f64) -> f64 {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => whole * percent / 100.0,
        }
    }
}

impl Test for Condition {
    const NAME: &'static str = "plan-condition";

    fn test(&self, me: Object<'_>, world: &WorldView) -> bool {
        self.holds(Some(me), world)
    }
}

impl Condition {
    /// Whether any part of it names no object, and so is about that of its plan.
    pub fn is_about_its_own(&self) -> bool {
        match self {
            Self::Time(_) | Self::Signal(_) => false,
            Self::About(who, _) => who.is_none(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::is_about_its_own),
            Self::Not(inner) => inner.is_about_its_own(),
        }
    }

    /// For one that is in no plan.
    pub fn holds_in(&self, world: &WorldView) -> bool {
        self.holds(None, world)
    }

    fn holds(&self, me: Option<Object<'_>>, world: &WorldView) -> bool {
        match self {
            Self::Time(time) => world.frame() >= world.frames_in(*time),
            Self::Signal(name) => world.is_raised(name),
            Self::About(None, fact) => me.is_some_and(|me| fact.holds(me, world)),
            // One that has been removed counts as destroyed.
            Self::About(Some(name), fact) => world.lookup(name).map_or_else(
                || *fact == Fact::Destroyed && !world.expects(name),
                |who| fact.holds(who, world),
            ),
            Self::All(conditions) => conditions.iter().all(|condition| condition.holds(me, world)),
            Self::Any(conditions) => conditions.iter().any(|condition| condition.holds(me, world)),
            Self::Not(condition) => !condition.holds(me, world),
        }
    }
}

impl Fact {
    fn holds(&self, who: Object<'_>, world: &WorldView) -> bool {
        let passes = |who, predicate: &Predicate| world.test(predicate, who).unwrap_or(false);
        let survivors = || {
            let mut entities = if who.kind() == ObjectKind::Unit {
                units::entities_of(who, world)
            } else {
                vec![who]
            };
            entities.retain(|entity| !entity.is_destroyed());
            entities.into_iter()
        };
        match self {
            Self::Near(name, metres) => world.lookup(name).is_some_and(|place| {
                let is_there = |entity: Object<'_>| {
                    world.touches(place, &Region::sphere(entity.position(), *metres))
                };
                // A unit has reached a line or a point when its first member has.
                if place.kind() == ObjectKind::Area && who.kind() == ObjectKind::Unit {
                    is_there(who)
                } else {
                    survivors().any(is_there)
                }
            }),
            Self::Detected(quarry, within) => {
                survivors().any(|entity| has_detected(entity, quarry, *within, world))
            }
            Self::Destroyed => passes(who, &Predicate::destroyed()),
            Self::Damaged(least) => {
                let is_damaged = |entity: &Object<'_>| {
                    entity.get::<Damage>().is_some_and(|damage| damage >= least)
                };
                is_damaged(&who) || units::entities_of(who, world).iter().any(is_damaged)
            }
            Self::Resource { name, limit, is_below } => {
                let stores = survivors()
                    .filter_map(|entity| entity.get::<Resources>()?.0.get(&**name).copied());
                let mut margins = stores.map(|store| {
                    store.amount - limit.out_of(store.capacity.unwrap_or(store.amount))
                });
                if *is_below {
                    margins.any(|margin| margin < 0.0)
                } else {
                    margins.reduce(f64::min).is_some_and(|least| least > 0.0)
                }
            }
            Self::Losses(least) => who.get::<Strength>().is_some_and(|strength| {
                strength.members > 0
                    && f64::from(strength.members - strength.surviving)
                        >= least.out_of(strength.members.into())
            }),
            Self::Aboard(carrier) => {
                let predicate = match carrier.as_deref().map(|name| world.lookup(name)) {
                    Some(None) => return false,
                    carrier => {
                        carrier.flatten().map_or_else(Predicate::embarked, Predicate::embarked_on)
                    }
                };
                survivors().len() > 0 && survivors().all(|entity| passes(entity, &predicate))
            }
            Self::Passengers(least) => {
                survivors()
                    .map(|carrier| world.children(carrier.handle(), Relation::Embarkation).count())
                    .sum::<usize>()
                    >= *least as usize
            }
            Self::Failed => who.get::<Activity>().is_some_and(|activity| activity.has_failed),
            Self::Faster(speed) => survivors().any(|entity| entity.kinematics().speed() > *speed),
            Self::Higher(height) => survivors().any(|entity| {
                let place = entity.kinematics().geodetic();
                place.alt - world.surface().spot(place.at).height > *height
            }),
            Self::Doing(task) => {
                who.get::<Activity>().is_some_and(|activity| activity.task.as_deref() == Some(task))
            }
            Self::Controlled => survivors().any(|entity| entity.get::<Controls>().is_some()),
            Self::GearDown => survivors()
                .any(|entity| entity.get::<Instruments>().is_none_or(|flight| flight.gear == 1.0)),
            Self::Passes(predicate) => passes(who, predicate),
        }
    }
}

/// Whether an entity's picture or one of its sensors has the quarry. A wreck counts only if it is named.
fn has_detected(
    entity: Object<'_>,
    quarry: &Quarry,
    within: Option<f64>,
    world: &WorldView,
) -> bool {
    let tracks = entity.get::<Picture>().into_iter().flat_map(Picture::tracks);
    let tracks =
        tracks.map(|track| (track.object, track.force, track.position, track.is_destroyed));
    let contacts = entity
        .instances::<Contacts>()
        .flat_map(|(_, contacts)| contacts.handles())
        .filter_map(|handle| world.get(*handle));
    let contacts =
        contacts.map(|seen| (seen.handle(), seen.force(), seen.position(), seen.is_destroyed()));
    let named = if let Quarry::Named(name) = quarry {
        world.lookup(name).map(Object::handle)
    } else {
        None
    };
    tracks.chain(contacts).any(|(seen, force, position, is_destroyed)| {
        let mut with_units = std::iter::successors(Some(seen), |member| {
            world.get(*member)?.parent(Relation::Echelon)
        });
        within.is_none_or(|metres| position.distance(entity.position()) <= metres)
            && match quarry {
                Quarry::AnyOtherForce => force != entity.force() && !is_destroyed,
                Quarry::Force(wanted) => force == *wanted && !is_destroyed,
                Quarry::Named(_) => with_units.any(|object| Some(object) == named),
            }
    })
}

/// The grammar in which a condition is put.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mood {
    /// `Bravo reaches Phase Line 1`.
    Plain,
    /// `Bravo to reach Phase Line 1`, which follows "waiting for".
    Awaited,
}

impl Condition {
    pub fn words(&self, mood: Mood) -> String {
        let list = |conditions: &[Self], link: &str| {
            conditions.iter().map(|one| one.words(mood)).collect::<Vec<_>>().join(link)
        };
        match self {
            Self::All(conditions) => list(conditions, " and "),
            Self::Any(conditions) => list(conditions, " or "),
            Self::Not(inner) => inner.clause(mood, true),
            _ => self.clause(mood, false),
        }
    }

    fn clause(&self, mood: Mood, is_denied: bool) -> String {
        let amount = |amount: &Amount| match amount {
            Amount::Count(count) => count.to_string(),
            Amount::Percent(percent) => format!("{percent}%"),
        };
        let (subject, verb, rest) = match self {
            Self::Time(time) => (Some("the clock".to_owned()), "pass", format!("{time} s")),
            Self::Signal(name) => (Some(format!("the signal {name:?}")), "be", "raised".to_owned()),
            Self::About(who, fact) => {
                let (verb, rest) = match fact {
                    Fact::Near(name, _) => ("reach", name.to_string()),
                    Fact::Detected(Quarry::AnyOtherForce, _) => {
                        ("detect", "another force".to_owned())
                    }
                    Fact::Detected(Quarry::Force(force), _) => {
                        ("detect", format!("the {} force", force.name()))
                    }
                    Fact::Detected(Quarry::Named(name), _) => ("detect", name.to_string()),
                    Fact::Destroyed => ("be", "destroyed".to_owned()),
                    Fact::Damaged(least) => ("have", format!("{} damage", least.name())),
                    Fact::Resource { name, limit, is_below } => (
                        "have",
                        format!(
                            "{} {} {name}",
                            if *is_below { "under" } else { "over" },
                            amount(limit)
                        ),
                    ),
                    Fact::Losses(least) => {
                        ("have", format!("lost {} of its members", amount(least)))
                    }
                    Fact::Aboard(carrier) => {
                        ("be", format!("aboard {}", carrier.as_deref().unwrap_or("a carrier")))
                    }
                    Fact::Passengers(least) => ("have", format!("{least} aboard")),
                    Fact::Failed => ("have", "failed a task".to_owned()),
                    Fact::Faster(speed) => ("be", format!("faster than {speed:.1} m/s")),
                    Fact::Higher(height) => ("be", format!("higher than {height:.0} m")),
                    Fact::Doing(task) => ("have", format!("the task {task}")),
                    Fact::Controlled => ("have", "a person at the controls".to_owned()),
                    Fact::GearDown => ("have", "its gear down".to_owned()),
                    Fact::Passes(predicate) => ("meet", format!("{predicate:?}")),
                };
                (who.as_deref().map(str::to_owned), verb, rest)
            }
            _ if mood == Mood::Awaited => {
                return format!("it not to be so that {}", self.words(Mood::Plain));
            }
            _ => return format!("it is not so that {}", self.words(Mood::Plain)),
        };
        let verb = match (mood, is_denied, verb) {
            (Mood::Awaited, true, _) => format!("not to {verb}"),
            (Mood::Awaited, false, _) => format!("to {verb}"),
            (_, true, "be") => "is not".to_owned(),
            (_, true, _) => format!("does not {verb}"),
            (_, _, "be") => "is".to_owned(),
            (_, _, "have") => "has".to_owned(),
            (_, _, "reach" | "pass") => format!("{verb}es"),
            _ => format!("{verb}s"),
        };
        format!(
            "{} {verb} {rest}",
            subject.as_deref().unwrap_or(if mood == Mood::Awaited { "itself" } else { "it" })
        )
    }
}
