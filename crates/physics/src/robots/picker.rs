//! Picking up a block with a three-joint arm, and putting it down elsewhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Offset, Tick};
use theatrum_geo::{DVec3, Length};
use theatrum_models::checks::positive;

use super::{announce, require_sight, sight};
use crate::{Joints, Motor, Motors, Readings};

/// The joints that it drives. Its encoder reads them in this order.
const JOINTS: [&str; 5] = ["waist", "shoulder", "elbow", "left-finger", "right-finger"];
/// The names of its range finder, its encoder and its fingers' bumpers.
const EYE: &str = "range-finder";
const ENCODER: &str = "encoder";
const FINGERS: [&str; 2] = ["left-touch", "right-touch"];
/// Degrees within which a joint is where it was sent.
const SETTLED: f64 = 0.4;
/// Metres a second at which the hand is led along.
const PACE: f64 = 0.15;
/// Newtons on each finger that show a hold, and the seconds that a grip or a release is given.
const HOLD: f64 = 0.5;
const GRIP_TIME: f64 = 1.0;

/// The arm starts with its upper arm level and its forearm hanging. Heights are above its origin.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PickerSettings {
    /// Where the middle of the block is to be put.
    to: Offset,
    /// Of the shoulder.
    shoulder_height: Length,
    upper_arm: Length,
    /// From the elbow to between the fingers.
    forearm: Length,
    /// How far above the ground it carries the block.
    lift: Length,
    /// How far each finger goes to close.
    stroke: Length,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Look,
    Reach,
    Descend,
    Grip,
    Raise,
    Carry,
    Lower,
    Release,
    Withdraw,
    Done,
}

/// A place for the hand: radians to the right, metres out, and metres up.
type Place = DVec3;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Picker {
    stage: Stage,
    seconds: f64,
    block: Place,
    /// Where the hand is being led.
    hand: Place,
}

impl PickerSettings {
    fn place_of(&self, point: DVec3) -> Place {
        DVec3::new(libm::atan2(point.y, point.x), point.truncate().length(), -point.z)
    }

    /// The degrees of the waist, the shoulder and the elbow, unless it is out of reach.
    fn angles(&self, place: Place) -> Option<[f64; 3]> {
        let (upper, fore, rise) =
            (self.upper_arm.0, self.forearm.0, place.z - self.shoulder_height.0);
        let span = libm::hypot(place.y, rise);
        let corner = |a: f64, b: f64, across: f64| {
            libm::acos((a * a + b * b - across * across) / (2.0 * a * b))
        };
        let shoulder = libm::atan2(rise, place.y) + corner(upper, span, fore);
        let angles = [place.x, shoulder, corner(upper, fore, span) - std::f64::consts::FRAC_PI_2];
        angles.iter().all(|angle| angle.is_finite()).then(|| angles.map(f64::to_degrees))
    }
}

impl Picker {
    /// The middle of the nearest thing in reach, which is taken to be as deep as it is wide.
    fn look(settings: &PickerSettings, object: &Tick<'_>) -> Option<Place> {
        let (fan, distances) = sight(object.me(), EYE)?;
        let seen = fan.rays.iter().zip(distances).filter(|(_, distance)| **distance < fan.range);
        let points: Vec<DVec3> =
            seen.map(|(ray, distance)| ray.origin + ray.direction * *distance).collect();
        let things = points.chunk_by(|one, next| one.distance(*next) < settings.stroke.0);
        let middles = things.filter(|points| points.len() > 2).map(|points| {
            let (first, last) = (points[0], points[points.len() - 1]);
            let outwards = first.midpoint(last).with_z(0.0).normalize_or_zero();
            let nearest =
                points.iter().map(|point| point.dot(outwards)).fold(f64::INFINITY, f64::min);
            let width = (last - first).reject_from_normalized(outwards).length();
            settings.place_of((outwards * (nearest + width / 2.0)).with_z(first.z))
        });
        middles.filter(|place| settings.angles(*place).is_some()).min_by(|a, b| a.y.total_cmp(&b.y))
    }
}

impl Behaviour for Picker {
    type Settings = PickerSettings;

    fn check(settings: &PickerSettings) -> Result<(), Fault> {
        let PickerSettings { upper_arm, forearm, lift, stroke, .. } = settings;
        positive(&[
            ("upper_arm", upper_arm.0),
            ("forearm", forearm.0),
            ("lift", lift.0),
            ("stroke", stroke.0),
        ])?;
        let out_of_reach = || {
            Fault::new("the arm cannot reach this", "put it nearer, or lengthen the arm")
                .under("to")
        };
        settings.angles(settings.place_of(settings.to.pose().0)).map(drop).ok_or_else(out_of_reach)
    }

    fn init(&mut self, settings: &PickerSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let joints = object.me().get::<Joints>().cloned().unwrap_or_default();
        JOINTS.iter().try_for_each(|joint| joints.0.find("joint", joint).map(drop))?;
        FINGERS
            .iter()
            .chain([&ENCODER])
            .try_for_each(|sensor| Readings::require(object, sensor).map(drop))?;
        self.hand =
            DVec3::new(0.0, settings.upper_arm.0, settings.shoulder_height.0 - settings.forearm.0);
        require_sight(object, EYE)
    }

    fn tick(&mut self, settings: &PickerSettings, object: &mut Tick<'_>) {
        use Stage::*;
        let (me, to, above) =
            (object.me(), settings.place_of(settings.to.pose().0), DVec3::Z * settings.lift.0);
        let goal = match self.stage {
            Look | Done => self.hand,
            Reach | Raise => self.block + above,
            Descend | Grip => self.block,
            Carry | Withdraw => to + above,
            Lower | Release => to,
        };
        // Led in small steps, the hand goes straight down and does not sweep the block away.
        let metres = (goal - self.hand) * DVec3::new(self.hand.y, 1.0, 1.0);
        self.hand = self.hand.lerp(goal, (PACE * object.dt() / metres.length()).min(1.0));
        let Some(angles) = settings.angles(self.hand) else { return self.stage = Look };
        let is_settled = angles
            .iter()
            .zip(Readings::of(me, ENCODER))
            .all(|(sent, read)| (sent - read).abs() < SETTLED);
        let is_there = is_settled && metres.length() < 1e-6;
        let is_holding =
            FINGERS.iter().all(|finger| Readings::of(me, finger).iter().sum::<f64>() > HOLD);
        self.seconds += object.dt();
        let has_waited = self.seconds > GRIP_TIME;

        let next = match self.stage {
            Look if has_waited => {
                Self::look(settings, object).map(|block| self.block = block).map(|()| Reach)
            }
            Reach if is_there => Some(Descend),
            Descend if is_there => Some(Grip),
            Grip if has_waited => Some(Raise),
            Raise if is_there => Some(if is_holding { Carry } else { Look }),
            Carry if is_there => Some(if is_holding { Lower } else { Look }),
            Lower if is_there || self.seconds > 4.0 * GRIP_TIME => Some(Release),
            Release if has_waited => Some(Withdraw),
            Withdraw if is_there => Some(Done),
            _ => None,
        };
        next.into_iter().for_each(|next| (self.stage, self.seconds) = (next, 0.0));
        if self.stage == Done {
            announce("the block is placed", object);
            object.sleep();
        }
        let closed = if matches!(self.stage, Grip | Raise | Carry | Lower) {
            settings.stroke.0
        } else {
            0.0
        };
        let Some(motors) = object.write::<Motors>() else { return };
        for (joint, position) in JOINTS.into_iter().zip(angles.into_iter().chain([closed; 2])) {
            motors.set(joint, Motor::Position(position));
        }
    }
}
