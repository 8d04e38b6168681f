//! Making a world from an image.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::identities::Variants;
use super::{Casting, World, WorldSettings, has_extent};
use crate::saved::context::{self, Surroundings, Token};
use crate::saved::page::{Cook, SavedPage, unreadable};
use crate::saved::{Commons, Decoder, Image, SavedEdit, damaged};
use crate::store::{CurrentPage, Edit, Place, Slots, WorkPage};
use crate::{Catalog, Error, Fault, Handle, List, Object, Predicate, Relation};

type Halves = (CurrentPage, WorkPage);

impl World {
    /// The world that an image was taken of, if these are its definitions and settings. Also names
    /// the kinds whose values did not come back the same, after which the run may go differently.
    #[doc(hidden)]
    pub fn restore(
        image: &Image,
        catalog: Arc<Catalog>,
        settings: WorldSettings,
        casting: Casting,
    ) -> Result<(Self, BTreeSet<String>), Error> {
        let registry = catalog.registry();
        image.check_kinds(registry)?;
        let mut commons: Commons = image.commons.open()?;
        let mut world = Self::without_objects(image, &mut commons, catalog.clone(), settings)?;
        let lists = commons.lists.into_iter().map(|list| world.view.lists.restore(list, registry));
        let lists = lists.collect::<Result<_, _>>()?;
        let all_altered = Mutex::new(BTreeSet::new());
        let tokens = world.bring_in(image, (lists, casting), |page, cook| {
            let mut altered = BTreeSet::new();
            let halves = page.restore(registry, cook, &mut altered);
            all_altered.lock().unwrap_or_else(PoisonError::into_inner).append(&mut altered);
            halves
        })?;
        let mut lives: BTreeMap<_, _> =
            tokens.into_iter().map(|(holder, number, life)| ((holder, number), life)).collect();
        for (holder, part, mut watching) in commons.watches {
            let life = lives.remove(&(holder, watching.number)).unwrap_or_default();
            watching.revive(life, registry)?;
            if world.get(holder).is_some_and(|holder| part >= holder.page.layout.parts.len()) {
                return Err(damaged("a watch has no part").into());
            }
            watching.object = world.placed(watching.object);
            world.watches.push((world.placed(holder), part, watching));
        }
        commons.edits.into_iter().try_for_each(|edit| world.restore_edit(edit))?;
        commons.claims.into_iter().for_each(|(child, parents)| world.claims.set(child, parents));
        let view = &mut world.view;
        view.index_filter =
            commons.index_filter.map(|filter| filter.revive(registry)).transpose()?;
        (view.board, view.work_queue) = (commons.board, commons.work_queue.revived());
        (world.doomed, world.listeners.commands) = (commons.doomed, commons.commands);
        world.pending_events = commons.events.into_events().collect();
        let mut altered = all_altered.into_inner().unwrap_or_else(PoisonError::into_inner);
        if commons.solver.is_some_and(|saved| !world.view.physics.restore(&saved)) {
            altered.insert("the physics solver, which is rebuilt from the components".into());
        }
        Ok((world, altered))
    }

    /// Its slots are taken, but lead nowhere yet.
    pub(super) fn without_objects(
        image: &Image,
        commons: &mut Commons,
        catalog: Arc<Catalog>,
        settings: WorldSettings,
    ) -> Result<Self, Error> {
        let mut world = Self::new(catalog, WorldSettings { index_filter: None, ..settings })?;
        let slots = Slots::restore(std::mem::take(&mut commons.slots));
        let slots = slots.filter(|_| commons.created < Handle::LAST_SERIAL / 2);
        world.view.slots = slots.ok_or_else(|| damaged("its objects do not add up"))?;
        if image.frame as f64 / world.rate() > 1e10 {
            return Err(damaged("its time is impossible").into());
        }
        (world.created, world.view.frame) = (commons.created, image.frame);
        world.view.family.echelon_version = commons.echelon_version;
        for (object, name) in commons.departed.drain(..) {
            world.view.directory.note_departure(object, name);
        }
        Ok(world)
    }

