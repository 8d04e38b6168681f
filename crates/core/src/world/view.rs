//! The current frame, which everyone may read.

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use theatrum_geo::Surface;
use uuid::Uuid;

use super::WorldSettings;
use super::board::Board;
use super::directory::Directory;
use super::linking::Family;
use super::physics::Physics;
use super::work::WorkQueue;
use crate::command::Reference;
use crate::object::Rows;
use crate::selection::Lists;
use crate::space::{Extents, LazyGrid, Solids};
use crate::store::{CurrentPage, CurrentTable, Place, Slots};
use crate::value::{Table, Value, optional};
use crate::{
    Catalog, Definition, Error, Fault, Handle, Identity, NetworkId, Object, ObjectRef, ObjectType,
    Predicate, Profiler, Random, Registry, TypePattern,
};

/// All objects, local and remote alike, as they are in the current frame.
pub struct WorldView {
    pub(super) name: String,
    pub(super) frame: u64,
    start: Timestamp,
    rate: f64,
    dt: f64,
    seed: u64,
    surface: Surface,
    pub(super) catalog: Arc<Catalog>,
    pub(super) tables: Vec<CurrentTable>,
    pub(super) slots: Slots,
    pub(super) directory: Directory,
    pub(super) grid: LazyGrid,
    pub(super) extents: Extents,
    pub(super) solids: Solids,
    pub(super) physics: Physics,
    pub(super) board: Board,
    pub(super) work_queue: WorkQueue,
    pub(super) index_filter: Option<Predicate>,
    pub(super) lists: Lists,
    pub(super) family: Family,
    pub(super) roster_version: u64,
    /// Whether objects have no parts, and only do as they are told.
    pub(super) is_staged: bool,
    pub(crate) profiler: Option<Arc<Profiler>>,
    /// What has stopped the run.
    failure: OnceLock<Error>,
}

impl WorldView {
    pub(super) fn new(catalog: Arc<Catalog>, settings: WorldSettings) -> Self {
        Self {
            name: settings.name,
            frame: 0,
            start: settings.start,
            rate: settings.rate,
            dt: 1.0 / settings.rate,
            seed: settings.seed,
            surface: settings.surface,
            physics: Physics::of(catalog.registry()),
            catalog,
            tables: Vec::new(),
            slots: Slots::default(),
            directory: Directory::default(),
            grid: LazyGrid::default(),
            extents: Extents::default(),
            solids: Solids::default(),
            board: Board::default(),
            work_queue: WorkQueue::default(),
            index_filter: None,
            lists: Lists::default(),
            family: Family::default(),
            roster_version: 0,
            is_staged: false,
            profiler: None,
            failure: OnceLock::new(),
        }
    }

    /// The scenario's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The date and time of frame 0.
    pub fn start(&self) -> Timestamp {
        self.start
    }

    /// How many frames have run.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Simulated seconds since the start.
    #[inline]
    pub fn time(&self) -> f64 {
        self.frame as f64 / self.rate
    }

    /// Frames in a simulated second.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The length of a frame in seconds.
    #[inline]
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// The fewest frames that last this long.
    pub fn frames_in(&self, seconds: f64) -> u64 {
        // Without the margin, 0.1 s at 30 Hz would be four frames.
        (seconds * self.rate - 1e-6).ceil() as u64
    }

    /// The seed of all random numbers.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The ground and the water.
    #[inline]
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// All the definitions that objects can be created from.
    #[doc(hidden)]
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// The definition with this path, if there is one and it is sound.
    pub fn definition(&self, path: &str) -> Option<&Definition> {
        self.catalog.find(path)
    }

    /// Like [`definition`](Self::definition), but a miss is a fault that suggests the nearest path.
    pub fn find_definition(&self, path: &str) -> Result<&Definition, Fault> {
        self.catalog.get(path).map(|definition| &**definition)
    }

