//! The threads that share a frame's work.

use std::sync::Arc;

use rayon::prelude::*;

use crate::Fault;

const MOST_THREADS: usize = 1024;

/// The threads of a world. Clones share them. Their number never changes a result.
#[derive(Clone, Debug, Default)]
pub struct Workers(Option<Arc<rayon::ThreadPool>>);

impl Workers {
    /// This many threads. With one, all work is done on the caller's.
    pub fn new(threads: usize) -> Result<Self, Fault> {
        let refuse = |cause: String| {
            Fault::new(cause, format!("ask for 1 to {MOST_THREADS}, at best one for each core"))
        };
        match threads {
            1 => Ok(Self(None)),
            2..=MOST_THREADS => {
                let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
                let pool = builder.thread_name(|index| format!("tick {index}")).build();
                Ok(Self(Some(Arc::new(pool.map_err(|error| {
                    refuse(format!("cannot start {threads} threads: {error}"))
                })?))))
            }
            _ => Err(refuse(format!("cannot run on {threads} threads"))),
        }
    }

    /// How many there are.
    pub fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// These workers, or none if handing over so few objects would cost more than it saves.
    pub(crate) fn for_count(&self, objects: usize) -> &Self {
        static NONE: Workers = Workers(None);
        if objects > 64 { self } else { &NONE }
    }

    /// Runs `work` on one of the threads, which keeps them awake between its parallel steps.
    pub(crate) fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    #[doc(hidden)]
    pub fn for_each<T: Send>(
        &self,
        items: impl Iterator<Item = T>,
        work: impl Fn(T) + Sync + Send,
    ) {
        match &self.0 {
            Some(pool) => {
                let items: Vec<T> = items.collect();
                if items.len() < 2 {
                    return items.into_iter().for_each(work);
                }
                // Small pieces, so that no thread is left with a long tail of work.
                let piece = items.len() / (pool.current_num_threads() * 32) + 1;
                pool.install(|| items.into_par_iter().with_max_len(piece).for_each(work));
            }
            None => items.for_each(work),
        }
    }
}
