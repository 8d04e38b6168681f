//! Object types, and patterns that match them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::value::serde_as_text;

const FIELDS: [(&str, u16); 7] = [
    ("kind", 255),
    ("domain", 255),
    ("country", 65535),
    ("category", 255),
    ("subcategory", 255),
    ("specific", 255),
    ("extra", 255),
];

/// Whether an object is one thing or a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    /// One thing.
    Individual,
    /// A group of objects.
    Unit,
}

/// What an object is for, as its type tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ObjectKind {
    /// A vehicle, a person or another thing in the world.
    Entity,
    /// A group of entities.
    Unit,
    /// A named point.
    Waypoint,
    /// A named line.
    Route,
    /// A named piece of ground.
    Area,
    /// A shape that is only drawn, such as an arrow.
    Marker,
    /// A building, a runway or another thing that stays where it is built.
    Static,
    /// A physical thing that does not act, such as a block, a wall or a robot's wheel.
    Body,
}

impl ObjectKind {
    /// Whether it is a waypoint, a route or an area.
    pub fn is_graphic(self) -> bool {
        matches!(self, Self::Waypoint | Self::Route | Self::Area)
    }

    /// The fewest points of its shape.
    #[doc(hidden)]
    pub fn fewest_points(self) -> usize {
        match self {
            Self::Area => 3,
            Self::Route => 2,
            _ => 1,
        }
    }
}

/// A category and the seven fields of a DIS entity type, written `1:1:0:7:0:0:0` for an individual
/// and `unit:11:1:0:3:2:0:0` for a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectType {
    category: Category,
    kind: u8,
    domain: u8,
    country: u16,
    levels: [u8; 4],
}

impl ObjectType {
    /// The type of waypoints.
    pub const WAYPOINT: Self = Self::new(Category::Individual, (16, 0, 0), [1, 0, 0, 0]);
    /// The type of routes.
    pub const ROUTE: Self = Self::new(Category::Individual, (17, 0, 0), [2, 0, 0, 0]);
    /// The type of areas.
    pub const AREA: Self = Self::new(Category::Individual, (18, 0, 0), [1, 0, 0, 0]);

    /// From its kind, domain and country, and its category, subcategory, specific and extra.
    pub const fn new(
        category: Category,
        (kind, domain, country): (u8, u8, u16),
        levels: [u8; 4],
    ) -> Self {
        Self { category, kind, domain, country, levels }
    }

    /// One thing or a group.
    pub fn category(self) -> Category {
        self.category
    }

    /// Kind, domain, country, category, subcategory, specific and extra.
    pub fn fields(self) -> [u16; 7] {
        let [a, b, c, d] = self.levels.map(u16::from);
        [self.kind.into(), self.domain.into(), self.country, a, b, c, d]
    }

    /// What objects of this type are for.
    #[inline]
    pub fn kind(self) -> ObjectKind {
        match (self.category, self.kind) {
            (Category::Unit, _) => ObjectKind::Unit,
            (_, 5) => ObjectKind::Static,
            (_, 16) => ObjectKind::Waypoint,
            (_, 17) => ObjectKind::Route,
            (_, 18) => ObjectKind::Area,
            (_, 19) => ObjectKind::Marker,
            (_, 20) => ObjectKind::Body,
            _ => ObjectKind::Entity,
        }
    }
}

impl FromStr for ObjectType {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let pattern: TypePattern = text.parse()?;
        if pattern.fields.contains(&None) {
            return Err(Fault::new(
                format!("{text:?} is not a whole entity type"),
                "write all seven numbers with no wildcard, such as \"1:1:0:7:0:0:0\"",
            ));
        }
        let category = pattern.category.unwrap_or(Category::Individual);
        let [kind, domain, country, levels @ ..] = pattern.fields.map(Option::unwrap_or_default);
        Ok(Self::new(
            category,
            (kind as u8, domain as u8, country),
            levels.map(|level| level as u8),
        ))
    }
}

impl fmt::Display for ObjectType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let category = Some(self.category).filter(|category| *category == Category::Unit);
        TypePattern { category, fields: self.fields().map(Some) }.fmt(f)
    }
}

serde_as_text!(ObjectType);

/// Matches types. `-1` or `*` stands for any value, as do fields left off the end: `1:2` is every
/// aircraft. It may start with `unit:` or `individual:`, and matches both without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypePattern {
    category: Option<Category>,
    fields: [Option<u16>; 7],
}

impl TypePattern {
    /// Platforms of the air domain: `individual:1:2`.
    pub const AIRCRAFT: Self = Self {
        category: Some(Category::Individual),
        fields: [Some(1), Some(2), None, None, None, None, None],
    };

    /// Whether the type fits.
    pub fn matches(&self, object_type: ObjectType) -> bool {
        self.category.is_none_or(|category| category == object_type.category)
            && self
                .fields
                .iter()
                .zip(object_type.fields())
                .all(|(field, value)| field.is_none_or(|field| field == value))
    }

    /// Orders patterns: more fixed fields win, then earlier ones, then a fixed category.
    pub(crate) fn specificity(&self) -> impl Ord + use<> {
        let fixed = self.fields.map(|field| field.is_some());
        (self.fields.iter().flatten().count(), fixed, self.category.is_some())
    }
}

impl From<ObjectType> for TypePattern {
    fn from(exact: ObjectType) -> Self {
        Self { category: Some(exact.category), fields: exact.fields().map(Some) }
    }
}

impl FromStr for TypePattern {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let mut words = text.split([':', '.']).map(str::trim).peekable();
        let category = match words.peek().map(|word| word.to_ascii_lowercase()).as_deref() {
            Some("unit") => Some(Category::Unit),
            Some("individual") => Some(Category::Individual),
            _ => None,
        };
        let mut words = words.skip(usize::from(category.is_some()));
        let mut fields = [None; 7];
        for ((field, (name, most)), word) in fields.iter_mut().zip(FIELDS).zip(&mut words) {
            if word != "-1" && word != "*" {
                *field =
                    Some(word.parse().ok().filter(|value| *value <= most).ok_or_else(|| {
                        Fault::new(
                            format!("{word:?} cannot be the {name} of the entity type {text:?}"),
                            format!("write a number from 0 to {most}, or -1 in a pattern"),
                        )
                    })?);
            }
        }
        if words.next().is_some() {
            return Err(Fault::new(
                format!("the entity type {text:?} is too long"),
                "write at most seven numbers",
            ));
        }
        Ok(Self { category, fields })
    }
}

impl fmt::Display for TypePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = match self.category {
            Some(Category::Unit) => "unit:",
            Some(Category::Individual) => "individual:",
            None => "",
        };
        for field in self.fields {
            write!(f, "{separator}{}", field.map_or(-1, i32::from))?;
            separator = ":";
        }
        Ok(())
    }
}

serde_as_text!(TypePattern);
