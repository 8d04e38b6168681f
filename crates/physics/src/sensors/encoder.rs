//! The sensor of joints.

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Tick};
use theatrum_models::checks::not_negative;

use super::settings;
use crate::{JointKind, Joints, Physical};

settings!(EncoderSettings, "encoder", "The standard deviation of a position, in degrees or a slider's metres.", {
    /// The hinges and sliders that it reads.
    joints: Vec<String> = Vec::new(),
    /// Its positions are multiples of this, unless it is 0.
    resolution: f64 = 0.0,
});

/// Gives each joint's position, and then each one's speed. A hinge's whole turns are counted.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Encoder {
    /// Each joint's last true position and speed, and the frame in which they were read.
    last: Vec<(f64, f64)>,
    frame: u64,
}

impl Behaviour for Encoder {
    type Settings = EncoderSettings;

    fn check(settings: &EncoderSettings) -> Result<(), Fault> {
        if settings.joints.is_empty() {
            return Err(Fault::missing("joints", "list the hinges and sliders that it reads"));
        }
        not_negative(&[("resolution", settings.resolution)])?;
        settings.basics().check(2 * settings.joints.len())
    }

    fn init(&mut self, settings: &EncoderSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let joints = object.me().get::<Joints>().cloned().unwrap_or_default();
        for name in &settings.joints {
            if ![JointKind::Hinge, JointKind::Slider].contains(&joints.0.find("joint", name)?.kind)
            {
                return Err(Fault::new(
                    format!("{name:?} has no one position to read"),
                    "list hinges and sliders",
                ));
            }
        }
        (self.last, self.frame) = (vec![(0.0, 0.0); settings.joints.len()], object.world().frame());
        settings.basics().start(vec![0.0; 2 * settings.joints.len()], None, object)
    }

    fn tick(&mut self, _: &EncoderSettings, _: &mut Tick<'_>) {}

    fn after_physics(&mut self, settings: &EncoderSettings, object: &mut Tick<'_>) {
        let (me, world) = (object.me().handle(), object.world());
        let seconds = (world.frame() + 1 - std::mem::replace(&mut self.frame, world.frame() + 1))
            as f64
            * world.dt();
        let (values, mut noise) = settings.basics().open(object);
        let (positions, speeds) = values.split_at_mut(values.len() / 2);
        for ((name, last), (position, speed)) in
            settings.joints.iter().zip(&mut self.last).zip(positions.iter_mut().zip(speeds))
        {
            let Some(joint) = world.joint(me, name) else { continue };
            let mut now = joint.position.x;
            if joint.kind == JointKind::Hinge {
                // Its speed tells how many turns it has made, even if it is seldom read.
                let expected = last.0 + (last.1 + joint.speed.x) / 2.0 * seconds;
                now = expected + libm::remainder(now - expected, 360.0);
            }
            (*last, *speed) = ((now, joint.speed.x), joint.speed.x);
            let (read, step) = (now + noise.next(), settings.resolution);
            *position = if step > 0.0 { (read / step).round() * step } else { read };
        }
    }
}
