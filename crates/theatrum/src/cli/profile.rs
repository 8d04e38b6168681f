//! `--profile`: where a frame's time goes.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use theatrum_core::{Profile, Profiler, World};

/// Times a run's frames if that is wanted, and otherwise does nothing.
#[derive(Default)]
pub(super) struct Stopwatch(Option<Arc<Profiler>>);

impl Stopwatch {
    pub fn new(is_wanted: bool) -> Self {
        let began = Instant::now();
        Self(is_wanted.then(|| Arc::new(Profiler::new(move || began.elapsed()))))
    }

    /// It is given the world each time, since an edit or a rewind replaces that.
    pub fn begin_frame(&self, world: &mut World) {
        if let Some(profiler) = &self.0 {
            world.set_profiler(profiler.clone());
            profiler.begin_frame();
        }
    }

    pub fn mark(&self, phase: &'static str) {
        self.0.iter().for_each(|profiler| profiler.mark(phase));
    }

    /// Nothing, unless a frame has been timed.
    pub fn tables(&self) -> Option<String> {
        Some(self.0.as_ref()?.profile()).filter(|profile| profile.frames > 0).map(tables)
    }
}

fn tables(Profile { frames, phases, behaviours }: Profile) -> String {
    let row = |name: &str, spent: Duration, whole: Duration| {
        let share = 100.0 * spent.as_secs_f64() / whole.as_secs_f64().max(f64::MIN_POSITIVE);
        let mean = spent.as_secs_f64() * 1e3 / frames as f64;
        format!("{name:<28}{mean:>12.3}{share:>7.1}%")
    };
    let heading = |name: &str| format!("\n{name:<28}{:>12}{:>8}", "ms a frame", "share");

    let whole = phases.iter().map(|(_, spent)| *spent).sum();
    let mut lines = vec![heading("phase")];
    lines.extend(phases.iter().map(|(name, spent)| row(name, *spent, whole)));
    lines.push(row("all", whole, whole));

    let mut behaviours = Vec::from_iter(behaviours);
    behaviours.sort_by_key(|(_, (spent, _))| Reverse(*spent));
    let whole = behaviours.iter().map(|(_, (spent, _))| *spent).sum();
    let first_columns = heading("behaviour, on all threads");
    lines.push(format!("{first_columns}{:>16}{:>12}", "ticks a frame", "ns a tick"));
    lines.extend(behaviours.iter().map(|(name, (spent, ticks))| {
        let each = spent.as_nanos() / u128::from(*ticks).max(1);
        format!("{}{:>16.2}{each:>12}", row(name, *spent, whole), *ticks as f64 / frames as f64)
    }));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    #[test]
    fn a_phase_has_the_time_since_the_last_mark_of_its_frame() {
        let milliseconds = Arc::new(AtomicU64::new(0));
        let clock = milliseconds.clone();
        let profiler = Profiler::new(move || Duration::from_millis(clock.load(Ordering::Relaxed)));
        let pass = |time| milliseconds.fetch_add(time, Ordering::Relaxed);
        for _ in 0..2 {
            pass(500);
            profiler.begin_frame();
            for (time, phase) in [(1, "one"), (6, "other"), (1, "one")] {
                pass(time);
                profiler.mark(phase);
            }
        }
        let text = tables(profiler.profile());
        let rows = text.lines().skip(2).take(3).flat_map(str::split_whitespace);
        assert_eq!(
            Vec::from_iter(rows).join(" "),
            "one 2.000 25.0% other 6.000 75.0% all 8.000 100.0%"
        );
    }
}
