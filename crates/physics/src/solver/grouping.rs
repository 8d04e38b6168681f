//! Deciding which bodies share an arena.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::{Handle, Object, WorldView};
use theatrum_geo::DVec3;

use super::Physics;
use super::arena::Arena;
use crate::Body;
use crate::body::MOST_REACH;

/// Metres. Bodies in cells that do not touch cannot touch.
const CELL: f64 = 2.0 * MOST_REACH;
/// An arena is made anew once all its bodies are this many metres from its origin.
const MOST_DRIFT: f64 = 2000.0;

/// A geocentric cube.
pub(super) type Cell = [i32; 3];

#[inline]
pub(super) fn cell_of(position: DVec3) -> Cell {
    (position / CELL).floor().as_ivec3().to_array()
}

/// Its middle, and the radius that holds it.
pub(super) fn sphere_of(cell: Cell) -> (DVec3, f64) {
    (DVec3::from_array(cell.map(|index| (f64::from(index) + 0.5) * CELL)), CELL * 0.75_f64.sqrt())
}

impl Physics {
    /// Arenas keep their state as far as their bodies stay.
    pub(super) fn regroup(&mut self, world: &WorldView) {
        self.bodies = world.having::<Body>().count();
        let mut bodies: Vec<_> =
            world.having::<Body>().filter(|(object, body)| body.is_simulated(*object)).collect();
        bodies.sort_unstable_by_key(|(object, _)| object.handle());
        let mut old: Vec<_> = std::mem::take(&mut self.arenas).into_iter().map(Some).collect();
        let homes = std::mem::take(&mut self.homes);
        for group in groups(&bodies) {
            let is_near = |arena: &mut Arena| {
                group.iter().any(|(object, _)| {
                    object.position().distance(arena.frame.0.position) < MOST_DRIFT
                })
            };
            let former = group.iter().find_map(|(object, _)| homes.get(&object.handle()));
            let kept = former.and_then(|home| old[*home].take_if(is_near));
            let mut arena = kept.unwrap_or_else(|| Arena::at(group[0].0.position()));
            arena.enrol(&group, world);
            self.homes.extend(group.iter().map(|(object, _)| (object.handle(), self.arenas.len())));
            self.arenas.push(arena);
        }

        self.arenas.iter_mut().for_each(|arena| arena.wanted_links = Some(Vec::new()));
        for (owner, joints) in &self.riggings {
            for (name, joint) in joints.0.iter() {
                let ends = joint.fit.iter().flat_map(|fit| [Some(fit.held.0), fit.holder.0]);
                let home = ends.flatten().find_map(|end: Handle| self.homes.get(&end));
                let wanted = home.and_then(|home| self.arenas[*home].wanted_links.as_mut());
                wanted
                    .into_iter()
                    .for_each(|wanted| wanted.push((*owner, name.to_owned(), joint.clone())));
            }
        }
    }
}

/// Those whose cells touch, directly or through others. Each group keeps their order.
fn groups<'a>(bodies: &[(Object<'a>, &'a Body)]) -> Vec<Vec<(Object<'a>, &'a Body)>> {
    let mut unreached: BTreeSet<Cell> =
        bodies.iter().map(|(object, _)| cell_of(object.position())).collect();
    let (mut numbers, mut groups) = (BTreeMap::new(), Vec::new());
    for body in bodies {
        let own = cell_of(body.0.position());
        let mut reached = Vec::from_iter(unreached.take(&own));
        groups.extend((!reached.is_empty()).then(Vec::new));
        while let Some(cell @ [x, y, z]) = reached.pop() {
            numbers.insert(cell, groups.len() - 1);
            let around =
                (0..27).map(|step| [x + step % 3 - 1, y + step / 3 % 3 - 1, z + step / 9 - 1]);
            reached.extend(around.filter_map(|next| unreached.take(&next)));
        }
        groups[numbers[&own]].push(*body);
    }
    groups
}
