//! Another engine of a shared scenario, and the errands that pass between it and us.

use std::collections::VecDeque;

use theatrum_core::{Command, Force, News, WorldView};

use super::announcement::Announcement;
use crate::dis::Application;
use crate::dis::incoming::order::Order;

/// Errands that may wait for one engine, and that go in one announcement.
const MOST_WAITING: usize = 10_000;
const MOST_AT_ONCE: usize = 4;

pub(super) struct Peer {
    pub said: Announcement,
    pub order: Order,
    /// When that was true, by our wall clock.
    pub dated: f64,
    /// How many of its errands we have done.
    pub done: u64,
    /// How many of ours it has done, and the rest.
    acknowledged: u64,
    waiting: VecDeque<Command>,
}

impl Peer {
    /// Our errands for it are numbered from `first`, which is past any that it may have done before.
    pub fn new(said: Announcement, order: Order, first: u64) -> Self {
        Self { said, order, dated: 0.0, done: 0, acknowledged: first, waiting: VecDeque::new() }
    }

    pub fn update(self, said: Announcement, order: Order) -> Self {
        Self { said, order, ..self }
    }

    pub fn owns(&self, force: Force) -> bool {
        self.said.owns.iter().any(|owned| owned.eq_ignore_ascii_case(force.name()))
    }

    pub fn ask(&mut self, command: &Command) {
        self.waiting.extend((self.waiting.len() < MOST_WAITING).then(|| command.clone()));
    }

    pub fn has_errands(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn errands(&self) -> impl Iterator<Item = (u64, Command)> {
        (self.acknowledged..).zip(self.waiting.iter().take(MOST_AT_ONCE).cloned())
    }

    /// Takes in what it last said to us, and tells whether that calls for an answer.
    pub fn settle(
        &mut self,
        (us, life): (Application, u64),
        world: &WorldView,
        news: &mut Vec<News>,
    ) -> bool {
        if let Some((.., done)) =
            self.said.done.iter().find(|(whose, of, _)| (*whose, *of) == (us, life))
        {
            let newly = done.saturating_sub(self.acknowledged).min(self.waiting.len() as u64);
            self.waiting.drain(..newly as usize);
            self.acknowledged += newly;
        }
        let errands: Vec<_> = std::mem::take(&mut self.said.errands)
            .into_iter()
            .filter(|(to, ..)| *to == us)
            .collect();
        let has_asked = !errands.is_empty();
        for (_, number, command) in errands {
            // The first that comes is the first that it has not seen done.
            if number >= self.done {
                self.done = number.saturating_add(1);
                let is_for_us = match &command {
                    Command::Plan { object, .. } => {
                        world.referred_to(object).is_ok_and(|found| !found.identity().is_remote())
                    }
                    other => matches!(other, Command::Create(_)),
                };
                news.extend(is_for_us.then(|| command.into()));
            }
        }
        has_asked
    }
}
