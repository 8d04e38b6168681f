//! The engine's errors as the exceptions of `theatrum._errors`.

use std::sync::Mutex;

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use theatrum::{Diagnostic, Diagnostics, Error, Fault};

use crate::lock;

/// An error is never asked for if it only caused a warning, so the oldest are let go.
const MOST_KEPT: usize = 16;

/// Exceptions that are on their way through the engine, each with the words that stand for it there.
static RAISED: Mutex<Vec<Raised>> = Mutex::new(Vec::new());

struct Raised {
    words: String,
    /// The name of the object that it was raised for, if it has stopped a run.
    object: Option<String>,
    exception: PyErr,
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// An exception that `?` can make of any of the engine's errors.
pub struct Failure(pub PyErr);

impl Failure {
    pub fn new(class: &str, cause: impl AsRef<str>, remedy: &str) -> Self {
        Self::of(class, (cause.as_ref(), remedy))
    }

    fn of(class: &str, arguments: impl for<'py> PyCallArgs<'py>) -> Self {
        Python::attach(|py| {
            let make = || py.import("theatrum._errors")?.getattr(class)?.call1(arguments);
            Self(make().map_or_else(|error| error, PyErr::from_value))
        })
    }

    fn caused_by(self, cause: Option<Raised>) -> Self {
        if cause.is_some() {
            Python::attach(|py| self.0.set_cause(py, cause.map(|cause| cause.exception)));
        }
        self
    }
}

/// A fault that stands for an exception in the user's code, and is turned back into it on the way out.
pub fn carry(py: Python<'_>, culprit: &str, object: Option<&str>, exception: PyErr) -> Fault {
    let owner = object.map(|object| format!(" of {object:?}")).unwrap_or_default();
    let cause = format!("{culprit}{owner} raised {exception}");
    let traceback = exception.traceback(py).and_then(|traceback| traceback.format().ok());
    // The innermost line that is the user's.
    let is_own = |place: &&str| place.replace('\\', "/").contains("/theatrum/_");
    let places = traceback.iter().flat_map(|text| text.lines().rev());
    let place = places.filter_map(|line| line.strip_prefix("  File ")).find(|it| !is_own(it));
    let remedy = place.map_or("mend that".to_owned(), |place| format!("look at {place}"));
    let _oldest = {
        let mut raised = lock(&RAISED);
        raised.push(Raised { words: cause.clone(), object: object.map(Into::into), exception });
        (raised.len() > MOST_KEPT).then(|| raised.remove(0))
    };
    Fault::new(cause, remedy)
}

fn carried_by(cause: &str) -> Option<Raised> {
    let mut raised = lock(&RAISED);
    let index = raised.iter().rposition(|raised| cause.contains(&raised.words))?;
    Some(raised.remove(index))
}

/// Prints the tracebacks of exceptions that the command line has only named.
pub fn print_carried(py: Python<'_>) {
    let raised = std::mem::take(&mut *lock(&RAISED));
    raised.iter().for_each(|raised| raised.exception.display(py));
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let class = match &error {
            Error::UnknownName(_) => "UnknownNameError",
            Error::StaleHandle => "StaleError",
            Error::Remote(_) => "ReadOnlyError",
            Error::Raised { .. } => "BehaviourError",
            Error::Panicked { .. }
            | Error::ConnectionFailed(_)
            | Error::TerrainFailed(_)
            | Error::RecordingFailed(_) => "RunError",
            _ => "InvalidError",
        };
        let fault = error.fault();
        let failure = match &error {
            Error::Raised { object, .. } => {
                Self::of(class, (fault.cause(), fault.remedy(), object.as_str()))
            }
            _ => Self::new(class, fault.located_cause(), fault.remedy()),
        };
        failure.caused_by(carried_by(fault.cause()))
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Error::from(fault).into()
    }
}

impl From<Diagnostics> for Failure {
    fn from(report: Diagnostics) -> Self {
        let row = |fault: &Diagnostic| {
            let (cause, remedy) = (fault.cause().to_owned(), fault.remedy().to_owned());
            (cause, remedy, fault.file().map(str::to_owned), fault.line())
        };
        let faults: Vec<_> = report.faults().iter().map(row).collect();
        let exception = faults.iter().find_map(|fault| carried_by(&fault.0));
        let failure = match (exception.as_ref().and_then(|it| it.object.as_deref()), &faults[..]) {
            (Some(object), [(cause, remedy, ..)]) => {
                Self::of("BehaviourError", (cause, remedy, object))
            }
            _ => Self::of("FileError", (report.to_string(), faults)),
        };
        failure.caused_by(exception)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Diagnostics::from(fault).into()
    }
}

impl From<PyErr> for Failure {
    fn from(exception: PyErr) -> Self {
        Self(exception)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
