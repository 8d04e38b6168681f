//! Fuel that runs out, and supplies that make up for what has been used.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{
    Behaviour, Error, EventKind, Fault, Handle, Init, Object, Region, Registry, Relation, Tick,
};
use theatrum_geo::Length;

use crate::checks;
use crate::entity::Incident;
use crate::equipment::{Resource, Resources};
use crate::movement::{Airworthy, Burnt, Halt, height_of};

/// An object ran out of the resource that is the reason.
pub const EXHAUSTED: EventKind = EventKind::new("exhausted");
/// The other object has filled up an object's store of the resource that is the reason.
pub const RESUPPLIED: EventKind = EventKind::new("resupplied");

pub(crate) const FUEL: &str = "fuel";
/// Seconds.
const PERIOD: f64 = 2.0;
/// Slower than this, in metres a second, an entity can give and take supplies.
const STOPPED: f64 = 0.5;
/// A store that lacks less than this share is full.
const FULL: f64 = 0.995;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct EngineSettings {
    /// The fuel that it starts with and can hold, in any unit.
    tank: f64,
    /// The fuel that it uses for each kilometre.
    per_km: f64,
    /// The fuel that it uses besides for each hour that it moves or flies.
    per_hour: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct Engine {
    last_frame: u64,
}

impl Behaviour for Engine {
    type Settings = EngineSettings;

    fn check(settings: &EngineSettings) -> Result<(), Fault> {
        checks::positive(&[("tank", settings.tank)])?;
        checks::not_negative(&[("per_km", settings.per_km), ("per_hour", settings.per_hour)])
    }

    fn init(&mut self, settings: &EngineSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        self.last_frame = object.world().frame();
        let Resources(resources) = object.require()?;
        let fuel = resources
            .entry(FUEL.to_owned())
            .or_insert(Resource { amount: settings.tank, capacity: None });
        fuel.capacity.get_or_insert(settings.tank);
        if fuel.amount <= 0.0 {
            *object.scratch()? = Halt::OUT_OF_FUEL;
        }
        object.every(PERIOD);
        Ok(())
    }

    fn tick(&mut self, settings: &EngineSettings, object: &mut Tick<'_>) {
        let (me, world) = (object.me(), object.world());
        let seconds = (world.frame() - std::mem::replace(&mut self.last_frame, world.frame()))
            as f64
            * world.dt();
        let before = object
            .latest::<Resources>()
            .and_then(|held| held.0.get(FUEL))
            .map_or(0.0, |fuel| fuel.amount);
        let speed = me.kinematics().speed();
        let burnt = object.scratch_mut().map_or(0.0, |Burnt(fuel)| std::mem::take(fuel));
        let is_running =
            speed > 0.0 || burnt > 0.0 || (me.has_scratch::<Airworthy>() && !height_of(object).1);
        let mut left = before;
        if before > 0.0 && is_running && me.parent(Relation::Embarkation).is_none() {
            left = (before
                - burnt
                - seconds * (settings.per_km * speed / 1e3 + settings.per_hour / 3600.0))
                .max(0.0);
            object
                .write::<Resources>()
                .and_then(|held| held.0.get_mut(FUEL))
                .into_iter()
                .for_each(|fuel| fuel.amount = left);
            if left == 0.0 {
                object.report(EXHAUSTED).reason(FUEL);
            }
        }
        Halt::note(Halt::OUT_OF_FUEL, left <= 0.0, object);
    }
}

/// What an entity carries for others, by the name of the resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Supplies(#[serde(deserialize_with = "checks::amounts")] pub BTreeMap<String, f64>);

impl Supplies {
    /// The names of what a supplier has that a receiver lacks, each with the receiver's store of it.
    pub(crate) fn wanted<'a>(
        &'a self,
        receiver: Object<'a>,
    ) -> impl Iterator<Item = (&'a str, &'a Resource)> {
        let stores = receiver.get::<Resources>().into_iter().flat_map(|held| &held.0);
        let lacking = stores
            .filter(|(_, store)| store.capacity.is_some_and(|most| store.amount < FULL * most));
        lacking
            .filter(|(name, _)| self.0.get(*name).is_some_and(|stock| *stock > 0.0))
            .map(|(name, store)| (name.as_str(), store))
    }
}

/// A component that tells how near a supplier's customers must be.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct SupplyRange(pub f64);

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
struct SupplierSettings {
    /// How near those of its force must stop to be supplied.
    range: Length,
    /// How long it takes to fill an empty store.
    fill_time: theatrum_geo::Seconds,
}

impl Default for SupplierSettings {
    fn default() -> Self {
        Self { range: Length(60.0), fill_time: theatrum_geo::Seconds(60.0) }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Supplier;

impl Behaviour for Supplier {
    type Settings = SupplierSettings;

    fn check(settings: &SupplierSettings) -> Result<(), Fault> {
        checks::positive(&[("range", settings.range.0), ("fill_time", settings.fill_time.0)])
    }

    fn init(&mut self, settings: &SupplierSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        object.require::<Supplies>()?;
        *object.require()? = SupplyRange(settings.range.0);
        object.every(PERIOD);
        Ok(())
    }

    fn tick(&mut self, settings: &SupplierSettings, object: &mut Tick<'_>) {
        let me = object.me();
        let is_ready = |other: &Object<'_>| {
            other.kinematics().speed() < STOPPED
                && !other.is_destroyed()
                && other.force() == me.force()
        };
        let Some(mut supplies) = object.latest::<Supplies>().filter(|_| is_ready(&me)).cloned()
        else {
            return;
        };
        let near = object.world().within(&Region::sphere(me.position(), settings.range.0));
        for receiver in
            near.into_iter().filter(|other| is_ready(other) && !other.identity().is_remote())
        {
            for (name, store) in supplies.clone().wanted(receiver) {
                let (most, stock) = (
                    store.capacity.unwrap_or_default(),
                    supplies.0.entry(name.to_owned()).or_default(),
                );
                let amount =
                    (most * PERIOD / settings.fill_time.0).min(most - store.amount).min(*stock);
                *stock -= amount;
                object.send(
                    receiver.handle(),
                    Incident::Delivery { resource: name.to_owned(), amount, from: me.handle() },
                );
                if *stock <= 0.0 {
                    object.report(EXHAUSTED).reason(format!("supplies of {name}"));
                }
            }
        }
        crate::update(supplies, object);
    }
}

/// Takes in a delivery, and sends back what there is no room for.
pub(crate) fn take_in(resource: String, amount: f64, from: Handle, object: &mut Tick<'_>) {
    let store = object.write::<Resources>().and_then(|held| held.0.get_mut(&resource));
    let (taken, is_full) = store.map_or((0.0, false), |store| {
        let most = store.capacity.unwrap_or(f64::MAX);
        let taken = amount.min(most - store.amount).max(0.0);
        store.amount += taken;
        (taken, taken > 0.0 && store.amount >= FULL * most)
    });
    if is_full {
        object.report(RESUPPLIED).other(from).reason(resource.clone());
    }
    if taken < amount {
        object.send(from, Incident::Return { resource, amount: amount - taken });
    }
}

pub(crate) fn take_back(resource: &str, amount: f64, object: &mut Tick<'_>) {
    object
        .write::<Supplies>()
        .and_then(|supplies| supplies.0.get_mut(resource))
        .into_iter()
        .for_each(|stock| *stock += amount);
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .described_component::<Supplies>("supplies")?
        .component::<SupplyRange>("supply-range")?
        .described_behaviour::<Engine>("engine")?
        .described_behaviour::<Supplier>("supplier")
        .map(drop)
}