    /// The definition whose pattern matches a type most specifically.
    pub fn definition_for(&self, object_type: ObjectType) -> Option<&Definition> {
        self.catalog.matching(object_type).ok().map(|definition| &**definition)
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A number that changes whenever an object comes or goes, or a route or an area changes shape.
    #[doc(hidden)]
    pub fn roster_version(&self) -> u64 {
        self.roster_version
    }

    /// The object that a handle stands for, if it still exists.
    #[inline]
    pub fn get(&self, handle: Handle) -> Option<Object<'_>> {
        self.slots.place(handle).map(|place| self.at(place))
    }

    /// The object with this UUID.
    pub fn by_uuid(&self, uuid: Uuid) -> Option<Object<'_>> {
        self.first_of(self.directory.by_uuid(uuid), |identity| identity.uuid == uuid)
    }

    /// The object with this network identity.
    pub fn by_network_id(&self, id: NetworkId) -> Option<Object<'_>> {
        self.first_of(self.directory.by_network_id(id), |identity| identity.network_id == id)
    }

    fn first_of(
        &self,
        slots: impl Iterator<Item = usize>,
        is_wanted: impl Fn(&Identity) -> bool,
    ) -> Option<Object<'_>> {
        let found = slots.filter_map(|slot| self.slots.tenant(slot));
        let found = found.map(|(handle, place)| (handle, self.at(place)));
        let wanted = found.filter(|(_, object)| is_wanted(object.identity()));
        // Only a damaged file gives two.
        wanted.min_by_key(|(handle, _)| *handle).map(|(_, object)| object)
    }

    /// The first object with this name, or else the first whose name differs only in letter case,
    /// or else the one that had it before it was renamed.
    pub fn by_name(&self, name: &str) -> Option<Object<'_>> {
        let similar = || self.directory.by_name(name).filter_map(|handle| self.get(handle));
        let exact = similar().find(|object| object.name() == name);
        exact.or_else(|| {
            let name = name.to_lowercase();
            let found = similar().find(|object| object.name().to_lowercase() == name);
            found.or_else(|| self.get(*self.board.former_names.get(&name)?))
        })
    }

    /// The object that a user means by a UUID or a name.
    pub fn lookup(&self, uuid_or_name: &str) -> Option<Object<'_>> {
        let by_uuid = Uuid::try_parse(uuid_or_name).ok().and_then(|uuid| self.by_uuid(uuid));
        by_uuid.or_else(|| self.by_name(uuid_or_name))
    }

    /// Like [`lookup`](Self::lookup), but a miss is a fault that suggests the nearest name.
    pub fn find(&self, uuid_or_name: &str) -> Result<Object<'_>, Fault> {
        const MOST_COMPARED: usize = 20_000;
        let named = self.objects().filter(|object| object.is_drawn()).map(Object::name);
        let names = named.chain(self.expected_names()).take(MOST_COMPARED);
        self.lookup(uuid_or_name).ok_or_else(|| Fault::unknown("name", uuid_or_name, names))
    }

    /// Whether an object of this name is among the last 65,536 to be removed.
    #[doc(hidden)]
    pub fn remembers(&self, name: &str) -> bool {
        self.directory.has_departed(name)
    }

    /// What a crate has registered beyond the engine's own kinds, such as tasks.
    #[doc(hidden)]
    pub fn extension<T: 'static>(&self) -> Option<&T> {
        self.registry().extension()
    }

    /// Refuses a user's request for an object whose `name` is taken. Programs may repeat names.
    #[doc(hidden)]
    pub fn check_name_is_free(&self, request: &Table) -> Result<(), Fault> {
        match optional::<&str>(request, "name")?
            .filter(|name| self.by_name(name).is_some_and(|other| other.name() == *name))
        {
            Some(name) => {
                let remedy = "rename one, so that plans and tracks can tell them apart";
                Err(Fault::new(format!("the name {name:?} is used twice"), remedy).under("name"))
            }
            None => Ok(()),
        }
    }

    /// The name of an object, even if it is among the last 65,536 to be removed.
    pub fn name_of(&self, handle: Handle) -> Option<&str> {
        self.get(handle).map(Object::name).or_else(|| self.directory.departed_name(handle))
    }

    /// All objects, in the order of their handles.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.slots.in_order().map(|place| self.at(place))
    }

    /// The objects that are simulated here, in the order of their handles.
    pub fn local_objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.objects().filter(|object| !object.identity().is_remote())
    }

    /// The objects whose type matches, in the order of their handles.
    pub fn of_type(&self, pattern: TypePattern) -> impl Iterator<Item = Object<'_>> {
        self.objects().filter(move |object| pattern.matches(object.identity().object_type()))
    }

    /// The objects that have a component, with it, in no defined order. Others cost nothing.
    #[doc(hidden)]
    pub fn having<T: crate::Component>(&self) -> impl Iterator<Item = (Object<'_>, &T)> {
        let tables =
            self.tables.iter().filter_map(|table| Some((table, table.layout.component::<T>(0)?)));
        let pages =
            tables.flat_map(|(table, index)| table.pages.iter().map(move |page| (page, index)));
        pages.flat_map(|(page, index)| {
            page.column::<T>(index)
                .iter()
                .enumerate()
                .map(move |(row, value)| (Object { page, row }, value))
        })
    }

    /// One of an object's components as data, by its registered name.
    #[doc(hidden)]
    pub fn component_named(
        &self,
        Object { page, row }: Object<'_>,
        (name, instance): (&str, u16),
    ) -> Result<Option<Value>, Fault> {
        let index = page.layout.component_of_kind(self.registry().component_named(name)?, instance);
        Ok(index.map(|index| page.components[index].to_value(row)))
    }

    /// One object of each set that has the same kind, components and parts.
    #[doc(hidden)]
    pub fn examples(&self) -> impl Iterator<Item = Object<'_>> {
        self.tables.iter().filter_map(|table| Some(Object { page: table.pages.first()?, row: 0 }))
    }

    /// All objects, a page at a time and table by table. Tables keep their numbers.
    #[doc(hidden)]
    pub fn tables(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = Rows<'_>>> {
        self.tables.iter().map(|table| table.pages.iter().map(Rows))
    }

    /// A number that changes whenever the rows of those do.
    #[doc(hidden)]
    pub fn arrangement(&self) -> u64 {
        self.slots.moves
    }

    #[inline]
    pub(super) fn at(&self, place: Place) -> Object<'_> {
        Object { page: &self.tables[place.table as usize].pages[place.page()], row: place.row() }
    }

    /// The object, if it exists and may be changed here.
    pub(crate) fn local(&self, handle: Handle) -> Result<Object<'_>, Error> {
        let object = self.get(handle).ok_or(Error::StaleHandle)?;
        if object.identity().is_remote() {
            Err(Error::Remote(object.name().to_owned()))
        } else {
            Ok(object)
        }
    }

    /// The object that a command names.
    #[doc(hidden)]
    pub fn referred_to(&self, reference: &ObjectRef) -> Result<Object<'_>, Error> {
        match &reference.0 {
            Reference::Handle(handle) => self.get(*handle).ok_or(Error::StaleHandle),
            Reference::UuidOrName(text) => Ok(self.find(text)?),
        }
    }

    /// Makes this and every later step fail, unless something else has already.
    #[doc(hidden)]
    pub fn stop(&self, error: Error) {
        self.failure.get_or_init(|| error);
    }

    /// What has stopped the run.
    #[doc(hidden)]
    pub fn failure(&self) -> Option<&Error> {
        self.failure.get()
    }

    pub(crate) fn pages(&self) -> impl Iterator<Item = &CurrentPage> {
        self.tables.iter().flat_map(|table| &table.pages)
    }

    pub(crate) fn handle_in_slot(&self, slot: usize) -> Option<Handle> {
        self.slots.tenant(slot).map(|(handle, _)| handle)
    }

    pub(crate) fn lists(&self) -> &Lists {
        &self.lists
    }

    /// Counts the changes to the tree of units.
    pub(crate) fn echelon_version(&self) -> u64 {
        self.family.echelon_version
    }

    pub(crate) fn registry(&self) -> &Registry {
        self.catalog.registry()
    }

    pub(crate) fn random(&self, object: Object<'_>, purpose: &str) -> Random {
        Random::new(self.seed, object.identity().uuid(), self.frame, purpose)
    }
}
