//! Predicates that may call Python, and lists of what passes them.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use theatrum::{Fault, Object, Predicate, WorldView};
use theatrum_core::value::{MAX_DEPTH, too_deep};

use crate::errors::Outcome;
use crate::loan;
use crate::notices::{Notice, Notices};
use crate::values::{self, Handle};

#[pyclass(module = "theatrum._native", frozen)]
pub struct List(pub theatrum::List);

/// Reads a predicate's data. It may hold functions if there are `notices` for their exceptions.
pub fn read(
    data: &Bound<'_, PyAny>,
    notices: Option<&Notices>,
    depth: usize,
) -> Outcome<Predicate> {
    if depth > MAX_DEPTH {
        return Err(too_deep().into());
    } else if data.is_callable() {
        let remedy = "register it under `predicates`, and use `Predicate.named`";
        let refusal =
            || Fault::new("a behaviour's predicate must have a name, to be saved", remedy);
        return Ok(unnamed(data.clone().unbind(), notices.ok_or_else(refusal)?.clone()));
    }
    let table = data.cast::<PyDict>().ok().filter(|table| table.len() == 1);
    let Some((key, inner)) = table.and_then(|table| table.iter().next()) else {
        return values::read(data);
    };
    let several = || -> Outcome<Vec<_>> {
        inner.try_iter()?.map(|one| read(&one?, notices, depth + 1)).collect()
    };
    match key.extract::<String>().unwrap_or_default().as_str() {
        "not" => Ok(!read(&inner, notices, depth + 1)?),
        "all" => Ok(Predicate::all(several()?)),
        "any" => Ok(Predicate::any(several()?)),
        _ => values::read(data),
    }
}

/// Only the script holds it, so its exception need not stop the run.
fn unnamed(test: Py<PyAny>, notices: Notices) -> Predicate {
    Predicate::closure(move |object, world| {
        let answer = || {
            loan::call(|py| {
                let ask = |view| test.bind(py).call1((view, Handle(object.handle())))?.is_truthy();
                Ok(loan::lend(world, None, ask))
            })
        };
        let note = |exception| notices.push(Notice::Exception(object.name().into(), exception));
        !notices.has_exception() && answer().is_ok_and(|answer| answer.map_err(note) == Ok(true))
    })
}

pub fn named(
    name: String,
    test: Py<PyAny>,
) -> impl Fn(Object<'_>, &WorldView) -> bool + Send + Sync + 'static {
    move |object, world| {
        let answer = loan::call_for(("predicate", &name), (object, world), None, |py, view| {
            Ok(test.bind(py).call1((view, Handle(object.handle())))?.is_truthy()?)
        });
        answer == Some(true)
    }
}
