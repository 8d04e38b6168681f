//! Robots' sensors. Each reads the result of the physics step, and writes numbers under its name.

mod bumper;
mod colour;
mod encoder;
mod inertial;
mod light;
mod ranging;

use std::sync::Arc;

pub use colour::Patch;
pub use light::Lamp;
use serde::{Deserialize, Serialize};
use theatrum_core::{Error, Fault, Init, Object, Random, Registry, Tick};
use theatrum_geo::{Angle, DVec3, Seconds};
use theatrum_models::checks::not_negative;

use crate::named::Named;
use crate::{Parts, Pose};

/// Of one sensor.
const MOST_VALUES: usize = 4096;

/// What an object's robot sensors last read: a list of numbers under each one's name.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Readings(Named<Vec<f64>>);

impl Readings {
    /// Makes the part that is starting a sensor of this name, with these values until it first
    /// reads. It is then called [after the physics step](theatrum_core::Behaviour::after_physics).
    pub fn add(object: &mut Init<'_>, name: &str, values: Vec<f64>) -> Result<(), Fault> {
        let readings = object.require::<Self>()?;
        if readings.0.get(name).is_some() {
            return Err(Fault::new(
                format!("two sensors are named {name:?}"),
                "give one a `name` of its own",
            ));
        }
        readings.0.set(name, values);
        object.on_physics();
        Ok(())
    }

    /// A sensor's values, or none if there is no such sensor.
    #[inline]
    pub fn get(&self, name: &str) -> &[f64] {
        self.0.get(name).map_or(&[], |values| values)
    }

    /// Like [`get`](Self::get), but a miss is a fault that suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<&[f64], Fault> {
        Ok(self.0.find("sensor", name)?)
    }

    /// A sensor's values, to change.
    #[inline]
    pub fn get_mut(&mut self, name: &str) -> &mut [f64] {
        self.0.get_mut(name).map_or(&mut [], |values| values)
    }

    /// The same of an object.
    #[inline]
    pub fn of<'a>(object: Object<'a>, name: &str) -> &'a [f64] {
        object.get::<Self>().map_or(&[], |readings| readings.get(name))
    }

    /// Refuses a controller whose sensor the object lacks.
    pub(crate) fn require(object: &Init<'_>, name: &str) -> Result<usize, Fault> {
        let none = Self::default();
        let count = object.me().get::<Self>().unwrap_or(&none).0.find("sensor", name)?.len();
        Ok(count)
    }
}

impl Clone for Readings {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// One of a sensor's lines, in the axes of what it is mounted on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

/// All of a sensor's lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fan {
    /// The lines.
    pub rays: Arc<[Ray]>,
    /// Their metres.
    pub range: f64,
    /// The part that they are on, if not the object itself.
    pub on: Option<Arc<str>>,
    /// Whether the sensor's values are the distances along them.
    pub gives_distances: bool,
}

impl Fan {
    /// Of a sensor on the object itself that gives a distance for each line.
    pub fn new(rays: impl IntoIterator<Item = Ray>, range: f64) -> Self {
        Self { rays: rays.into_iter().collect(), range, on: None, gives_distances: true }
    }

    /// Level lines from round a circle.
    fn ring(angles: impl IntoIterator<Item = Angle>, radius: f64, mount: Pose, range: f64) -> Self {
        let ray = |Angle(degrees)| {
            let (right, forward) = libm::sincos(f64::to_radians(degrees));
            let way = DVec3::new(forward, right, 0.0);
            Ray { origin: mount.point(way * radius), direction: mount.orientation * way }
        };
        Self::new(angles.into_iter().map(ray), range)
    }
}

/// The lines of an object's sensors, under their names. Viewers draw them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rays(Named<Fan>);

impl Rays {
    /// A sensor's.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Fan> {
        self.0.get(name)
    }

    /// Gives a sensor its lines.
    pub fn set(&mut self, name: &str, fan: Fan) {
        self.0.set(name, fan);
    }

    /// All, with their sensors' names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Fan)> {
        self.0.iter()
    }
}

