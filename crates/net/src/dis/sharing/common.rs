//! What the engines of a shared scenario agree on, and any of them may change.

use std::collections::BTreeMap;

use theatrum_core::{Command, News, Pace, World};

use super::announcement::{Announcement, Latest};
use crate::dis::Application;

const MOST_SIGNALS: usize = 4096;

#[derive(Default)]
pub(super) struct Common {
    pub signals: BTreeMap<String, Latest<bool>>,
    /// Whether the exercise is paused, and its speed.
    pub clock: Option<Latest<(bool, Pace)>>,
}

impl Common {
    /// Takes over the signals, the pace and the ending, where another engine's are later than ours.
    pub fn adopt(&mut self, said: &Announcement, news: &mut Vec<News>) {
        for (name, signal) in &said.signals {
            let known = self.signals.get(name);
            if signal.supersedes(known) && (known.is_some() || self.signals.len() < MOST_SIGNALS) {
                self.signals.insert(name.clone(), *signal);
                news.push(Command::signal(name, signal.value).into());
            }
        }
        if let Some(clock) = said.clock.filter(|clock| clock.supersedes(self.clock.as_ref())) {
            let (is_paused, factor) = self.clock.insert(clock).value;
            news.extend(
                [
                    if is_paused { Command::Pause } else { Command::Resume },
                    Command::Speed { factor },
                ]
                .map(News::from),
            );
        }
        news.extend(said.ending.clone().map(|reason| Command::End { reason }.into()));
    }

    /// Notes what has changed on this engine, and tells whether anything has.
    pub fn note_changes(&mut self, world: &World, us: Application, leads: bool) -> bool {
        let lowered = self
            .signals
            .iter()
            .filter(|(name, signal)| signal.value && !world.is_raised(name))
            .map(|(name, _)| (name.clone(), false));
        let raised = world
            .signals()
            .filter(|name| self.signals.get(*name).is_none_or(|signal| !signal.value));
        let changes: Vec<_> = lowered.chain(raised.map(|name| (name.to_owned(), true))).collect();
        let has_changed = !changes.is_empty();
        for (name, is_raised) in changes {
            self.signals
                .insert(name.clone(), Latest::after(self.signals.get(&name), us, is_raised));
        }
        // The lead's pace is the first for all.
        let pace = (world.run_control().is_paused(), world.run_control().pace());
        let has_new_pace = self.clock.map_or(leads, |clock| clock.value != pace);
        if has_new_pace {
            self.clock = Some(Latest::after(self.clock.as_ref(), us, pace));
        }
        has_changed || has_new_pace
    }
}
