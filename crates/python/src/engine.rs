//! Stepping a simulation and commanding it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use theatrum::{Error, Fault, Forks, Simulation, Value, json};
use theatrum_core::MAX_OBJECTS;

use crate::acts::event_kind;
use crate::arrays::Selection;
use crate::behaviour::Parcel;
use crate::builder::Checkpoint;
use crate::errors::{Failure, Outcome};
use crate::history::History;
use crate::home::Home;
use crate::notices::{self, Notice, Notices, Subscription};
use crate::running::Running;
use crate::values::{self, Handle, Rows};
use crate::view::View;
use crate::viewer::Viewer;
use crate::{fields, lock, predicates};

/// Stepping comes back to Python this often, for Ctrl-C and for other threads.
const SLICE: Duration = Duration::from_millis(20);

#[pyclass(module = "theatrum._native", frozen, from_py_object)]
#[derive(Clone)]
pub struct Engine {
    pub home: Arc<Home>,
    pub notices: Notices,
}

impl Engine {
    pub fn new(simulation: Simulation) -> Self {
        Self { home: Arc::new(Home::new(Running::new(simulation))), notices: Notices::default() }
    }

    /// Lets other Python threads run meanwhile, as the engine's own may need to.
    fn detached<R: Send, E: Send + Into<Failure>>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Running) -> Result<R, E> + Send,
    ) -> Outcome<R> {
        let running = &mut *self.home.visit(py)?;
        py.detach(|| work(running)).map_err(Into::into)
    }

    fn teller(&self, number: u64) -> impl Fn(Value) + Send + use<> {
        let notices = self.notices.clone();
        move |news| notices.push(Notice::News(number, news))
    }
}

#[pymethods]
impl Engine {
    fn view(&self) -> View {
        View::at_home(self.home.clone(), self.notices.clone())
    }

