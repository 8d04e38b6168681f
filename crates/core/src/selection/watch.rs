//! Waiting for a predicate to turn true of one object.

use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};

use crate::{Error, Handle, Predicate, Registry, WorldView};

/// A behaviour's watch, from [`Tick::watch`](crate::Tick::watch) or [`Init::watch`](crate::Init::watch).
/// Keep it in the behaviour's state: it ends when it is dropped, or when its object is removed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(from = "Saved")]
#[must_use = "a watch ends when it is dropped"]
pub struct Watch {
    /// Tells apart the watches of one object.
    number: u32,
    #[serde(skip)]
    _life: Arc<()>,
}

#[derive(Deserialize)]
struct Saved {
    number: u32,
}

#[doc(hidden)]
impl From<Saved> for Watch {
    fn from(Saved { number }: Saved) -> Self {
        let life = Arc::new(());
        crate::saved::context::note_watch(number, &life);
        Self { number, _life: life }
    }
}

/// Tells a behaviour that one of its watches has fired.
#[derive(Clone, Copy, Debug)]
pub struct Fired {
    pub(crate) number: u32,
    pub(crate) object: Handle,
}

impl Fired {
    /// The object that is watched.
    pub fn object(&self) -> Handle {
        self.object
    }

    /// Whether it was this watch.
    pub fn is(&self, watch: &Watch) -> bool {
        self.number == watch.number
    }
}

/// The world's side of a watch, whether a behaviour's or the host's.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Watching {
    pub number: u32,
    pub object: Handle,
    predicate: Predicate,
    period: u64,
    due: u64,
    was_true: bool,
    /// The echelon version at the last check.
    since: u64,
    #[serde(skip)]
    life: Weak<()>,
}

impl Watching {
    /// Also returns what keeps it alive.
    pub fn new(
        number: u32,
        object: Handle,
        predicate: &Predicate,
        every: f64,
        world: &WorldView,
    ) -> Result<(Self, Arc<()>), Error> {
        let (predicate, period, life) =
            (predicate.resolve(world)?, world.period_of(every)?, Arc::new(()));
        let since = world.echelon_version();
        Ok((
            Self {
                number,
                object,
                predicate,
                period,
                due: 0,
                was_true: false,
                since,
                life: Arc::downgrade(&life),
            },
            life,
        ))
    }

    /// Ties a saved one to its restored token.
    pub fn revive(&mut self, life: Weak<()>, registry: &Registry) -> Result<(), Error> {
        (self.predicate, self.life) = (self.predicate.revive(registry)?, life);
        Ok(())
    }

    pub fn token(&self, life: Arc<()>) -> Watch {
        Watch { number: self.number, _life: life }
    }

    /// Checks if it is time to, and tells whether it fires. `None` once it has ended.
    pub fn check(&mut self, world: &WorldView) -> Option<bool> {
        if self.life.strong_count() == 0 {
            return None;
        } else if world.frame() < self.due {
            return Some(false);
        }
        let since = std::mem::replace(&mut self.since, world.echelon_version());
        let is_true = self.predicate.holds(world.get(self.object)?, world, since);
        self.due = world.frame() + self.period;
        Some(!std::mem::replace(&mut self.was_true, is_true) && is_true)
    }
}
