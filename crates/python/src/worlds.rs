//! Many forks of one simulation, stepped side by side for agents to learn in.

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use theatrum::{Error, EventKind, Fault, Forks, Handle, Object};
use theatrum_core::Workers;

use crate::arrays::{Selection, numbers_of, to_bytes};
use crate::engine::Engine;
use crate::errors::Outcome;
use crate::fields::{Field, Gauge};
use crate::home::Process;
use crate::running::Running;
use crate::senses::{Levers, Sense};
use crate::values;

/// What is the same in every world.
struct Rules {
    agents: Vec<Handle>,
    /// Each with its width.
    senses: Vec<(Sense, usize)>,
    levers: Levers,
    gauge: Gauge,
}

/// One world's share of a step.
struct Job<'a> {
    running: &'a mut Running,
    /// Without them it is only observed.
    actions: Option<&'a [f64]>,
    observations: &'a mut [f32],
    /// Whether each agent is alive, and then whether the run has ended.
    flags: &'a mut [u8],
    events: &'a mut Vec<(usize, EventKind)>,
    outcome: Result<(), Error>,
}

#[pyclass(module = "theatrum._native")]
pub struct Worlds {
    forks: Forks,
    rules: Rules,
    workers: Workers,
    process: Process,
    engines: Vec<Option<Engine>>,
    /// What happened to each world's agents in the last step.
    events: Vec<Vec<(usize, EventKind)>>,
}

fn is_alive(agent: &Object<'_>) -> bool {
    !agent.is_destroyed()
}

impl Rules {
    fn width(&self) -> usize {
        self.senses.iter().map(|(_, width)| width).sum()
    }

    fn act(&self, actions: &[f64], frames: u32, job: &mut Job<'_>) -> Result<(), Error> {
        let world = &mut job.running.simulation;
        for (agent, action) in self.agents.iter().zip(actions.chunks(self.levers.width())) {
            if world.get(*agent).filter(is_alive).is_some() {
                self.levers.pull(*agent, action, world)?;
            }
        }
        for _ in 0..frames {
            if job.running.simulation.ending().is_some() {
                break;
            }
            job.running.step()?;
            job.events.extend(job.running.simulation.events().iter().filter_map(|event| {
                Some((self.agents.iter().position(|agent| *agent == event.object)?, event.kind))
            }));
        }
        Ok(())
    }

    fn observe(&self, Job { running, observations, flags, .. }: &mut Job<'_>) {
        let world = &running.simulation;
        for (index, mut out) in observations.chunks_mut(self.width()).enumerate() {
            let Some(agent) = world.get(self.agents[index]).filter(is_alive) else { continue };
            flags[index] = 1;
            for (sense, width) in &self.senses {
                let out = out.split_off_mut(..*width).unwrap_or_default();
                sense.observe((agent, world), &self.gauge, out);
            }
        }
        flags[self.agents.len()] = world.ending().is_some().into();
    }
}

#[pymethods]
impl Worlds {
    #[new]
    fn new(
        template: &Engine,
        agents: &Selection,
        senses: &Bound<'_, PyAny>,
        levers: &Bound<'_, PyAny>,
        count: usize,
        threads: usize,
    ) -> Outcome<Self> {
        let py = senses.py();
        let (senses, levers): (Vec<Sense>, Levers) = (values::read(senses)?, values::read(levers)?);
        let world = &mut template.home.visit(py)?.simulation;
        let measure = |sense: Sense| {
            let agents = agents.handles.iter().filter_map(|agent| world.get(*agent));
            let mut widths = agents.map(|it| sense.width(it)).collect::<Result<Vec<_>, _>>()?;
            widths.dedup();
            let unlike =
                || Fault::new("the agents' sensors differ in size", "give them like sensors");
            if let [width] = widths[..] { Ok((sense, width)) } else { Err(unlike()) }
        };
        let senses = senses.into_iter().map(measure).collect::<Result<_, Fault>>()?;
        let rules =
            Rules { agents: agents.handles.clone(), senses, levers, gauge: Gauge::of(world) };
        if rules.width() == 0 || rules.levers.width() == 0 {
            let remedy = "give it at least one observation and one control or motor";
            return Err(Fault::new("an agent must sense and act", remedy).into());
        }
        let forks = py.detach(|| {
            let forks = Forks::of(&*{ world })?;
            // A fault in the actions shows now, and not in the middle of training.
            let mut trial = forks.make(None)?;
            for end in [-1.0, 1.0] {
                let action = vec![end; rules.levers.width()];
                rules
                    .agents
                    .iter()
                    .try_for_each(|it| rules.levers.pull(*it, &action, &mut trial))?;
            }
            Ok::<_, Error>(forks)
        })?;
        let (workers, process) = (Workers::new(threads)?, Process::this());
        let (engines, events) = (vec![None; count], vec![Vec::new(); count]);
        Ok(Self { forks, rules, workers, process, engines, events })
    }

