//! Calling the user's code from inside a frame, with the world on loan until it returns.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use scoped_tls_hkt::scoped_thread_local;
use theatrum::{Error, Fault, Object, WorldView};

use crate::acts::Actor;
use crate::errors::{Failure, Outcome, carry};
use crate::view::View;

/// How long the interpreter's exit waits for other threads to leave the user's code.
const FAREWELL: Duration = Duration::from_secs(5);

static LOANS: AtomicU64 = AtomicU64::new(0);
static CALLS: AtomicUsize = AtomicUsize::new(0);
static EXITING: OnceLock<ThreadId> = OnceLock::new();

#[derive(Clone, Copy)]
struct Lent<'a> {
    loan: Loan,
    world: &'a WorldView,
}

scoped_thread_local!(static LENT: for<'a> Lent<'a>);
scoped_thread_local!(static mut ACTOR: for<'a> &'a mut (dyn Actor + 'a));

/// The right to read a world, on one thread and during one call.
#[derive(Clone, Copy, PartialEq)]
pub struct Loan {
    number: u64,
    can_act: bool,
}

impl Loan {
    pub fn read<R>(self, work: impl FnOnce(&WorldView) -> Outcome<R>) -> Outcome<R> {
        if is_open() && LENT.with(|lent| lent.loan == self) {
            return LENT.with(|lent| work(lent.world));
        }
        Err(Failure::new(
            "StaleError",
            "this came from a call that has returned, or that is on another thread",
            "use it only within that call; a behaviour keeps objects in `tick.state`",
        ))
    }

    pub fn act<R>(self, work: impl FnOnce(&mut dyn Actor) -> Result<R, Error>) -> Outcome<R> {
        self.read(|_| Ok(()))?;
        if self.can_act && ACTOR.is_set() {
            return Ok(ACTOR.with(|actor| work(actor))?);
        }
        let cause = "a predicate may only read objects, and may not use lists";
        Err(Failure::new("ReadOnlyError", cause, "do this in a behaviour"))
    }
}

/// Whether this thread is running code that the engine called.
pub fn is_open() -> bool {
    LENT.is_set()
}

/// Runs the user's code, unless the interpreter is about to end this thread in the middle of it.
pub fn call<R>(work: impl FnOnce(Python<'_>) -> Result<R, Fault>) -> Result<R, Fault> {
    CALLS.fetch_add(1, SeqCst);
    let may_call = EXITING.get().is_none_or(|exiting| *exiting == thread::current().id());
    let outcome = may_call.then(|| Python::try_attach(work)).flatten();
    CALLS.fetch_sub(1, SeqCst);
    outcome.unwrap_or_else(|| Err(Fault::new("Python is exiting", "join this thread first")))
}

/// For `atexit`. A daemon thread that Python ends with Rust below it would abort the process.
#[pyfunction]
pub fn end_calls(py: Python<'_>) {
    EXITING.get_or_init(|| thread::current().id());
    py.detach(|| {
        let began = Instant::now();
        while CALLS.load(SeqCst) > 0 && began.elapsed() < FAREWELL {
            thread::sleep(Duration::from_millis(1));
        }
    });
}

pub fn lend<R>(
    world: &WorldView,
    actor: Option<&mut dyn Actor>,
    work: impl FnOnce(View) -> R,
) -> R {
    let loan = Loan { number: LOANS.fetch_add(1, SeqCst), can_act: actor.is_some() };
    LENT.set(Lent { loan, world }, || match actor {
        Some(actor) => ACTOR.set(actor, || work(View::on_loan(loan))),
        None => work(View::on_loan(loan)),
    })
}

/// Calls a registered behaviour or predicate for an object. An exception stops the run, and after
/// that nothing more is called.
pub fn call_for<R>(
    (sort, name): (&str, &str),
    (object, world): (Object<'_>, &WorldView),
    actor: Option<&mut dyn Actor>,
    work: impl FnOnce(Python<'_>, View) -> Outcome<R>,
) -> Option<R> {
    if world.failure().is_some() {
        return None;
    }
    let outcome = call(|py| {
        lend(world, actor, |view| work(py, view)).map_err(|Failure(exception)| {
            carry(py, &format!("the {sort} {name:?}"), Some(object.name()), exception)
        })
    });
    outcome.map_err(|fault| world.stop(Error::Raised { object: object.name().into(), fault })).ok()
}
