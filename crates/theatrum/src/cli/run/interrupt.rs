//! Ctrl-C and SIGTERM, which end a run after its frame so that files are closed properly.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use theatrum_core::Fault;

use crate::cli::console;

static IS_RAISED: AtomicBool = AtomicBool::new(false);

/// With a host program's own test, in place of the signals.
#[derive(Clone)]
pub(in crate::cli) struct Interrupt(Option<Rc<dyn Fn() -> bool>>);

impl Interrupt {
    /// A process has one handler, which each stage of a command may ask for.
    pub fn catch() -> Self {
        static CAUGHT: Once = Once::new();
        let handler = || {
            // A second signal is the way out of a frame that does not end.
            if IS_RAISED.swap(true, Ordering::Relaxed) {
                std::thread::sleep(std::time::Duration::from_secs(3));
                std::process::exit(1);
            }
        };
        CAUGHT.call_once(|| {
            if let Err(error) = ctrlc::set_handler(handler) {
                console::note(format_args!(
                    "warning: Ctrl-C will not close the output files properly: {error}"
                ));
            }
        });
        Self(None)
    }

    /// It stays raised once the test has passed.
    pub fn when(test: impl Fn() -> bool + 'static) -> Self {
        let is_raised = Cell::new(false);
        Self(Some(Rc::new(move || {
            is_raised.set(is_raised.get() || test());
            is_raised.get()
        })))
    }

    pub fn is_raised(&self) -> bool {
        self.0.as_ref().map_or_else(|| IS_RAISED.load(Ordering::Relaxed), |test| test())
    }

    /// For work that is of no use unless it is whole.
    pub fn check(&self) -> Result<(), Fault> {
        let fault = || Fault::new("it was interrupted, and nothing was written", "run it again");
        if self.is_raised() { Err(fault()) } else { Ok(()) }
    }
}
