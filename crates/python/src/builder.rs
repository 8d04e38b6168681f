//! Loading, with the user's kinds.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use theatrum::{Diagnostics, Fault, Role, Simulation, SimulationBuilder, Value};
use theatrum_core::value::{self, Table};

use crate::behaviour::{Script, Scripted};
use crate::engine::Engine;
use crate::errors::{self, Outcome};
use crate::group::{Member, Membership};
use crate::{predicates, studies, values};

#[pyclass(module = "theatrum._native", frozen)]
pub struct Builder(pub SimulationBuilder);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    seed: Option<u64>,
    threads: Option<usize>,
    set: Vec<(String, String)>,
    archives: Vec<PathBuf>,
    definitions: Vec<(String, String)>,
    config: Option<PathBuf>,
    cache: Option<PathBuf>,
    hla_adapter: Option<PathBuf>,
    dis_app: Option<(u16, u16)>,
    own: Vec<String>,
    peers: usize,
    components: BTreeMap<String, Table>,
}

/// The value of a component that Python has declared.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Declared(Table);

impl Declared {
    /// Keys that are left out have their defaults, and each value is of its default's sort.
    fn read(written: &Value, defaults: &Table) -> Result<Self, Fault> {
        let written: Table = value::read(written)?;
        value::check_keys(&written, defaults.keys().map(String::as_str))?;
        let entry = |(key, default): (&String, &Value)| {
            let given = value::entry(&written, key).unwrap_or(default);
            let read = match default {
                Value::Number(number) if number.is_f64() => {
                    value::read::<f64>(given).map(Into::into)
                }
                Value::Number(_) => value::read::<i64>(given).map(Into::into),
                Value::Bool(_) => value::read::<bool>(given).map(Into::into),
                Value::String(_) => value::read::<String>(given).map(Into::into),
                Value::Array(_) => value::read::<Vec<Value>>(given).map(Into::into),
                Value::Object(_) => value::read::<Table>(given).map(Into::into),
                Value::Null => Ok(given.clone()),
            };
            Ok((key.clone(), read.map_err(|fault| fault.under(key.as_str()))?))
        };
        defaults.iter().map(entry).collect::<Result<_, _>>().map(Self)
    }
}

#[pymethods]
impl Builder {
    /// Each behaviour has its name, whether it is for a group, and what makes its runner.
    #[new]
    fn new(
        options: &Bound<'_, PyAny>,
        behaviours: Vec<(String, bool, Py<PyAny>)>,
        predicates: Vec<(String, Py<PyAny>)>,
    ) -> Outcome<Self> {
        let options: Options = values::read(options)?;
        let mut builder = Simulation::builder().peers(options.peers);
        builder = options.seed.into_iter().fold(builder, SimulationBuilder::seed);
        builder = options.threads.into_iter().fold(builder, SimulationBuilder::threads);
        builder = options.archives.into_iter().fold(builder, SimulationBuilder::archive);
        builder = options.config.into_iter().fold(builder, SimulationBuilder::config);
        builder = options.cache.into_iter().fold(builder, SimulationBuilder::cache);
        builder = options.hla_adapter.into_iter().fold(builder, SimulationBuilder::hla_adapter);
        builder = options.own.into_iter().fold(builder, SimulationBuilder::own);
        for (key, value) in options.set {
            builder = builder.set(&key, value);
        }
        for (address, text) in options.definitions {
            builder = builder.definition(&address, &text);
        }
        if let Some((site, application)) = options.dis_app {
            builder = builder.dis_app(site, application);
        }
        if behaviours.iter().any(|(_, is_for_group, _)| *is_for_group) {
            builder = builder.component::<Membership>("group")?;
        }
        for (name, defaults) in options.components {
            let read = move |written: &Value| Declared::read(written, &defaults);
            builder = builder.register(|kinds| kinds.foreign_component(&name, read))?;
        }
        for (name, is_for_group, factory) in behaviours {
            let own_name = name.clone();
            let read = move |settings: &Value| Script::new(&own_name, &factory, settings);
            builder = builder.register(|kinds| match is_for_group {
                true => kinds.foreign_part::<Member>(Role::Behaviour, &name, read),
                false => kinds.foreign_part::<Scripted>(Role::Behaviour, &name, read),
            })?;
        }
        for (name, test) in predicates {
            builder = builder.closure(&name, predicates::named(name.clone(), test))?;
        }
        Ok(Self(builder))
    }

    fn load(&self, py: Python<'_>, scenario: PathBuf) -> Outcome<Engine> {
        start(py, || self.0.load(scenario))
    }

    fn load_toml(&self, py: Python<'_>, text: &str) -> Outcome<Engine> {
        start(py, || self.0.load_toml(text))
    }

    fn resume(&self, py: Python<'_>, checkpoint: &Checkpoint) -> Outcome<Engine> {
        start(py, || self.0.resume(&checkpoint.0))
    }

    /// Gives the exit status.
    fn run_command_line(&self, py: Python<'_>, arguments: Vec<OsString>, share: Py<PyAny>) -> u8 {
        let builder = self.0.clone().cluster(studies::cluster(share));
        let status = py.detach(|| builder.run_command_line_with(arguments));
        errors::print_carried(py);
        (0..=u8::MAX).find(|number| ExitCode::from(*number) == status).unwrap_or(1)
    }
}

fn start(
    py: Python<'_>,
    load: impl FnOnce() -> Result<Simulation, Diagnostics> + Send,
) -> Outcome<Engine> {
    let simulation = py.detach(load)?;
    match simulation.failure() {
        Some(error) => Err(error.clone().into()),
        None => Ok(Engine::new(simulation)),
    }
}

#[pyclass(module = "theatrum._native", frozen)]
pub struct Checkpoint(pub theatrum::Checkpoint);

#[pymethods]
impl Checkpoint {
    fn time(&self) -> f64 {
        self.0.time()
    }

    fn save(&self, py: Python<'_>, file: PathBuf) -> Outcome {
        Ok(py.detach(|| self.0.save(file))?)
    }
}