/// The settings that all built-in sensors have.
struct Basics<'a> {
    name: &'a str,
    on: Option<&'a str>,
    period: Seconds,
    noise: f64,
}

impl Basics<'_> {
    fn check(&self, values: usize) -> Result<(), Fault> {
        if !(1..=MOST_VALUES).contains(&values) {
            let cause = format!("a sensor cannot give {values} values");
            return Err(Fault::new(cause, format!("have it give from 1 to {MOST_VALUES}")));
        }
        not_negative(&[("period", self.period.0), ("noise", self.noise)])
    }

    fn start(
        &self,
        values: Vec<f64>,
        fan: Option<Fan>,
        object: &mut Init<'_>,
    ) -> Result<(), Fault> {
        if let Some(part) = self.on {
            let parts = object.me().get::<Parts>().cloned().unwrap_or_default();
            parts.all.find("part", part).map_err(|fault| fault.under("on"))?;
        }
        if let Some(fan) = fan {
            object.require::<Rays>()?.set(self.name, Fan { on: self.on.map(Into::into), ..fan });
        }
        object.every(self.period.0);
        Readings::add(object, self.name, values)
    }

    /// What it is mounted on, unless that has been removed or the object is a wreck.
    #[inline]
    fn mount<'a>(&self, object: &Tick<'a>) -> Option<Object<'a>> {
        let me = Some(object.me()).filter(|me| !me.is_destroyed())?;
        self.on.map_or(Some(me), |part| object.world().get(me.get::<Parts>()?.get(part)?))
    }

    /// Its values in the next frame, and its noise.
    #[inline]
    fn open<'a>(&self, object: &'a mut Tick<'_>) -> (&'a mut [f64], Noise) {
        let noise = Noise((self.noise > 0.0).then(|| object.random(self.name)), self.noise);
        (object.write::<Readings>().map_or(&mut [], |readings| readings.get_mut(self.name)), noise)
    }
}

/// Normal, with a standard deviation.
struct Noise(Option<Random>, f64);

impl Noise {
    #[inline]
    fn next(&mut self) -> f64 {
        self.0.as_mut().map_or(0.0, |random| random.normal() * self.1)
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Readings>("readings")?
        .component::<Rays>("rays")?
        .described_component::<Lamp>("lamp")?
        .described_component::<Patch>("patch")?
        .described_behaviour::<ranging::Proximity>("proximity")?
        .described_behaviour::<ranging::RangeFinder>("range-finder")?
        .described_behaviour::<light::LightSensor>("light")?
        .described_behaviour::<colour::ColourSensor>("ground-colour")?
        .described_behaviour::<bumper::Bumper>("bumper")?
        .described_behaviour::<encoder::Encoder>("encoder")?
        .described_behaviour::<inertial::Inertial>("inertial")
        .map(drop)
}

/// Declares a sensor's settings: those that all have, and then its own with their defaults.
macro_rules! settings {
    ($name:ident, $usual_name:literal, $noise:literal, { $($(#[$about:meta])* $key:ident: $type:ty = $default:expr,)* }) => {
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        #[serde(default)]
        pub(super) struct $name {
            /// What its readings are under.
            name: String,
            /// The part that it is on, if not the object itself.
            on: Option<String>,
            /// Between its readings: each frame by default.
            period: theatrum_geo::Seconds,
            #[doc = $noise]
            noise: f64,
            $($(#[$about])* $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { name: $usual_name.into(), on: None, period: Default::default(), noise: 0.0, $($key: $default,)* }
            }
        }

        impl $name {
            #[inline]
            fn basics(&self) -> super::Basics<'_> {
                super::Basics { name: &self.name, on: self.on.as_deref(), period: self.period, noise: self.noise }
            }
        }
    };
}
use settings;
