//! The places that a search may go through: a square grid, with the corners of obstacles and points
//! along roads besides. It is made a tile at a time, as the search gets there.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};
use theatrum_core::WorldView;

use super::plane::{Plane, come_near, is_inside};
use super::survey::{Blockers, Survey, Wall};

/// Cells along a tile's side.
const TILE: i32 = 16;
/// The ground is sampled at each cell's middle and half way to each of its neighbours.
const SAMPLES: i32 = 2 * TILE + 1;
/// What the steepest ground costs beyond level ground, and likewise ground beside what is barred.
const SLOPE_COST: f32 = 1.5;
const BRINK_COST: f32 = 1.0;

pub(super) type NodeId = u32;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Node {
    pub at: DVec2,
    pub role: NodeRole,
    /// Of a metre here, against level ground.
    cost: f32,
    blockers: Blockers,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum NodeRole {
    Grid,
    Corner,
    /// Which of the roads that a tile knows, by its first point, and how far along it.
    Road(u64, u32),
    Start,
    Goal,
}

#[derive(Serialize, Deserialize)]
struct Tile {
    /// Its grid nodes follow this one, row by row.
    first: NodeId,
    samples: Vec<Blockers>,
    /// By cell, and empty where the tile has none.
    extras: Vec<Vec<NodeId>>,
    walls: Vec<Vec<Wall>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Graph {
    pub cell: f64,
    pub nodes: Vec<Node>,
    tiles: Vec<Tile>,
    tile_at: BTreeMap<(i32, i32), usize>,
}

impl Graph {
    pub fn new(cell: f64) -> Self {
        Self { cell, nodes: Vec::new(), tiles: Vec::new(), tile_at: BTreeMap::new() }
    }

    fn cell_of(&self, point: DVec2) -> IVec2 {
        (point / self.cell + 0.5).floor().as_ivec2()
    }

    /// The tile that a cell is in, and the cell's number there.
    fn locate(&mut self, cell: IVec2, survey: &mut Survey, world: &WorldView) -> (usize, usize) {
        let (key, within) =
            (cell.div_euclid(IVec2::splat(TILE)), cell.rem_euclid(IVec2::splat(TILE)));
        let known = self.tile_at.get(&key.into()).copied();
        let tile = known.unwrap_or_else(|| {
            let tile = self.make_tile(key * TILE, survey, world);
            self.tiles.push(tile);
            self.tile_at.insert(key.into(), self.tiles.len() - 1);
            self.tiles.len() - 1
        });
        (tile, (within.y * TILE + within.x) as usize)
    }

    /// The node of the journey's start or goal.
    pub fn end(&mut self, role: NodeRole, survey: &mut Survey, world: &WorldView) -> NodeId {
        let at = if role == NodeRole::Start { survey.start } else { survey.goal };
        let (tile, cell) = self.locate(self.cell_of(at), survey, world);
        let found =
            self.tiles[tile].extras[cell].iter().find(|id| self.nodes[**id as usize].role == role);
        *found.expect("a tile has the ends that lie in it")
    }

    /// The nodes within so many metres of the goal that the ground does not bar, and the goal's own.
    pub fn open_near_goal(
        &mut self,
        metres: f64,
        survey: &mut Survey,
        world: &WorldView,
    ) -> Vec<NodeId> {
        let [low, high] = [-metres, metres].map(|offset| self.cell_of(survey.goal + offset));
        let mut found = Vec::new();
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let (tile, cell) = self.locate(cell, survey, world);
            let tile = &self.tiles[tile];
            found.push(tile.first + cell as NodeId);
            found.extend(tile.extras.get(cell).into_iter().flatten());
        }
        found.retain(|id| {
            let node = self.nodes[*id as usize];
            node.blockers == Blockers::NONE && node.at.distance(survey.goal) <= metres
        });
        found
    }

    fn make_tile(&mut self, corner: IVec2, survey: &mut Survey, world: &WorldView) -> Tile {
        let size = self.cell;
        let sample_at = |index: i32| {
            (corner.as_dvec2()
                + (IVec2::new(index % SAMPLES, index / SAMPLES) - 1).as_dvec2() / 2.0)
                * size
        };
        let spots = survey.spots((0..SAMPLES * SAMPLES).map(sample_at), world);
        let samples: Vec<Blockers> = spots.iter().map(|spot| survey.judge(spot)).collect();
        let first = self.nodes.len() as NodeId;
        for cell in 0..(TILE * TILE) as usize {
            let own = sample_of(cell, IVec2::ZERO);
            let is_barred =
                |step: IVec2| samples[sample_of(cell, step)].but(Blockers::SLOPE) != Blockers::NONE;
            let brink = if around().any(is_barred) { BRINK_COST } else { 0.0 };
            let cost = 1.0 + SLOPE_COST * survey.steepness(&spots[own]).min(1.0) as f32 + brink;
            self.nodes.push(Node {
                at: sample_at(own as i32),
                role: NodeRole::Grid,
                cost,
                blockers: samples[own],
            });
        }
        let mut tile = Tile { first, samples, extras: Vec::new(), walls: Vec::new() };
        self.furnish(&mut tile, corner, survey, world);
        tile
    }

    /// Gives a tile its walls, and its nodes that are not on the grid.
    fn furnish(&mut self, tile: &mut Tile, corner: IVec2, survey: &mut Survey, world: &WorldView) {
        let (size, clearance) = (self.cell, survey.mobility.clearance);
        let middle = (corner.as_dvec2() + f64::from(TILE - 1) / 2.0) * size;
        // An edge from a cell stays within this of the cell's middle.
        let reach = 2.2 * size + clearance;
        let region = survey.region(middle, middle, 0.72 * f64::from(TILE) * size + reach);
        let mut extras = vec![(survey.start, NodeRole::Start), (survey.goal, NodeRole::Goal)];
        for obstacle in survey.obstacles(region, world) {
            let mut work = 0;
            for wall in survey.walls_of(&obstacle) {
                let (a, b) = wall.ends;
                let low = (self.cell_of(a.min(b) - reach) - corner).max(IVec2::ZERO);
                let high = (self.cell_of(a.max(b) + reach) - corner).min(IVec2::splat(TILE - 1));
                for cell in
                    (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
                {
                    let centre = (corner + cell).as_dvec2() * size;
                    work += 1;
                    if come_near(wall.ends, (centre, centre), reach) {
                        tile.walls.resize((TILE * TILE) as usize, Vec::new());
                        tile.walls[(cell.y * TILE + cell.x) as usize].push(wall);
                    }
                }
            }
            survey.work += work / 4;
            let is_here =
                |point: &DVec2| (*point - middle).abs().max_element() <= f64::from(TILE) * size;
            let corners =
                obstacle.rings.iter().flat_map(|ring| corners_of(ring, clearance)).filter(is_here);
            extras.extend(
                corners
                    .filter(|point| !is_inside(&obstacle.rings, *point))
                    .map(|point| (point, NodeRole::Corner)),
            );
        }
        for road in survey.roads(region, world) {
            let name = road[0].x.to_bits() ^ road[road.len() - 1].y.to_bits().rotate_left(32);
            extras.extend(
                points_along(&road, size, middle)
                    .map(|(number, point)| (point, NodeRole::Road(name, number))),
            );
        }
        for (at, role) in extras {
            let cell = self.cell_of(at) - corner;
            if cell.min_element() >= 0 && cell.max_element() < TILE {
                let cell = (cell.y * TILE + cell.x) as usize;
                tile.extras.resize((TILE * TILE) as usize, Vec::new());
                tile.extras[cell].push(self.nodes.len() as NodeId);
                let cost = self.nodes[tile.first as usize + cell].cost;
                self.nodes.push(Node { at, role, cost, blockers: Blockers::NONE });
            }
        }
    }

    /// Lists the nodes in a node's own cell and the eight around, each with the cost of going there
    /// or what is in the way. Those that are not `wanted` are left out.
    pub fn neighbours(
        &mut self,
        id: NodeId,
        wanted: impl Fn(NodeId) -> bool,
        (survey, world): (&mut Survey, &WorldView),
        found: &mut Vec<(NodeId, Result<f32, Blockers>)>,
    ) {
        let from = self.nodes[id as usize];
        let cell = self.cell_of(from.at);
        let (home, own_cell) = self.locate(cell, survey, world);
        for step in around().chain([IVec2::ZERO]) {
            let within = cell.rem_euclid(IVec2::splat(TILE)) + step;
            let (tile, other_cell) = if within.min_element() >= 0 && within.max_element() < TILE {
                (home, (within.y * TILE + within.x) as usize)
            } else {
                self.locate(cell + step, survey, world)
            };
            let (home, tile) = (&self.tiles[home], &self.tiles[tile]);
            let extras = tile.extras.get(other_cell).into_iter().flatten().copied();
            for other in extras
                .chain([tile.first + other_cell as NodeId])
                .filter(|other| *other != id && wanted(*other))
            {
                let to = self.nodes[other as usize];
                let walls = home.walls.get(own_cell).map_or(&[][..], Vec::as_slice);
                survey.work += walls.len() as u32 / 16;
                let wall =
                    walls.iter().find(|wall| come_near(wall.ends, (from.at, to.at), wall.margin));
                let is_road = matches!((from.role, to.role), (NodeRole::Road(a, m), NodeRole::Road(b, n)) if a == b && m.abs_diff(n) == 1);
                let blockers = match wall {
                    Some(wall) => wall.sort,
                    None if to.blockers != Blockers::NONE => to.blockers,
                    None if (from.role, to.role) == (NodeRole::Grid, NodeRole::Grid) => {
                        home.samples[sample_of(own_cell, step)]
                    }
                    None => between(&from, &to, is_road, survey, world),
                };
                let cost = if is_road {
                    survey.mobility.road_cost as f32
                } else {
                    from.cost.midpoint(to.cost)
                };
                found.push((
                    other,
                    if blockers == Blockers::NONE {
                        Ok(cost * from.at.distance(to.at) as f32)
                    } else {
                        Err(blockers)
                    },
                ));
            }
        }
        survey.work += 2;
    }
}

/// What the ground puts between two nodes, of which one or both are off the grid.
fn between(a: &Node, b: &Node, is_road: bool, survey: &mut Survey, world: &WorldView) -> Blockers {
    // From the start outwards and towards the goal, so that it is the same either way round.
    let (a, b) =
        if b.role == NodeRole::Start || a.role == NodeRole::Goal { (b, a) } else { (a, b) };
    let blockers = survey.ground_along(a.at, b.at, world);
    let is_on_slope = |at: DVec2, survey: &mut Survey| {
        let spot = survey.spots([at].into_iter(), world)[0];
        survey.judge(&spot) == Blockers::SLOPE
    };
    // A mover may leave a slope that it is on, and reach a goal on a steep road.
    let is_excused = is_road
        || (blockers == Blockers::SLOPE
            && ((a.role == NodeRole::Start && is_on_slope(a.at, survey))
                || (b.role == NodeRole::Goal && matches!(a.role, NodeRole::Road(..)))));
    if is_excused { blockers.but(Blockers::SLOPE) } else { blockers }
}

fn around() -> impl Iterator<Item = IVec2> {
    (0..9).filter(|index| *index != 4).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1))
}

