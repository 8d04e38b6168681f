//! What the user sees in the terminal: results on standard output, all else on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// Work that is done sooner than this shows no progress.
const QUICK: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);

// Unlike `println!`, these two do not panic when the reader has gone, as `head` does.
pub(super) fn result(text: impl Display) {
    drop(writeln!(io::stdout(), "{text}"));
}

pub(super) fn note(text: impl Display) {
    // In one write, so that a script that waits for a line never sees half of it.
    drop(io::stderr().write_all(format!("{text}\n").as_bytes()));
}

/// A bar that appears in a terminal once work has taken a while, and leaves no trace.
pub(super) struct Progress {
    label: &'static str,
    unit: &'static str,
    next_draw: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(label: &'static str, unit: &'static str) -> Self {
        Self { label, unit, next_draw: Instant::now() + QUICK, bar: None }
    }

    /// With no `total`, only the count is shown.
    pub fn show(&mut self, done: u64, total: Option<u64>) {
        let now = Instant::now();
        if now < self.next_draw {
            return;
        }
        self.next_draw = now + REDRAW;
        let (label, unit) = (self.label, self.unit);
        let bar = self.bar.get_or_insert_with(|| {
            let template = match total {
                Some(_) => format!(
                    "{label} {{wide_bar}} {{human_pos}} of {{human_len}} {unit}, {{eta}} left"
                ),
                None => format!("{label}: {{human_pos}} {unit}"),
            };
            let style =
                ProgressStyle::with_template(&template).expect("the template is well formed");
            ProgressBar::new(total.unwrap_or(u64::MAX)).with_style(style).with_position(done)
        });
        bar.set_position(done);
    }

    /// Prints a warning above the bar. Names from files cannot send the terminal codes.
    pub fn warn(&self, warning: &str) {
        let print = || note(format_args!("warning: {}", warning.replace(char::is_control, " ")));
        self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
