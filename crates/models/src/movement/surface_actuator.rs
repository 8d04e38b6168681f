//! Moving over the ground or the water.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{
    Behaviour, EventKind, Fault, Init, Kinematics, Message, Page, Part, Reply, Tick,
};
use theatrum_geo::{
    Acceleration, Cover, DVec3, LatLon, Speed, Spot, Surface, TurnRate, geoid_height,
};

use super::course::{Course, fingerprint};
use super::orders::{Obstacle, wake_if_placed};
use super::stride::{Footing, Pose, Start, Stride};
use super::{Demand, FEW, Progress, approach, look_ahead, tick_each};
use crate::checks;
use theatrum_geo::batch::{BATCH, Batch};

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
    Blocked,
    OffTheEdge,
}

impl<G: Gear> SurfaceActuator<G> {
    /// Takes up from wherever the object is, if something else has moved it.
    #[inline]
    fn follow(&mut self, kinematics: &Kinematics, surface: &Surface) {
        if fingerprint(kinematics) != self.fingerprint {
            (self.course, self.speed) = (Course::of(kinematics), kinematics.speed());
            self.stand_on(surface.spot(self.course.at));
        }
    }

    #[inline]
    fn start(&self, settings: &Settings, demand: &Demand, dt: f64) -> Start {
        let wanted = demand.speed.max(0.0).min(settings.max_speed.0);
        let (down, up) = (settings.braking.0 * dt, settings.acceleration.0 * dt);
        let (mut speed, (sine, cosine)) = (approach(self.speed, wanted, down, up), self.incline);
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

    /// Takes the step if the ground there allows it. Either way, `ground` is then that under it.
    #[inline(always)]
    fn land(
        &mut self,
        (start, stride): (Start, Stride),
        ground: &mut Spot,
        surface: &Surface,
    ) -> Option<Sequel> {
        if ground.cover == G::BARRED {
            (self.course.forward, self.speed) = (stride.forward, 0.0);
            *ground = surface.spot(self.course.at);
            let sequel = if start.at_ease { Sequel::Rest } else { Sequel::Blocked };
            return stride.facing.then_some(sequel);
        }
        let fell = ground.cover == Cover::Open && ground.height == 0.0 && self.altitude > 5.0;
        let rests = start.at_ease && start.speed == 0.0;
        (self.course, self.speed) = (stride.next, start.speed);
        if fell { Some(Sequel::OffTheEdge) } else { rests.then_some(Sequel::Rest) }
    }

    fn follow_up(sequel: Sequel, object: &mut Tick<'_>) {
        match sequel {
            Sequel::Rest => object.sleep(),
            Sequel::Blocked => {
                Progress::Blocked(if G::BARRED == Cover::Water {
                    Obstacle::Water
                } else {
                    Obstacle::Land
                })
                .report(object);
                object.sleep();
            }
            Sequel::OffTheEdge => {
                let warning = "has gone over the edge of the terrain, down to sea level; add the next elevation file";
                object.report(EventKind::WARNING).reason(warning);
            }
        }
    }

    #[inline]
    fn footing(&self, ground: Spot) -> Footing {
        let Self { course, speed, .. } = *self;
        Footing { course, speed, ground, geoid_height: geoid_height(course.at) }
    }

    #[inline]
    fn assume(&mut self, pose: &Pose, ground: &Spot) -> Kinematics {
        (self.altitude, self.incline, self.fingerprint) =
            (ground.height, pose.incline, pose.fingerprint);
        pose.kinematics
    }

    fn stand_on(&mut self, ground: Spot) -> Kinematics {
        self.assume(&self.footing(ground).pose(G::TILTS), &ground)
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
        let stride = start.stride().placed();
        let mut ground = surface.spot(stride.next.at);
        let sequel = self.land((start, stride), &mut ground, surface);
        *object.write_kinematics() = self.stand_on(ground);
        if let Some(sequel) = sequel {
            Self::follow_up(sequel, object);
        }
    }

    /// The same steps as `tick`, each as its own loop. The arithmetic then takes several rows at
    /// once, and the reads of the terrain overlap.
    fn tick_page(parts: &mut [Part<Self>], page: &mut Page<'_>) {
        if page.due().len() < FEW {
            return tick_each(parts, page);
        }
        let (surface, dt) = (page.world().surface(), page.world().dt());
        let (mut due, mut rows) = (page.due(), [0; BATCH]);
        let (mut starts, mut strides) =
            (Batch::<Start, 16>::default(), Batch::<Stride, 13>::default());
        let (mut places, mut grounds) = ([LatLon::default(); BATCH], [Spot::default(); BATCH]);
        let (mut footings, mut poses) =
            (Batch::<Footing, 13>::default(), Batch::<Pose, 13>::default());
        let mut sequels = [None; BATCH];
        while let rows @ [_, ..] = due.take_into(&mut rows) {
            let count = rows.len();
            let Some(kinematics) = page.writer::<Kinematics>() else { return };
            rows.iter()
                .for_each(|&row| parts[row].split().0.follow(kinematics.latest(row), surface));
            let Some(demands) = page.scratch::<Demand>() else { return };
            for (index, &row) in rows.iter().enumerate() {
                let (mover, settings) = parts[row].split();
                starts.set(index, mover.start(settings, &demands[row], dt));
            }
            strides.fill(
                count,
                #[inline(always)]
                |index| starts.get(index).stride(),
            );

            for (index, place) in places[..count].iter_mut().enumerate() {
                if !strides.get(index).is_placed {
                    strides.set(index, strides.get(index).placed());
                }
                *place = strides.get(index).next.at;
            }
            surface.spots(&places[..count], &mut grounds[..count]);
            for (index, &row) in rows.iter().enumerate() {
                look_ahead(parts, row);
                let (mover, step) = (parts[row].split().0, (starts.get(index), strides.get(index)));
                sequels[index] = mover.land(step, &mut grounds[index], surface);
                footings.set(index, mover.footing(grounds[index]));
            }
            poses.fill(
                count,
                #[inline(always)]
                |index| footings.get(index).pose(G::TILTS),
            );

            let Some(mut kinematics) = page.writer::<Kinematics>() else { return };
            for (index, &row) in rows.iter().enumerate() {
                kinematics
                    .set(row, parts[row].split().0.assume(&poses.get(index), &grounds[index]));
            }
            for (&row, sequel) in rows.iter().zip(&sequels) {
                if let Some(sequel) = sequel {
                    Self::follow_up(*sequel, &mut page.object(row));
                }
            }
        }
    }
}