/// The sample that is half a step from a cell's middle.
fn sample_of(cell: usize, step: IVec2) -> usize {
    let at = IVec2::new(cell as i32 % TILE, cell as i32 / TILE) * 2 + 1 + step;
    (at.y * SAMPLES + at.x) as usize
}

/// Points just off the outside of each bend of a ring.
fn corners_of(ring: &[DVec2], clearance: f64) -> impl Iterator<Item = DVec2> {
    let sides = Plane::edges(ring).zip(ring.iter().cycle().skip(2));
    sides.filter_map(move |((before, at), after)| {
        let outwards = (at - before).try_normalize()? + (at - *after).try_normalize()?;
        (outwards.length() > 0.2).then(|| at + outwards.normalize() * 1.6 * clearance)
    })
}

/// Numbered points along a road, less than a cell apart, of which only those near a tile's middle are given.
fn points_along(road: &[DVec2], cell: f64, middle: DVec2) -> impl Iterator<Item = (u32, DVec2)> {
    let (mut found, mut from, mut number) = (vec![(0, road[0])], road[0], 0_u32);
    for (index, &to) in road.iter().enumerate().skip(1) {
        if from.distance(to) < cell / 4.0 && index + 1 < road.len() {
            continue;
        }
        let steps = (from.distance(to) / (0.9 * cell)).ceil().max(1.0);
        let nearest = (middle - from).dot(to - from) / from.distance_squared(to).max(1e-9) * steps;
        let spread = f64::from(4 * TILE);
        let near = (nearest - spread).clamp(1.0, steps + 1.0) as u32
            ..=(nearest + spread).clamp(0.0, steps) as u32;
        found.extend(
            near.map(|step| (number.wrapping_add(step), from.lerp(to, f64::from(step) / steps))),
        );
        (from, number) = (to, number.wrapping_add(steps as u32));
    }
    found.into_iter()
}
