//! A search for a path, which can stop after any step and go on in a later frame.
//!
//! It tries the straight line, then A* from both ends, and then pulls the path taut. The search from
//! the goal is there to fail early: a goal that is walled in is found to be so long before the search
//! from the start has covered everything else.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use theatrum_core::WorldView;
use theatrum_geo::DVec3;

use super::graph::{Graph, NodeId, NodeRole};
use super::survey::{Blockers, Survey};
use super::{Errand, Mobility};
use crate::Reason;
use crate::equipment::MobilityClass;

/// A search gives up after this many nodes, which take about 30 MB.
const MOST_NODES: usize = 700_000;
/// A search that fails within this many is tried again on a finer grid, which may find a narrow way.
const FEW_NODES: usize = 60_000;
/// Metres.
const FINEST_CELL: f64 = 8.0;
/// The most nodes that one straight stretch replaces.
const LONGEST_PULL: usize = 48;
/// The search goes backwards too if it may end no more than this many cells short of its goal.
const WIDEST_GOAL: f64 = 16.0;
/// Samples of the straight line in one step.
const STRIDE: f64 = 200.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Search {
    survey: Survey,
    within: f64,
    /// Whether the goal is somewhere that the mover can be.
    is_goal_open: bool,
    has_roads: bool,
    /// Whether the search starts a little way from the mover, which must go there first.
    starts_aside: bool,
    cell: f64,
    refinements: u8,
    phase: Phase,
}

#[derive(Serialize, Deserialize)]
enum Phase {
    /// The line is clear up to here.
    Straight(DVec2),
    Flooding(Box<Flood>),
    /// The corners so far, and the nodes from the last of them on, in reverse. Each says whether it is on a road.
    Pulling {
        taut: Vec<DVec2>,
        slack: Vec<(DVec2, bool)>,
        reach: usize,
    },
}

