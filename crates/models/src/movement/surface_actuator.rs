//! Moving over the ground or the water.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{
    Behaviour, EventKind, Fault, Init, Kinematics, Message, Page, Part, Reply, Tick,
};
use theatrum_geo::{Acceleration, Cover, DVec3, Speed, Spot, Surface, TurnRate, geoid_height};

use super::course::{Course, fingerprint};
use super::orders::{Obstacle, wake_if_placed};
use super::stride::{Lie, Pose, Start, Steps};
use super::{Bounded, Demand, FEW, Progress, tick_each};
use crate::checks;
use theatrum_geo::batch::BATCH;
use theatrum_geo::look_ahead;
use theatrum_geo::wide::widely;

/// What a surface mover moves on.
pub(super) trait Gear: Default + Send + Sync + 'static {
    /// Where it cannot go.
    const BARRED: Cover;
    /// Whether it pitches and rolls with the ground.
    const TILTS: bool;
}

#[derive(Default)]
pub(super) struct Wheels;
#[derive(Default)]
pub(super) struct Keel;
#[derive(Default)]
pub(super) struct Legs;

impl Gear for Wheels {
    const BARRED: Cover = Cover::Water;
    const TILTS: bool = true;
}

impl Gear for Keel {
    const BARRED: Cover = Cover::Land;
    const TILTS: bool = false;
}

