//! What a world needs to share one scenario with other engines.

use std::collections::BTreeSet;

use super::World;
use crate::{Fault, Handle, Relation};

impl World {
    /// Takes out, before the first frame and as if they had never been, objects that other engines
    /// simulate. Plans that name one then wait until it is discovered.
    #[doc(hidden)]
    pub fn leave_to_peers(&mut self, objects: &BTreeSet<Handle>) {
        for &object in objects {
            Relation::ALL.into_iter().for_each(|relation| self.orphan(object, relation, objects));
        }
        for &object in objects {
            if let Some(last_state) = self.take_out(object) {
                self.await_name(last_state.identities[0].name());
            }
        }
        self.pending_events.retain(|event| !objects.contains(&event.object));
    }

    /// Sets the clock forward without simulating the frames between.
    pub(super) fn skip_to(&mut self, frame: u64) -> Result<(), Fault> {
        let is_possible = |_: &u64| frame as f64 / self.view.rate() <= 1e9;
        let skipped = frame.checked_sub(self.view.frame).filter(is_possible).ok_or_else(|| {
            Fault::new(format!("the clock cannot go to frame {frame}"), "it only goes forward")
        })?;
        // Or all that ticks now and then would tick in the same frames.
        let timetables = self.work.iter_mut().flatten().flat_map(|page| &mut page.space.timetables);
        timetables.for_each(|timetable| timetable.postpone(skipped));
        self.view.frame = frame;
        Ok(())
    }
}
