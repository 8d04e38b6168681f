//! Entity State, Entity State Update and Collision.

use theatrum_core::{Category, NetworkId, ObjectType};
use theatrum_geo::DVec3;

use super::Flaw;
use super::field::{Field, Reader, record, write_all};

record! {
    /// The type of an entity, an aggregate, a munition or an environmental process.
    EntityType {
        kind: u8,
        domain: u8,
        country: u16,
        /// Category, subcategory, specific and extra.
        levels: [u8; 4],
    }
}

impl EntityType {
    pub fn to_object_type(self, category: Category) -> ObjectType {
        ObjectType::new(category, (self.kind, self.domain, self.country), self.levels)
    }
}

impl From<ObjectType> for EntityType {
    fn from(object_type: ObjectType) -> Self {
        let [kind, domain, country, levels @ ..] = object_type.fields();
        let levels = levels.map(|level| level as u8);
        Self { kind: kind as u8, domain: domain as u8, country, levels }
    }
}

/// A character-set byte and a name, as they were received.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marking<const N: usize>(pub u8, pub [u8; N]);

impl<const N: usize> Marking<N> {
    const ASCII: u8 = 1;

    /// Cuts the name on a character's edge.
    pub fn new(name: &str) -> Self {
        let (mut bytes, length) = ([0; N], name.floor_char_boundary(N));
        bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
        Self(Self::ASCII, bytes)
    }

    /// Up to the first zero, as UTF-8 if it is that, or else as Latin-1.
    pub fn text(&self) -> String {
        let bytes = self.1.split(|byte| *byte == 0).next().unwrap_or_default();
        let latin = |_| bytes.iter().map(|byte| char::from(*byte)).collect();
        str::from_utf8(bytes).map_or_else(latin, str::to_owned)
    }
}

impl<const N: usize> Default for Marking<N> {
    fn default() -> Self {
        Self::new("")
    }
}

impl<const N: usize> Field for Marking<N> {
    #[inline]
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        Ok(Self(from.get()?, from.get()?))
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.push(self.0);
        out.extend_from_slice(&self.1);
    }
}

record! {
    /// What both Entity State and its update tell.
    Motion {
        velocity: [f32; 3],
        location: DVec3,
        /// Psi, theta and phi, in radians about the Earth's axes.
        orientation: [f32; 3],
        appearance: u32,
    }
}

record! {
    /// How to extrapolate.
    DeadReckoning {
        algorithm: u8,
        other: [u8; 15],
        acceleration: [f32; 3],
        /// Radians a second about the body's axes.
        angular_velocity: [f32; 3],
    }
}

record! {
    /// One measure of a moving part.
    Articulation {
        change: u8,
        /// The number, from 1, of the record of the part that it is on, or 0 for the body.
        attached_to: u16,
        /// The part's class, a multiple of 32, plus the metric.
        kind: u32,
        value: f32; pad 4,
    }
}

record! {
    /// A store on a station.
    Attachment {
        /// 1 once it has left.
        detached: u8,
        attached_to: u16,
        station: u32,
        store: EntityType,
    }
}

/// A variable parameter record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    Articulated(Articulation),
    Attached(Attachment),
    /// A separation, an association or the like, with its record type.
    Other(u8, [u8; 15]),
}

impl Field for Parameter {
    #[inline]
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        Ok(match from.get()? {
            0_u8 => Self::Articulated(from.get()?),
            1 => Self::Attached(from.get()?),
            other => Self::Other(other, from.get()?),
        })
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.push(match self {
            Self::Articulated(_) => 0,
            Self::Attached(_) => 1,
            Self::Other(kind, _) => *kind,
        });
        match self {
            Self::Articulated(part) => part.write(out),
            Self::Attached(part) => part.write(out),
            Self::Other(_, bytes) => bytes.write(out),
        }
    }
}

/// As many as a byte can count.
pub(super) fn counted<T>(items: &[T]) -> (u8, &[T]) {
    let count = u8::try_from(items.len()).unwrap_or(u8::MAX);
    (count, &items[..count.into()])
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntityState {
    pub id: NetworkId,
    pub force: u8,
    pub entity_type: EntityType,
    pub guise: EntityType,
    pub motion: Motion,
    pub dead_reckoning: DeadReckoning,
    pub marking: Marking<11>,
    pub capabilities: u32,
    pub parameters: Vec<Parameter>,
}

impl Field for EntityState {
    #[inline]
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let mut fixed = Reader(from.take(132)?);
        let (id, force, count): (_, _, u8) = (fixed.get()?, fixed.get()?, fixed.get()?);
        Ok(Self {
            id,
            force,
            entity_type: fixed.get()?,
            guise: fixed.get()?,
            motion: fixed.get()?,
            dead_reckoning: fixed.get()?,
            marking: fixed.get()?,
            capabilities: fixed.get()?,
            parameters: from.list(count)?,
        })
    }

    fn write(&self, out: &mut Vec<u8>) {
        let (count, parameters) = counted(&self.parameters);
        self.id.write(out);
        [self.force, count].write(out);
        write_all(&[self.entity_type, self.guise], out);
        self.motion.write(out);
        self.dead_reckoning.write(out);
        self.marking.write(out);
        self.capabilities.write(out);
        write_all(parameters, out);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntityUpdate {
    pub id: NetworkId,
    pub motion: Motion,
    pub parameters: Vec<Parameter>,
}

impl Field for EntityUpdate {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let (id, [_, count]): (_, [u8; 2]) = (from.get()?, from.get()?);
        Ok(Self { id, motion: from.get()?, parameters: from.list(count)? })
    }

    fn write(&self, out: &mut Vec<u8>) {
        let (count, parameters) = counted(&self.parameters);
        self.id.write(out);
        [0, count].write(out);
        self.motion.write(out);
        write_all(parameters, out);
    }
}

record! {
    Collision {
        issuer: NetworkId,
        other: NetworkId,
        event: NetworkId,
        /// 0 inelastic, 1 elastic.
        kind: u8; pad 1,
        velocity: [f32; 3],
        /// Kilograms.
        mass: f32,
        /// In the other's axes.
        location: [f32; 3],
    }
}
