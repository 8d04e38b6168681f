//! Calling users' code, and turning its panic into an error that names the culprit.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Error;

thread_local! {
    static IS_IN_SIMULATION: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is running a part, a predicate or a transfer, and not the host's own code.
pub(crate) fn is_in_simulation() -> bool {
    IS_IN_SIMULATION.get()
}

/// Runs the code of the `sort` of thing that is registered as `name`. `object` is asked only after a panic.
#[inline]
pub(crate) fn guarded<R>(
    sort: &'static str,
    name: &str,
    object: impl FnOnce() -> String,
    work: impl FnOnce() -> R,
) -> Result<R, Error> {
    let outer = IS_IN_SIMULATION.replace(true);
    // After a panic the world refuses to step, so nothing goes on from a half-done write.
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_IN_SIMULATION.set(outer);
    outcome.map_err(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Error::Panicked {
            object: object(),
            sort,
            name: name.to_owned(),
            message: message.unwrap_or("no message").to_owned(),
        }
    })
}
