//! Studies, for theatrum/_studies.py, and their runs on other machines, for theatrum/_dask.py.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use pyo3::prelude::*;
use theatrum::Fault;
use theatrum::study::{self, Cluster, Design, Outcome as Row, Plan, Recipe};

use crate::builder::Builder;
use crate::errors::{Failure, Outcome};
use crate::values;

#[pyclass(module = "theatrum._native", frozen)]
pub struct Study(Arc<study::Study>);

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Fault> {
    let remedy = "install the same release of Theatrum everywhere";
    serde_json::from_str(text)
        .map_err(|error| Fault::new(format!("a message is garbled: {error}"), remedy))
}

#[pymethods]
impl Study {
    #[new]
    fn new(
        py: Python<'_>,
        builder: &Builder,
        plan: &Bound<'_, PyAny>,
        output: PathBuf,
    ) -> Outcome<Self> {
        let plan: Plan = values::read(plan)?;
        let study =
            py.detach(|| study::Study::open(builder.0.clone(), Design::of(plan)?, &output))?;
        Ok(Self(study.into()))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().into()
    }

    fn progress(&self) -> (usize, usize) {
        self.0.progress()
    }

    fn pending(&self) -> Vec<usize> {
        self.0.pending()
    }

    /// An exception from `glance` stops the runs.
    fn run(&self, py: Python<'_>, glance: Py<PyAny>) -> Outcome {
        let mut raised = Ok(());
        let mut goes_on = || {
            raised =
                Python::attach(|py| py.check_signals().and_then(|()| glance.call0(py).map(drop)));
            raised.is_ok()
        };
        py.detach(|| self.0.run(&mut goes_on))?;
        Ok(raised?)
    }

    /// Takes what a [`Runner`] gave.
    fn record(&self, outcome: &str) -> Outcome {
        Ok(self.0.record(&from_json(outcome)?)?)
    }

    /// As JSON, with each file and the place of its copy.
    fn recipe(&self, py: Python<'_>) -> Outcome<(String, Vec<(PathBuf, PathBuf)>)> {
        let recipe = py.detach(|| self.0.recipe());
        let unsendable =
            |error| Fault::new(format!("the study cannot be sent: {error}"), "rename that file");
        let text = serde_json::to_string(&recipe).map_err(unsendable)?;
        Ok((text, recipe.files().map(|(file, copy)| (file.to_owned(), copy)).collect()))
    }

    /// Gives the headings and the rows, and the report's file.
    fn finish(&self, py: Python<'_>) -> Outcome<(Vec<Vec<String>>, PathBuf)> {
        let outcomes = py.detach(|| self.0.finish())?;
        Ok((self.0.runner().table(&outcomes), self.0.report()))
    }

    fn close(&self) {
        self.0.close();
    }

    fn command(&self, row: usize) -> Outcome<String> {
        Ok(self.0.runner().command_of_row(row)?)
    }
}

#[pyclass(module = "theatrum._native", frozen)]
pub struct Runner(study::Runner);

#[pymethods]
impl Runner {
    #[new]
    fn new(builder: &Builder, recipe: &str, folder: PathBuf) -> Outcome<Self> {
        Ok(Self(from_json::<Recipe>(recipe)?.runner(builder.0.clone(), &folder)?))
    }

    /// Gives its outcome as JSON.
    fn run(&self, py: Python<'_>, run: usize) -> Outcome<String> {
        self.0.command_of_row(run.saturating_add(1))?;
        let outcome: Option<Row> = py.detach(|| self.0.run(run, &AtomicBool::new(false)));
        Ok(serde_json::json!(outcome).to_string())
    }
}

/// `share(address, study)` gives a generator, which yields now and then until all runs are done.
pub fn cluster(share: Py<PyAny>) -> Cluster {
    Arc::new(move |address, study, goes_on| {
        Python::attach(|py| {
            let mut follow = || -> Outcome {
                let steps = share.bind(py).call1((address, Study(study.clone())))?;
                for step in steps.try_iter()? {
                    step?;
                    if !goes_on() {
                        steps.call_method0("close")?;
                    }
                }
                Ok(())
            };
            follow().map_err(|Failure(exception)| {
                let told = |key| exception.value(py).getattr(key)?.extract::<String>();
                told("cause")
                    .and_then(|cause| Ok(Fault::new(cause, told("remedy")?)))
                    .unwrap_or_else(|_| {
                        let remedy = "check the cluster, and give the same command to go on";
                        Fault::new(format!("Dask raised {exception}"), remedy)
                    })
            })
        })
    })
}
