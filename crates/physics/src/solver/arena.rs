//! One Rapier world, in a frame near its bodies.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d_f64::prelude::{IntegrationParameters, PhysicsWorld, RigidBodyHandle, Vector};
use serde::{Deserialize, Serialize};
use theatrum_core::{Event, Handle, Kinematics, Object, WorldView};
use theatrum_geo::DVec3;

use super::frame::Frame;
use super::ground::Ground;
use super::grouping::{Cell, cell_of};
use super::linkage::Linkage;
use super::member::Member;
use super::obstacle::Obstacle;
use crate::joint::Joint;
use crate::{Body, Spin};

/// Metres a second squared.
pub(crate) const GRAVITY: f64 = 9.806_65;
/// Metres a second.
const MOST_SPEED: f64 = 2000.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Arena {
    pub frame: Frame,
    pub rapier: PhysicsWorld,
    // These three are in the order of handles.
    pub members: Vec<Member>,
    pub obstacles: Vec<Obstacle>,
    pub links: Vec<Linkage>,
    pub ground: Ground,
    /// Each body that reports its contacts, with what it touches.
    pub touching: Vec<(Handle, Option<Handle>)>,
    /// Those that its members were in when it was last grouped, and whether one has left them.
    pub cells: BTreeSet<Cell>,
    pub has_strayed: bool,
    steps: u32,
    /// The joints that it is to have from its next step, each with its owner and its name.
    #[serde(skip)]
    pub wanted_links: Option<Vec<(Handle, String, Joint)>>,
    #[serde(skip)]
    pub results: Results,
}

/// What a step has to tell the world.
#[derive(Default)]
pub(super) struct Results {
    pub moved: Vec<(Handle, Kinematics, Spin)>,
    /// Those whose impulses have been dealt.
    pub struck: Vec<Handle>,
    /// Those that have stopped being finite, as they last were.
    pub lost: BTreeMap<Handle, Kinematics>,
    pub events: Vec<Event>,
}

impl Arena {
    pub fn at(position: DVec3) -> Self {
        let rapier = PhysicsWorld { gravity: Vector::NEG_Y * GRAVITY, ..PhysicsWorld::default() };
        let (members, obstacles, links, ground, touching, cells, results) = Default::default();
        let frame = Frame::at(position);
        Self {
            frame,
            rapier,
            members,
            obstacles,
            links,
            ground,
            touching,
            cells,
            has_strayed: false,
            steps: 1,
            wanted_links: None,
            results,
        }
    }

    /// Makes these its members. They are in the order of their handles.
    pub fn enrol(&mut self, bodies: &[(Object<'_>, &Body)], world: &WorldView) {
        let mut old = BTreeMap::new();
        for mut member in std::mem::take(&mut self.members) {
            let is_wanted =
                bodies.binary_search_by_key(&member.object, |(object, _)| object.handle()).is_ok();
            if is_wanted && member.find(world).is_some() {
                old.insert(member.object, member);
            } else {
                self.rapier.remove_body(member.rigid);
            }
        }
        for (object, body) in bodies {
            let kept = old.remove(&object.handle());
            self.members.push(
                kept.unwrap_or_else(|| Member::new(*object, body, &self.frame, &mut self.rapier)),
            );
        }
        self.cells = bodies.iter().map(|(object, _)| cell_of(object.position())).collect();
        self.has_strayed = false;

        let rate = bodies.iter().map(|(_, body)| body.rate()).fold(0.0, f64::max);
        self.steps = ((rate * world.dt() - 1e-6).ceil() as u32).max(1);
        // Rapier's tolerances suit things of about a metre, and are scaled to the smallest here.
        let unit = bodies.iter().map(|(_, body)| 2.0 * body.reach()).fold(1.0, f64::min).max(0.01);
        let settings = &mut self.rapier.integration_parameters;
        (settings.dt, settings.length_unit) = (world.dt() / f64::from(self.steps), unit);
        (settings.min_ccd_dt, settings.normalized_max_linear_velocity) =
            (settings.dt / 100.0, MOST_SPEED / unit);
        // A contact gives as far under a small thing as under a large one, unless it is made stiffer.
        let (usual, most) = (IntegrationParameters::default(), 1.0 / settings.dt);
        let stiffened = |hertz: f64| (hertz / unit.sqrt()).min(most).max(hertz);
        settings.contact_softness.natural_frequency =
            stiffened(usual.contact_softness.natural_frequency);
        settings.static_contact_softness.natural_frequency =
            stiffened(usual.static_contact_softness.natural_frequency);
    }

    /// With a `horizon`, it looks for what its members may meet within so many seconds.
    pub fn step(&mut self, horizon: Option<f64>, world: &WorldView) {
        let (mut loaded, mut is_disturbed) = (Vec::new(), false);
        for (index, member) in self.members.iter_mut().enumerate() {
            let object = world.get(member.object).expect("members were just reviewed");
            is_disturbed |=
                member.take_in(object, &self.frame, &mut self.rapier, &mut self.results);
            loaded.extend(
                member.needs_forces(object, &self.frame, &self.rapier).then_some((index, object)),
            );
        }
        if let Some(horizon) = horizon {
            self.gather_obstacles(horizon, world);
        }
        if horizon.is_some() || is_disturbed {
            self.lay_ground(super::SURVEY_PERIOD + world.dt(), world);
        }
        self.relink();
        let moving = self.follow_obstacles(world);
        self.take_commands(world);

        for step in 1..=self.steps {
            for (index, object) in &loaded {
                self.members[*index].apply_forces(
                    *object,
                    &self.frame,
                    &mut self.rapier,
                    &mut self.results,
                );
            }
            moving
                .iter()
                .for_each(|way| way.go(f64::from(step) / f64::from(self.steps), &mut self.rapier));
            self.drive_motors();
            self.rapier.step();
            for rigid in self.rapier.quarantine().bodies() {
                let member = self.members.iter().find(|member| member.rigid == *rigid);
                self.results.lost.extend(member.map(|member| (member.object, member.last.0)));
            }
            self.note_touches();
        }
        for member in &mut self.members {
            if let Some((kinematics, spin)) = member.give_out(&self.frame, &self.rapier) {
                let cell = cell_of(kinematics.position);
                self.has_strayed |= std::mem::replace(&mut member.cell, cell) != cell
                    && !self.cells.contains(&cell);
                self.results.moved.push((member.object, kinematics, spin));
            }
        }
    }

    pub fn member(&self, object: Handle) -> Option<&Member> {
        Some(
            &self.members
                [self.members.binary_search_by_key(&object, |member| member.object).ok()?],
        )
    }

    /// A member's or an obstacle's.
    pub fn rigid_of(&self, object: Handle) -> Option<RigidBodyHandle> {
        self.member(object).map(|member| member.rigid).or_else(|| {
            Some(
                self.obstacles
                    [self.obstacles.binary_search_by_key(&object, |known| known.object).ok()?]
                .rigid,
            )
        })
    }
}
