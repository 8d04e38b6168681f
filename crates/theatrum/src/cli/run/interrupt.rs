//! Ctrl-C and SIGTERM, which end a run after its frame so that files are closed properly.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cli::console;

pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn catch() -> Self {
        let raised = Arc::new(AtomicBool::new(false));
        let flag = raised.clone();
        let handler = move || {
            // A second signal is the way out of a frame that does not end.
            if flag.swap(true, Ordering::Relaxed) {
                std::thread::sleep(std::time::Duration::from_secs(3));
                std::process::exit(1);
            }
        };
        if let Err(error) = ctrlc::set_handler(handler) {
            console::note(format_args!(
                "warning: Ctrl-C will not close the output files properly: {error}"
            ));
        }
        Self(raised)
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
