//! What aeroplanes and helicopters have in common: a point that flies, with an attitude to match.

use serde::{Deserialize, Serialize};
use theatrum_core::{EventKind, Fault, Init, Kinematics, Tick};
use theatrum_geo::{DVec3, Length, Surface};

use super::course::{Course, fingerprint, orientation};
use super::{Demand, GRAVITY, Goal, Halt, Leg, approach};
use crate::combat::Harm;
use crate::entity::Incident;

/// An aircraft this near the surface, in metres, is on it.
const TOUCHING: f64 = 0.1;
/// Touching the surface faster than this, in metres a second, is no landing.
const FASTEST_LANDING: f64 = 10.0;
/// The time in which most of a small error in altitude is made up, in seconds.
pub(super) const LEVELLING_TIME: f64 = 3.0;
const VERTICAL_ACCELERATION: f64 = 0.4 * GRAVITY;

/// Metres a second.
const TERMINAL_SPEED: f64 = 70.0;

/// Scratch that tells other parts that the object flies, and how.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Airworthy {
    pub hovers: bool,
    pub climb_rate: f64,
}

/// What navigation asks of an aircraft, whatever its controller demands, so that it clears the ground.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Floor {
    pub altitude: Option<f64>,
    /// For when it cannot climb steeply enough as it goes.
    pub relief: Option<Relief>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Relief {
    /// To the right for 1, and to the left for -1.
    Circle(f64),
    SlowTo(f64),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Flight {
    pub course: Course,
    pub altitude: f64,
    /// Over the ground.
    pub level_speed: f64,
    pub climb: f64,
    /// Radians, right wing down.
    pub bank: f64,
    /// Radians, nose up.
    pub pitch: f64,
    pub grounded: bool,
    warned_of_ground: bool,
    fingerprint: u64,
}

impl Flight {
    /// Starts where the object was placed, or on the ground if that was under it.
    pub fn placed(airworthy: Airworthy, object: &mut Init<'_>) -> Result<Self, Fault> {
        *object.scratch()? = airworthy;
        object.wake_on::<Halt>()?;
        let placed = *object.me().kinematics();
        let mut flight = Self::of(&placed, object.world().surface());
        if !flight.grounded {
            let attitude = placed.attitude();
            (flight.pitch, flight.bank) = (attitude.pitch.to_radians(), attitude.roll.to_radians());
        }
        let depth = flight.altitude - placed.geodetic().alt;
        if depth > 1.0 && !object.is_carried() {
            object.warn(format!(
                "starts {depth:.0} m under the surface, and is put on it; raise `alt`, or use `agl` for height above ground"
            ));
        }
        Ok(flight)
    }

    /// The rest of `init`: holds the altitude, and gives the object its attitude.
    pub fn start(&mut self, speed: f64, object: &mut Init<'_>) -> Result<(), Fault> {
        // The limits may have changed the speed, but the slope of its path stays.
        let placed = libm::hypot(self.level_speed, self.climb);
        let rise = if placed > 0.0 && !self.grounded { self.climb / placed } else { 0.0 };
        (self.level_speed, self.climb) = (speed * (1.0 - rise * rise).sqrt(), speed * rise);
        object.scratch::<Demand>()?.alt = self.altitude;
        *object.kinematics_mut() = self.pose();
        Ok(())
    }

    fn of(kinematics: &Kinematics, surface: &Surface) -> Self {
        let course = Course::of(kinematics);
        let (altitude, ground) = (kinematics.geodetic().alt, surface.spot(course.at).height);
        let climb = kinematics.velocity.dot(course.up);
        let level_speed = kinematics.velocity.reject_from_normalized(course.up).length();
        let grounded = altitude <= ground + TOUCHING;
        Self {
            course,
            altitude: if grounded { ground } else { altitude },
            level_speed,
            climb,
            grounded,
            ..Self::default()
        }
    }

    /// The start of a tick: takes up from wherever the object is, and reads the demand. There is
    /// none for an aircraft that has lost its power.
    pub fn demand(&mut self, object: &Tick<'_>) -> Option<Demand> {
        if let Some(moved) =
            object.latest().filter(|latest| fingerprint(latest) != self.fingerprint)
        {
            *self = Self::of(moved, object.world().surface());
        }
        Halt::reason(object).is_none().then(|| cleared_demand(self.course.right(), object))
    }

    /// A whole tick without power. It is destroyed when it meets the ground.
    pub fn fall(&mut self, object: &mut Tick<'_>) {
        let (was_flying, dt) = (!self.grounded, object.dt());
        self.warned_of_ground = true;
        self.climb = (self.climb - GRAVITY * dt).max(-TERMINAL_SPEED);
        self.level_speed *= (1.0 - 0.05 * dt).max(0.0);
        if was_flying {
            self.pitch = libm::atan2(self.climb, self.level_speed.max(TERMINAL_SPEED));
        } else {
            (self.level_speed, self.pitch, self.bank) = (0.0, 0.0, 0.0);
        }
        self.fly(0.0, object);
        if !was_flying {
            object.sleep();
        } else if self.grounded {
            object.send(object.me().handle(), Incident::Struck { harm: Harm::Destroyed, by: None });
        }
    }

    /// Changes the rate of climb so as to level off at `altitude`.
    pub fn climb_towards(&mut self, altitude: f64, most_climb: f64, dt: f64) {
        let gap = altitude - self.altitude;
        let rate = (gap.abs() / LEVELLING_TIME)
            .min((VERTICAL_ACCELERATION * gap.abs()).sqrt())
            .min(most_climb);
        let wanted = if gap.abs() < 1e-3 { 0.0 } else { rate.copysign(gap) };
        self.climb =
            approach(self.climb, wanted, VERTICAL_ACCELERATION * dt, VERTICAL_ACCELERATION * dt);
    }

    /// The end of a tick: turns at `turn_rate` radians a second and moves, never below the surface.
    pub fn fly(&mut self, turn_rate: f64, object: &mut Tick<'_>) {
        let dt = object.dt();
        self.course.turn(libm::tan((turn_rate * dt).clamp(-1.0, 1.0)));
        self.course = self.course.advanced(self.level_speed * dt, self.altitude);
        self.altitude += self.climb * dt;
        let ground = object.world().surface().spot(self.course.at).height;
        let means_to_land = matches!(object.scratch(), Some(Goal::Land(_) | Goal::Manual(_)));
        let was_flying = !self.grounded && self.level_speed > FASTEST_LANDING && !means_to_land;
        self.grounded =
            self.altitude <= ground || (self.climb <= 0.0 && self.altitude <= ground + TOUCHING);
        if was_flying && self.grounded && !std::mem::replace(&mut self.warned_of_ground, true) {
            let warning =
                "has flown into the ground, and is carried over it; give its points a higher `alt`";
            object.report(EventKind::WARNING).reason(warning);
        }
        if self.grounded {
            (self.altitude, self.climb) = (ground, self.climb.max(0.0));
        }
        *object.write_kinematics() = self.pose();
    }

    fn pose(&mut self) -> Kinematics {
        let Course { up, forward, .. } = self.course;
        let ((sin_pitch, cos_pitch), (sin_bank, cos_bank)) =
            (libm::sincos(self.pitch), libm::sincos(self.bank));
        let level_roof = up * cos_pitch - forward * sin_pitch;
        let kinematics = Kinematics {
            position: self.course.position(self.altitude),
            velocity: forward * self.level_speed + up * self.climb,
            orientation: orientation(
                forward * cos_pitch + up * sin_pitch,
                level_roof * cos_bank + self.course.right() * sin_bank,
            ),
        };
        self.fingerprint = fingerprint(&kinematics);
        kinematics
    }
}

/// The controller's demand, as navigation has changed it to clear the ground.
pub(super) fn cleared_demand(right: DVec3, object: &Tick<'_>) -> Demand {
    let mut demand: Demand = object.scratch().copied().unwrap_or_default();
    let Floor { altitude, relief } = object.scratch().copied().unwrap_or_default();
    demand.alt = altitude.map_or(demand.alt, |floor| floor.max(demand.alt));
    match relief {
        Some(Relief::Circle(side)) => demand.direction = right * side,
        Some(Relief::SlowTo(speed)) => demand.speed = demand.speed.min(speed),
        None => {}
    }
    demand
}

/// How far above an aircraft the demanded altitude must be for it to climb at this rate.
pub(super) fn gap_for_climb(climb: f64) -> f64 {
    climb * LEVELLING_TIME.max(climb.abs() / VERTICAL_ACCELERATION)
}

/// Metres above sea level, and whether that is on the surface.
pub(crate) fn height_of(object: &Tick<'_>) -> (f64, bool) {
    let place = object.me().kinematics().geodetic();
    (place.alt, place.alt <= object.world().surface().spot(place.at).height + TOUCHING)
}

/// Demands a leg's altitude, and returns how far above the aircraft that is: 0 if the ground is in
/// the way. Where the leg has none the aircraft keeps the one demanded before, unless it is on the
/// ground: then it climbs by `take_off_height`. Also tells whether it is on the ground.
pub(super) fn demand_altitude(
    leg: &Leg,
    take_off_height: Length,
    object: &mut Tick<'_>,
) -> (f64, bool) {
    let (altitude, grounded) = height_of(object);
    let Some(demand) = object.scratch_mut::<Demand>() else { return (0.0, grounded) };
    match leg.altitude() {
        Some(wanted) => demand.alt = wanted,
        None if grounded && demand.alt <= altitude + TOUCHING => {
            demand.alt = altitude + take_off_height.0
        }
        None => {}
    }
    let gap = demand.alt - altitude;
    let is_kept_up = object.scratch::<Floor>().is_some_and(|floor| floor.altitude.is_some());
    (if grounded || is_kept_up { gap.max(0.0) } else { gap }, grounded)
}
