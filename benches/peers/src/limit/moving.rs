//! Steering, stepping and lying on the ground, for a batch of entities at once.

use std::hint::select_unpredictable as choose;

use glam::{DQuat, DVec2, DVec3};
use theatrum_core::Kinematics;
use theatrum_geo::batch::{BATCH, Batch};
use theatrum_geo::wgs84::MEAN_RADIUS;
use theatrum_geo::{LatLon, LocalFrame, Spot, geocentric_from_normal, geoid_height, numbers};

use super::DT;
use super::ground::Ground;
use super::sensing::Mark;
use super::telling::Teller;
use crate::field::Patroller;

/// Metres from a point at which it turns for the next.
const ARRIVAL: f64 = 10.0;
const MOST_TURN: f64 = std::f64::consts::FRAC_PI_4 * DT;

#[derive(Clone, Copy, Default)]
struct Mover {
    up: DVec3,
    forward: DVec3,
    at: LatLon,
    speed: f64,
    /// The cosine of the slope ahead.
    level_share: f64,
}

#[derive(Clone, Copy, Default)]
struct Leg {
    end: DVec3,
    speed: f64,
}

#[derive(Clone, Copy, Default)]
struct Step {
    mover: Mover,
    east: DVec3,
    has_arrived: bool,
}

#[derive(Clone, Copy, Default)]
struct Footing {
    ground: Spot,
    geoid_height: f64,
}

numbers!(Mover: up, forward, at, speed, level_share);
numbers!(Leg: end, speed);
numbers!(Step: mover, east, has_arrived);
numbers!(Footing: ground, geoid_height);

/// Working values, which stay in the first cache.
#[derive(Default)]
pub struct Workbench {
    steps: Batch<Step, 14>,
    footings: Batch<Footing, 4>,
    poses: Batch<Kinematics, 10>,
    datagram: Vec<u8>,
}

pub struct Squad {
    movers: Batch<Mover, 10>,
    legs: Batch<Leg, 4>,
    poses: Batch<Kinematics, 10>,
    teller: Teller,
    /// The points' normals, with the next first.
    rounds: Vec<[DVec3; 4]>,
}

impl Squad {
    pub fn new((members, first_id): (&[Patroller], u32)) -> Self {
        let (mut movers, mut legs) = (Batch::default(), Batch::default());
        for (row, &Patroller { start, heading, speed, points }) in members.iter().enumerate() {
            let (frame, (sine, cosine)) = (LocalFrame::at(start), heading.to_radians().sin_cos());
            let forward = frame.east * sine + frame.north * cosine;
            movers.set(row, Mover { up: frame.up, forward, at: start, speed, level_share: 1.0 });
            legs.set(row, Leg { end: points[0].normal(), speed });
        }
        let rounds = members.iter().map(|one| one.points.map(LatLon::normal)).collect();
        Self { movers, legs, poses: Batch::default(), teller: Teller::new(first_id), rounds }
    }

    /// Returns the number of updates that it encoded.
    pub fn step(
        &mut self,
        frame: u32,
        ground: &Ground,
        marks: &mut [Mark],
        bench: &mut Workbench,
    ) -> usize {
        let (Workbench { steps, footings, poses, datagram }, count) = (bench, marks.len());
        steps.fill(
            count,
            #[inline(always)]
            |row| self.movers.get(row).step(self.legs.get(row)),
        );
        let mut sites = [([0; 2], DVec2::ZERO); BATCH];
        for (row, site) in sites[..count].iter_mut().enumerate() {
            let point = ground.locate(steps.get(row).mover.at);
            *site = ([point.x as i32, point.y as i32], point);
            ground.expect(site.0[0], site.0[1]);
            if steps.get(row).has_arrived {
                self.rounds[row].rotate_left(1);
                self.legs.set(row, Leg { end: self.rounds[row][0], ..self.legs.get(row) });
            }
        }
        for (row, (mark, (cell, point))) in marks.iter_mut().zip(sites).enumerate() {
            let geoid_height = geoid_height(steps.get(row).mover.at);
            let spot = ground.spot(cell, point);
            footings.set(row, Footing { ground: spot, geoid_height });
            *mark = Mark::new(mark.id, point, spot.height);
        }
        poses.fill(
            count,
            #[inline(always)]
            |row| steps.get(row).pose(footings.get(row)).0,
        );
        self.movers.fill(
            count,
            #[inline(always)]
            |row| Mover {
                level_share: steps.get(row).pose(footings.get(row)).1,
                ..steps.get(row).mover
            },
        );
        let updates = self.teller.tell(frame, count, (&self.poses, poses), datagram);
        std::mem::swap(&mut self.poses, poses);
        updates
    }
}

impl Mover {
    #[inline(always)]
    fn step(self, leg: Leg) -> Step {
        let (to_end, right) = ((leg.end - self.up) * MEAN_RADIUS, self.forward.cross(self.up));
        let (ahead, aside) = (to_end.dot(self.forward), to_end.dot(right));
        let is_facing = aside.abs() < MOST_TURN * ahead;
        let turn = choose(is_facing, aside / ahead, MOST_TURN.copysign(aside));
        let wanted = choose(aside.abs() < 0.6 * ahead, leg.speed, leg.speed.min(6.0));
        let speed = wanted.max(self.speed - 4.0 * DT).min(self.speed + 2.0 * DT);

        // These vectors are so near unit length that one step of Newton's method restores it.
        let renormalised = |vector: DVec3| vector * (1.5 - 0.5 * vector.length_squared());
        let forward = renormalised(self.forward + right * turn);
        let up = renormalised(self.up + forward * (speed * self.level_share * (DT / MEAN_RADIUS)));
        let per_cos_lat = up.truncate().length_recip();
        let (east, moved) = (DVec3::new(-up.y, up.x, 0.0) * per_cos_lat, up - self.up);
        let at = LatLon::new(
            self.at.lat + (moved.z * per_cos_lat).to_degrees(),
            self.at.lon + (moved.dot(east) * per_cos_lat).to_degrees(),
        );
        let mover = Self { up, forward: forward.reject_from_normalized(up), at, speed, ..self };
        Step { mover, east, has_arrived: to_end.length_squared() < ARRIVAL * ARRIVAL }
    }
}

impl Step {
    /// With the cosine of the slope ahead.
    #[inline(always)]
    fn pose(self, Footing { ground, geoid_height }: Footing) -> (Kinematics, f64) {
        let Mover { up, forward, speed, .. } = self.mover;
        let uphill = self.east * ground.slope_east + up.cross(self.east) * ground.slope_north;
        let rise = uphill.dot(forward);
        let cosine = (1.0 + rise * rise).sqrt().recip();
        let (x, z) = ((forward + up * rise) * cosine, (uphill - up).normalize());
        let position = geocentric_from_normal(up, ground.height + geoid_height);
        (
            Kinematics { position, velocity: x * speed, orientation: quaternion(x, z.cross(x), z) },
            cosine,
        )
    }
}

/// Each part's size follows from the diagonal, and its sign from one other entry.
#[inline(always)]
fn quaternion(x: DVec3, y: DVec3, z: DVec3) -> DQuat {
    let part = |trace: f64, sign: f64| (0.5 * (1.0 + trace).max(0.0).sqrt()).copysign(sign);
    DQuat::from_xyzw(
        part(x.x - y.y - z.z, y.z - z.y),
        part(y.y - x.x - z.z, z.x - x.z),
        part(z.z - x.x - y.y, x.y - y.x),
        part(x.x + y.y + z.z, 1.0),
    )
}
