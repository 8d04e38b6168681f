//! The `set` task, which changes how an entity or a unit does the tasks that follow.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{EventKind, Fault, ObjectKind, Tick};
use theatrum_geo::{Length, Speed};

use super::Step;
use crate::combat::FireControl;
use crate::entity::is_person;
use crate::equipment::{Emitter, Iff, Radio};
use crate::movement::{Airworthy, Limits};
use crate::planning::{Ability, Context};
use crate::{Demand, Formation, FormationShape, Posture, Rules, checks, update};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(inline)]
pub(crate) struct Setting {
    /// For the task that this interrupts, and for later ones that give none.
    speed: Option<Speed>,
    /// Above sea level, for an aircraft, until a point gives another.
    altitude: Option<Length>,
    /// Of a person.
    posture: Option<Posture>,
    /// Whether its radars and other emitters are on.
    emitter: Option<bool>,
    /// Whether its transponder is on.
    iff: Option<bool>,
    /// Whether its radios are on.
    radio: Option<bool>,
    /// Its rules of engagement.
    #[serde(alias = "roe", alias = "rules_of_engagement")]
    rules: Option<Rules>,
    /// Of a unit.
    formation: Option<FormationShape>,
    /// Between a unit's members.
    spacing: Option<Length>,
}

impl Setting {
    pub(super) fn check(&self, context: Context<'_>) -> Result<(), Fault> {
        if *self == Self::default() {
            return Err(Fault::new(
                "this sets nothing",
                "add a key such as speed, altitude, posture, emitter or rules",
            ));
        }
        checks::positive(&[("speed", self.speed.map_or(1.0, |speed| speed.0))])?;
        self.spacing
            .map(crate::units::check_spacing)
            .transpose()
            .map_err(|fault| fault.under("spacing"))?;
        checks::at_most("altitude", self.altitude.unwrap_or_default().0.abs(), 1e5, "100 km")?;
        let require =
            |key: &str,
             is_set: bool,
             lack: &dyn Fn(theatrum_core::Object<'_>) -> Option<&'static str>| {
                if is_set { context.require(&format!("set {key}"), lack) } else { Ok(()) }
            };
        require("speed", self.speed.is_some(), &|entity| Ability::Move.lack(entity))?;
        require("altitude", self.altitude.is_some(), &|entity| Ability::Fly.lack(entity))?;
        require("posture", self.posture.is_some(), &|entity| {
            (!is_person(entity)).then_some("it is not a person")
        })?;
        require("emitter", self.emitter.is_some(), &|entity| Ability::Radiate.lack(entity))?;
        require("iff", self.iff.is_some(), &|entity| {
            entity.get::<Iff>().is_none().then_some("it has no transponder")
        })?;
        require("radio", self.radio.is_some(), &|entity| {
            entity.get::<Radio>().is_none().then_some("it has no radio")
        })?;
        require("rules", self.rules.is_some(), &|entity| Ability::Fire.lack(entity))?;
        let is_unit = context.doer.is_none_or(|doer| doer.kind() == ObjectKind::Unit);
        require(
            "formation",
            !is_unit && (self.formation.is_some() || self.spacing.is_some()),
            &|_| Some("it is not a unit"),
        )
    }

    pub fn concerns_members(&self) -> bool {
        Self { formation: None, spacing: None, ..self.clone() } != Self::default()
    }

    /// Changes a unit's formation, and leaves what is for its members.
    pub fn apply_to_unit(&mut self, unit: &mut Tick<'_>) {
        let before: Formation = unit.latest().copied().unwrap_or_default();
        let (shape, spacing) = (
            self.formation.take().unwrap_or(before.shape),
            self.spacing.take().unwrap_or(before.spacing),
        );
        update(Formation { shape, spacing }, unit);
    }

    /// In a unit of several sorts, each member takes what applies to it.
    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let me = object.me();
        if me.kind() == ObjectKind::Unit {
            self.apply_to_unit(object);
        }
        if let Some((Speed(speed), limits)) = self.speed.zip(object.scratch_mut::<Limits>()) {
            (limits.usual_speed, limits.is_speed_set) =
                (speed.clamp(limits.min_speed, limits.max_speed), true);
            let (usual, complaint) = (limits.usual_speed, limits.complaint(speed));
            complaint
                .into_iter()
                .for_each(|warning| _ = object.report(EventKind::WARNING).reason(warning));
            // One with no plan goes straight on at the new speed.
            if matches!(object.scratch(), Some(crate::movement::Goal::None)) {
                object.scratch_mut::<Demand>().into_iter().for_each(|demand| demand.speed = usual);
            }
        }
        if let Some(Length(altitude)) = self.altitude.filter(|_| me.has_scratch::<Airworthy>()) {
            object.scratch_mut::<Demand>().into_iter().for_each(|demand| demand.alt = altitude);
        }
        if let Some(posture) = self.posture.filter(|_| is_person(me)) {
            update(posture, object);
            object
                .scratch_mut::<Limits>()
                .into_iter()
                .for_each(|limits| limits.hindrance = (1.0 - posture.exposure()) as f32);
        }
        for (is_on, (instance, _)) in self
            .emitter
            .into_iter()
            .flat_map(|is_on| std::iter::repeat(is_on).zip(me.instances::<Emitter>()))
        {
            object
                .write_instance::<Emitter>(instance)
                .into_iter()
                .for_each(|emitter| emitter.off = !is_on);
        }
        for (is_on, (instance, _)) in self
            .radio
            .into_iter()
            .flat_map(|is_on| std::iter::repeat(is_on).zip(me.instances::<Radio>()))
        {
            object
                .write_instance::<Radio>(instance)
                .into_iter()
                .for_each(|radio| (radio.off, radio.transmitting) = (!is_on, false));
        }
        if let Some(is_on) = self.iff {
            object.write::<Iff>().into_iter().for_each(|iff| iff.off = !is_on);
        }
        self.rules
            .into_iter()
            .filter(|_| me.has_scratch::<FireControl>())
            .for_each(|rules| update(rules, object));
        Ok(true)
    }
}