    fn about<'py>(&self, py: Python<'py>, key: &str) -> Outcome<Bound<'py, PyAny>> {
        let simulation = &self.home.visit(py)?.simulation;
        let control = simulation.run_control();
        let answer = match key {
            "duration" => json!(simulation.duration()),
            "threads" => json!(simulation.threads()),
            "warnings" => json!(simulation.warnings()),
            "network_status" => json!(simulation.network_status()),
            "clock" => json!([
                control.is_paused(),
                control.pace().factor(),
                control.frames_owed(),
                simulation.is_connected(),
                simulation.is_held(),
            ]),
            _ => Value::Null,
        };
        values::plain(py, &answer)
    }

    /// Runs up to so many frames, and tells how many. It stops early if there is a notice.
    fn step(&self, py: Python<'_>, frames: u64, stops_at_ending: bool) -> Outcome<u64> {
        self.detached(py, |running| {
            let (began, mut done) = (Instant::now(), 0);
            while done < frames && !(stops_at_ending && running.simulation.ending().is_some()) {
                running.step()?;
                done += 1;
                if !self.notices.is_empty() || began.elapsed() > SLICE {
                    break;
                }
            }
            Ok::<_, Error>(done)
        })
    }

    fn exchange(&self, py: Python<'_>) -> Outcome {
        self.detached(py, |running| running.followed(Simulation::exchange))
    }

    fn apply(&self, command: &Bound<'_, PyAny>) -> Outcome<Option<Handle>> {
        let written = values::to_value(command)?;
        Ok(self.home.visit(command.py())?.apply(&written)?.map(Handle))
    }

    /// Applies a command for each row, to its own of the `objects` if there are any.
    fn apply_each(
        &self,
        commands: &Bound<'_, PyAny>,
        count: usize,
        objects: Option<&Selection>,
    ) -> Outcome<Selection> {
        let mut rows = Rows::read(commands)?;
        self.detached(commands.py(), |running| {
            if objects.is_none() && count > MAX_OBJECTS - running.simulation.len() {
                return Err(Error::TooManyObjects);
            }
            let mut concerned = Vec::new();
            for row in 0..count {
                let command = rows.take(row);
                if let Some(object) = objects.and_then(|objects| objects.handles.get(row)) {
                    command["object"] = json!(object);
                }
                concerned.extend(running.apply(command).map_err(|error| match error {
                    Error::Invalid(fault) | Error::UnknownName(fault) if count > 1 => {
                        let path = std::iter::once(row.into()).chain(fault.path().iter().cloned());
                        let path = path.collect();
                        fault.at(path).into()
                    }
                    other => other,
                })?);
            }
            Ok(Selection::new(concerned))
        })
    }

    fn state_hash(&self, py: Python<'_>) -> Outcome<u64> {
        self.detached(py, |running| Ok::<_, Error>(running.simulation.state_hash()))
    }

    fn checkpoint(&self, py: Python<'_>) -> Outcome<Checkpoint> {
        self.detached(py, |running| running.simulation.checkpoint().map(Checkpoint))
    }

    fn fork(&self, py: Python<'_>, seed: Option<u64>) -> Outcome<Self> {
        let fork = |running: &mut Running| Ok(Forks::of(&running.simulation)?.make(seed)?);
        self.detached::<_, Error>(py, fork).map(Self::new)
    }

    fn record(&self, py: Python<'_>, file: PathBuf) -> Outcome {
        self.detached(py, |running| {
            running.check_is_own()?;
            running.simulation.record(file)
        })
    }

    fn finish_recording(&self, py: Python<'_>) -> Outcome {
        self.detached(py, |running| running.simulation.finish_recording())
    }

    fn connect_dis(&self, py: Python<'_>) -> Outcome {
        self.detached(py, |running| running.connect("DIS", Simulation::connect_dis))
    }

    fn connect_hla(&self, py: Python<'_>) -> Outcome {
        self.detached(py, |running| running.connect("HLA", Simulation::connect_hla))
    }

    fn disconnect(&self, py: Python<'_>) -> Outcome {
        self.detached(py, |Running { simulation, connections, .. }| {
            connections.drain(..).for_each(|connection| simulation.disconnect(connection));
            Ok::<_, Error>(())
        })
    }

    fn close(&self, py: Python<'_>) -> Outcome {
        let visit = self.home.visit(py)?;
        visit.check_is_own()?;
        let running = visit.take();
        Ok(py.detach(move || { running }.simulation.finish_recording())?)
    }

    /// Gives its address.
    fn open_viewer(&self, py: Python<'_>, port: u16) -> Outcome<String> {
        self.detached(py, |running| {
            running.check_is_own()?;
            let viewer = running.viewer.insert(Viewer::open(&running.simulation, port)?);
            Ok::<_, Fault>(viewer.url().to_owned())
        })
    }

    fn attend_viewer(&self, py: Python<'_>, achieved_speed: f64) -> Outcome {
        self.detached(py, |Running { simulation, viewer, .. }| {
            viewer.iter_mut().for_each(|viewer| viewer.attend(simulation, achieved_speed));
            Ok::<_, Error>(())
        })
    }

    fn close_viewer(&self, py: Python<'_>) -> Outcome {
        self.detached(py, |running| {
            running.viewer = None;
            Ok::<_, Error>(())
        })
    }

    fn events(&self, py: Python<'_>) -> Outcome<Parcel> {
        let Running { simulation, event_time, .. } = &*self.home.visit(py)?;
        let describe = |event| notices::describe(event, *event_time);
        Ok(Parcel(simulation.events().iter().map(describe).collect()))
    }

    fn keep_history(&self, py: Python<'_>, every: Option<f64>) -> Outcome<History> {
        let (mut running, history) = (self.home.visit(py)?, History::new(every));
        lock(&history.0).sample(&running.simulation);
        running.logs.push(Arc::downgrade(&history.0));
        Ok(history)
    }

    fn next_notice(&self, py: Python<'_>) -> PyResult<Option<(u64, Parcel)>> {
        self.notices.next().map(|notice| notice.open(py)).transpose()
    }

    fn on_added(&self, py: Python<'_>, number: u64) -> Outcome<Subscription> {
        let (tell, world) = (self.teller(number), &mut self.home.visit(py)?.simulation);
        Ok(Subscription { _life: world.on_added(move |object, _| tell(json!(object.handle()))) })
    }

    fn on_removed(&self, py: Python<'_>, number: u64) -> Outcome<Subscription> {
        let (tell, world) = (self.teller(number), &mut self.home.visit(py)?.simulation);
        let life = world.on_removed(move |object, world| {
            tell(json!([object.handle(), fields::describe_fully(object, world)]))
        });
        Ok(Subscription { _life: life })
    }

    fn on_event(&self, py: Python<'_>, number: u64, kind: &str) -> Outcome<Subscription> {
        let (tell, world) = (self.teller(number), &mut self.home.visit(py)?.simulation);
        let life = world.on_event(event_kind(kind)?, move |event, world| {
            // An event has the time at which its frame began.
            tell(notices::describe(event, world.frame().saturating_sub(1) as f64 / world.rate()))
        });
        Ok(Subscription { _life: life })
    }

    fn watch(
        &self,
        number: u64,
        object: Handle,
        predicate: &Bound<'_, PyAny>,
        every: f64,
    ) -> Outcome<Subscription> {
        let (tell, test) =
            (self.teller(number), predicates::read(predicate, Some(&self.notices), 0)?);
        let world = &mut self.home.visit(predicate.py())?.simulation;
        let life = world.watch(object.0, &test, every, move |it, _| tell(json!(it.handle())))?;
        Ok(Subscription { _life: life })
    }
}
