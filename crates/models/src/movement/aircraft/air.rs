//! The standard atmosphere, and the wind.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use theatrum_core::{Fault, Random, WorldView};
use theatrum_geo::{Angle, DVec3, LocalFrame, Speed};

use super::ramp;
use crate::movement::GRAVITY;

/// Joules for each kilogram and kelvin of dry air.
const GAS_CONSTANT: f64 = 287.052_87;
/// The radius by which the standard turns heights into geopotential ones.
const EARTH_RADIUS: f64 = 6_356_766.0;
/// The base of each layer: its metres, kelvin, pascals, and the kelvin that it gains in a metre.
const LAYERS: [[f64; 4]; 5] = [
    [0.0, 288.15, 101_325.0, -0.0065],
    [11_000.0, 216.65, 22_632.04, 0.0],
    [20_000.0, 216.65, 5_474.88, 0.001],
    [32_000.0, 228.65, 868.02, 0.0028],
    [47_000.0, 270.65, 110.91, 0.0],
];

/// The seconds from one gust to the next.
const GUST_TIME: f64 = 4.0;
/// The heights at which a wind is given, and above which it grows no more.
const MAST: f64 = 10.0;
const TOP_OF_SHEAR: f64 = 300.0;
const STRONGEST: f64 = 100.0;

#[derive(Clone, Copy)]
pub(crate) struct Atmosphere {
    /// Kilograms in a cubic metre.
    pub density: f64,
    pub speed_of_sound: f64,
}

impl Atmosphere {
    pub const SEA_LEVEL_DENSITY: f64 = 1.225;

    /// At so many metres above sea level.
    pub fn at(altitude: f64) -> Self {
        let altitude = altitude.max(-5_000.0);
        let height = altitude * EARTH_RADIUS / (EARTH_RADIUS + altitude);
        let [base, kelvin, pascals, lapse] =
            *LAYERS.iter().rfind(|layer| layer[0] <= height).unwrap_or(&LAYERS[0]);
        let temperature = kelvin + lapse * (height - base);
        let thinning = if lapse == 0.0 {
            libm::exp(-GRAVITY * (height - base) / (GAS_CONSTANT * kelvin))
        } else {
            libm::pow(kelvin / temperature, GRAVITY / (GAS_CONSTANT * lapse))
        };
        Self {
            // A floor keeps what is divided by it finite.
            density: (pascals * thinning / (GAS_CONSTANT * temperature)).max(1e-9),
            speed_of_sound: (1.4 * GAS_CONSTANT * temperature).sqrt(),
        }
    }
}

/// The wind over the whole theater. A scenario's `[wind]` is an object with this component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Wind {
    /// Where it comes from, clockwise from north.
    pub from: Angle,
    /// At 10 m above the surface.
    #[serde(deserialize_with = "strength")]
    pub speed: Speed,
    /// The most that a gust adds or takes away.
    #[serde(deserialize_with = "strength")]
    pub gusts: Speed,
}

fn strength<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Speed, D::Error> {
    let speed = Speed::deserialize(deserializer)?;
    if (0.0..=STRONGEST).contains(&speed.0) {
        return Ok(speed);
    }
    let remedy = format!("write from 0 to {STRONGEST} m/s, with a unit such as \"12 kt\"");
    Err(Fault::new(format!("no wind blows at {} m/s", speed.0), remedy).into_serde())
}

impl Wind {
    /// Of several, the last that was created counts.
    pub(crate) fn of(world: &WorldView) -> Self {
        let latest = world.having::<Self>().max_by_key(|(object, _)| object.handle());
        latest.map(|(_, wind)| *wind).unwrap_or_default()
    }

    /// Its velocity at the height of a mast, with no gusts.
    pub(crate) fn mean(&self, level: &LocalFrame) -> DVec3 {
        level.direction(self.from.0) * -self.speed.0
    }

    /// Its velocity at a height above the surface. All aircraft meet the same gust at the same time.
    pub(super) fn at(&self, level: &LocalFrame, height: f64, (seed, time): (u64, f64)) -> DVec3 {
        if self.speed.0 == 0.0 && self.gusts.0 == 0.0 {
            return DVec3::ZERO;
        }
        let shear = libm::pow(height.clamp(1.0, TOP_OF_SHEAR) / MAST, 1.0 / 7.0);
        let gust = |number: f64| {
            let mut luck = Random::new(seed, Default::default(), number as u64, "gust");
            let (sine, cosine) = libm::sincos(luck.between(0.0, std::f64::consts::TAU));
            // Air cannot blow through the ground.
            let rise = luck.between(-0.3, 0.3) * ramp(height, 0.0, 60.0);
            (level.east * sine + level.north * cosine + level.up * rise) * luck.fraction()
        };
        let number = (time / GUST_TIME).floor();
        let gust = gust(number).lerp(gust(number + 1.0), ramp(time / GUST_TIME - number, 0.0, 1.0));
        self.mean(level) * shear + gust * self.gusts.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_atmosphere_is_that_of_the_1976_standard() {
        let table = [
            (0.0, 1.225, 340.29),
            (5_000.0, 0.736_43, 320.55),
            (10_000.0, 0.413_51, 299.53),
            (15_000.0, 0.194_76, 295.07),
            (25_000.0, 0.040_084, 298.39),
            (40_000.0, 0.003_995_7, 317.19),
            (50_000.0, 0.001_026_9, 329.80),
        ];
        for (altitude, density, speed_of_sound) in table {
            let air = Atmosphere::at(altitude);
            assert!((air.density / density - 1.0).abs() < 2e-4, "{altitude}: {}", air.density);
            assert!((air.speed_of_sound - speed_of_sound).abs() < 0.02, "{altitude}");
        }
    }
}
