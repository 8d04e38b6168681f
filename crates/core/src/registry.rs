//! The names by which data finds Rust types.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use schemars::JsonSchema;

use crate::behaviour::PartKind;
use crate::components::Description;
use crate::definition::Describe;
use crate::relations::{Attachment, Echelon, Embarkation, Ownership};
use crate::saved::{Decoder, load_column};
use crate::selection::PredicateKind;
use crate::store::{Column, ComponentKind, ScratchKind};
use crate::value::{self, Value, same_key};
use crate::{
    Appearance, Behaviour, Component, Damage, Error, Fault, Kinematics, Object, Player, Reckoning,
    Role, Shape, Shared, Stores, Structure, Test, WorldView,
};

/// Every kind of component, scratch value and part that objects can be made of.
#[derive(Clone)]
pub struct Registry {
    pub(crate) components: Vec<Arc<ComponentKind>>,
    scratch: Vec<Arc<ScratchKind>>,
    pub(crate) parts: Vec<Arc<PartKind>>,
    predicates: Vec<Arc<PredicateKind>>,
    /// By sort and name.
    pub(crate) schemas: Vec<(&'static str, String, Describe)>,
    extensions: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Default for Registry {
    /// The engine's own components, and nothing else.
    fn default() -> Self {
        let mut registry = Self {
            components: Vec::new(),
            scratch: Vec::new(),
            parts: Vec::new(),
            predicates: Vec::new(),
            schemas: Vec::new(),
            extensions: Vec::new(),
        };
        let mut register = || {
            registry
                .component::<Kinematics>("kinematics")?
                .component::<Shape>("shape")?
                .described_component::<Damage>("damage")?
                .described_component::<Appearance>("appearance")?
                .described_component::<Structure>("structure")?
                .component::<Stores>("stores")?
                .component::<Player>("player")?
                .component::<Description>("description")?
                .component::<Shared>("network")?
                .component::<Reckoning>("reckoning")?
                .component::<Ownership>("ownership")?
                .component::<Attachment>("attachment")?
                .component::<Embarkation>("embarkation")?
                .component::<Echelon>("echelon")?;
            Ok::<_, Error>(())
        };
        register().expect("the engine's own names differ");
        registry
    }
}

impl Registry {
    /// Registers a kind of component.
    pub fn component<T: Component>(&mut self, name: &str) -> Result<&mut Self, Error> {
        self.add_component::<T>(name, None)
    }

    /// Registers a kind of component with its own way of advancing. For each value that was written
    /// in a frame, `transfer(current, next)` is called in place of the usual exchange of the two.
    pub fn component_with_transfer<T: Component>(
        &mut self,
        name: &str,
        transfer: fn(&mut T, &mut T),
    ) -> Result<&mut Self, Error> {
        self.add_component(name, Some(transfer))
    }

    fn add_component<T: Component>(
        &mut self,
        name: &str,
        transfer: Option<fn(&mut T, &mut T)>,
    ) -> Result<&mut Self, Error> {
        let taken = self
            .components
            .iter()
            .any(|kind| same_key(&kind.name, name) || kind.type_id == TypeId::of::<T>());
        refuse_if(taken, name)?;
        let kind =
            ComponentKind::new(self.components.len(), name, transfer, |data| value::read(data));
        self.components.push(Arc::new(kind));
        Ok(self)
    }

    /// Registers a kind of component from another language. Such kinds may share a type, and are
    /// then reached only by name.
    #[doc(hidden)]
    pub fn foreign_component<T: Component>(
        &mut self,
        name: &str,
        read: impl Fn(&Value) -> Result<T, Fault> + Send + Sync + 'static,
    ) -> Result<&mut Self, Error> {
        refuse_if(self.components.iter().any(|kind| same_key(&kind.name, name)), name)?;
        self.components.push(Arc::new(ComponentKind::new(self.components.len(), name, None, read)));
        Ok(self)
    }

    /// Registers a kind of scratch value, which the parts of one object share and nobody else sees.
    pub fn scratch<T: Component + Default>(&mut self, name: &str) -> Result<&mut Self, Error> {
        let taken = self
            .scratch
            .iter()
            .any(|kind| same_key(&kind.name, name) || kind.type_id == TypeId::of::<T>());
        refuse_if(taken, name)?;
        self.scratch.push(Arc::new(ScratchKind {
            id: self.scratch.len(),
            name: name.into(),
            type_id: TypeId::of::<T>(),
            load: load_column::<T>,
        }));
        Ok(self)
    }

    /// Registers a sensor, a controller or an actuator.
    pub fn behaviour<B: Behaviour>(&mut self, name: &str) -> Result<&mut Self, Error> {
        self.part::<B>(Role::Behaviour, name)
    }

    /// Registers a part for any role.
    pub fn part<B: Behaviour>(&mut self, role: Role, name: &str) -> Result<&mut Self, Error> {
        self.foreign_part::<B>(role, name, |settings| value::read(settings))
    }

    /// Registers a part whose settings `read` makes, so that they can hold code of another language.
    #[doc(hidden)]
    pub fn foreign_part<B: Behaviour>(
        &mut self,
        role: Role,
        name: &str,
        read: impl Fn(&Value) -> Result<B::Settings, Fault> + Send + Sync + 'static,
    ) -> Result<&mut Self, Error> {
        refuse_if(self.parts.iter().any(|kind| same_key(&kind.name, name)), name)?;
        self.parts.push(Arc::new(PartKind::new::<B>(self.parts.len(), role, name, read)));
        Ok(self)
    }

    /// Registers a kind of component, and puts its keys in the JSON Schema.
    pub fn described_component<T: Component + JsonSchema>(
        &mut self,
        name: &str,
    ) -> Result<&mut Self, Error> {
        Ok(self.component::<T>(name)?.describe::<T>("component", name))
    }

    /// Registers a part, and puts its settings in the JSON Schema.
    pub fn described_part<B>(&mut self, role: Role, name: &str) -> Result<&mut Self, Error>
    where
        B: Behaviour<Settings: JsonSchema>,
    {
        Ok(self.part::<B>(role, name)?.describe::<B::Settings>("part", name))
    }

    /// The same for a sensor, a controller or an actuator.
    pub fn described_behaviour<B>(&mut self, name: &str) -> Result<&mut Self, Error>
    where
        B: Behaviour<Settings: JsonSchema>,
    {
        self.described_part::<B>(Role::Behaviour, name)
    }

    /// Gives the JSON Schema the form of something that data can hold.
    pub fn describe<T: JsonSchema>(&mut self, sort: &'static str, name: &str) -> &mut Self {
        self.schemas.push((sort, name.to_owned(), T::json_schema));
        self
    }

    /// Keeps a crate's own kinds, such as tasks, in place of any earlier value of this type.
    pub fn extend<T: Any + Send + Sync>(&mut self, kinds: T) -> &mut Self {
        self.extensions.retain(|known| !known.is::<T>());
        self.extensions.push(Arc::new(kinds));
        self
    }

    /// What [`extend`](Self::extend) was given.
    pub fn extension<T: 'static>(&self) -> Option<&T> {
        self.extensions.iter().find_map(|known| known.downcast_ref())
    }

    /// Registers a predicate under its [`Test::NAME`].
    pub fn predicate<T: Test>(&mut self) -> Result<&mut Self, Error> {
        self.add_predicate(PredicateKind::of::<T>())
    }

    /// Registers a closure as a predicate.
    pub fn closure(
        &mut self,
        name: &str,
        test: impl Fn(Object<'_>, &WorldView) -> bool + Send + Sync + 'static,
    ) -> Result<&mut Self, Error> {
        self.add_predicate(PredicateKind::closure(name, Box::new(test)))
    }

    fn add_predicate(&mut self, kind: PredicateKind) -> Result<&mut Self, Error> {
        refuse_if(self.predicate_names().any(|name| same_key(name, &kind.name)), &kind.name)?;
        self.predicates.push(Arc::new(kind));
        Ok(self)
    }

    fn predicate_names(&self) -> impl Iterator<Item = &str> {
        self.predicates.iter().map(|kind| kind.name.as_str()).chain(PredicateKind::BUILT_IN)
    }

    pub(crate) fn predicate_named(&self, name: &str) -> Result<&PredicateKind, Fault> {
        let found = self.predicates.iter().find(|kind| same_key(&kind.name, name));
        found
            .map(|kind| &**kind)
            .ok_or_else(|| Fault::unknown("predicate", name, self.predicate_names()))
    }

    pub(crate) fn component_of<T: 'static>(&self) -> Result<&Arc<ComponentKind>, Fault> {
        let found = self.components.iter().find(|kind| kind.type_id == TypeId::of::<T>());
        found.ok_or_else(|| unregistered::<T>("component"))
    }

    pub(crate) fn scratch_of<T: 'static>(&self) -> Result<&Arc<ScratchKind>, Fault> {
        self.scratch
            .iter()
            .find(|kind| kind.type_id == TypeId::of::<T>())
            .ok_or_else(|| unregistered::<T>("scratch"))
    }

