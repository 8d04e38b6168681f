//! Joints, contact points and sensor rays. They change in every frame, so they are worked out only
//! while a viewer shows them.

use std::sync::Arc;

use serde::Serialize;
use theatrum_core::{Handle, WorldView};
use theatrum_geo::{DVec3, LocalFrame};
use theatrum_physics::{Body, JointKind, Joints, Parts, Physical, Rays, Readings};
use theatrum_record::rounded;

use super::roster::Member;

/// Of each sort, in one message.
const MOST_ROWS: usize = 3000;

/// An object's key, a point, a vector and a number.
#[derive(PartialEq, Serialize)]
pub(super) struct Row(u32, [f64; 3], [f64; 3], f64);

/// Whether joints, touches and rays are wanted.
pub(super) type Wanted = [bool; 3];

/// Joints, touches and rays. What is not wanted is empty.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Workings(pub [Arc<[Row]>; 3]);

type Found = (Handle, DVec3, DVec3, f64);

impl Workings {
    pub fn of(world: &WorldView, members: &[Arc<Member>], wanted: Wanted) -> Self {
        let row = |(object, point, vector, number): Found| {
            let place = members.binary_search_by_key(&object, |member| member.handle).ok()?;
            let short = |vector: DVec3| vector.to_array().map(|metres| rounded(metres, 4));
            (point.is_finite() && vector.is_finite() && number.is_finite())
                .then(|| Row(members[place].key, short(point), short(vector), rounded(number, 3)))
        };
        let rows = |is_wanted: bool, found: &mut dyn Iterator<Item = Found>| {
            found.filter_map(row).take(if is_wanted { MOST_ROWS } else { 0 }).collect()
        };
        Self([
            rows(wanted[0], &mut joints(world)),
            rows(wanted[1], &mut touches(world)),
            rows(wanted[2], &mut rays(world)),
        ])
    }

    pub fn only(&self, wanted: Wanted) -> Self {
        Self(std::array::from_fn(
            |sort| if wanted[sort] { self.0[sort].clone() } else { Arc::default() },
        ))
    }
}

fn joints(world: &WorldView) -> impl Iterator<Item = Found> {
    world.having::<Joints>().flat_map(move |(owner, joints)| {
        joints.names().filter_map(move |name| {
            let joint = world.joint(owner.handle(), name)?;
            let kind = match joint.kind {
                JointKind::Hinge => 1.0,
                JointKind::Slider => 2.0,
                JointKind::Ball => 3.0,
                _ => 0.0,
            };
            Some((joint.held, joint.frame.position, joint.frame.orientation * DVec3::X, kind))
        })
    })
}

/// North, east and down from the body, so that a wheel's contact does not turn with it.
fn touches(world: &WorldView) -> impl Iterator<Item = Found> {
    world.having::<Body>().flat_map(move |(body, _)| {
        let level = LocalFrame::at(body.kinematics().geodetic().at);
        let local = move |vector: DVec3| {
            DVec3::from([level.north, level.east, -level.up].map(|axis| axis.dot(vector)))
        };
        world.touches_of(body.handle()).into_iter().map(move |touch| {
            let point = local(touch.position - body.position());
            (body.handle(), point, local(touch.normal), touch.force)
        })
    })
}

fn rays(world: &WorldView) -> impl Iterator<Item = Found> {
    world.having::<Rays>().flat_map(|(owner, rays)| {
        rays.iter().flat_map(move |(name, fan)| {
            let mount = match &fan.on {
                Some(part) => owner.get::<Parts>().and_then(|parts| parts.get(part)),
                None => Some(owner.handle()),
            };
            let distances = if fan.gives_distances { Readings::of(owner, name) } else { &[] };
            fan.rays.iter().enumerate().filter_map(move |(index, ray)| {
                let (length, state) = match distances.get(index) {
                    Some(distance) if *distance < fan.range => (distance.max(0.0), 1.0),
                    Some(_) => (fan.range, 0.0),
                    None => (fan.range, 2.0),
                };
                Some((mount?, ray.origin, ray.direction * length, state))
            })
        })
    })
}
