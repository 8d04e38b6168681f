//! Adding up where frames' time goes.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Keeps a [`Profile`] by the caller's clock. It changes no result.
pub struct Profiler {
    clock: Box<dyn Fn() -> Duration + Send + Sync>,
    /// With the time of the last mark.
    kept: Mutex<(Profile, Duration)>,
}

/// Totals over some frames.
#[derive(Clone, Default)]
pub struct Profile {
    /// How many.
    pub frames: u64,
    /// In the order in which they first came.
    pub phases: Vec<(&'static str, Duration)>,
    /// By kind: the time on all threads together, and the ticks of single objects.
    pub behaviours: BTreeMap<String, (Duration, u64)>,
}

impl Profiler {
    /// The clock may start from any time.
    pub fn new(clock: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self { clock: Box::new(clock), kept: Mutex::default() }
    }

    /// The time since the last mark is nobody's.
    pub fn begin_frame(&self) {
        let (profile, marked) = &mut *self.kept();
        (profile.frames, *marked) = (profile.frames + 1, self.now());
    }

    /// The time since the last mark was spent in this phase.
    pub fn mark(&self, phase: &'static str) {
        let (now, (profile, marked)) = (self.now(), &mut *self.kept());
        let spent = now.saturating_sub(std::mem::replace(marked, now));
        match profile.phases.iter_mut().find(|(known, _)| *known == phase) {
            Some((_, total)) => *total += spent,
            None => profile.phases.push((phase, spent)),
        }
    }

    /// The totals so far.
    pub fn profile(&self) -> Profile {
        self.kept().0.clone()
    }

    pub(crate) fn now(&self) -> Duration {
        (self.clock)()
    }

    pub(crate) fn note_turn(&self, behaviour: &str, ticks: usize, began: Duration) {
        let spent = self.now().saturating_sub(began);
        let behaviours = &mut self.kept().0.behaviours;
        let (total, count) = behaviours.entry(behaviour.to_owned()).or_default();
        (*total, *count) = (*total + spent, *count + ticks as u64);
    }

    fn kept(&self) -> MutexGuard<'_, (Profile, Duration)> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
