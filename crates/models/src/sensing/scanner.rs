//! What visual sensors, radars and receivers have in common: a scan in which detection is a chance.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use theatrum_core::{
    Behaviour, Fault, Force, Handle, Init, Object, Region, Relation, Tick, WorldView,
};
use theatrum_geo::{Angle, Length, Lookout, Seconds, SightPoint};

use super::{Contacts, Sector, conclude_scan};
use crate::equipment::RangeRing;
use crate::{Profile, checks};

/// The most contacts that a sensor holds. Other forces come first, and then the nearest.
const CAPACITY: usize = 24;
/// The most new objects that it looks for behind the terrain in one scan, for other forces and for its own.
const MOST_GLIMPSES: [usize; 2] = [16, 4];

/// Scratch with the range of an object's shortest-sighted sensor, by which it lays out a search.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Reach(pub Option<f64>);

/// The settings that all scanners have.
pub(super) struct Scan<'a> {
    pub range: Length,
    pub field_of_view: Angle,
    pub period: Seconds,
    pub height: Length,
    pub chance: f64,
    pub forces: Option<&'a [Force]>,
}

/// How one kind of scanner perceives.
pub(super) trait Medium:
    Default + Serialize + DeserializeOwned + Send + Sync + 'static
{
    type Settings: DeserializeOwned + JsonSchema + Send + Sync + 'static;
    const LABEL: &'static str;
    /// Whether a weapon can be aimed by it.
    const IS_PRECISE: bool = true;

    fn scan(settings: &Self::Settings) -> Scan<'_>;

    fn init(&mut self, _settings: &Self::Settings, _object: &mut Init<'_>) -> Result<(), Fault> {
        Ok(())
    }

    /// The share of its range that it has now.
    fn strength(&self, _settings: &Self::Settings, _me: Object<'_>, _world: &WorldView) -> f64 {
        1.0
    }

    /// The metres at which a target can be detected, given the range for an ordinary one.
    fn range_against(range: f64, target: Object<'_>, me: Object<'_>) -> f64;

    fn is_clear(from: &SightPoint, to: &SightPoint, world: &WorldView) -> bool;
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Scanner<M> {
    medium: M,
    contacts: u16,
    ring: u16,
}

impl<M: Medium> Behaviour for Scanner<M> {
    type Settings = M::Settings;

    fn check(settings: &M::Settings) -> Result<(), Fault> {
        let Scan { range, field_of_view, period, height, .. } = M::scan(settings);
        checks::positive(&[
            ("range", range.0),
            ("field_of_view", field_of_view.0),
            ("period", period.0),
        ])?;
        checks::not_negative(&[("height", height.0)])?;
        checks::at_most("field_of_view", field_of_view.0, 360.0, "360 degrees")
    }

    fn init(&mut self, settings: &M::Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        let scan = M::scan(settings);
        self.contacts = object.add_component(Contacts::default())?;
        self.ring = RangeRing::add(M::LABEL, scan.range, object)?;
        let Reach(reach) = object.scratch()?;
        *reach = Some(reach.map_or(scan.range.0, |other| other.min(scan.range.0)));
        object.every(scan.period.0);
        self.medium.init(settings, object)
    }

    fn tick(&mut self, settings: &M::Settings, object: &mut Tick<'_>) {
        let (me, scan) = (object.me(), M::scan(settings));
        let is_able = !me.is_destroyed() && me.parent(Relation::Embarkation).is_none();
        let strength =
            if is_able { self.medium.strength(settings, me, object.world()) } else { 0.0 };
        RangeRing::follow(self.ring, scan.range, strength > 0.0, object);
        let seen = if strength > 0.0 {
            self.look(&scan, scan.range.0 * strength, object)
        } else {
            Vec::new()
        };
        conclude_scan(self.contacts, &seen, M::IS_PRECISE, object);
    }
}

impl<M: Medium> Scanner<M> {
    fn look(&self, scan: &Scan<'_>, range: f64, object: &Tick<'_>) -> Vec<Handle> {
        let (me, world) = (object.me(), object.world());
        let held = me.instance::<Contacts>(self.contacts).map_or(&[][..], Contacts::handles);
        let sector = Sector::new(me.position(), me.kinematics().forward(), scan.field_of_view);
        let mut luck = object.random(M::LABEL);
        (0..self.contacts).for_each(|_| _ = luck.bits());

        let (mut candidates, mut glimpses) = (Vec::new(), [Vec::new(), Vec::new()]);
        world.for_each_sensed(&Region::sphere(me.position(), range), |target| {
            let offset = target.position() - me.position();
            if target.handle() == me.handle()
                || sector.as_ref().is_some_and(|sector| !sector.holds(offset))
            {
                return;
            }
            let reach = M::range_against(range, target, me);
            let nearness = 1.0 - offset.length_squared() / (reach * reach);
            let is_wanted = scan.forces.is_none_or(|forces| forces.contains(&target.force()));
            if reach <= 0.0
                || nearness <= 0.0
                || !is_wanted
                || target.parent(Relation::Embarkation).is_some()
            {
                return;
            }
            let mut luck = luck.about(target.handle());
            if held.binary_search(&target.handle()).is_ok() {
                candidates.push(target);
            } else if luck.fraction() < chance_in(scan.period.0, scan.chance * nearness) {
                glimpses[usize::from(target.force() == me.force())].push((luck.bits(), target));
            }
        });
        for (mut glimpsed, most) in glimpses.into_iter().zip(MOST_GLIMPSES) {
            if glimpsed.len() > most {
                glimpsed
                    .select_nth_unstable_by_key(most, |(draw, target)| (*draw, target.handle()));
            }
            candidates.extend(glimpsed.into_iter().take(most).map(|(_, target)| target));
        }

        candidates.sort_by_cached_key(|target| {
            // What it holds stays, so that contacts do not flicker in a crowd.
            let is_new = held.binary_search(&target.handle()).is_err();
            let distance =
                target.position().distance(me.position()) * if is_new { 2.0 } else { 1.0 };
            (
                target.force() == me.force(),
                target.is_destroyed(),
                distance.to_bits(),
                target.handle(),
            )
        });
        let lookout =
            Lookout::above(me.position(), scan.height.0 * crate::Posture::of(me).exposure());
        let is_clear = |target: &Object<'_>| {
            M::is_clear(
                &lookout.eye,
                &lookout.target(world.footing(*target), Profile::of(*target).height.0),
                world,
            )
        };
        let mut seen: Vec<Handle> =
            candidates.into_iter().filter(is_clear).take(CAPACITY).map(Object::handle).collect();
        seen.sort_unstable();
        seen
    }
}

/// The chance of a detection within so many seconds, given that in one.
fn chance_in(seconds: f64, each_second: f64) -> f64 {
    let missed = 1.0 - each_second;
    1.0 - match seconds {
        1.0 => missed,
        2.0 => missed * missed,
        _ => libm::pow(missed, seconds),
    }
}
