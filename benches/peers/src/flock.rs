//! `neighbours` on krABMaga: agents that move, and count those within 1 km, in every step.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Instant;

use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D, toroidal_transform};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use theatrum_core::{Random, Uuid};

use crate::field::{RANGE, side};

const STEPS: u32 = 20;

#[derive(Clone, Copy)]
struct Wanderer {
    id: u32,
    at: Real2D,
    /// Metres a step.
    stride: Real2D,
}

impl Agent for Wanderer {
    fn step(&mut self, state: &mut dyn State) {
        let plain: &mut Plain = state.as_any_mut().downcast_mut().expect("there is one state");
        plain.found += plain.field.get_neighbors_within_distance(self.at, RANGE as f32).len() - 1;
        self.at.x = toroidal_transform(self.at.x + self.stride.x, plain.side);
        self.at.y = toroidal_transform(self.at.y + self.stride.y, plain.side);
        plain.field.set_object_location(*self, self.at);
    }
}

impl Location2D<Real2D> for Wanderer {
    fn get_location(self) -> Real2D {
        self.at
    }

    fn set_location(&mut self, at: Real2D) {
        self.at = at;
    }
}

impl PartialEq for Wanderer {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Wanderer {}

impl Hash for Wanderer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Display for Wanderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

struct Plain {
    field: Field2D<Wanderer>,
    side: f32,
    agents: u32,
    found: usize,
}

impl State for Plain {
    fn init(&mut self, schedule: &mut Schedule) {
        let mut random = Random::new(0, Uuid::nil(), 0, "flock");
        for id in 0..self.agents {
            let [x, y] = [(); 2].map(|()| random.between(0.0, f64::from(self.side) - 1.0) as f32);
            let (sine, cosine) = random.between(0.0, std::f64::consts::TAU).sin_cos();
            let metres = random.between(3.0, 13.0) / 30.0;
            let stride = Real2D { x: (sine * metres) as f32, y: (cosine * metres) as f32 };
            let wanderer = Wanderer { id, at: Real2D { x, y }, stride };
            self.field.set_object_location(wanderer, wanderer.at);
            schedule.schedule_repeating(Box::new(wanderer), 0.0, 0);
        }
    }

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }

    fn reset(&mut self) {}

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

/// The nanoseconds of one agent's step, and the neighbours that it finds.
pub fn run(agents: usize) -> (f64, f64) {
    // Cells as wide as the range are the fewest with which its search misses nobody.
    let side = side(agents) as f32;
    let field = Field2D::new(side, side, RANGE as f32, true);
    let (mut plain, mut schedule) =
        (Plain { field, side, agents: agents as u32, found: 0 }, Schedule::new());
    plain.init(&mut schedule);
    (0..3).for_each(|_| schedule.step(&mut plain));
    plain.found = 0;
    let (began, steps) = (Instant::now(), agents as f64 * f64::from(STEPS));
    (0..STEPS).for_each(|_| schedule.step(&mut plain));
    (began.elapsed().as_secs_f64() * 1e9 / steps, plain.found as f64 / steps)
}
