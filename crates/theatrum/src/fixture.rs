//! A small world for testing your own behaviours.

use std::ops::{Deref, DerefMut};

use theatrum_core::{Component, Event, EventKind, Handle, NewObject, Value};
use theatrum_geo::LatLon;

use crate::{Simulation, SimulationBuilder};

/// A simulation for tests. Its methods panic with a full report where others return errors, and it
/// keeps every event. It dereferences to its [`Simulation`].
///
/// ```
/// use theatrum::{Behaviour, Damage, Fixture, Simulation, Tick, json};
///
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Fuse;
///
/// impl Behaviour for Fuse {
///     type Settings = ();
///
///     fn tick(&mut self, _: &(), object: &mut Tick) {
///         if object.world().time() >= 3.0 {
///             object.set(Damage::Destroyed).unwrap();
///         }
///     }
/// }
///
/// let mut fixture = Fixture::new(Simulation::builder().behaviour::<Fuse>("fuse")?);
/// let bomb = fixture.create_with(json!("fuse"));
/// let seconds = fixture.run_until(10.0, |fixture| *fixture.component::<Damage>(bomb) == Damage::Destroyed);
/// assert!((3.0..3.1).contains(&seconds));
/// fixture.assert_repeats();
/// # Ok::<(), theatrum::Diagnostics>(())
/// ```
pub struct Fixture {
    simulation: Simulation,
    builder: SimulationBuilder,
    scenario: Option<String>,
    events: Vec<Event>,
    inputs: Vec<theatrum_core::Input>,
}

#[track_caller]
fn sure<T>(outcome: Result<T, impl std::fmt::Display>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl Fixture {
    /// Flat ground with nothing on it.
    #[track_caller]
    pub fn new(builder: SimulationBuilder) -> Self {
        Self::start(builder, None)
    }

    /// The text of a scenario.
    #[track_caller]
    pub fn with_scenario(builder: SimulationBuilder, scenario: &str) -> Self {
        Self::start(builder, Some(scenario.to_owned()))
    }

    #[track_caller]
    fn start(builder: SimulationBuilder, scenario: Option<String>) -> Self {
        let mut simulation =
            sure(scenario.as_ref().map_or_else(|| builder.empty(), |text| builder.load_toml(text)));
        simulation.keep_inputs();
        Self { simulation, builder, scenario, events: Vec::new(), inputs: Vec::new() }
    }

    /// Creates an object.
    #[track_caller]
    pub fn create(&mut self, request: NewObject) -> Handle {
        sure(self.simulation.create(request))
    }

    /// Creates a bare entity at latitude and longitude 0 with one behaviour: its registered name,
    /// or a table with `kind` and its settings.
    #[track_caller]
    pub fn create_with(&mut self, behaviour: Value) -> Handle {
        self.create(
            NewObject::new("sim:base.entity")
                .at(LatLon::default())
                .set("controllers.tested", behaviour),
        )
    }

    /// Runs one frame.
    #[track_caller]
    pub fn step(&mut self) {
        sure(self.simulation.step());
        self.events.extend_from_slice(self.simulation.events());
    }

    /// Runs for so many simulated seconds.
    #[track_caller]
    pub fn run_for(&mut self, seconds: f64) {
        for _ in 0..self.frames_in(seconds) {
            self.step();
        }
    }

    /// Runs until something is true, and returns the simulated seconds that it took. It panics after `at_most`.
    #[track_caller]
    pub fn run_until(&mut self, at_most: f64, mut is_done: impl FnMut(&Self) -> bool) -> f64 {
        let start = self.frame();
        while !is_done(self) {
            assert!(
                self.frame() - start < self.frames_in(at_most),
                "it did not happen within {at_most} s"
            );
            self.step();
        }
        (self.frame() - start) as f64 / self.rate()
    }

    /// An object's component, which must be there.
    #[track_caller]
    pub fn component<T: Component>(&self, object: Handle) -> &T {
        let object = sure(self.get(object).ok_or("the object no longer exists"));
        sure(
            object
                .get()
                .ok_or_else(|| format!("{} has no {}", object.name(), std::any::type_name::<T>())),
        )
    }

    /// All events of one kind so far.
    pub fn events_of(&self, kind: EventKind) -> Vec<&Event> {
        self.events.iter().filter(|event| event.kind == kind).collect()
    }

    /// Runs everything again from the start, with the same commands, at 1 and at 7 threads, and
    /// checks that the state ends the same. That catches a behaviour that uses the clock, the order
    /// of a hash map or state outside the world.
    #[track_caller]
    pub fn assert_repeats(&mut self) {
        self.inputs.extend(self.simulation.take_inputs());
        for threads in [1, 7] {
            let mut again =
                Self::start(self.builder.clone().threads(threads), self.scenario.clone());
            let mut inputs = self.inputs.iter().peekable();
            loop {
                while let Some(input) = inputs.next_if(|input| input.frame == again.frame()) {
                    // One that is refused was refused the first time, or else the hash tells.
                    drop(again.apply(input.command.clone()));
                }
                if again.frame() == self.frame() {
                    break;
                }
                again.step();
            }
            assert!(
                again.state_hash() == self.state_hash(),
                "the run did not repeat on {threads} threads"
            );
        }
    }
}

impl Deref for Fixture {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Fixture {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}
