//! A unit's state part. It creates the members of its definition, and derives the unit from them.

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Damage, Fault, Init, Kinematics, Link, NewObject, Tick};
use theatrum_geo::{Attitude, DVec3, Geodetic, Height, LocalFrame, Position, normal_at};

use super::formation::level_nose;
use super::{Formation, entities_of};
use crate::{DESTROYED, update};

/// Seconds.
const PERIOD: f64 = 0.5;

/// What a unit amounts to, counting the entities at every level under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strength {
    /// How many there are, with the wrecks.
    pub members: u32,
    /// How many are not destroyed.
    pub surviving: u32,
    /// Metres from the unit's position to the farthest of those.
    pub extent: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct UnitState;

impl Behaviour for UnitState {
    type Settings = ();

    fn init(&mut self, _: &(), unit: &mut Init<'_>) -> Result<(), Fault> {
        unit.require::<Damage>()?;
        unit.require::<Strength>()?;
        unit.every(PERIOD);
        let (formation, me) = (*unit.require::<Formation>()?, unit.me());
        let members = me.identity().definition().members();
        let count = members.iter().map(|member| member.count as usize).sum();
        let each =
            members.iter().flat_map(|member| std::iter::repeat_n(member, member.count as usize));
        let requests =
            each.zip(places(formation, count, unit)).zip(1..).map(|((member, at), number)| {
                let request = NewObject::new(&member.definition)
                    .name(format!("{}-{number}", me.name()))
                    .force(me.force());
                let request = request
                    .at(at)
                    .heading(me.kinematics().attitude().heading)
                    .link(Link::member_of(me));
                let speed = me.kinematics().speed();
                let request = if speed > 0.0 { request.speed(speed) } else { request };
                member
                    .set
                    .iter()
                    .fold(request, |request, (key, value)| request.set(key, value.clone()))
            });
        requests.collect::<Vec<_>>().into_iter().for_each(|request| _ = unit.create(request));
        Ok(())
    }

    /// One with no entities under it stays where it was put.
    fn tick(&mut self, _: &(), unit: &mut Tick<'_>) {
        let (me, world) = (unit.me(), unit.world());
        let mut members = entities_of(me, world);
        let count = members.len() as u32;
        members.retain(|member| !member.is_destroyed());
        let mut extent = 0.0;
        if let Some(first) = members.first() {
            let mean = |of: &dyn Fn(&Kinematics) -> DVec3| {
                members.iter().map(|member| of(member.kinematics())).sum::<DVec3>()
                    / members.len() as f64
            };
            let position = first.position() + mean(&|member| member.position - first.position());
            let (velocity, at) =
                (mean(&|member| member.velocity), Geodetic::from_geocentric(position).at);
            let heading = LocalFrame::at(at).heading_of(mean(&Kinematics::forward));
            let orientation = Attitude { heading, pitch: 0.0, roll: 0.0 }.to_orientation(at);
            extent = members
                .iter()
                .map(|member| member.position().distance(position))
                .fold(0.0, f64::max);
            update(Kinematics { position, velocity, orientation }, unit);
        } else {
            update(Kinematics { velocity: DVec3::ZERO, ..*me.kinematics() }, unit);
        }
        tally(Strength { members: count, surviving: members.len() as u32, extent }, unit);
    }
}

/// The state part of a remote unit. It counts the members, if its simulator does not.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct RemoteUnit;

impl Behaviour for RemoteUnit {
    type Settings = ();

    fn init(&mut self, _: &(), unit: &mut Init<'_>) -> Result<(), Fault> {
        unit.every(PERIOD);
        if unit.me().get::<Strength>().is_some() {
            unit.sleep();
        }
        unit.require::<Damage>()?;
        unit.require::<Strength>().map(drop)
    }

    fn tick(&mut self, _: &(), unit: &mut Tick<'_>) {
        let (me, members) = (unit.me(), entities_of(unit.me(), unit.world()));
        let survivors = || members.iter().filter(|member| !member.is_destroyed());
        let distances = survivors().map(|member| member.position().distance(me.position()));
        let (extent, surviving) = (distances.fold(0.0, f64::max), survivors().count() as u32);
        tally(Strength { members: members.len() as u32, surviving, extent }, unit);
    }
}

/// Writes a unit's strength, and the damage that follows from it.
fn tally(strength: Strength, unit: &mut Tick<'_>) {
    update(strength, unit);
    let damage = match strength.surviving {
        _ if strength.members == 0 => return,
        0 => Damage::Destroyed,
        surviving if 2 * surviving <= strength.members => Damage::Moderate,
        surviving if surviving < strength.members => Damage::Slight,
        _ => Damage::None,
    };
    if damage == Damage::Destroyed && !unit.me().is_destroyed() {
        unit.report(DESTROYED);
    }
    update(damage, unit);
}

/// Places in formation whose middle is the unit's position. One across a shore from that, or in a
/// building, is drawn in towards the middle.
fn places(formation: Formation, count: usize, unit: &Init<'_>) -> Vec<Position> {
    let (pose, world) = (unit.me().kinematics(), unit.world());
    let (forward, up, middle) = (level_nose(pose), normal_at(pose.position), pose.geodetic());
    let ground = world.surface().spot(middle.at);
    let is_aloft = middle.alt > ground.height + 1.0;
    let offsets: Vec<DVec3> = (0..count)
        .map(|number| formation.offset(number))
        .map(|(behind, right)| forward.cross(up) * right - forward * behind)
        .collect();
    let mean = offsets.iter().sum::<DVec3>() / count as f64;
    let place = |offset: &DVec3| {
        let mut tries = (0..8).map(|step| {
            Geodetic::from_geocentric(
                pose.position + (offset - mean) * (1.0 - f64::from(step) / 8.0),
            )
            .at
        });
        let is_open = |at: &theatrum_geo::LatLon| {
            let spot = world.surface().spot(*at);
            let position = Geodetic::new(*at, spot.height + 1.0).to_geocentric();
            is_aloft
                || (spot.cover == ground.cover && !world.is_built_over(position, position + up))
        };
        Position::new(
            tries.find(is_open).unwrap_or(middle.at),
            if is_aloft { Height::AboveSea(middle.alt) } else { Height::Surface },
        )
    };
    offsets.iter().map(place).collect()
}
