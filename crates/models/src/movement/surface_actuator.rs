//! Moving over the ground or the water.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{
    Behaviour, EventKind, Fault, Init, Kinematics, Message, Page, Part, Reply, Tick,
};
use theatrum_geo::{Acceleration, Cover, DVec3, LatLon, Speed, Spot, Surface, TurnRate};

use super::course::{Course, fingerprint, orientation};
use super::orders::{Obstacle, wake_if_placed};
use super::{BATCH, Demand, FEW, Progress, approach, tick_each};
use crate::checks;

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

/// What decides whether a step is the last.
#[derive(Clone, Copy, Default)]
struct Intent {
    /// Whether it faces the way that is demanded, so that turning further would not help.
    facing: bool,
    /// Whether it is demanded to stand still.
    at_ease: bool,
}

/// How it lies on the ground, in unit vectors.
#[derive(Clone, Copy, Default)]
struct Lie {
    way: DVec3,
    roof: DVec3,
}

/// What a step now and then leads to, and is dealt with outside the hot loops.
#[derive(Clone, Copy)]
enum Sequel {
    Rest,
    Blocked,
    OffTheEdge,
}

impl<G: Gear> SurfaceActuator<G> {
    /// Takes up from wherever the object is.
    fn adopt(&mut self, kinematics: &Kinematics, surface: &Surface) -> Kinematics {
        self.course = Course::of(kinematics);
        self.speed = kinematics.speed();
        self.pose(&surface.spot(self.course.at))
    }

    /// Turns, and changes speed.
    #[inline]
    fn steer(&mut self, settings: &Settings, demand: &Demand, dt: f64) -> Intent {
        let most_turn = settings.turn_rate.0.to_radians() * dt;
        let turn = self.course.turn_to(demand.direction, most_turn);
        self.course.turn(turn);

        let (sine, _) = self.incline;
        let wanted = demand.speed.max(0.0).min(settings.max_speed.0);
        self.speed =
            approach(self.speed, wanted, settings.braking.0 * dt, settings.acceleration.0 * dt);
        if let Some(Speed(most)) = settings.climb_rate.filter(|most| self.speed * sine > most.0) {
            self.speed = most / sine;
        }
        Intent {
            facing: turn.abs() < most_turn,
            at_ease: demand.speed <= 0.0 && demand.direction == DVec3::ZERO,
        }
    }

    /// The normal after a step, which is yet to be checked against the ground.
    #[inline]
    fn stride(&self, dt: f64) -> DVec3 {
        self.course.normal_after(self.speed * self.incline.1 * dt, self.altitude)
    }

