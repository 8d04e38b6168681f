//! One frame as viewers need it, and its binary form.

use std::sync::{Arc, OnceLock};

use theatrum_core::{Damage, Kinematics, Object, ObjectKind, Relation, Value, WorldView};
use theatrum_geo::LatLon;
use theatrum_physics::Body;
use theatrum_record::Pose;

use super::FORMAT;
use super::census::Entries;
use super::effects::Effect;
use super::roster::Member;
use super::workings::Workings;

const UNITS_PER_DEGREE: f64 = 1e7;
const FINE_STEPS_PER_UNIT: f64 = 250.0;
const FINE_STEPS_PER_METRE: f64 = 1e5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ClockState {
    Running,
    Paused,
    Ended,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Clock {
    pub state: ClockState,
    pub time: f64,
    pub frame: u64,
    /// 0 for as fast as possible.
    pub asked_speed: f32,
    pub achieved_speed: f32,
}

impl Clock {
    pub fn header(&self, records: usize) -> Vec<u8> {
        let fields: [&[u8]; 6] = [
            &[FORMAT, self.state as u8, 0, 0],
            &(records as u32).to_le_bytes(),
            &self.time.to_le_bytes(),
            &(self.frame as f64).to_le_bytes(),
            &self.asked_speed.to_le_bytes(),
            &self.achieved_speed.to_le_bytes(),
        ];
        fields.concat()
    }
}

/// What a frame tells of one object.
pub(super) struct State {
    kinematics: Kinematics,
    damage: Damage,
    is_aboard: bool,
    /// An ordinary entity is not, or a creep too small to see would be sent as a change.
    is_fine: bool,
}

impl State {
    pub fn of(object: Object<'_>, world: &WorldView) -> Self {
        Self {
            kinematics: Kinematics { position: world.footing(object), ..*object.kinematics() },
            damage: object.get().copied().unwrap_or_default(),
            is_aboard: object.parent(Relation::Embarkation).is_some(),
            is_fine: !matches!(object.kind(), ObjectKind::Entity | ObjectKind::Unit)
                || object.get::<Body>().is_some(),
        }
    }
}

pub(super) struct Snapshot {
    /// The first message of its run.
    pub hello: Arc<str>,
    pub clock: Clock,
    pub members: Arc<Vec<Arc<Member>>>,
    /// One for each member.
    pub states: Vec<State>,
    /// The latest events, each with its number in the run.
    pub events: Vec<(u64, Arc<Value>)>,
    pub effects: Vec<Effect>,
    pub traits: Entries,
    pub workings: Workings,
    pub records: OnceLock<Vec<Record>>,
}

impl Snapshot {
    /// One for each member. They are worked out once for all viewers, and off the frame's thread.
    pub fn records(&self) -> &[Record] {
        self.records.get_or_init(|| {
            self.members
                .iter()
                .zip(&self.states)
                .map(|(member, state)| Record::new(member.key, state))
                .collect()
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Record(pub [u8; 32]);

impl Record {
    fn new(key: u32, state: &State) -> Self {
        let mut pose = Pose::from(&state.kinematics);
        let mut remainders = [0; 4];
        if state.is_fine {
            let place = state.kinematics.geodetic();
            (pose.lat, pose.lon, pose.alt) = (place.at.lat, place.at.lon, place.alt);
            let rest = |degrees: f64| {
                let units = degrees * UNITS_PER_DEGREE;
                ((units - units.round()) * FINE_STEPS_PER_UNIT).round() as i8 as u8
            };
            let rise = (pose.alt - f64::from(pose.alt as f32)) * FINE_STEPS_PER_METRE;
            let [low, high] = (rise.round() as i16).to_le_bytes();
            remainders = [rest(pose.lat), rest(pose.lon), low, high];
        }
        let coordinate = |degrees: f64| ((degrees * UNITS_PER_DEGREE).round() as i32).to_le_bytes();
        let angle =
            |degrees: f64| ((degrees / 360.0 * 65_536.0).round() as i32 as u16).to_le_bytes();
        let fields: [&[u8]; 10] = [
            &key.to_le_bytes(),
            &coordinate(pose.lat),
            &coordinate(pose.lon),
            &(pose.alt as f32).to_le_bytes(),
            &angle(pose.heading),
            &angle(pose.pitch),
            &angle(pose.roll),
            &[state.damage as u8, state.is_aboard.into()],
            &(pose.speed as f32).to_le_bytes(),
            &remainders,
        ];
        let mut bytes = [0; 32];
        bytes.iter_mut().zip(fields.into_iter().flatten()).for_each(|(byte, value)| *byte = *value);
        Self(bytes)
    }

    pub fn place(&self) -> LatLon {
        let degrees = |at: usize| {
            f64::from(i32::from_le_bytes(std::array::from_fn(|byte| self.0[at + byte])))
                / UNITS_PER_DEGREE
        };
        LatLon::new(degrees(4), degrees(8))
    }
}
