//! Taking an image of a world.

use super::World;
use crate::saved::page::{SavedPage, save_rows};
use crate::saved::{Commons, Image, Packed, SavedEdit, SavedEvents, context};
use crate::{Error, Fault};

impl World {
    /// All its state. The host's callbacks and its connections are no part of that.
    #[doc(hidden)]
    pub fn image(&self) -> Result<Image, Error> {
        // It may have stopped in the middle of a frame.
        self.view.failure().map_or(Ok(()), |error| Err(error.clone()))?;
        let registry = self.view.registry();
        let mut pages: Vec<_> = self.halves().map(|halves| (halves, None)).collect();
        self.workers.for_count(self.view.len()).for_each(pages.iter_mut(), |(halves, saved)| {
            let save = || Ok::<_, Fault>(Packed::of(&SavedPage::of(halves.0, halves.1, registry)?));
            *saved = Some(context::saving(save));
        });
        let (commons, kinds) = context::saving(|| self.commons().map(|all| Packed::of(&all)));
        let (frame, objects) = (self.view.frame, self.view.len());
        let mut image = Image { frame, objects, kinds, commons: commons?, pages: Vec::new() };
        for (page, kinds) in pages.into_iter().filter_map(|(_, saved)| saved) {
            image.pages.push(page?);
            image.kinds.extend(kinds);
        }
        let Some(missing) = image.missing_from(registry) else { return Ok(image) };
        let remedy =
            "register it on the builder; a closure is then used through `Predicate::named`";
        Err(Fault::new(format!("{missing} cannot be saved: it is not registered"), remedy).into())
    }

    fn commons(&self) -> Result<Commons, Fault> {
        let (view, mut edits) = (&self.view, Vec::new());
        for (&(object, _, instance), edit) in &self.edits {
            let component = edit.kind.name.clone();
            let value = edit.value.as_deref();
            let value = value.map(|value| save_rows(value, [0], ("component", &component)));
            edits.push(SavedEdit { object, instance, value: value.transpose()?, component });
        }
        Ok(Commons {
            created: self.created,
            slots: view.slots.save(),
            departed: view.directory.departures(),
            board: view.board.clone(),
            work_queue: view.work_queue.clone(),
            echelon_version: view.echelon_version(),
            index_filter: view.index_filter.clone(),
            lists: view.lists.save(view),
            watches: self.watches.clone(),
            claims: self.claims.parents.clone(),
            solver: view.physics.solver.as_ref().map(|solver| solver.save().into()),
            doomed: self.doomed.clone(),
            edits,
            commands: self.listeners.commands.clone(),
            events: SavedEvents::of(&self.pending_events),
        })
    }
}
