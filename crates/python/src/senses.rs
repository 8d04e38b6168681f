//! What an agent observes, and what its actions do.

use serde::Deserialize;
use theatrum::models::Contacts;
use theatrum::physics::{Motor, Motors, Readings};
use theatrum::{Command, Error, Fault, Handle, Object, Value, World, WorldView, json};
use theatrum_core::value;
use theatrum_geo::normal_at;

use crate::acts::check_motor;
use crate::fields::{Field, Gauge};

/// Whether there is one, its metres forward, right and up, and whether it is of another force.
const PER_CONTACT: usize = 5;
const MOST_CONTACTS: usize = 1024;
/// The controls that are on or off.
const SWITCHES: [&str; 3] = ["gear", "fire", "release"];

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sense {
    Own { field: Field, scale: f64 },
    Readings { sensor: String, scale: f64 },
    Contacts { count: usize, scale: f64 },
}

/// What all of an object's sensors saw in their last scans, in the order of handles.
pub fn contacts<'a>(object: Object<'a>, world: &'a WorldView) -> Vec<Object<'a>> {
    let handles = object.instances::<Contacts>().flat_map(|(_, contacts)| contacts.handles());
    let mut seen: Vec<_> = handles.filter_map(|handle| world.get(*handle)).collect();
    seen.sort_unstable_by_key(|object| object.handle());
    seen.dedup_by_key(|object| object.handle());
    seen
}

impl Sense {
    /// How many numbers it gives for this agent.
    pub fn width(&self, agent: Object<'_>) -> Result<usize, Fault> {
        let refuse =
            |cause: &str, remedy| Fault::new(format!("{:?} {cause}", agent.name()), remedy);
        match self {
            Self::Own { field, .. } => Ok(field.width()),
            Self::Readings { sensor, .. } => {
                Ok(agent.get().unwrap_or(&Readings::default()).find(sensor)?.len())
            }
            Self::Contacts { .. } if agent.get::<Contacts>().is_none() => {
                Err(refuse("has no sensor that gives contacts", "add one under `sensors`"))
            }
            Self::Contacts { count: count @ ..=MOST_CONTACTS, .. } => Ok(count * PER_CONTACT),
            Self::Contacts { .. } => {
                Err(refuse("cannot have so many contacts", "ask for up to 1024"))
            }
        }
    }

    /// `out` starts as zeros.
    pub fn observe(
        &self,
        (agent, world): (Object<'_>, &WorldView),
        gauge: &Gauge,
        out: &mut [f32],
    ) {
        let fill = |out: &mut [f32], values: &[f64], scale: f64| {
            out.iter_mut().zip(values).for_each(|(out, value)| *out = (value / scale) as f32)
        };
        match self {
            Self::Own { field, scale } => {
                fill(out, &gauge.read(*field, agent.kinematics()), *scale)
            }
            Self::Readings { sensor, scale } => fill(out, Readings::of(agent, sensor), *scale),
            Self::Contacts { scale, .. } => {
                let (mut seen, here) = (contacts(agent, world), agent.position());
                if seen.is_empty() {
                    return;
                }
                let distance = |object: &Object<'_>| object.position().distance_squared(here);
                seen.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
                let up = normal_at(here);
                let forward =
                    agent.kinematics().forward().reject_from_normalized(up).normalize_or_zero();
                for (out, contact) in out.chunks_mut(PER_CONTACT).zip(seen) {
                    let offset = (contact.position() - here) / *scale;
                    let [ahead, right, above] =
                        [forward, forward.cross(up), up].map(|it| it.dot(offset));
                    let is_other = f64::from(contact.force() != agent.force());
                    fill(out, &[1.0, ahead, right, above, is_other], 1.0);
                }
            }
        }
    }
}

/// What an action's numbers set, each with the values that -1 and 1 stand for.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Levers {
    Controls(Vec<(String, f64, f64)>),
    Motors { mode: String, joints: Vec<(String, f64, f64)> },
}

impl Levers {
    pub fn width(&self) -> usize {
        let (Self::Controls(levers) | Self::Motors { joints: levers, .. }) = self;
        levers.len()
    }

    pub fn pull(&self, agent: Handle, action: &[f64], world: &mut World) -> Result<(), Error> {
        let (Self::Controls(levers) | Self::Motors { joints: levers, .. }) = self;
        let settings = levers.iter().zip(action).map(|((name, low, high), share)| {
            let setting = low + (high - low) * (share + 1.0) / 2.0;
            (name, setting.clamp(low.min(*high), low.max(*high)))
        });
        match self {
            Self::Controls(_) => {
                let control = |(name, setting): (&String, f64)| {
                    let is_switch = SWITCHES.contains(&name.as_str());
                    (name.clone(), if is_switch { json!(setting > 0.5) } else { json!(setting) })
                };
                let controls = Value::Object(settings.map(control).collect());
                world.apply(Command::control(agent, controls)).map(drop)
            }
            Self::Motors { mode, .. } => {
                let robot = world.get(agent).ok_or(Error::StaleHandle)?;
                let mut motors = robot.get::<Motors>().cloned().unwrap_or_default();
                for (joint, setting) in settings {
                    check_motor(robot, joint)?;
                    motors.set(joint, value::read::<Motor>(&json!({ mode: setting }))?);
                }
                world.set(agent, motors)
            }
        }
    }
}
