//! Steering round other movers. It comes after the controller, and bends what that demands.

use glam::{DVec2, Vec2Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Handle, Init, Object, Region, Relation, Tick, WorldView};
use theatrum_geo::{DVec3, LatLon, Length, Seconds, normal_at, wgs84};

use super::Mobility;
use super::jam::Jam;
use crate::movement::{Fix, Goal, Limits, Progress};
use crate::{Demand, Profile, checks, put};

/// Seconds between looks for neighbours, of which it keeps the nearest few.
const LOOK_PERIOD: f64 = 0.5;
const MOST_NEIGHBOURS: usize = 8;
/// Degrees to the right. The right comes first, so that two who meet head on pass each other.
const SWERVES: [f64; 14] =
    [8.0, -8.0, 16.0, -16.0, 28.0, -28.0, 45.0, -45.0, 65.0, -65.0, 90.0, -90.0, 125.0, -125.0];
/// What a change of side counts as, in degrees. The controller pulls back to the line, and would make it dither.
const CHANGE_OF_SIDE: f64 = 90.0;
/// Slower than this, in metres a second, a neighbour is standing.
const STANDING: f64 = 0.2;
/// Seconds after which a mover that gets no nearer to a crowded place has arrived.
const PATIENCE: f64 = 10.0;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settings {
    /// The gap to leave between its own circle and another's.
    margin: Length,
    /// How far ahead it foresees a collision.
    look_ahead: Seconds,
}

