//! Questions about one object.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::guard::guarded;
use crate::relations::Echelon;
use crate::{
    Damage, Error, Fault, Force, Object, ObjectRef, Registry, Relation, TypePattern, Value,
    WorldView, value,
};

/// A predicate of your own: a test, and the equality that tells when two lists can be one.
///
/// Its fields are its settings in data, under [`NAME`](Self::NAME), once it is registered.
pub trait Test: PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What data calls it, by custom in lower case with hyphens.
    const NAME: &'static str;

    /// Whether the object passes. It must depend on nothing but its arguments, and must not
    /// ask for a list of itself.
    fn test(&self, object: Object<'_>, world: &WorldView) -> bool;
}

pub(super) trait AnyTest: Any + Send + Sync {
    fn test(&self, object: Object<'_>, world: &WorldView) -> bool;
    fn equals(&self, other: &dyn AnyTest) -> bool;
    fn name(&self) -> &str;
    fn settings(&self) -> Value;
}

impl<T: Test> AnyTest for T {
    fn test(&self, object: Object<'_>, world: &WorldView) -> bool {
        Test::test(self, object, world)
    }

    fn equals(&self, other: &dyn AnyTest) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn name(&self) -> &str {
        T::NAME
    }

    fn settings(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

type Function = Box<dyn Fn(Object<'_>, &WorldView) -> bool + Send + Sync>;

type Reader = Box<dyn Fn(&Value) -> Result<Predicate, Fault> + Send + Sync>;

struct Closure {
    name: Option<String>,
    function: Function,
}

impl AnyTest for Closure {
    fn test(&self, object: Object<'_>, world: &WorldView) -> bool {
        (self.function)(object, world)
    }

    fn equals(&self, other: &dyn AnyTest) -> bool {
        self.name.is_some()
            && (other as &dyn Any)
                .downcast_ref::<Self>()
                .is_some_and(|other| other.name == self.name)
    }

    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("unnamed-closure")
    }

    fn settings(&self) -> Value {
        Value::Null
    }
}

/// A registered name, and how to make its predicate from settings.
pub(crate) struct PredicateKind {
    pub name: String,
    read: Reader,
}

impl PredicateKind {
    pub const BUILT_IN: [&str; 9] = [
        "destroyed",
        "embarked",
        "echelon-changed",
        "type",
        "force",
        "embarked_on",
        "not",
        "all",
        "any",
    ];

    pub fn of<T: Test>() -> Self {
        let read = |settings: &Value| {
            // A bare name leaves every setting at its default.
            let no_settings = value::Table::new().into();
            value::read::<T>(if settings.is_null() { &no_settings } else { settings })
                .map(Predicate::custom)
        };
        Self { name: T::NAME.to_owned(), read: Box::new(read) }
    }

    pub fn closure(name: &str, function: Function) -> Self {
        let predicate =
            Predicate::of(Node::Own(Arc::new(Closure { name: Some(name.to_owned()), function })));
        Self {
            name: name.to_owned(),
            read: Box::new(move |settings| value::read(settings).map(|()| predicate.clone())),
        }
    }
}

/// A question about one object. `!predicate` is its negation.
///
/// In data it is a name, such as `"destroyed"`, or a table with one key: `{ force = ["opposing"] }`,
/// `{ not = { type = "1:2" } }`, `{ all = [..] }`.
#[derive(Clone, PartialEq)]
pub struct Predicate {
    pub(super) node: Node,
    pub(super) negated: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Node {
    Destroyed,
    Type(TypePattern),
    /// Sorted, so that the order of writing does not affect equality.
    Force(Vec<Force>),
    Embarked(Option<ObjectRef>),
    EchelonChanged,
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
    /// A name and settings that are yet to be looked up in a registry.
    Named(String, Value),
    Own(Arc<dyn AnyTest>),
}

impl PartialEq for dyn AnyTest {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl Predicate {
    pub(super) fn of(node: Node) -> Self {
        Self { node, negated: false }
    }

    /// The object's [`Damage`] is `Destroyed`.
    pub fn destroyed() -> Self {
        Self::of(Node::Destroyed)
    }

    /// The object's type matches.
    pub fn of_type(pattern: TypePattern) -> Self {
        Self::of(Node::Type(pattern))
    }

    /// The object is on one of these sides.
    pub fn force(forces: impl IntoIterator<Item = Force>) -> Self {
        let forces: std::collections::BTreeSet<Force> = forces.into_iter().collect();
        Self::of(Node::Force(forces.into_iter().collect()))
    }

    /// The object is embarked on anything.
    pub fn embarked() -> Self {
        Self::of(Node::Embarked(None))
    }

    /// The object is embarked directly on this one.
    pub fn embarked_on(carrier: impl Into<ObjectRef>) -> Self {
        Self::of(Node::Embarked(Some(carrier.into())))
    }

    /// The object's unit or echelon id has changed since the list or the watch last evaluated this.
    pub fn echelon_changed() -> Self {
        Self::of(Node::EchelonChanged)
    }

    /// Every one of these holds.
    pub fn all(predicates: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Node::All(predicates.into_iter().collect()))
    }

    /// At least one of these holds.
    pub fn any(predicates: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Node::Any(predicates.into_iter().collect()))
    }

    /// A closure. It equals nothing, so its lists are never shared, and it cannot be saved.
    /// Register it, and use [`named`](Self::named), for both.
    pub fn closure(test: impl Fn(Object<'_>, &WorldView) -> bool + Send + Sync + 'static) -> Self {
        Self::of(Node::Own(Arc::new(Closure { name: None, function: Box::new(test) })))
    }

    /// The closure, or the [`Test`] with default settings, that is registered under this name.
    pub fn named(name: &str) -> Self {
        Self::of(Node::Named(name.to_owned(), Value::Null))
    }

    /// A predicate of your own.
    pub fn custom(test: impl Test) -> Self {
        Self::of(Node::Own(Arc::new(test)))
    }

    /// The same question, with registered names and objects' names looked up.
    pub(crate) fn resolve(&self, world: &WorldView) -> Result<Self, Error> {
        self.look_up(world.registry(), &|carrier| Ok(world.referred_to(carrier)?.handle().into()))
    }

    /// The same for one that was resolved and then saved. An object that it names may have gone.
    pub(crate) fn revive(&self, registry: &Registry) -> Result<Self, Error> {
        self.look_up(registry, &|carrier| Ok(carrier.clone()))
    }

    fn look_up(
        &self,
        registry: &Registry,
        find: &dyn Fn(&ObjectRef) -> Result<ObjectRef, Error>,
    ) -> Result<Self, Error> {
        let each = |predicates: &[Self]| {
            predicates.iter().map(|one| one.look_up(registry, find)).collect::<Result<_, _>>()
        };
        let node = match &self.node {
            Node::All(predicates) => Node::All(each(predicates)?),
            Node::Any(predicates) => Node::Any(each(predicates)?),
            Node::Embarked(Some(carrier)) => Node::Embarked(Some(find(carrier)?)),
            Node::Named(name, settings) => {
                (registry.predicate_named(name)?.read)(settings)
                    .map_err(|fault| fault.under(name.as_str()))?
                    .node
            }
            other => other.clone(),
        };
        Ok(Self { node, negated: self.negated })
    }

    /// Whether its answer for an object never changes.
    pub(super) fn is_fixed(&self) -> bool {
        match &self.node {
            Node::Type(_) | Node::Force(_) => true,
            Node::All(predicates) | Node::Any(predicates) => predicates.iter().all(Self::is_fixed),
            _ => false,
        }
    }

    /// Evaluates a resolved predicate. `since` is the echelon version at the last evaluation.
    pub(crate) fn holds(&self, object: Object<'_>, world: &WorldView, since: u64) -> bool {
        let holds = match &self.node {
            Node::Destroyed => object.get() == Some(&Damage::Destroyed),
            Node::Type(pattern) => pattern.matches(object.identity().object_type()),
            Node::Force(forces) => forces.contains(&object.force()),
            Node::Embarked(wanted) => object.parent(Relation::Embarkation).is_some_and(|carrier| {
                wanted.as_ref().is_none_or(|wanted| *wanted == carrier.into())
            }),
            Node::EchelonChanged => {
                object.get::<Echelon>().is_some_and(|echelon| echelon.version > since)
            }
            Node::All(predicates) => {
                predicates.iter().all(|predicate| predicate.holds(object, world, since))
            }
            Node::Any(predicates) => {
                predicates.iter().any(|predicate| predicate.holds(object, world, since))
            }
            Node::Named(..) => unreachable!("lists and watches resolve their predicates"),
            Node::Own(test) => guarded(
                "predicate",
                test.name(),
                || object.name().to_owned(),
                || test.test(object, world),
            )
            .map_err(|panic| world.stop(panic))
            .unwrap_or_default(),
        };
        holds != self.negated
    }
}

impl std::ops::Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.to_written())
    }
}
