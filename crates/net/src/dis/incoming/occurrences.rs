//! Fires, detonations, collisions and comments.

use std::collections::BTreeSet;

use theatrum_core::{Category, Occurrence, Outcome, Shot, WorldView};
use theatrum_geo::{DVec3, Geodetic};
use theatrum_models::Profile;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::dis::Settings;
use crate::dis::meaning::pose::{is_a_place, widen};
use crate::dis::meaning::{somebody, tame};
use crate::dis::pdu::{Burst, Comment, Fire, Framed, Impact, Parties, Pdu};
use crate::dis::rejection::Rejection;
use crate::type_name;

/// More than this in a second are a flood.
const MOST_A_SECOND: usize = 10_000;
const MOST_COMMENTS_A_SECOND: usize = 20;
const MOST_LETTERS: usize = 1000;

/// The PDUs of the last second or two that must not be acted on twice.
#[derive(Default)]
pub(in crate::dis) struct Recent {
    digests: [BTreeSet<u64>; 2],
    comments: usize,
    since: f64,
}

impl Recent {
    pub fn digest_of(framed: &Framed<'_>) -> u64 {
        let seed = u64::from(framed.header.timestamp.0) << 8 | u64::from(framed.header.pdu_type);
        xxh3_64_with_seed(framed.body, seed)
    }

    pub fn admit(&mut self, digest: u64, is_comment: bool, now: f64) -> Result<(), Rejection> {
        if now - self.since >= 1.0 {
            let last = std::mem::take(&mut self.digests[0]);
            self.digests[1] = if now - self.since < 2.0 { last } else { BTreeSet::new() };
            (self.comments, self.since) = (0, now);
        }
        if self.digests.iter().any(|digests| digests.contains(&digest)) {
            return Err(Rejection::Duplicate);
        }
        self.comments += usize::from(is_comment);
        if self.digests[0].len() >= MOST_A_SECOND
            || (is_comment && self.comments > MOST_COMMENTS_A_SECOND)
        {
            return Err(Rejection::Flood);
        }
        self.digests[0].insert(digest);
        Ok(())
    }
}

/// Refuses a shot that is nowhere.
pub(in crate::dis) fn check(pdu: &Pdu) -> Result<(), Rejection> {
    match pdu {
        Pdu::Fire(fire) if !is_a_place(fire.location) => Err(Rejection::Impossible),
        Pdu::Detonation(detonation) if !is_a_place(detonation.impact.location) => {
            Err(Rejection::Impossible)
        }
        _ => Ok(()),
    }
}

pub(in crate::dis) fn occurrence_of(
    pdu: &Pdu,
    settings: &Settings,
    world: &WorldView,
) -> Option<Occurrence> {
    Some(match pdu {
        Pdu::Fire(fire) => Occurrence::Shot(fired(fire, settings, world).into()),
        Pdu::Detonation(detonation) => {
            Occurrence::Shot(detonated(&detonation.impact, settings, world).into())
        }
        Pdu::Collision(collision) => Occurrence::Collision(collision.issuer, collision.other),
        Pdu::Comment(comment) => Occurrence::Comment(comment.addresses.from, text_of(comment)),
        _ => return None,
    })
}

fn shot(parties: &Parties, burst: &Burst, at: DVec3, outcome: Outcome) -> Shot {
    let mut shot = Shot::new(burst.munition.to_object_type(Category::Individual), at, outcome);
    (shot.shooter, shot.target) = (somebody(parties.shooter), somebody(parties.target));
    shot
}

fn fired(fire: &Fire, settings: &Settings, world: &WorldView) -> Shot {
    let flight = widen(fire.velocity).normalize_or_zero() * tame(fire.range).clamp(0.0, 1e6);
    let mut shot = shot(
        &fire.parties,
        &fire.burst,
        settings.heights.read(fire.location) + flight,
        Outcome::Fired,
    );
    let own = world
        .definition_for(shot.munition)
        .filter(|known| known.object_type() == Some(shot.munition));
    shot.name = match own.and_then(|known| known.path().rsplit([':', '.']).next()) {
        Some(name) => name.to_owned(),
        None => type_name(shot.munition),
    };
    shot
}

fn detonated(impact: &Impact, settings: &Settings, world: &WorldView) -> Shot {
    let mut at = settings.heights.read(impact.location);
    if settings.clamp {
        // Its simulator's ground is not ours.
        let place = Geodetic::from_geocentric(at);
        let ground = world.surface().spot(place.at).height;
        if place.alt < ground || matches!(impact.result, 3 | 4 | 11..=16 | 24) {
            at = Geodetic::new(place.at, ground).to_geocentric();
        }
    }
    let target = somebody(impact.parties.target).and_then(|id| world.by_network_id(id));
    let is_on_target = target
        .is_some_and(|target| target.position().distance(at) <= Profile::of(target).radius.0 + 2.0);
    let outcome = match impact.result {
        1 | 7..=10 | 17 | 26..=30 => Outcome::Hit,
        // Proximate, or not said.
        2 if target.is_some() => Outcome::Hit,
        0 | 5 if is_on_target => Outcome::Hit,
        6 | 31..=33 => Outcome::Dud,
        _ => Outcome::Burst,
    };
    shot(&impact.parties, &impact.burst, at, outcome)
}

fn text_of(comment: &Comment) -> String {
    let texts = comment.datums.variable.iter().map(|datum| {
        String::from_utf8_lossy(datum.value.split(|byte| *byte == 0).next().unwrap_or_default())
    });
    texts.collect::<Vec<_>>().join(" ").chars().take(MOST_LETTERS).collect()
}
