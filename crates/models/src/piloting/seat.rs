//! Taking a vehicle over, and handing it back.

use serde::{Deserialize, Serialize};
use theatrum_core::{EventKind, Fault, NewControls, Object, Relation, Tick};

use super::controls::{Controls, Moves};
use crate::combat::FireControl;
use crate::movement::{Goal, Limits, Stick, height_of};
use crate::planning::Ability;
use crate::{Demand, put};

/// A person took a vehicle's controls.
pub const TAKEN_OVER: EventKind = EventKind::new("taken-over");
/// A vehicle went back to its tasks.
pub const HANDED_BACK: EventKind = EventKind::new("handed-back");

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Seat {
    /// From the tick in which it is taken.
    controls: Option<Controls>,
    moves: Moves,
    is_wanted: bool,
}

impl Seat {
    /// Notes a command for the next tick. Few vehicles ever have a seat, so it is kept in a box.
    pub fn hear(
        seat: &mut Option<Box<Self>>,
        NewControls(written): &NewControls,
        vehicle: Object<'_>,
    ) -> Result<(), Fault> {
        let Some(written) = written else {
            seat.iter_mut().for_each(|seat| (seat.is_wanted, seat.moves) = Default::default());
            return Ok(());
        };
        let moves = Moves::read(written).map_err(|fault| fault.under("controls"))?;
        if let Some(reason) = Self::refusal(vehicle) {
            let cause = format!("{:?} cannot be controlled: {reason}", vehicle.name());
            return Err(Fault::new(cause, "choose another vehicle").under("object"));
        }
        let seat = seat.get_or_insert_default();
        (seat.is_wanted, seat.moves) = (true, seat.moves.then(moves));
        Ok(())
    }

    pub(super) fn refusal(vehicle: Object<'_>) -> Option<&'static str> {
        let carrier =
            vehicle.parent(Relation::Embarkation).or(vehicle.parent(Relation::Attachment));
        (Ability::Move.lack(vehicle))
            .or(vehicle.is_destroyed().then_some("it is destroyed"))
            .or(carrier.map(|_| "it is being carried"))
    }

    pub fn is_taken(&self) -> bool {
        self.controls.is_some()
    }

    pub fn is_wanted(&self, vehicle: Object<'_>) -> bool {
        self.is_wanted && Self::refusal(vehicle).is_none()
    }

    /// Passes the controls on to the controller and the weapons.
    pub fn steer(&mut self, object: &mut Tick<'_>) {
        let before = self.controls.unwrap_or_else(|| as_they_are(object));
        let moves = std::mem::take(&mut self.moves);
        let controls = moves.made_to(before);
        if !self.is_taken() {
            object.report(TAKEN_OVER);
        }
        if !self.is_taken() || controls.fire != before.fire {
            put(FireControl::default(), object);
        }
        if moves.release {
            super::release(object);
        }
        self.controls = Some(controls);
        put(Goal::Manual(controls), object);
        crate::update(controls, object);
    }

    /// Leaves it holding where it is, until a task says otherwise.
    pub fn vacate(object: &mut Tick<'_>) {
        let (altitude, _) = height_of(object);
        object.scratch_mut::<Demand>().into_iter().for_each(|demand| demand.alt = altitude);
        put(Goal::Hold, object);
        put(FireControl::default(), object);
        object.remove_component::<Controls>(0).expect("the models register their own components");
        object.report(HANDED_BACK);
    }
}

/// The levers that keep it going as it is, with the stick in the middle.
fn as_they_are(object: &Tick<'_>) -> Controls {
    if let Some(Stick(flown)) = object.scratch() {
        return Controls { pitch: 0.0, roll: 0.0, yaw: 0.0, brake: 0.0, ..*flown };
    }
    let fastest = object.scratch::<Limits>().map_or(1.0, Limits::fastest);
    let throttle = (object.me().kinematics().speed() / fastest).min(1.0);
    Controls { throttle, gear: true, ..Controls::default() }
}