#[derive(Serialize, Deserialize)]
struct Flood {
    graph: Graph,
    /// From the start, and from the goal.
    fronts: [Front; 2],
    steps: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct Front {
    /// The bits of a positive estimate sort as the number does.
    open: BinaryHeap<Reverse<(u32, NodeId)>>,
    visits: Vec<Visit>,
    met: Blockers,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Visit {
    cost: f32,
    from: NodeId,
    is_closed: bool,
}

const UNVISITED: Visit = Visit { cost: f32::MAX, from: NodeId::MAX, is_closed: false };

/// The corners after the start, or why there are none. It is `None` while the search goes on.
type Outcome = Option<Result<Vec<DVec3>, Reason>>;

impl Search {
    /// Gives the outcome at once if there is nothing to search for.
    pub fn begin(
        mobility: Mobility,
        from: DVec3,
        errand: Errand,
        world: &WorldView,
    ) -> Result<Self, Result<Vec<DVec3>, Reason>> {
        let mut survey =
            Survey::new(mobility, from, errand.to, world).ok_or(Ok(vec![errand.to]))?;
        let settled = survey.settle_goal(world);
        if errand.failures > 0 {
            survey.back_off(world);
        }
        let (start, distance) = (survey.start, survey.start.distance(survey.goal));
        if errand.within == 0.0 {
            settled.clone().map_err(Err)?;
        }
        let spacing = world.surface().terrain().spacing();
        let cell = match mobility.class {
            MobilityClass::Air => (distance / 100.0).max(mobility.clearance),
            MobilityClass::Ship => spacing.clamp(50.0, 120.0).max(distance / 1000.0),
            _ => spacing.clamp(20.0, 120.0).max(distance / 1000.0),
        };
        let finer = f64::from(1 << errand.failures.min(3));
        survey.step /= finer;
        let has_roads =
            !survey.roads(survey.region(start, survey.goal, distance / 2.0), world).is_empty();
        let (within, is_goal_open, cell) =
            (errand.within, settled.is_ok(), (cell / finer).max(FINEST_CELL));
        Ok(Self {
            survey,
            within,
            is_goal_open,
            has_roads,
            starts_aside: errand.failures > 0,
            cell,
            refinements: 0,
            phase: Phase::Straight(start),
        })
    }

    /// The units of work that it could use in a frame.
    pub fn appetite(&self) -> u32 {
        match self.phase {
            Phase::Straight(clear_to) if !self.has_roads => {
                (3.0 * clear_to.distance(self.survey.goal) / self.survey.step + 50.0) as u32
            }
            _ => u32::MAX,
        }
    }

    /// Goes on until it has done about this much work.
    pub fn advance(&mut self, units: u32, world: &WorldView) -> Outcome {
        self.survey.work = 0;
        let mut neighbours = Vec::new();
        while self.survey.work < units {
            self.survey.work += 1;
            let outcome = match self.phase {
                Phase::Straight(clear_to) => self.look_ahead(clear_to, world),
                Phase::Flooding(_) => self.flood(&mut neighbours, world),
                Phase::Pulling { .. } => self.pull(world),
            };
            if let Some(outcome) = outcome {
                let first = self.starts_aside.then(|| self.survey.plane.normal(self.survey.start));
                return Some(outcome.map(|corners| first.into_iter().chain(corners).collect()));
            }
        }
        None
    }

    fn look_ahead(&mut self, from: DVec2, world: &WorldView) -> Outcome {
        let goal = self.survey.goal;
        let stride = if self.survey.mobility.class == MobilityClass::Air {
            f64::MAX
        } else {
            STRIDE * self.survey.step
        };
        let to = if from.distance(goal) <= 1.5 * stride {
            goal
        } else {
            from.move_towards(goal, stride)
        };
        if self.has_roads || self.survey.check_line(from, to, world).is_err() {
            self.start_flood(world);
        } else if to == goal {
            return Some(Ok(vec![self.survey.plane.normal(goal)]));
        } else {
            self.phase = Phase::Straight(to);
        }
        None
    }

    fn goes_both_ways(&self) -> bool {
        self.is_goal_open || self.within <= WIDEST_GOAL * self.cell
    }

    fn start_flood(&mut self, world: &WorldView) {
        let mut graph = Graph::new(self.cell);
        let [start, mut goals] = [NodeRole::Start, NodeRole::Goal]
            .map(|role| vec![graph.end(role, &mut self.survey, world)]);
        if !self.is_goal_open && self.goes_both_ways() {
            goals = graph.open_near_goal(self.within, &mut self.survey, world);
        }
        let fronts = [start, goals].map(|ends| {
            let mut visits = vec![UNVISITED; graph.nodes.len()];
            ends.iter().for_each(|end| visits[*end as usize].cost = 0.0);
            let open = ends.into_iter().map(|end| Reverse((0, end))).collect();
            Front { open, visits, met: Blockers::NONE }
        });
        self.phase = Phase::Flooding(Box::new(Flood { graph, fronts, steps: 0 }));
    }

    /// Takes one node from one of the fronts.
    fn flood(
        &mut self,
        neighbours: &mut Vec<(NodeId, Result<f32, Blockers>)>,
        world: &WorldView,
    ) -> Outcome {
        let goes_both_ways = self.goes_both_ways();
        let Phase::Flooding(flood) = &mut self.phase else { return None };
        let Flood { graph, fronts, steps } = &mut **flood;
        *steps += 1;
        let is_backward = *steps % 4 == 0 && goes_both_ways;
        let (front, survey) = (&mut fronts[usize::from(is_backward)], &mut self.survey);
        let (target, end) = if is_backward {
            (survey.start, NodeRole::Start)
        } else {
            (survey.goal, NodeRole::Goal)
        };
        let Some(Reverse((_, id))) = front.open.pop() else {
            let (met, is_small) = (front.met, graph.nodes.len() < FEW_NODES);
            if !is_small || self.refinements == 2 || self.cell <= FINEST_CELL {
                return Some(Err(survey.explain(met)));
            }
            (self.cell, self.refinements) =
                ((self.cell / 3.0).max(FINEST_CELL), self.refinements + 1);
            self.start_flood(world);
            return None;
        };
        let (visit, node) = (front.visits[id as usize], graph.nodes[id as usize]);
        if std::mem::replace(&mut front.visits[id as usize].is_closed, true) {
            return None;
        } else if node.role == end
            || (!is_backward && !self.is_goal_open && node.at.distance(target) <= self.within)
        {
            let chain = std::iter::successors(Some(id), |id| {
                Some(front.visits[*id as usize].from).filter(|from| *from != NodeId::MAX)
            });
            let nodes = chain.map(|id| graph.nodes[id as usize]);
            let mut slack: Vec<_> =
                nodes.map(|node| (node.at, matches!(node.role, NodeRole::Road(..)))).collect();
            if is_backward {
                slack.reverse();
            }
            self.phase = Phase::Pulling { taut: Vec::new(), slack, reach: 1 };
            return None;
        } else if graph.nodes.len() > MOST_NODES {
            let area = MOST_NODES as f64 * self.cell * self.cell / 1e6;
            return Some(Err(format!(
                "No path was found in a search of {area:.0} square kilometres; give a route, or nearer goals"
            )
            .into()));
        }

        // Without roads no metre costs under 1, and a little greed saves much searching.
        let greed = if self.has_roads { survey.mobility.road_cost * 1.2 } else { 1.3 };
        let is_open =
            |other: NodeId| front.visits.get(other as usize).is_none_or(|visit| !visit.is_closed);
        graph.neighbours(id, is_open, (survey, world), neighbours);
        front.visits.resize(graph.nodes.len(), UNVISITED);
        for (other, edge) in neighbours.drain(..) {
            let known = &mut front.visits[other as usize];
            match edge {
                Ok(cost) if visit.cost + cost < known.cost => {
                    (known.cost, known.from) = (visit.cost + cost, id);
                    let estimate = known.cost
                        + (greed * graph.nodes[other as usize].at.distance(target)) as f32;
                    front.open.push(Reverse((estimate.to_bits(), other)));
                }
                Ok(_) => {}
                Err(blockers) => front.met = front.met.and(blockers),
            }
        }
        None
    }

    /// Tries to go straight from the last corner to one node further. No stretch of road is cut short.
    fn pull(&mut self, world: &WorldView) -> Outcome {
        let Phase::Pulling { taut, slack, reach } = &mut self.phase else { return None };
        let nth = |count: usize| slack.len().checked_sub(count + 1).map(|index| slack[index]);
        let (Some((from, from_road)), Some((last, last_road))) = (nth(0), nth(*reach)) else {
            let corners = if taut.is_empty() { &[self.survey.start][..] } else { taut };
            return Some(Ok(corners
                .iter()
                .map(|corner| self.survey.plane.normal(*corner))
                .collect()));
        };
        let goes_on = nth(*reach + 1).is_some_and(|(to, to_road)| {
            let is_in_line = (last - from).normalize_or_zero().perp_dot(to - from).abs() < 0.5;
            match last_road && (to_road || (from_road && *reach == 1)) {
                true => from_road && to_road && is_in_line,
                false => *reach < LONGEST_PULL && self.survey.check_line(from, to, world).is_ok(),
            }
        });
        if goes_on {
            *reach += 1;
        } else {
            taut.push(last);
            slack.truncate(slack.len() - *reach);
            *reach = 1;
        }
        None
    }
}
