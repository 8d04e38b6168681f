//! The terrain as a collider: tiles of heights where bodies are, or one plane if that is as true.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d_f64::parry::query::Ray;
use rapier3d_f64::parry::shape::HeightFieldFlags;
use rapier3d_f64::parry::utils::Array2;
use rapier3d_f64::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, PhysicsWorld, SharedShape, Vector,
};
use serde::{Deserialize, Serialize};
use theatrum_core::WorldView;
use theatrum_geo::DVec3;

use super::arena::{Arena, GRAVITY};
use super::frame::{Frame, our_pose};
use crate::Parts;
use crate::body::{MOST_REACH, owner_of_part};
use crate::queries::height_above_ground;

/// Along a tile's side.
const CELLS: usize = 16;
/// With a ring of cells round it, which slopes so many metres down under the neighbours. Then
/// nothing catches on an edge.
const POSTS: usize = CELLS + 3;
const SKIRT: f64 = 0.01;
/// Metres by which ground may differ from a plane that stands for it. Even sea level has creases
/// of a millimetre across a tile, where the geoid's posts are.
const FLATNESS: f64 = 2e-3;
/// Metres round a body, for a blow that it may be given before the next look.
const MARGIN: f64 = 4.0;
/// How steep the ground is taken to be, at the worst, in judging whether a body may reach it.
const STEEPEST: f64 = 3.0;

type Key = [i32; 2];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ground {
    tiles: BTreeMap<Key, Tile>,
    /// In place of the tiles' own colliders. Contacts with it cost half as much.
    plane: Option<(Plane, ColliderHandle)>,
}

#[derive(Serialize, Deserialize)]
struct Tile {
    /// Its corners and its middle, if it is flat.
    corners: Option<[Vector; 5]>,
    collider: Option<ColliderHandle>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Plane {
    point: Vector,
    normal: Vector,
}

impl Plane {
    fn through([a, b, c, d, middle]: [Vector; 5]) -> Self {
        let normal = (d - a).cross(c - b).normalize();
        Self { point: middle, normal: normal * normal.y.signum() }
    }

    fn height_of(&self, point: Vector) -> f64 {
        (point - self.point).dot(self.normal) / self.normal.y
    }

    fn holds(&self, points: impl IntoIterator<Item = Vector>) -> bool {
        points.into_iter().all(|point| self.height_of(point).abs() <= FLATNESS)
    }
}

/// The terrain as one arena sees it.
struct Land<'a> {
    frame: &'a Frame,
    world: &'a WorldView,
    /// Metres between heights.
    cell: f64,
}

impl<'a> Land<'a> {
    fn new(frame: &'a Frame, world: &'a WorldView) -> Self {
        Self { frame, world, cell: (world.surface().terrain().spacing() / 2.0).clamp(0.25, 1.0) }
    }

    fn key_at(&self, point: Vector) -> Key {
        [point.x, point.z].map(|metres| (metres / (CELLS as f64 * self.cell)).round() as i32)
    }

    /// A tile's posts, a column of one x after another.
    fn posts(&self, [x, z]: Key) -> Vec<Vector> {
        let middle = Vector::new(x.into(), 0.0, z.into()) * CELLS as f64 * self.cell;
        // Far from the origin the arena's y leans, so the ground is found in steps.
        let nearer = |point: Vector| {
            point - Vector::Y * height_above_ground(self.frame.point_out(point), self.world)
        };
        let middle = nearer(nearer(nearer(middle)));
        let metres = |post: usize| (post as f64 - (POSTS - 1) as f64 / 2.0) * self.cell;
        let offsets = (0..POSTS * POSTS)
            .map(|post| Vector::new(metres(post / POSTS), 0.0, metres(post % POSTS)));
        offsets.map(|offset| nearer(nearer(middle + offset))).collect()
    }

    fn tile(&self, key: Key) -> Tile {
        let posts = self.posts(key);
        let corners = [0, POSTS - 1, POSTS * (POSTS - 1), POSTS * POSTS - 1, POSTS * POSTS / 2]
            .map(|post| posts[post]);
        Tile { corners: Plane::through(corners).holds(posts).then_some(corners), collider: None }
    }

    fn collider(&self, key: Key) -> ColliderBuilder {
        let (posts, width) = (self.posts(key), (POSTS - 1) as f64 * self.cell);
        let middle = posts[posts.len() / 2];
        let heights = Array2::from_fn(POSTS, POSTS, |row, column| {
            let is_edge = [row, column].iter().any(|post| post % (POSTS - 1) == 0);
            posts[column * POSTS + row].y - middle.y - if is_edge { SKIRT } else { 0.0 }
        });
        let (scale, flags) = (Vector::new(width, 1.0, width), HeightFieldFlags::FIX_INTERNAL_EDGES);
        earthen(ColliderBuilder::heightfield_with_flags(heights, scale, flags).translation(middle))
    }
}