impl Default for Settings {
    fn default() -> Self {
        Self { margin: Length(1.5), look_ahead: Seconds(5.0) }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Avoidance {
    /// Each with the distance to keep from it.
    neighbours: Vec<(Handle, f32)>,
    next_look: u64,
    /// The last swerve, whose side it keeps to until it has passed.
    swerve: f64,
    /// While it is held up: the nearest that it has come to the leg's end, and when.
    nearest: Option<(f64, f64)>,
    jam: Option<Jam>,
}

/// Another mover, in metres ahead and to the right along the demanded direction.
struct Neighbour {
    at: DVec2,
    velocity: DVec2,
    distance_to_keep: f64,
    goes_first: bool,
}

impl Neighbour {
    /// The seconds until a mover with this velocity would be too near, if it ever would.
    fn time_to_meet(&self, velocity: DVec2) -> Option<f64> {
        let closing = velocity - self.velocity;
        let (towards, excess) = (
            self.at.dot(closing),
            self.at.length_squared() - self.distance_to_keep * self.distance_to_keep,
        );
        let root = towards * towards - closing.length_squared() * excess;
        (towards > 0.0 && root > 0.0)
            .then(|| ((towards - root.sqrt()) / closing.length_squared()).max(0.0))
    }

    fn gap(&self) -> f64 {
        self.at.length() - self.distance_to_keep
    }

    fn is_standing(&self) -> bool {
        self.velocity.length() < STANDING
    }
}

impl Behaviour for Avoidance {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        checks::not_negative(&[("margin", settings.margin.0)])?;
        checks::positive(&[("look_ahead", settings.look_ahead.0)])?;
        checks::at_most("look_ahead", settings.look_ahead.0, 300.0, "5 min")
    }

    fn init(&mut self, _: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        object.sleep();
        object.wake_on::<Demand>()
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        object.sleep();
        let (Some(&Goal::Travel(leg)), Some(&demand), Some(&limits)) =
            (object.scratch(), object.scratch::<Demand>(), object.scratch::<Limits>())
        else {
            self.jam = None;
            return;
        };
        let (me, world, horizon) = (object.me(), object.world(), settings.look_ahead.0);
        if world.frame() >= self.next_look {
            self.next_look = world.frame() + world.frames_in(LOOK_PERIOD);
            self.look(settings, limits.speed_for(&leg), object);
        }
        if self.neighbours.is_empty() {
            return (self.nearest, self.jam, self.swerve) = (None, None, 0.0);
        }
        let fix = leg.fix(me.position());
        let bypass = self.bypass(&fix, demand.direction, limits.speed_for(&leg) * horizon, world);
        let mut direction = bypass.unwrap_or(demand.direction);
        let Some(ahead) = direction.reject_from_normalized(fix.up).try_normalize() else {
            return;
        };
        let flat = |vector: DVec3| DVec2::new(vector.dot(ahead), vector.dot(ahead.cross(fix.up)));
        let others = self.neighbours.iter().filter_map(|(handle, distance)| {
            let other = world.get(*handle)?;
            let (at, velocity) =
                (flat(other.position() - me.position()), flat(other.kinematics().velocity));
            Some(Neighbour {
                at,
                velocity,
                distance_to_keep: (*distance).into(),
                goes_first: *handle < me.handle(),
            })
        });
        let mut others: Vec<Neighbour> = others.collect();

        let end = flat(fix.to_end);
        let takes_the_place = |other: &Neighbour| {
            other.is_standing() && other.at.distance(end) < other.distance_to_keep
        };
        if others.iter().any(|other| {
            takes_the_place(other)
                && other.gap() < 1.0 + if leg.is_last() { 0.0 } else { horizon * demand.speed }
        }) {
            return put(Progress::Arrived, object);
        }
        // It stops beside one that has its place, and is not troubled by those beyond.
        let (nominal, mut most) = (limits.speed_for(&leg), f64::MAX);
        for other in others.iter().filter(|other| leg.is_last() && takes_the_place(other)) {
            most = most.min((limits.braking * other.gap().max(0.0)).sqrt());
        }
        others.retain(|other| {
            !(leg.is_last()
                && (takes_the_place(other) || (other.is_standing() && other.gap() > fix.distance)))
        });
        self.jam.take_if(|jam| jam.is_over(me.position(), fix.to_end, room(&others), world.time()));
        if let Some(jam) = &self.jam {
            for other in others.iter_mut().filter(|other| other.is_standing()) {
                other.distance_to_keep *= jam.share_of_distance();
            }
        }
        most = most.min(give_way(&mut others, nominal));
        let mut speed = demand.speed.min(most);

        let time_to_meet = |velocity: DVec2| {
            others.iter().filter_map(|other| other.time_to_meet(velocity)).fold(horizon, f64::min)
        };
        let probe = speed.max(0.4 * nominal);
        let is_barred = time_to_meet(DVec2::X * probe) < horizon;
        if is_barred || bypass.is_some() {
            // The controller would stop it for facing away.
            speed = speed.max(probe.min(most).min((limits.braking * fix.distance).sqrt()));
        }
        if is_barred {
            self.jam.get_or_insert_with(|| Jam::new(me.position(), fix.to_end, world.time()));
            let unit = |degrees: f64| DVec2::from(libm::sincos(degrees.to_radians())).yx();
            let cost = |swerve: f64| {
                let danger = 1.0 - time_to_meet(unit(swerve) * probe) / horizon;
                let change = if swerve * self.swerve < 0.0 { CHANGE_OF_SIDE } else { 0.0 };
                swerve.abs() + change + if danger > 0.0 { 220.0 + 100.0 * danger } else { 0.0 }
            };
            let mut choices = SWERVES.map(|swerve| (cost(swerve), swerve));
            choices.sort_by(|a, b| a.0.total_cmp(&b.0));
            let turned =
                |swerve: f64| ahead * unit(swerve).x + ahead.cross(fix.up) * unit(swerve).y;
            let is_open =
                |swerve: &f64| is_open_ground(turned(*swerve) * (2.0 * probe).max(2.0), object);
            self.swerve =
                choices.into_iter().map(|(_, swerve)| swerve).find(is_open).unwrap_or(0.0);
            direction = turned(self.swerve);
            // It slows until it has turned, but never for good.
            let facing = flat(me.kinematics().forward()).normalize_or_zero();
            let is_stuck = self.is_stuck(fix.distance, world.time());
            speed *= (time_to_meet(facing * probe) / (0.6 * horizon))
                .clamp(if is_stuck { 0.08 } else { 0.0 }, 1.0);
            if is_stuck && fix.distance < 8.0 * room(&others) {
                put(Progress::Arrived, object);
            }
        } else if !others
            .iter()
            .any(|other| other.at.x > 0.0 && other.at.y.abs() < 2.0 * other.distance_to_keep)
        {
            self.swerve = 0.0;
        }
        if (direction, speed) != (demand.direction, demand.speed) {
            put(Demand { direction, speed, ..demand }, object);
        }
    }
}

impl Avoidance {
    /// While it goes round one that stands, the way to its line well beyond. The controller's own way
    /// back is so steep that a mover who foresees few metres would return to the line short of the other,
    /// again and again.
    fn bypass(
        &self,
        fix: &Fix,
        demanded: DVec3,
        foresight: f64,
        world: &WorldView,
    ) -> Option<DVec3> {
        let stands = |other: Handle| {
            world.get(other).is_some_and(|other| other.kinematics().speed() < STANDING)
        };
        let standing =
            self.neighbours.iter().filter(|(other, _)| self.swerve != 0.0 && stands(*other));
        let room = f64::from(standing.map(|(_, distance)| *distance).reduce(f32::max)?);
        let way = if fix.remaining > 4.0 * room { fix.along_line(4.0 * room) } else { fix.to_end };
        (foresight < 2.0 * room && demanded.length() < way.length()).then_some(way)
    }

