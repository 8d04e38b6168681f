//! Fire and Detonation.

use theatrum_core::NetworkId;
use theatrum_geo::DVec3;

use super::entity::counted;
use super::field::{Field, Reader, record, write_all};
use super::{EntityType, Flaw, Parameter};

record! {
    /// Who and what a shot concerns. Any may be nobody, 0:0:0.
    Parties {
        shooter: NetworkId,
        target: NetworkId,
        /// The munition, if it flies as an entity.
        projectile: NetworkId,
        /// The same in a Fire and in its Detonation.
        event: NetworkId,
    }
}

record! {
    /// A munition's descriptor. That of an expendable or an explosion also starts with a type.
    Burst { munition: EntityType, warhead: u16, fuse: u16, quantity: u16, rate: u16 }
}

record! {
    Fire {
        parties: Parties,
        mission: u32,
        location: DVec3,
        burst: Burst,
        velocity: [f32; 3],
        range: f32,
    }
}

record! {
    /// The fixed part of a Detonation.
    Impact {
        parties: Parties,
        velocity: [f32; 3],
        location: DVec3,
        burst: Burst,
        /// In the target's axes.
        offset: [f32; 3],
        result: u8,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detonation {
    pub impact: Impact,
    pub parameters: Vec<Parameter>,
}

impl Field for Detonation {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let (impact, [count, ..]): (_, [u8; 3]) = (from.get()?, from.get()?);
        Ok(Self { impact, parameters: from.list(count)? })
    }

    fn write(&self, out: &mut Vec<u8>) {
        let (count, parameters) = counted(&self.parameters);
        self.impact.write(out);
        [count, 0, 0].write(out);
        write_all(parameters, out);
    }
}