/// Each body's own friction and bounce count.
fn earthen(collider: ColliderBuilder) -> ColliderBuilder {
    collider
        .friction(f64::from(f32::MAX))
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

impl Ground {
    /// A plane has no edge, so it serves only if `is_under_all`.
    fn lay(
        &mut self,
        wanted: BTreeSet<Key>,
        is_under_all: bool,
        land: &Land<'_>,
        rapier: &mut PhysicsWorld,
    ) {
        let unwanted = self.tiles.extract_if(.., |key, _| !wanted.contains(key));
        unwanted
            .filter_map(|(_, tile)| tile.collider)
            .for_each(|collider| _ = rapier.remove_collider(collider));
        wanted
            .into_iter()
            .for_each(|key| _ = self.tiles.entry(key).or_insert_with(|| land.tile(key)));

        let serves = |plane: &Plane| {
            is_under_all
                && self
                    .tiles
                    .values()
                    .all(|tile| tile.corners.is_some_and(|corners| plane.holds(corners)))
        };
        if let Some((_, collider)) = self.plane.take_if(|(plane, _)| !serves(plane)) {
            rapier.remove_collider(collider);
        }
        let first = self.tiles.values().next().and_then(|tile| tile.corners).map(Plane::through);
        if let Some(plane) = first.filter(|plane| self.plane.is_none() && serves(plane)) {
            let collider =
                ColliderBuilder::new(SharedShape::halfspace(plane.normal)).translation(plane.point);
            self.plane = Some((plane, rapier.insert_collider(earthen(collider), None)));
        }
        for (key, tile) in &mut self.tiles {
            if self.plane.is_none() {
                tile.collider
                    .get_or_insert_with(|| rapier.insert_collider(land.collider(*key), None));
            } else if let Some(collider) = tile.collider.take() {
                rapier.remove_collider(collider);
            }
        }
    }

    /// How far a point is under it, if it is.
    fn depth_of(&self, point: Vector, land: &Land<'_>, rapier: &PhysicsWorld) -> Option<f64> {
        if let Some((plane, _)) = self.plane {
            return Some(-plane.height_of(point)).filter(|depth| *depth > 0.0);
        }
        let tile = &rapier.colliders[self.tiles.get(&land.key_at(point))?.collider?];
        tile.shape().cast_ray(tile.position(), &Ray::new(point, Vector::Y), f64::MAX, true)
    }
}

impl Arena {
    /// Lays the ground that its members may reach within so many seconds, and takes up the rest.
    pub(super) fn lay_ground(&mut self, horizon: f64, world: &WorldView) {
        let (land, mut wanted, mut last, mut is_under_all) =
            (Land::new(&self.frame, world), BTreeSet::new(), None, true);
        for member in &self.members {
            let rigid = &self.rapier.bodies[member.rigid];
            let travel = ((rigid.linvel().length() + GRAVITY * horizon) * horizon).min(MOST_REACH);
            let reach = member.body.reach() + MARGIN + travel;
            let corners = [-reach, reach].map(|way| land.key_at(rigid.translation() + way));
            if last == Some(corners) {
                continue;
            } else if height_above_ground(member.last.0.position, world) < (1.0 + STEEPEST) * reach
            {
                let [[west, north], [east, south]] = *last.insert(corners);
                wanted.extend((west..=east).flat_map(|x| (north..=south).map(move |z| [x, z])));
            } else {
                is_under_all = false;
            }
        }
        self.ground.lay(wanted, is_under_all, &land, &mut self.rapier);
        self.unbury(world);
    }

    /// A tile has no thickness, so nothing else would bring up a body that is under it.
    fn unbury(&mut self, world: &WorldView) {
        let land = Land::new(&self.frame, world);
        for member in &self.members {
            let rigid = &self.rapier.bodies[member.rigid];
            let object = world
                .get(member.object)
                .filter(|object| owner_of_part(*object).is_none() && !rigid.is_sleeping());
            let centre = rigid.center_of_mass();
            let Some(object) = object else { continue };
            let Some(depth) = self.ground.depth_of(centre, &land, &self.rapier) else { continue };

            let parts = object.get::<Parts>().into_iter().flat_map(|parts| parts.all.iter());
            let all: Vec<_> =
                parts.filter_map(|(_, (part, _))| self.member(*part)).chain([member]).collect();
            let below = all.iter().map(|one| {
                one.body
                    .reach_along(our_pose(self.rapier.bodies[one.rigid].position()), DVec3::NEG_Y)
            });
            let lift = Vector::Y * (centre.y + depth + below.fold(f64::NEG_INFINITY, f64::max));
            for rigid in all.into_iter().map(|one| one.rigid).collect::<Vec<_>>() {
                let rigid = &mut self.rapier.bodies[rigid];
                rigid.set_translation(rigid.translation() + lift, true);
                rigid.set_linvel(rigid.linvel().with_y(rigid.linvel().y.max(0.0)), true);
            }
        }
    }
}
