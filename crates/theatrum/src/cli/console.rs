//! What the user sees in the terminal: results on standard output, all else on standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};
use theatrum_core::{Event, WorldView};
use theatrum_data::Diagnostic;

/// Work that is done sooner than this shows no progress.
const QUICK: Duration = Duration::from_millis(700);
/// A large scenario may have the same mistake in every entity.
pub(super) const MOST_WARNINGS: usize = 20;
const REDRAW: Duration = Duration::from_millis(100);

// Unlike `println!`, these two do not panic when the reader has gone, as `head` does.
pub(super) fn result(text: impl Display) {
    drop(writeln!(io::stdout(), "{text}"));
}

pub(super) fn note(text: impl Display) {
    // In one write, so that a script that waits for a line never sees half of it.
    drop(io::stderr().write_all(format!("{text}\n").as_bytes()));
}

/// Names from files cannot send the terminal codes.
fn warn(warning: &str) {
    note(format_args!("warning: {}", warning.replace(char::is_control, " ")));
}

pub(super) fn warn_once_each(warnings: &[String]) {
    let mut seen = BTreeSet::new();
    let mut distinct = warnings.iter().filter(|warning| seen.insert(*warning));
    distinct.by_ref().take(MOST_WARNINGS).for_each(|warning| warn(warning));
    match distinct.count() {
        0 => {}
        more => warn(&format!("and {more} more")),
    }
}

/// A warning event as a sentence about its object.
pub(super) fn warning_of(event: &Event, world: &WorldView) -> String {
    let name = world.name_of(event.object).unwrap_or_default();
    format!("{name} {}", event.reason.as_deref().unwrap_or_default()).trim_start().to_owned()
}

/// `1 route`, `2 entities`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::from(theatrum_record::unwritable(error)).in_file(path.display())
}

/// A line that names the stage of loading. It appears in a terminal after a while, and leaves no trace.
pub(super) struct LoadingBar(ProgressBar);

impl Default for LoadingBar {
    fn default() -> Self {
        let line = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            if let Some(total) = state.len().filter(|total| *total > 0) {
                _ = write!(out, ": {} of {total}", state.pos());
            }
        };
        let style = ProgressStyle::with_template("{spinner} Loading {msg}{count}")
            .expect("the template is well formed");
        let bar = ProgressBar::hidden()
            .with_style(style.with_key("count", line))
            .with_finish(ProgressFinish::AndClear);
        // A stage may be one long call, so the line is shown from another thread.
        let waiting = bar.downgrade();
        std::thread::spawn(move || {
            std::thread::sleep(QUICK);
            if let Some(bar) = waiting.upgrade().filter(|bar| !bar.is_finished()) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(REDRAW);
            }
        });
        Self(bar)
    }
}

impl LoadingBar {
    pub fn show(&mut self, progress: crate::Progress) {
        if progress.done.is_multiple_of(256) {
            self.0.set_message(progress.stage.name());
            self.0.set_length(progress.total as u64);
            self.0.set_position(progress.done as u64);
        }
    }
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

    /// Prints a warning above the bar.
    pub fn warn(&self, warning: &str) {
        self.bar.as_ref().map_or_else(|| warn(warning), |bar| bar.suspend(|| warn(warning)));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
