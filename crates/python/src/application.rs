//! The whole application under a script. Its loop owns the simulation, and puts it back in the
//! script's hands for the length of each callback.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use theatrum::{Application, Diagnostic, Diagnostics, Fault, Simulation};
use theatrum_core::Catalog;

use crate::builder::Builder;
use crate::engine::Engine;
use crate::errors::{Failure, Outcome};
use crate::loan;
use crate::running::Running;

/// Python is asked this often whether to stop.
const GLANCE: Duration = Duration::from_millis(20);

/// The script's side of the simulation that the application has.
struct Absent {
    /// Python's `Simulation`.
    wrapper: Py<PyAny>,
    engine: Engine,
    /// With a stand-in for the simulation.
    running: Box<Running>,
    /// Tells it from one that a menu has opened since. It outlasts a rewind.
    catalog: Arc<Catalog>,
}

/// `host` is the `_Host` of theatrum/_application.py.
struct Stage {
    host: Py<PyAny>,
    absent: RefCell<Option<Absent>>,
}

fn stand_in() -> Outcome<Simulation> {
    Ok(Simulation::builder().threads(1).empty()?)
}

impl Absent {
    /// Takes a simulation from the script.
    fn take(wrapper: &Bound<'_, PyAny>) -> Outcome<(Self, Simulation)> {
        let engine: Engine = wrapper.getattr("_engine")?.extract().map_err(PyErr::from)?;
        let (stand_in, mut running) = (stand_in()?, engine.home.visit(wrapper.py())?.take());
        let simulation = std::mem::replace(&mut running.simulation, stand_in);
        let catalog = simulation.catalog().clone();
        Ok((Self { wrapper: wrapper.clone().unbind(), engine, running, catalog }, simulation))
    }

    fn is_of(&self, simulation: &Simulation) -> bool {
        Arc::ptr_eq(&self.catalog, simulation.catalog())
    }
}

impl Stage {
    fn absent_for(&self, py: Python<'_>, simulation: &Simulation) -> Outcome<Absent> {
        if let Some(absent) = self.absent.take().filter(|absent| absent.is_of(simulation)) {
            return Ok(absent);
        }
        let wrapper = self.host.bind(py).call_method1("wrap", (Engine::new(stand_in()?),))?;
        Ok(Absent { catalog: simulation.catalog().clone(), ..Absent::take(&wrapper)?.0 })
    }

    fn lend<R>(
        &self,
        py: Python<'_>,
        simulation: &mut Simulation,
        work: impl FnOnce(&Py<PyAny>) -> R,
    ) -> Outcome<R> {
        let mut absent = self.absent_for(py, simulation)?;
        std::mem::swap(simulation, &mut absent.running.simulation);
        absent.running.is_lent = true;
        absent.engine.home.put(absent.running);
        let answer = work(&absent.wrapper);
        absent.running = loop {
            // Another of the script's threads may have it for a while.
            if let Ok(visit) = absent.engine.home.visit_from_this_process(py) {
                break visit.take();
            }
        };
        absent.running.is_lent = false;
        std::mem::swap(simulation, &mut absent.running.simulation);
        self.absent.replace(Some(absent));
        Ok(answer)
    }

    fn choose(
        &self,
        label: &str,
        open: Option<&mut Simulation>,
    ) -> Result<Option<Simulation>, Fault> {
        loan::call(|py| {
            let call = |open: Option<&Py<PyAny>>| {
                self.host.bind(py).call_method1("choose", (label, open.map(|it| it.bind(py))))
            };
            let choose = || -> Outcome<_> {
                let built = match open {
                    Some(open) => self.lend(py, open, |wrapper| call(Some(wrapper)))??,
                    None => call(None)?,
                };
                let taken = (!built.is_none()).then(|| Absent::take(&built)).transpose()?;
                let (absent, simulation) = taken.unzip();
                absent.into_iter().for_each(|absent| drop(self.absent.replace(Some(absent))));
                Ok(simulation)
            };
            choose().map_err(|Failure(exception)| {
                exception.display(py);
                let cause = format!("the entry {label:?} raised {exception}");
                Fault::new(cause, "the script's console has the traceback")
            })
        })
    }

    fn has_news(&self, simulation: &Simulation, time: f64) -> bool {
        let mut absent = self.absent.borrow_mut();
        let Some(absent) = absent.as_mut().filter(|it| it.is_of(simulation)) else { return false };
        absent.running.note_frame(simulation, time);
        !absent.engine.notices.is_empty()
    }

    /// The host keeps any exception, and then asks to stop.
    fn tell(&self, simulation: &mut Simulation) {
        drop(loan::call(|py| {
            let tell = |open: &Py<PyAny>| self.host.bind(py).call_method1("tell", (open,)).is_ok();
            Ok(self.lend(py, simulation, tell).is_ok())
        }));
    }

    fn should_stop(&self) -> bool {
        let ask = |py: Python<'_>| self.host.bind(py).call_method0("should_stop")?.is_truthy();
        loan::call(|py| Ok(ask(py).unwrap_or(true))).unwrap_or(true)
    }
}

fn assemble(
    mut application: Application,
    entries: &[[String; 3]],
    stage: &Rc<Stage>,
) -> Application {
    for [menu, label, description] in entries {
        let (stage, name) = (stage.clone(), label.clone());
        let choose = move |open: Option<&mut Simulation>| Ok(stage.choose(&name, open)?);
        application = application.entry(menu, label, description, choose);
    }
    let [greeter, stopper, looker, teller] = std::array::from_fn(|_| stage.clone());
    let asked = Cell::new(Instant::now());
    application
        .on_serving(move |url| {
            drop(loan::call(|py| Ok(greeter.host.bind(py).call_method1("greet", (url,)).is_ok())))
        })
        .stop_when(move || {
            let is_time = asked.get().elapsed() > GLANCE;
            is_time.then(|| asked.set(Instant::now())).is_some_and(|()| stopper.should_stop())
        })
        .after_frames(
            move |world, time| looker.has_news(world, time),
            move |open| teller.tell(open),
        )
}

/// Each entry is a menu, a label and a description. Gives the simulation that is open at the end.
#[pyfunction]
pub fn run_application(
    builder: &Builder,
    host: Bound<'_, PyAny>,
    flags: Vec<OsString>,
    entries: Vec<[String; 3]>,
    first: Option<Bound<'_, PyAny>>,
) -> Outcome<Option<Py<PyAny>>> {
    let application = || Application::new(builder.0.clone()).flags(&flags);
    // A wrong flag must not cost the script its simulation.
    if let Some(fault) = application().err().as_ref().and_then(|faults| faults.faults().first()) {
        return Err(Fault::new(Diagnostic::cause(fault), fault.remedy()).into());
    }
    let (py, host) = (host.py(), host.unbind());
    let (absent, first) = first.as_ref().map(Absent::take).transpose()?.unzip();
    let (stage, last) = py.detach(move || {
        let stage = Rc::new(Stage { host, absent: absent.into() });
        let last = assemble(application()?, &entries, &stage).run(first)?;
        Ok::<_, Diagnostics>((Rc::into_inner(stage), last))
    })?;
    let (Some(stage), Some(last)) = (stage, last) else { return Ok(None) };
    let Absent { wrapper, engine, mut running, .. } = stage.absent_for(py, &last)?;
    running.simulation = last;
    engine.home.put(running);
    Ok(Some(wrapper))
}