    fn look(&mut self, settings: &Settings, speed: f64, object: &Tick<'_>) {
        let (me, own) = (object.me(), Profile::of(object.me()).radius.0 + settings.margin.0);
        let (up, mut found) = (normal_at(me.position()), Vec::new());
        let reach = 4.0 * own + 2.0 * speed * (settings.look_ahead.0 + LOOK_PERIOD);
        object.world().for_each_sensed(
            &Region::sphere(me.position(), reach),
            |other: Object<'_>| {
                let offset = other.position() - me.position();
                let is_level =
                    offset.dot(up).abs() < 10.0 + 0.7 * offset.reject_from_normalized(up).length();
                if other.handle() != me.handle()
                    && is_level
                    && other.parent(Relation::Embarkation).is_none()
                    && other.parent(Relation::Attachment).is_none()
                {
                    found.push((
                        (offset.length() as f32).to_bits(),
                        other.handle(),
                        (own + Profile::of(other).radius.0) as f32,
                    ));
                }
            },
        );
        found.sort_unstable_by_key(|(distance, handle, _)| (*distance, *handle));
        self.neighbours.clear();
        self.neighbours.extend(
            found.into_iter().take(MOST_NEIGHBOURS).map(|(_, handle, distance)| (handle, distance)),
        );
    }

    fn is_stuck(&mut self, distance: f64, now: f64) -> bool {
        let is_news = |(nearest, since): &(f64, f64)| {
            distance < nearest - 1.0 || now - since > 3.0 * PATIENCE
        };
        let (_, since) = *self
            .nearest
            .insert(self.nearest.filter(|known| !is_news(known)).unwrap_or((distance, now)));
        now - since > PATIENCE
    }
}

/// The most that it keeps from any of them.
fn room(others: &[Neighbour]) -> f64 {
    others.iter().map(|other| other.distance_to_keep).fold(0.0, f64::max)
}

/// Returns the speed that keeps it behind those that go the same way, and leaves only those that are to be steered round.
fn give_way(others: &mut Vec<Neighbour>, demanded: f64) -> f64 {
    let mut speed = demanded;
    others.retain(|other| {
        let is_going_along =
            other.velocity.x > STANDING && other.velocity.x > 2.0 * other.velocity.y.abs();
        let is_on_top = other.at.length() < 0.3 * other.distance_to_keep;
        let is_in_lane = other.at.x > 0.0 && other.at.y.abs() < other.distance_to_keep;
        if is_on_top {
            // Of those that start on one spot, the oldest goes first.
            speed = if other.goes_first && !other.is_standing() { 0.0 } else { speed };
        } else if is_going_along
            && is_in_lane
            && (other.velocity.x > 0.4 * demanded || other.gap() < 0.0)
        {
            speed = speed
                .min((other.velocity.x + (other.gap() - 0.5 * other.velocity.x) / 2.0).max(0.0));
        } else {
            // One that comes from behind looks after itself.
            return other.at.x > -0.5 * other.distance_to_keep;
        }
        false
    });
    speed
}

/// Whether a swerve by this much leads neither into a building nor onto the wrong side of a shore.
fn is_open_ground(offset: DVec3, object: &Tick<'_>) -> bool {
    let (world, position) = (object.world(), object.me().position());
    let up = normal_at(position);
    let cover = || {
        world
            .surface()
            .spot(LatLon::from_normal((up + offset / wgs84::MEAN_RADIUS).normalize()))
            .cover
    };
    object.scratch::<Mobility>().is_none_or(|mobility| mobility.barred() != Some(cover()))
        && !world.is_built_over(position + up, position + up + offset)
}
