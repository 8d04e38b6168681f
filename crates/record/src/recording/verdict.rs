//! What simulating a recording again has shown.

use theatrum_core::saved::{Difference, DigestChanges};
use theatrum_core::{Fault, World};

/// Differing objects that are named.
const MOST_NAMED: usize = 3;

/// The outcome of simulating a recording again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The last frame at which the state was found to be the recorded one.
    pub agreed_until: u64,
    /// The state hash there.
    pub state_hash: u64,
    /// How many commands were given again.
    pub inputs: u64,
    /// Where the run went another way, if it did.
    pub divergence: Option<Divergence>,
}

/// The first difference that was found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Divergence {
    /// How many frames had run.
    pub frame: u64,
    /// The name of each object that differs, with the components, scratch and parts in which it
    /// does. There is none if only signals, lists, watches or queues differ.
    pub objects: Vec<(String, Vec<String>)>,
    /// Whether two new runs differ from each other, so that a behaviour is not deterministic.
    pub is_erratic: bool,
}

impl Divergence {
    /// Compares what changed in this world with what changed in another since they were the same.
    pub(super) fn between(ours: &DigestChanges, theirs: &DigestChanges, world: &World) -> Self {
        let describe = |difference: &Difference| {
            let name =
                world.name_of(difference.object).unwrap_or("an object that only one run has");
            (name.to_owned(), world.pieces_of(difference))
        };
        let objects = ours.differences(theirs).iter().map(describe).collect();
        Self { frame: world.frame(), objects, is_erratic: false }
    }
}

impl Verdict {
    /// The difference in words, if there is one. `rate` is the recording's frames a second.
    #[doc(hidden)]
    pub fn fault(&self, rate: f64) -> Option<Fault> {
        let Divergence { frame, objects, is_erratic } = self.divergence.as_ref()?;
        let describe = |(name, pieces): &(String, Vec<String>)| match &pieces[..] {
            [] => format!("{name:?} is missing, or lacks a component"),
            _ => format!("{name:?} differs in its {}", pieces.join(", ")),
        };
        let mut what: Vec<String> = objects.iter().take(MOST_NAMED).map(describe).collect();
        what.extend(
            (objects.len() > MOST_NAMED)
                .then(|| format!("{} objects differ in all", objects.len())),
        );
        what.extend(objects.is_empty().then(|| "signals, lists, watches or queues differ".into()));
        let seconds = crate::rounded(*frame as f64 / rate, 3);
        let when = match self.agreed_until {
            last if last + 1 >= *frame => format!("at frame {frame} ({seconds} s)"),
            last => format!("after frame {last} and by frame {frame} ({seconds} s)"),
        };
        let remedy = if *is_erratic {
            "two new runs differ there too, so a behaviour uses something outside the world, such as the \
             clock, a global or a hash map's order"
        } else {
            "two new runs agree, so the program or something that it reads has changed; \
             --record-checks 0 records a check in every frame"
        };
        Some(Fault::new(format!("the run first differs {when}: {}", what.join("; ")), remedy))
    }
}