    /// Reads all pages, and lists their objects. Gives the watches that those hold.
    pub(super) fn bring_in(
        &mut self,
        image: &Image,
        (lists, casting): (Vec<(Predicate, Option<u64>, List)>, Casting),
        read: impl Fn(SavedPage, Cook<'_>) -> Result<Halves, Fault> + Sync,
    ) -> Result<Vec<Token>, Fault> {
        let surroundings =
            Arc::new(Surroundings { handles: self.view.slots.living().clone(), lists });
        let (view, variants) = (&self.view, Mutex::new(Variants::default()));
        let cook =
            |recipe: &_| variants.lock().unwrap_or_else(PoisonError::into_inner).cook(recipe, view);
        let mut pages: Vec<_> = image.pages.iter().map(|page| (page, None)).collect();
        self.workers.for_count(view.len()).for_each(pages.iter_mut(), |(page, halves)| {
            *halves = Some(context::restoring(&surroundings, || read(page.open()?, &cook)));
        });
        self.variants = variants.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (mut all_tokens, mut slots) = (Vec::new(), Vec::new());
        for (halves, tokens) in pages.into_iter().filter_map(|(_, halves)| halves) {
            let (mut current, work) = halves?;
            current.identities.iter_mut().for_each(|identity| casting.adopt(identity));
            if !current
                .handles
                .iter()
                .all(|handle| self.view.handle_in_slot(handle.slot()) == Some(*handle))
            {
                return Err(damaged("an object has no slot"));
            }
            slots.extend(current.handles.iter().map(|handle| handle.slot()));
            all_tokens.extend(tokens);
            let table = self.table_for(&current.layout);
            self.table_mut(table).push_page(current, work);
        }
        slots.sort_unstable();
        if slots.len() != self.view.len() || slots.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(damaged("its objects do not add up"));
        }
        self.view
            .slots
            .in_order()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|place| self.list(place));
        // As a new table is, it is sorted soon.
        self.view.tables.iter_mut().for_each(|table| table.disorder = table.len());
        self.refuse_cycles_from(self.objects().map(Object::handle).collect::<Vec<_>>())?;
        Ok(all_tokens)
    }

    /// Makes an object that has been put in a table findable.
    pub(super) fn list(&mut self, place: Place) {
        let view = &mut self.view;
        let page = &view.tables[place.table as usize].pages[place.page()];
        let object = Object { page, row: place.row() };
        view.directory.insert(object.handle(), object.identity());
        view.family.note_links(object);
        view.roster_version += 1;
        if has_extent(&page.layout) {
            view.index(place);
        }
        view.grid.outdate();
        view.physics.outdate();
    }

    /// Following one would never end.
    pub(super) fn refuse_cycles_from(&self, objects: impl AsRef<[Handle]>) -> Result<(), Fault> {
        let parents: [fn(Object<'_>) -> Option<Handle>; 3] = [
            |object| object.parent(Relation::Ownership),
            |object| object.parent(Relation::Echelon),
            |object| object.mount().map(|mount| mount.parent),
        ];
        for parent in parents {
            let mut sound = BTreeSet::new();
            let objects = objects.as_ref().iter().filter_map(|object| self.get(*object));
            for object in objects.filter(|object| parent(*object).is_some()) {
                let chain = std::iter::successors(Some(object), |child| self.get(parent(*child)?));
                let chain = chain.map(Object::handle).take_while(|link| !sound.contains(link));
                let chain: Vec<Handle> = chain.take(self.len() + 1).collect();
                if chain.len() > self.len() {
                    return Err(damaged("an object belongs to itself"));
                }
                sound.extend(chain);
            }
        }
        Ok(())
    }

    fn placed(&self, object: Handle) -> Handle {
        self.get(object).map_or(object, Object::handle)
    }

    fn restore_edit(&mut self, saved: SavedEdit) -> Result<(), Fault> {
        let SavedEdit { object, component, instance, value } = saved;
        let kind = self.view.registry().component_named(&component)?.clone();
        let value = value.map(|value| (kind.load)(&mut Decoder::from_read_ref(&value), 1));
        let value =
            value.transpose().map_err(|error| unreadable(("component", &component), &error))?;
        let key = (self.placed(object), kind.id, instance);
        self.edits.insert(key, Edit { kind, instance: Some(instance), value });
        Ok(())
    }
}