    pub(crate) fn component_named(&self, name: &str) -> Result<&Arc<ComponentKind>, Fault> {
        let found = self.components.iter().find(|kind| kind.name == name);
        let found = found.or_else(|| self.components.iter().find(|kind| kind.is_named(name)));
        found.ok_or_else(|| {
            Fault::unknown("component", name, self.components.iter().map(|kind| &kind.name))
        })
    }

    pub(crate) fn scratch_named(&self, name: &str) -> Result<&Arc<ScratchKind>, Fault> {
        let found = self.scratch.iter().find(|kind| same_key(&kind.name, name));
        found.ok_or_else(|| {
            Fault::unknown("scratch", name, self.scratch.iter().map(|kind| &kind.name))
        })
    }

    /// Whether a kind of this sort and name is registered.
    pub(crate) fn has(&self, sort: &str, name: &str) -> bool {
        match sort {
            "component" => self.component_named(name).is_ok(),
            "scratch" => self.scratch_named(name).is_ok(),
            "part" => self.parts.iter().any(|kind| kind.name == name),
            "predicate" => self.predicate_named(name).is_ok(),
            _ => self.described(sort).any(|known| known == name),
        }
    }

    /// Reads so many saved components, unless their kind is unknown or no longer fits them.
    pub(crate) fn load_known(
        &self,
        name: &str,
        values: &[u8],
        rows: usize,
    ) -> Option<(&Arc<ComponentKind>, Box<dyn Column>)> {
        let kind = self.components.iter().find(|kind| kind.name == name)?;
        Some((kind, (kind.load)(&mut Decoder::from_read_ref(values), rows).ok()?))
    }

    pub(crate) fn part_named(&self, role: Role, name: &str) -> Result<&Arc<PartKind>, Fault> {
        let of_role = || self.parts.iter().filter(move |kind| kind.role == role);
        let found = of_role().find(|kind| same_key(&kind.name, name));
        found.ok_or_else(|| Fault::unknown(role.name(), name, of_role().map(|kind| &kind.name)))
    }
}

fn refuse_if(taken: bool, name: &str) -> Result<(), Error> {
    if taken { Err(Error::AlreadyRegistered(name.to_owned())) } else { Ok(()) }
}

fn unregistered<T>(method: &str) -> Fault {
    let name = type_name::<T>();
    Fault::new(
        format!("the type {name} is not registered"),
        format!("call {method}::<{name}>(\"name\") on the simulation's builder"),
    )
}
