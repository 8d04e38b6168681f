//! Reading the names, places and times in a plan, and checking that its object can do what it says.

use std::sync::Arc;

use jiff::civil::Time;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use theatrum_core::value::{self, Value};
use theatrum_core::{Fault, Handle, Object, ObjectKind, Shape, Tick, Uuid, Vertex, WorldView};
use theatrum_geo::{DVec3, Geodetic, LatLon, Position, Seconds};

use crate::combat::FireControl;
use crate::equipment::Emitter;
use crate::movement::{Airworthy, Goal, Limits};
use crate::{Picture, Reason, units};

/// The world in which a plan is read, and the object that it is for, unless that is yet to be created.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub world: &'a WorldView,
    pub doer: Option<Object<'a>>,
}

/// What a task needs of its object.
#[derive(Clone, Copy)]
pub(crate) enum Ability {
    Move,
    Fly,
    Fire,
    Sense,
    Radiate,
}

impl Ability {
    /// What an entity has not got, if it lacks this.
    pub fn lack(self, entity: Object<'_>) -> Option<&'static str> {
        match self {
            Self::Move | Self::Fly if !entity.has_scratch::<Goal>() => {
                Some("it has no controller to move it")
            }
            Self::Move | Self::Fly if !entity.has_scratch::<Limits>() => {
                Some("it has no actuator to move it")
            }
            Self::Fly if !entity.has_scratch::<Airworthy>() => Some("it does not fly"),
            Self::Fire if !entity.has_scratch::<FireControl>() => Some("it has no weapon"),
            Self::Sense
                if entity.get::<crate::Contacts>().is_none()
                    && entity.get::<Picture>().is_none() =>
            {
                Some("it has no sensor")
            }
            Self::Radiate if entity.get::<Emitter>().is_none() => Some("it has no emitter"),
            _ => None,
        }
    }
}

impl<'a> Context<'a> {
    /// Refuses a task for which `lack` finds fault with the doer, or with every entity of a unit.
    pub fn require(
        &self,
        task: &str,
        lack: impl Fn(Object<'a>) -> Option<&'static str>,
    ) -> Result<(), Fault> {
        let Some(doer) = self.doer else { return Ok(()) };
        let lacks = if doer.kind() != ObjectKind::Unit {
            lack(doer).map(str::to_owned)
        } else {
            let members = units::entities_of(doer, self.world);
            let is_being_made = self.world.get(doer.handle()).is_none();
            match members.iter().map(|member| lack(*member)).collect::<Option<Vec<_>>>().as_deref()
            {
                Some([]) if !is_being_made => Some("it has no members".to_owned()),
                Some([first, ..]) => Some(format!(
                    "none of its members can; as for {:?}, {first}",
                    members[0].name()
                )),
                _ => None,
            }
        };
        lacks.map_or(Ok(()), |lacks| {
            let cause = format!("{:?} cannot do {task}: {lacks}", doer.name());
            Err(Fault::new(cause, "remove this step, or give it to one that can").under("do"))
        })
    }

    pub fn require_ability(&self, task: &str, ability: Ability) -> Result<(), Fault> {
        self.require(task, |entity| ability.lack(entity))
    }

    /// The object of this name, or nothing if it is yet to come or has gone.
    pub fn find(&self, name: &str) -> Result<Option<Object<'a>>, Fault> {
        let own = self.doer.filter(|doer| doer.name().eq_ignore_ascii_case(name));
        match self.world.lookup(name).or(own) {
            Some(object) => Ok(Some(object)),
            None if self.world.expects(name) || self.world.remembers(name) => Ok(None),
            None => self.world.find(name).map(Some),
        }
    }

    /// A name that must be that of one of these kinds of object.
    pub fn target(
        &self,
        name: &str,
        kinds: &[ObjectKind],
        (what, remedy): (&str, &str),
    ) -> Result<Target, Fault> {
        match self.find(name)? {
            Some(object) if !kinds.is_empty() && !kinds.contains(&object.kind()) => {
                Err(Fault::new(format!("{name:?} is not {what}"), remedy))
            }
            _ => Ok(Target { name: name.into(), found: None }),
        }
    }

    /// The name of an entity or a unit other than the doer.
    pub fn another(&self, name: &str, kinds: &[ObjectKind]) -> Result<Target, Fault> {
        if self
            .find(name)?
            .zip(self.doer)
            .is_some_and(|(other, doer)| other.handle() == doer.handle())
        {
            return Err(Fault::new(
                format!("{name:?} is the one whose plan this is"),
                "name another",
            ));
        }
        let what =
            if kinds.contains(&ObjectKind::Unit) { "an entity or a unit" } else { "an entity" };
        self.target(name, kinds, (what, "name a vehicle or a person"))
    }

    /// A name, or else a position. Text that is neither is blamed as whichever it looks more like.
    pub fn place(&self, written: &Value) -> Result<Place, Fault> {
        let named = |name: &str| self.target(name, &[], ("", "")).map(Place::Named);
        let is_known = |name: &&str| self.world.by_name(name).is_some() || self.world.expects(name);
        if let Some(name) = written.as_str().filter(is_known) {
            return named(name);
        }
        let looks_like_a_name = |text: &str| {
            text.split(|letter: char| !letter.is_alphabetic()).any(|word| word.chars().count() > 3)
                || text.matches(|letter: char| letter.is_ascii_digit()).count() < 2
        };
        match (value::read::<Position>(written), written.as_str()) {
            (Ok(position), _) => Ok(Place::At(Vertex::resolve(&position, self.world.surface()))),
            (Err(_), Some(text)) if looks_like_a_name(text) || Uuid::try_parse(text).is_ok() => {
                named(text)
            }
            (Err(fault), _) => Err(fault),
        }
    }

