//! The threads that share a frame's work.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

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

    /// The caller works from the front while the others wake and work from the back. So short work
    /// waits for nobody, and with two threads most items meet the same core's cache each time.
    #[doc(hidden)]
    pub fn for_each<T: Send>(
        &self,
        items: impl Iterator<Item = T>,
        work: impl Fn(T) + Sync + Send,
    ) {
        let Some(pool) = &self.0 else { return items.for_each(work) };
        let mut items: Vec<_> = items.map(Some).collect();
        // Small pieces, so that no thread is left with a long tail of work.
        let piece = items.len() / (pool.current_num_threads() * 256) + 1;
        let helpers = pool.current_num_threads().min(items.len()).saturating_sub(1);
        let pieces = Mutex::new(items.chunks_mut(piece));
        let work_from = |is_front: bool| {
            let next = || {
                let mut pieces = pieces.lock().unwrap_or_else(PoisonError::into_inner);
                if is_front { pieces.next() } else { pieces.next_back() }
            };
            std::iter::from_fn(next).flatten().filter_map(Option::take).for_each(&work);
        };
        let busy = AtomicUsize::new(helpers);
        let help = |_: &rayon::Scope<'_>| {
            work_from(false);
            rayon::spawn(|| linger(|| rayon::yield_now() == Some(rayon::Yield::Executed)));
            busy.fetch_sub(1, Ordering::Relaxed);
        };
        pool.in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(help));
            work_from(true);
            linger(|| busy.load(Ordering::Relaxed) == 0);
        });
    }
}

/// Stays awake for about half a millisecond, or until something has happened. A frame's parallel
/// steps follow each other closely, and waking a thread takes as long as some of them.
fn linger(has_happened: impl Fn() -> bool) {
    const TRIES: usize = 1000;
    (0..TRIES).take_while(|_| !has_happened()).for_each(|_| std::thread::yield_now());
}