    /// Takes the step if the ground there allows it. Either way, `ground` is then that under it.
    #[inline]
    fn land(
        &mut self,
        (intent, next): (Intent, &Course),
        ground: &mut Spot,
        surface: &Surface,
    ) -> Option<Sequel> {
        if ground.cover == G::BARRED {
            (self.speed, *ground) = (0.0, surface.spot(self.course.at));
            let sequel = if intent.at_ease { Sequel::Rest } else { Sequel::Blocked };
            return intent.facing.then_some(sequel);
        }
        let fell = ground.cover == Cover::Open && ground.height == 0.0 && self.altitude > 5.0;
        let rests = intent.at_ease && self.speed == 0.0;
        self.course = *next;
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
    fn lie(&mut self, height: f64, uphill: DVec3) -> Lie {
        let Course { up, forward, .. } = self.course;
        let rise = uphill.dot(forward);
        let cosine = 1.0 / (1.0 + rise * rise).sqrt();
        (self.altitude, self.incline) = (height, (rise * cosine, cosine));
        let roof = if G::TILTS { (up - uphill).normalize() } else { up };
        Lie { way: (forward + up * rise) * cosine, roof }
    }

    #[inline]
    fn kinematics(&mut self, position: DVec3, Lie { way, roof }: Lie) -> Kinematics {
        let orientation = orientation(if G::TILTS { way } else { self.course.forward }, roof);
        let kinematics = Kinematics { position, velocity: way * self.speed, orientation };
        self.fingerprint = fingerprint(&kinematics);
        kinematics
    }

    fn pose(&mut self, ground: &Spot) -> Kinematics {
        let lie = self.lie(ground.height, self.course.uphill(ground));
        self.kinematics(self.course.position(ground.height), lie)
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
        let speeds = (settings.cruise_speed.0, settings.max_speed.0);
        Demand::serve(object, speeds, settings.braking.0, settings.turn_rate.0)?;
        self.speed = object.scratch::<Demand>()?.speed;
        self.course = Course::of(object.me().kinematics());
        let ground = object.world().surface().spot(self.course.at);
        *object.kinematics_mut() = self.pose(&ground);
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
        if let Some(moved) =
            object.latest().filter(|latest| fingerprint(latest) != self.fingerprint)
        {
            self.adopt(moved, surface);
        }
        let intent =
            self.steer(settings, &object.scratch().copied().unwrap_or_default(), object.dt());
        let next = self.course.moved_to(self.stride(object.dt()));
        let mut ground = surface.spot(next.at);
        let sequel = self.land((intent, &next), &mut ground, surface);
        *object.write_kinematics() = self.pose(&ground);
        if let Some(sequel) = sequel {
            Self::follow_up(sequel, object);
        }
    }

    /// The same steps as `tick`, each as its own loop, so that the processor overlaps the rows' slow
    /// divisions and their reads of the terrain.
    fn tick_page(parts: &mut [Part<Self>], page: &mut Page<'_>) {
        if page.due().len() < FEW {
            return tick_each(parts, page);
        }
        let (surface, dt) = (page.world().surface(), page.world().dt());
        let mut due = page.due();
        let mut rows = [0; BATCH];
        let mut intents = [Intent::default(); BATCH];
        let mut vectors = [DVec3::ZERO; BATCH];
        let mut courses = [Course::default(); BATCH];
        let mut lies = [Lie::default(); BATCH];
        let mut places = [LatLon::default(); BATCH];
        let mut grounds = [Spot::default(); BATCH];
        let mut sequels = [None; BATCH];
        while due.len() > 0 {
            let count = rows.iter_mut().zip(&mut due).map(|(slot, row)| *slot = row).count();
            let rows = &rows[..count];

            let Some(kinematics) = page.writer::<Kinematics>() else { return };
            for &row in rows {
                let (mover, _) = parts[row].split();
                if fingerprint(kinematics.latest(row)) != mover.fingerprint {
                    mover.adopt(kinematics.latest(row), surface);
                }
            }

            let Some(demands) = page.scratch::<Demand>() else { return };
            for (&row, intent) in rows.iter().zip(&mut intents) {
                let (mover, settings) = parts[row].split();
                *intent = mover.steer(settings, &demands[row], dt);
            }
            for (&row, normal) in rows.iter().zip(&mut vectors) {
                *normal = parts[row].split().0.stride(dt);
            }
            for (index, &row) in rows.iter().enumerate() {
                courses[index] = parts[row].split().0.course.moved_to(vectors[index]);
                places[index] = courses[index].at;
            }

            surface.spots(&places[..count], &mut grounds[..count]);

            for (index, &row) in rows.iter().enumerate() {
                let (mover, ground) = (parts[row].split().0, &mut grounds[index]);
                sequels[index] = mover.land((intents[index], &courses[index]), ground, surface);
                vectors[index] = mover.course.uphill(ground);
            }
            for (index, &row) in rows.iter().enumerate() {
                lies[index] = parts[row].split().0.lie(grounds[index].height, vectors[index]);
            }
            for (index, &row) in rows.iter().enumerate() {
                vectors[index] = parts[row].split().0.course.position(grounds[index].height);
            }
            let Some(mut kinematics) = page.writer::<Kinematics>() else { return };
            for (index, &row) in rows.iter().enumerate() {
                kinematics.set(row, parts[row].split().0.kinematics(vectors[index], lies[index]));
            }

            for (&row, sequel) in rows.iter().zip(&sequels) {
                if let Some(sequel) = sequel {
                    Self::follow_up(*sequel, &mut page.object(row));
                }
            }
        }
    }
}
