//! Electromagnetic Emission and IFF.

use theatrum_core::NetworkId;

use super::Flaw;
use super::entity::counted;
use super::field::{Field, Reader, record, write_all};

/// In 32-bit words, without what they list.
const SYSTEM_WORDS: usize = 5;
const BEAM_WORDS: usize = 13;

record! {
    /// What one beam radiates, and where. A sweep is half of the whole angle, in radians.
    Radiation {
        number: u8,
        parameter_index: u16,
        frequency: f32,
        frequency_range: f32,
        /// Effective radiated power, in dBm.
        power: f32,
        pulse_rate: f32,
        pulse_width: f32,
        azimuth: f32,
        azimuth_sweep: f32,
        elevation: f32,
        elevation_sweep: f32,
        sweep_sync: f32,
        function: u8,
    }
}

record! {
    /// An entity that a beam tracks or jams.
    BeamTarget { entity: NetworkId, emitter: u8, beam: u8 }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmitterBeam {
    pub radiation: Radiation,
    pub high_density: u8,
    /// In version 7, bit 0 says that the beam has ended. Before that it is padding.
    pub status: u8,
    pub jamming: u32,
    pub targets: Vec<BeamTarget>,
}

impl EmitterBeam {
    fn words(&self) -> usize {
        BEAM_WORDS + 2 * counted(&self.targets).1.len()
    }
}

/// Version 7 writes a length that does not fit as zero.
fn length_byte(words: usize) -> u8 {
    words.try_into().unwrap_or(0)
}

impl Field for EmitterBeam {
    /// The length is not needed, and senders disagree about it.
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        from.take(1)?;
        let (radiation, [count, high_density, status]): (_, [u8; 3]) = (from.get()?, from.get()?);
        let (jamming, targets) = (from.get()?, from.list(count)?);
        Ok(Self { radiation, high_density, status, jamming, targets })
    }

    fn write(&self, out: &mut Vec<u8>) {
        let (count, targets) = counted(&self.targets);
        out.push(length_byte(self.words()));
        self.radiation.write(out);
        [count, self.high_density, self.status].write(out);
        self.jamming.write(out);
        write_all(targets, out);
    }
}

record! {
    EmitterIdentity {
        name: u16,
        function: u8,
        number: u8,
        /// In its entity's axes.
        location: [f32; 3],
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmitterSystem {
    pub identity: EmitterIdentity,
    pub beams: Vec<EmitterBeam>,
}

impl Field for EmitterSystem {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let [_, count, ..]: [u8; 4] = from.get()?;
        Ok(Self { identity: from.get()?, beams: from.list(count)? })
    }

    fn write(&self, out: &mut Vec<u8>) {
        let (count, beams) = counted(&self.beams);
        let words = SYSTEM_WORDS + beams.iter().map(EmitterBeam::words).sum::<usize>();
        [length_byte(words), count, 0, 0].write(out);
        self.identity.write(out);
        write_all(beams, out);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Emission {
    pub entity: NetworkId,
    pub event: NetworkId,
    /// Whether it tells only what has changed.
    pub is_change: bool,
    pub systems: Vec<EmitterSystem>,
}

impl Field for Emission {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let (entity, event, [change, count, ..]): (_, _, [u8; 4]) =
            (from.get()?, from.get()?, from.get()?);
        Ok(Self { entity, event, is_change: change == 1, systems: from.list(count)? })
    }

    fn write(&self, out: &mut Vec<u8>) {
        let (count, systems) = counted(&self.systems);
        write_all(&[self.entity, self.event], out);
        [self.is_change.into(), count, 0, 0].write(out);
        write_all(systems, out);
    }
}

record! {
    /// The first layer of an IFF PDU. Later layers are passed over.
    Iff {
        entity: NetworkId,
        event: NetworkId,
        location: [f32; 3],
        system_type: u16,
        system_name: u16,
        system_mode: u8,
        options: u8,
        designator: u8,
        specific: u8,
        status: u8,
        alternate: u8,
        layers: u8,
        modifier: u8,
        /// For a transponder: modes 1, 2, 3/A, 4, C and S.
        parameters: [u16; 6],
    }
}
