//! Before each step: finding what has changed, and mending what cannot be simulated.

use std::collections::BTreeMap;
use std::sync::Arc;

use theatrum_core::{EventKind, Handle, Kinematics, Object, SolverStage, WorldView};
use theatrum_geo::{Attitude, DVec3, Geodetic};

use super::Physics;
use super::grouping::cell_of;
use crate::joint::{Fit, motor_names};
use crate::scene::is_sound;
use crate::{Body, Joints, Motion, Motors, Parts, Pose, Spin};

impl Physics {
    /// Tells whether bodies have come, gone or changed, or left their arenas' ground.
    pub(super) fn review_members(&mut self, stage: &mut SolverStage<'_>) -> bool {
        let (world, mut has_changed) = (stage.world(), false);
        let (mut lost, mut leaders, mut counts) = (BTreeMap::new(), Vec::new(), (0, 0));
        for (object, body) in world.having::<Body>() {
            let is_simulated = body.is_simulated(object);
            counts = (counts.0 + 1, counts.1 + usize::from(is_simulated));
            if is_simulated && !is_finite(object) {
                lost.insert(object.handle(), None);
            }
        }
        for arena in &mut self.arenas {
            has_changed |= arena.has_strayed;
            for member in &mut arena.members {
                let Some(object) = member.find(world) else {
                    has_changed = true;
                    continue;
                };
                if let Some(last) = lost.get_mut(&object.handle()) {
                    *last = Some(member.last.0);
                } else if object.position() != member.last.0.position {
                    has_changed |= !arena.cells.contains(&cell_of(object.position()));
                    let has_leapt =
                        object.position().distance(member.last.0.position) > member.body.reach();
                    leaders.extend(has_leapt.then_some(object.handle()));
                }
            }
        }
        leaders.extend(
            world
                .having::<Parts>()
                .filter(|(_, parts)| parts.are_left_behind)
                .map(|(owner, _)| owner.handle()),
        );
        has_changed |=
            counts != (self.bodies, self.homes.len()) || !lost.is_empty() || !leaders.is_empty();

        for (body, last) in lost {
            let last = last.unwrap_or_else(|| stand_in(body, stage.world()));
            freeze(body, last, stage);
        }
        leaders.sort_unstable();
        leaders.dedup();
        leaders.into_iter().for_each(|owner| bring_parts(owner, stage));
        has_changed
    }

    /// Makes new joints, drops those that have lost a body, and tells whether any have changed.
    pub(super) fn review_joints(&mut self, stage: &mut SolverStage<'_>) -> bool {
        let (world, mut changed, mut count) = (stage.world(), Vec::new(), 0);
        for (owner, joints) in
            world.having::<Joints>().filter(|(owner, _)| !owner.identity().is_remote())
        {
            count += 1;
            let known = self.riggings.get_mut(&owner.handle());
            let is_known = known.is_some_and(|known| {
                Arc::ptr_eq(&known.0, &joints.0)
                    || (known == joints).then(|| known.clone_from(joints)).is_some()
            });
            if !is_known
                || !joints.0.iter().all(|(_, joint)| joint.fit.is_some_and(|fit| holds(fit, world)))
            {
                changed.push((owner.handle(), joints.clone()));
            }
        }
        if changed.is_empty() && count == self.riggings.len() {
            return false;
        }
        self.riggings.retain(|owner, _| {
            world.get(*owner).is_some_and(|owner| owner.get::<Joints>().is_some())
        });
        changed.sort_unstable_by_key(|(owner, _)| *owner);
        for (owner, mut joints) in changed {
            refit(owner, &mut joints, self.riggings.get(&owner), stage);
            self.riggings.insert(owner, joints);
        }
        true
    }
}

fn is_finite(object: Object<'_>) -> bool {
    let kinematics = object.kinematics();
    is_sound(kinematics.into()) && kinematics.velocity.is_finite()
}

fn holds(Fit { held, holder }: Fit, world: &WorldView) -> bool {
    world.get(held.0).is_some() && holder.0.is_none_or(|holder| world.get(holder).is_some())
}

fn refit(owner: Handle, joints: &mut Joints, before: Option<&Joints>, stage: &mut SolverStage<'_>) {
    let (world, mut warnings) = (stage.world(), Vec::new());
    let object = world.get(owner).expect("it was just found");
    let mut motors = object.get::<Motors>().cloned().unwrap_or_default();
    Arc::make_mut(&mut joints.0).retain(|name, joint| {
        let is_moved = before.and_then(|before| before.0.get(name)).is_some_and(|old| {
            (&old.kind, &old.part, &old.to, &old.object, old.at, old.axis)
                != (&joint.kind, &joint.part, &joint.to, &joint.object, joint.at, joint.axis)
        });
        if let Some(fit) = joint.fit.filter(|_| !is_moved) {
            return holds(fit, world);
        }
        for name in motor_names(name, joint.kind) {
            motors.set(&name, motors.get(&name).unwrap_or(joint.motor));
        }
        let fit = joint.fit_on(object, world);
        joint.fit = fit
            .map_err(|fault| warnings.push(format!("has lost its joint {name:?}: {fault}")))
            .ok();
        joint.fit.is_some()
    });
    stage.put(owner, joints.clone());
    stage.put(owner, motors);
    warnings.into_iter().for_each(|warning| warn(owner, warning, stage));
}

/// Puts an assembly's parts on it as they were built, and has its joints made again.
fn bring_parts(owner: Handle, stage: &mut SolverStage<'_>) {
    let Some(object) = stage.world().get(owner).filter(|object| is_finite(*object)) else { return };
    let Some(parts) = object.get::<Parts>().cloned() else { return };
    let (own, mut joints) =
        (*object.kinematics(), object.get::<Joints>().cloned().unwrap_or_default());
    for (_, (part, home)) in parts.all.iter() {
        stage.place(*part, (Pose::from(&own) * *home).moving(own.velocity));
        stage.put(*part, Spin::default());
    }
    let world = stage.world();
    Arc::make_mut(&mut joints.0)
        .retain(|_, joint| joint.fit.take().is_none_or(|fit| holds(fit, world)));
    stage.put(owner, joints);
    stage.put(owner, Parts { are_left_behind: false, ..parts });
}

/// Makes a body static where it last was.
pub(super) fn freeze(body: Handle, last: Kinematics, stage: &mut SolverStage<'_>) {
    let Some(frozen) = stage
        .world()
        .get(body)
        .and_then(|object| Some(object.get::<Body>()?.with_motion(Motion::Static)))
    else {
        return;
    };
    stage.place(body, Kinematics { velocity: DVec3::ZERO, ..last });
    stage.put(body, Spin::default());
    stage.put(body, frozen);
    let warning = "is frozen, since its motion or what drives it stopped being finite; \
                   mend what sets its forces or its motors, and make its body dynamic again";
    warn(body, warning.to_owned(), stage);
}

/// Somewhere for a body that was never anywhere.
fn stand_in(body: Handle, world: &WorldView) -> Kinematics {
    let given =
        world.get(body).map(|object| *object.kinematics()).filter(|given| is_sound(given.into()));
    given.unwrap_or_else(|| {
        Kinematics::new(Geodetic::new(world.surface().centre(), 0.0), Attitude::default(), 0.0)
    })
}

fn warn(object: Handle, warning: String, stage: &mut SolverStage<'_>) {
    let mut event = EventKind::WARNING.of(object);
    event.reason(warning);
    stage.report(event);
}