    /// A position, or the name of an object that exists, as where that is now.
    pub fn point(&self, written: &Value) -> Result<Vertex, Fault> {
        match self.place(written)? {
            Place::At(point) => Ok(point),
            Place::Named(target) => Ok(destination(self.world.find(&target.name)?)),
        }
    }

    /// Seconds since the start, from a quantity, a time of day in UTC, or a date and time.
    pub fn time(&self, written: &Value) -> Result<f64, Fault> {
        const DAY: f64 = 86_400.0;
        let start = self.world.start();
        let seconds = match written.as_str().map(str::trim) {
            Some(date) if date.get(4..5) == Some("-") => {
                value::read_moment(date)?.duration_since(start).as_secs_f64()
            }
            Some(clock) if clock.contains(':') => {
                let digits = clock.trim_end_matches(['Z', 'z']);
                let padding = if digits.find(':') == Some(1) { "0" } else { "" };
                let time: Time = format!("{padding}{digits}").parse().map_err(|_| {
                    Fault::new(
                        format!("{clock:?} is not a time of day"),
                        "write hours and minutes in UTC, such as \"08:30\"",
                    )
                })?;
                time.duration_since(Offset::UTC.to_datetime(start).time())
                    .as_secs_f64()
                    .rem_euclid(DAY)
            }
            _ => value::read::<Seconds>(written)?.0,
        };
        if seconds < 0.0 {
            let cause = format!("this is {} s before the scenario starts at {start}", -seconds);
            return Err(Fault::new(cause, "write a later time, or change `start`"));
        }
        Ok(seconds)
    }
}

/// An object that a task names. It is looked up when the task starts.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Target {
    pub name: Arc<str>,
    /// With where it was last known to be.
    found: Option<(Handle, DVec3)>,
}

/// Where a target is, as far as the one who asks knows.
pub(crate) struct Whereabouts {
    pub position: DVec3,
    pub velocity: DVec3,
    /// Whether it is in contact, and not going by what it was last told.
    pub is_current: bool,
    pub is_destroyed: bool,
}

impl Target {
    /// Its name, if it is yet to be discovered on a network.
    pub fn awaited(&self, world: &WorldView) -> Option<&str> {
        (self.found.is_none() && world.awaits(&self.name)).then_some(&self.name)
    }

    pub fn object<'a>(&mut self, world: &'a WorldView) -> Result<Object<'a>, Reason> {
        let object =
            self.found.map_or_else(|| world.lookup(&self.name), |(handle, _)| world.get(handle));
        let object =
            object.ok_or_else(|| match self.found.is_none() && world.expects(&self.name) {
                true => format!("{} does not exist yet", self.name),
                false => format!("{} no longer exists", self.name),
            })?;
        self.found.get_or_insert((object.handle(), object.position()));
        Ok(object)
    }

    /// An entity knows where its own force is. Of another's, it knows what its order said and what
    /// its picture has shown since.
    pub fn whereabouts(&mut self, asker: &Tick<'_>) -> Result<Whereabouts, Reason> {
        let (target, now) = (self.object(asker.world())?, asker.world().time());
        if target.force() == asker.me().force()
            || !matches!(target.kind(), ObjectKind::Entity | ObjectKind::Unit)
        {
            let (position, velocity) = (target.position(), target.kinematics().velocity);
            return Ok(Whereabouts {
                position,
                velocity,
                is_current: true,
                is_destroyed: target.is_destroyed(),
            });
        }
        let track =
            asker.me().get::<Picture>().and_then(|picture| picture.track_of(target, asker.world()));
        let (_, last_known) = self.found.as_mut().expect("it has just been found");
        let moving = track.filter(|track| track.is_in_sight() || now - track.seen_at < 10.0);
        *last_known = moving
            .map(|track| track.position_at(now))
            .or(track.map(|track| track.position))
            .unwrap_or(*last_known);
        Ok(Whereabouts {
            position: *last_known,
            velocity: moving.map_or(DVec3::ZERO, |track| track.velocity),
            is_current: track.is_some(),
            is_destroyed: track.is_some_and(|track| track.is_destroyed),
        })
    }
}

/// Where a task leads.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Place {
    At(Vertex),
    Named(Target),
}

impl Place {
    /// Where it is now, as far as the one who asks knows.
    pub fn vertex(&mut self, asker: &Tick<'_>) -> Result<Vertex, Reason> {
        let target = match self {
            Self::At(point) => return Ok(*point),
            Self::Named(target) => target,
        };
        let object = target.object(asker.world())?;
        if object.get::<Shape>().is_some() {
            return Ok(destination(object));
        }
        Ok(Vertex {
            place: Geodetic::from_geocentric(target.whereabouts(asker)?.position),
            has_altitude: false,
        })
    }

    pub fn target(&self) -> Option<&Target> {
        if let Self::Named(target) = self { Some(target) } else { None }
    }

    pub fn words(&self) -> &str {
        self.target().map_or("a position", |target| &target.name)
    }
}

/// Where going to an object leads: a route's start, an area's middle, or else under or over the object.
fn destination(object: Object<'_>) -> Vertex {
    let points = object.get::<Shape>().map_or(&[][..], |shape| &shape.points);
    match (object.kind(), points.first()) {
        (ObjectKind::Area, Some(first)) => {
            let middle = points
                .iter()
                .map(|point| point.place.at.normal())
                .sum::<DVec3>()
                .normalize_or(DVec3::Z);
            Vertex { place: Geodetic::new(LatLon::from_normal(middle), first.place.alt), ..*first }
        }
        (ObjectKind::Route, Some(first)) => *first,
        (_, first) => Vertex {
            place: object.kinematics().geodetic(),
            has_altitude: first.is_some_and(|first| first.has_altitude),
        },
    }
}
