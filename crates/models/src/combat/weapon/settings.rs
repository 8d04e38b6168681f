//! What a definition says of a weapon.

use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::{Fault, Round, WorldView};
use theatrum_geo::{Angle, Length, Seconds, Speed, TurnRate};

use crate::checks::{self, chance};

/// How a weapon's munition gets to its target.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(in crate::combat) enum Fire {
    /// Straight, at what its own sensors hold. It hits by chance.
    Direct,
    /// Over the terrain, at a place or at any fresh track. It falls nearby and harms by its blast.
    Indirect,
    /// As an entity that homes on what its own sensors hold.
    Guided,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(in crate::combat) struct Settings {
    /// How its munition gets there.
    pub fire: Fire,
    /// The path of a definition that has a `warhead`.
    pub munition: String,
    /// How many it starts with, as the resource that is named after the munition.
    pub rounds: u32,
    /// The farthest that it fires.
    pub range: Length,
    /// The nearest that it fires.
    pub min_range: Length,
    /// Between rounds.
    pub reload: Seconds,
    /// Of a round, on average. A guided munition has its own.
    pub speed: Speed,
    /// Pairs of a range and the chance to hit there, nearest first.
    hit: Vec<(Length, f64)>,
    /// What is left of that chance when the shooter moves, and again when the target does.
    #[serde(deserialize_with = "chance")]
    pub moving: f64,
    /// The standard deviation of where a shell falls, in each direction.
    pub dispersion: Length,
    /// How fast its turret turns, if it has one.
    pub slew_rate: Option<TurnRate>,
    /// The whole width that it can fire in, centred on the nose.
    pub arc: Angle,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fire: Fire::Direct,
            munition: "sim:munitions.bullets".into(),
            rounds: 40,
            range: Length(1000.0),
            min_range: Length(0.0),
            reload: Seconds(5.0),
            speed: Speed(800.0),
            hit: vec![(Length(0.0), 0.5)],
            moving: 1.0,
            dispersion: Length(30.0),
            slew_rate: None,
            arc: Angle(360.0),
        }
    }
}

impl Settings {
    pub fn check(&self) -> Result<(), Fault> {
        let slew_rate = self.slew_rate.map_or(1.0, |rate| rate.0);
        checks::positive(&[
            ("range", self.range.0),
            ("reload", self.reload.0),
            ("speed", self.speed.0),
            ("slew_rate", slew_rate),
            ("arc", self.arc.0),
        ])?;
        checks::not_negative(&[
            ("min_range", self.min_range.0),
            ("dispersion", self.dispersion.0),
        ])?;
        checks::at_most("min_range", self.min_range.0, self.range.0, "`range`")?;
        let is_table = !self.hit.is_empty() && self.hit.is_sorted_by(|a, b| a.0 < b.0);
        if is_table && self.hit.iter().all(|(_, chance)| (0.0..=1.0).contains(chance)) {
            return Ok(());
        }
        let remedy =
            "write ranges that rise, each with a chance from 0 to 1: [[500, 0.9], [\"2 km\", 0.4]]";
        Err(Fault::new("this is not a table of chances to hit", remedy).under("hit"))
    }

    pub fn resource(&self) -> &str {
        self.munition.rsplit([':', '.']).next().unwrap_or_default()
    }

    /// What peers are told that it fires.
    pub fn round(&self, world: &WorldView) -> Option<Round> {
        let munition = world.definition(&self.munition)?.object_type()?;
        Some(Round { munition, projectile: None, speed: self.speed.0, is_dud: false })
    }

    /// Between two ranges of the table the chance is in proportion, and beyond them it stays as it is.
    pub fn chance_at(&self, range: f64) -> f64 {
        let next = self.hit.partition_point(|(Length(limit), _)| *limit < range);
        let ((Length(near), first), (Length(far), second)) =
            (self.hit[next.saturating_sub(1)], self.hit[next.min(self.hit.len() - 1)]);
        if far > near { first + (second - first) * (range - near) / (far - near) } else { first }
    }
}