    fn observation_size(&self) -> usize {
        self.rules.width()
    }

    /// Puts a new world in the place of one.
    fn reset(&mut self, py: Python<'_>, index: usize, seed: u64) -> Outcome<Engine> {
        self.process.check()?;
        let engine = Engine::new(py.detach(|| self.forks.make(Some(seed)))?);
        self.engines.get_mut(index).into_iter().for_each(|it| *it = Some(engine.clone()));
        Ok(engine)
    }

    /// Steps all worlds but the `resting`. Gives observations, flags, and the worlds with notices.
    fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyAny>,
        frames: u32,
        resting: Vec<usize>,
    ) -> Outcome<(Bound<'py, PyByteArray>, Bound<'py, PyBytes>, Vec<usize>)> {
        self.process.check()?;
        let (py, actions, rules) = (actions.py(), numbers_of(actions, "actions")?, &self.rules);
        let (count, agents) = (self.engines.len(), rules.agents.len());
        let engines = || self.engines.iter().flatten();
        let visits = engines().map(|engine| engine.home.visit_from_this_process(py));
        let mut visits = visits.collect::<Outcome<Vec<_>>>()?;
        let mut observations = vec![0.0; count * agents * rules.width()];
        let mut flags = vec![0; count * (agents + 1)];
        let outputs =
            observations.chunks_mut(agents * rules.width()).zip(flags.chunks_mut(agents + 1));
        let inputs = visits.iter_mut().zip(actions.chunks(agents * rules.levers.width()));
        let mut jobs: Vec<_> = (inputs.zip(outputs).zip(&mut self.events))
            .map(|(((running, actions), (observations, flags)), events)| Job {
                running,
                actions: Some(actions),
                observations,
                flags,
                events,
                outcome: Ok(()),
            })
            .collect();
        resting.into_iter().for_each(|index| jobs[index].actions = None);
        py.detach(|| {
            self.workers.for_each(jobs.iter_mut(), |job| {
                job.events.clear();
                job.outcome = job.actions.map_or(Ok(()), |actions| rules.act(actions, frames, job));
                rules.observe(job);
            })
        });
        jobs.into_iter().try_for_each(|job| job.outcome)?;
        let observations = PyByteArray::new_with(py, observations.len() * 4, |out| {
            let places = out.as_chunks_mut().0.iter_mut();
            places.zip(observations).for_each(|(out, number)| *out = number.to_ne_bytes());
            Ok(())
        })?;
        let noticed = engines().enumerate().filter(|(_, engine)| !engine.notices.is_empty());
        Ok((observations, PyBytes::new(py, &flags), noticed.map(|(index, _)| index).collect()))
    }

    /// How many events of a kind each agent had in the last step.
    fn count<'py>(&self, py: Python<'py>, event: &str) -> PyResult<Bound<'py, PyBytes>> {
        let agents = self.rules.agents.len();
        let mut counts = vec![0; self.events.len() * agents];
        for (counts, events) in counts.chunks_mut(agents).zip(&self.events) {
            let of_kind = events.iter().filter(|(_, kind)| kind.name() == event);
            of_kind.for_each(|(agent, _)| counts[*agent] += 1);
        }
        to_bytes(py, &counts, i64::to_ne_bytes)
    }

    /// A field of the same objects in each world, and its width.
    fn column<'py>(
        &self,
        objects: &Selection,
        field: &Bound<'py, PyAny>,
    ) -> Outcome<(Bound<'py, PyBytes>, usize)> {
        self.process.check()?;
        let (py, field): (_, Field) = (field.py(), values::read(field)?);
        let mut numbers = Vec::new();
        for engine in self.engines.iter().flatten() {
            let world = &engine.home.visit_from_this_process(py)?.simulation;
            for handle in &objects.handles {
                let read = |object: Object<'_>| self.rules.gauge.read(field, object.kinematics());
                numbers.extend(&world.get(*handle).map_or([f64::NAN; 4], read)[..field.width()]);
            }
        }
        Ok((to_bytes(py, &numbers, f64::to_ne_bytes)?, field.width()))
    }
}
