//! The part that keeps an entity's picture: it forgets old tracks, and listens to its force's radios.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Handle, Init, Message, Object, Region, Reply, Tick};
use theatrum_geo::{Length, Seconds};

use super::{Picture, Track};
use crate::checks;
use crate::equipment::Radio;

/// How many others it hears in one period. They pass on what they have heard, so news spreads.
const MOST_HEARD: usize = 4;

/// The message that tells an entity who is shooting at it.
pub(crate) struct FiredOn(pub Handle);

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settings {
    /// How long a track is kept after it was last seen.
    memory: Seconds,
    /// Between the times that it listens to the radio, and forgets.
    period: Seconds,
    /// How far away it hears radios of its own force and frequency.
    radio_range: Length,
}

impl Default for Settings {
    fn default() -> Self {
        Self { memory: Seconds(60.0), period: Seconds(5.0), radio_range: Length(10_000.0) }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tracker {
    attackers: Vec<Handle>,
    next_turn: u64,
}

impl Behaviour for Tracker {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        checks::positive(&[("memory", settings.memory.0), ("period", settings.period.0)])?;
        checks::not_negative(&[("radio_range", settings.radio_range.0)])
    }

    fn init(&mut self, settings: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        let world = object.world();
        self.next_turn =
            world.frame() + object.random("listening").below(world.frames_in(settings.period.0));
        object.require::<Picture>().map(drop)
    }

    fn receive(&mut self, _: &Settings, message: &Message<'_>) -> Result<Reply, Fault> {
        let Some(FiredOn(attacker)) = message.body() else { return Ok(Reply::Ignored) };
        self.attackers.push(*attacker);
        Ok(Reply::Taken)
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        let (me, world, now) = (object.me(), object.world(), object.world().time());
        let mut picture = object.latest::<Picture>().cloned().unwrap_or_default();
        // Firing gives away where the shooter is.
        for attacker in self
            .attackers
            .drain(..)
            .filter_map(|handle| world.get(handle))
            .filter(|other| other.force() != me.force())
        {
            picture.merge(Track { attacked_at: Some(now), ..Track::of(attacker, now) });
        }
        if world.frame() >= self.next_turn {
            self.next_turn = world.frame() + world.frames_in(settings.period.0).max(1);
            for other in heard_by(object, settings.radio_range.0) {
                other
                    .get::<Picture>()
                    .into_iter()
                    .flat_map(Picture::tracks)
                    .for_each(|report| _ = picture.merge(*report));
            }
            picture.0.retain(|track| {
                !me.is_destroyed()
                    && (track.is_in_sight() || now - track.seen_at <= settings.memory.0)
            });
            let has_news = picture.0.iter().any(|track| track.is_in_sight() && !track.is_destroyed);
            if working_radio(me).is_some_and(|radio| radio.transmitting != has_news) {
                object.write::<Radio>().into_iter().for_each(|radio| radio.transmitting = has_news);
            }
        }
        picture.trim(me.position());
        crate::update(picture, object);
        if me.is_destroyed()
            && object.latest::<Picture>().is_none_or(|picture| picture.0.is_empty())
        {
            object.sleep_for(settings.memory.0);
        } else {
            object.sleep_for((self.next_turn - world.frame()) as f64 / world.rate());
        }
    }
}

fn working_radio(object: Object<'_>) -> Option<&Radio> {
    object.get::<Radio>().filter(|radio| !radio.off)
}

/// A few of the others on its net that have something to say, chosen by chance.
fn heard_by<'a>(object: &Tick<'a>, range: f64) -> Vec<Object<'a>> {
    let (me, random) = (object.me(), object.random("listening"));
    let Some(own) = working_radio(me).filter(|_| !me.is_destroyed()) else { return Vec::new() };
    let mut heard: Vec<(u64, Object<'a>)> = Vec::new();
    object.world().for_each_sensed(&Region::sphere(me.position(), range), |other| {
        let draw = random.about(other.handle()).bits();
        let is_among_first =
            heard.len() < MOST_HEARD || heard.last().is_some_and(|(last, _)| draw < *last);
        if is_among_first
            && other.get::<Picture>().is_some_and(|picture| !picture.0.is_empty())
            && other.force() == me.force()
            && other.handle() != me.handle()
            && working_radio(other).is_some_and(|radio| radio.frequency == own.frequency)
        {
            heard.insert(heard.partition_point(|(earlier, _)| *earlier < draw), (draw, other));
            heard.truncate(MOST_HEARD);
        }
    });
    heard.into_iter().map(|(_, other)| other).collect()
}