impl Gear for Legs {
    const BARRED: Cover = Cover::Water;
    const TILTS: bool = false;
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Settings {
    max_speed: Speed,
    cruise_speed: Speed,
    acceleration: Acceleration,
    braking: Acceleration,
    turn_rate: TurnRate,
    /// The fastest that it gains height, which slows it on a steep hill.
    climb_rate: Option<Speed>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SurfaceActuator<G> {
    course: Course,
    altitude: f64,
    /// Along the slope.
    speed: f64,
    /// The sine and cosine of the slope ahead.
    incline: (f64, f64),
    fingerprint: u64,
    #[serde(skip)]
    gear: PhantomData<G>,
}

/// What a step now and then leads to, and is dealt with outside the hot loops.
#[derive(Clone, Copy)]
enum Sequel {
    Rest,
    Barred,
    OffTheEdge,
}

impl Sequel {
    #[inline(always)]
    fn of<G: Gear>(start: &Start, ground: &Spot) -> Option<Self> {
        if ground.cover == G::BARRED {
            Some(Self::Barred)
        } else if ground.cover == Cover::Open && ground.height == 0.0 && start.altitude > 5.0 {
            Some(Self::OffTheEdge)
        } else {
            (start.at_ease && start.speed == 0.0).then_some(Self::Rest)
        }
    }
}

impl<G: Gear> SurfaceActuator<G> {
    /// Takes up from wherever the object is, if something else has moved it.
    #[inline(always)]
    fn follow(&mut self, kinematics: &Kinematics, surface: &Surface) {
        if fingerprint(kinematics) != self.fingerprint {
            self.take_up(kinematics, surface);
        }
    }

    #[cold]
    fn take_up(&mut self, kinematics: &Kinematics, surface: &Surface) {
        (self.course, self.speed) = (Course::of(kinematics), kinematics.speed());
        self.stand_on(surface.spot(self.course.at));
    }

    #[inline(always)]
    fn start(&self, settings: &Settings, demand: &Demand, dt: f64) -> Start {
        let wanted = demand.speed.max(0.0).at_most(settings.max_speed.0);
        let (down, up) = (settings.braking.0 * dt, settings.acceleration.0 * dt);
        let (mut speed, (sine, cosine)) =
            (wanted.at_least(self.speed - down).at_most(self.speed + up), self.incline);
        if let Some(Speed(most)) = settings.climb_rate.filter(|most| speed * sine > most.0) {
            speed = most / sine;
        }
        Start {
            course: self.course,
            altitude: self.altitude,
            direction: demand.direction,
            most_turn: settings.turn_rate.0.to_radians() * dt,
            distance: speed * cosine * dt,
            speed,
            at_ease: demand.speed <= 0.0 && demand.direction == DVec3::ZERO,
        }
    }

    fn follow_up(sequel: Sequel, start: &Start, object: &mut Tick<'_>) {
        match sequel {
            Sequel::Barred if !start.ends_facing() => {}
            Sequel::Barred if !start.at_ease => {
                let obstacle =
                    if G::BARRED == Cover::Water { Obstacle::Water } else { Obstacle::Land };
                Progress::Blocked(obstacle).report(object);
                object.sleep();
            }
            Sequel::Barred | Sequel::Rest => object.sleep(),
            Sequel::OffTheEdge => {
                let warning = "has gone over the edge of the terrain, down to sea level; add the next elevation file";
                object.report(EventKind::WARNING).reason(warning);
            }
        }
    }

    #[inline(always)]
    fn assume(&mut self, lie: &Lie, pose: &Pose, ground: &Spot) -> Kinematics {
        (self.altitude, self.incline, self.fingerprint) =
            (ground.height, lie.incline, pose.fingerprint);
        pose.kinematics
    }

    fn stand_on(&mut self, ground: Spot) -> Kinematics {
        let (course, height) = (self.course, ground.height + geoid_height(self.course.at));
        let lie = Lie::new(course, course.uphill(&ground), G::TILTS);
        self.assume(&lie, &lie.pose(course, height, self.speed, G::TILTS), &ground)
    }

    fn warn_of_wrong_side(object: &mut Init<'_>) {
        let level = object.world().surface().water_level();
        object.warn(if G::BARRED == Cover::Water {
            format!(
                "starts in water (ground at or below {level} m), where it cannot move; move it, lower `water_level` \
                 under [terrain], or draw an [[area]] round it with surface = \"land\""
            )
        } else {
            format!(
                "starts on land (ground above {level} m), where it cannot move; move it, raise `water_level` \
                 under [terrain], or draw an [[area]] round it with surface = \"water\""
            )
        });
    }
}

impl<G: Gear> Behaviour for SurfaceActuator<G> {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        checks::positive(&[
            ("max_speed", settings.max_speed.0),
            ("cruise_speed", settings.cruise_speed.0),
            ("acceleration", settings.acceleration.0),
            ("braking", settings.braking.0),
            ("turn_rate", settings.turn_rate.0),
            ("climb_rate", settings.climb_rate.map_or(1.0, |rate| rate.0)),
        ])
    }

    fn init(&mut self, settings: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        let (cruise_speed, max_speed) = (settings.cruise_speed.0, settings.max_speed.0);
        Demand::serve(object, cruise_speed, max_speed, settings.braking.0, settings.turn_rate.0)?;
        self.speed = object.scratch::<Demand>()?.speed;
        self.course = Course::of(object.me().kinematics());
        let ground = object.world().surface().spot(self.course.at);
        *object.kinematics_mut() = self.stand_on(ground);
        if ground.cover == G::BARRED && !object.is_carried() {
            Self::warn_of_wrong_side(object);
        }
        if self.speed == 0.0 {
            object.sleep();
        }
        Ok(())
    }

    fn receive(&mut self, _: &Settings, message: &Message<'_>) -> Result<Reply, Fault> {
        Ok(wake_if_placed(message))
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        let surface = object.world().surface();
        object.latest().into_iter().for_each(|latest| self.follow(latest, surface));
        let demand = object.scratch().copied().unwrap_or_default();
        let start = self.start(settings, &demand, object.dt());
        let forward = start.turn();
        let next = start.stride(forward, start.advance(forward)).placed();
        let mut ground = surface.spot(next.at);
        let sequel = Sequel::of::<G>(&start, &ground);
        if matches!(sequel, Some(Sequel::Barred)) {
            (self.course.forward, self.speed, ground) =
                (forward, 0.0, surface.spot(self.course.at));
        } else {
            (self.course, self.speed) = (next, start.speed);
        }
        *object.write_kinematics() = self.stand_on(ground);
        if let Some(sequel) = sequel {
            Self::follow_up(sequel, &start, object);
        }
    }

    /// The same steps as `tick`, each as its own loop. The arithmetic then takes several rows at
    /// once, and the reads of the terrain overlap. A step with a sequel is left to `tick`.
    fn tick_page(parts: &mut [Part<Self>], page: &mut Page<'_>) {
        if page.due().len() < FEW {
            return tick_each(parts, page);
        }
        widely(
            #[inline(always)]
            |_| Self::step_in_batches(parts, page),
        );
    }
}

impl<G: Gear> SurfaceActuator<G> {
    #[inline(always)]
    fn step_in_batches(parts: &mut [Part<Self>], page: &mut Page<'_>) {
        let (surface, dt) = (page.world().surface(), page.world().dt());
        let (mut due, mut rows, mut eventful) = (page.due(), [0; BATCH], Vec::new());
        let mut steps = Steps::default();
        while let rows @ [_, ..] = due.take_into(&mut rows) {
            let Some(kinematics) = page.writer::<Kinematics>() else { return };
            for &row in rows {
                look_ahead(parts, row);
                parts[row].split().0.follow(kinematics.latest(row), surface);
            }
            let Some(demands) = page.scratch::<Demand>() else { return };
            for (index, &row) in rows.iter().enumerate() {
                let (mover, settings) = parts[row].get();
                steps.starts.set(index, mover.start(settings, &demands[row], dt));
            }
            steps.take::<G>(rows.len(), surface);

            let Some(mut kinematics) = page.writer::<Kinematics>() else { return };
            kinematics.set_each(
                rows,
                #[inline(always)]
                |index, latest| {
                    let (start, ground) = (steps.starts.get(index), &steps.grounds[index]);
                    if Sequel::of::<G>(&start, ground).is_some() {
                        eventful.push(rows[index]);
                        return *latest;
                    }
                    let mover = parts[rows[index]].split().0;
                    (mover.course, mover.speed) = (steps.strides.get(index).course, start.speed);
                    mover.assume(&steps.lies.get(index), &steps.poses.get(index), ground)
                },
            );
        }
        for row in eventful {
            let (mover, settings) = parts[row].split();
            mover.tick(settings, &mut page.object(row));
        }
    }
}
