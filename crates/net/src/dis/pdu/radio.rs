//! Transmitter, Receiver and Signal.

use theatrum_core::NetworkId;
use theatrum_geo::DVec3;

use super::field::{Field, Reader, pad, record};
use super::{EntityType, Flaw};

record! { RadioId { entity: NetworkId, number: u16 } }

record! {
    /// Modulation parameters and antenna patterns are passed over, and none are written.
    Transmitter {
        radio: RadioId,
        radio_type: EntityType,
        /// 0 off, 1 on, 2 transmitting.
        state: u8,
        input: u8; pad 2,
        antenna: DVec3,
        /// In its entity's axes.
        antenna_offset: [f32; 3]; pad 4,
        frequency: u64,
        bandwidth: f32,
        /// In dBm.
        power: f32,
        /// Spread spectrum, major type, detail and system.
        modulation: [u16; 4],
        /// System and key.
        crypto: [u16; 2]; pad 4,
    }
}

record! {
    Receiver {
        radio: RadioId,
        /// 0 off, 1 on, 2 receiving.
        state: u16; pad 2,
        /// In dBm.
        power: f32,
        transmitter: RadioId,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signal {
    pub radio: RadioId,
    pub encoding: u16,
    pub data_link: u16,
    pub sample_rate: u32,
    pub samples: u16,
    pub data: Vec<u8>,
}

impl Field for Signal {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let (radio, [encoding, data_link], sample_rate, [bits, samples]): (_, _, _, [u16; 2]) =
            (from.get()?, from.get::<[u16; 2]>()?, from.get()?, from.get()?);
        let data = from.take(bits.div_ceil(8).into())?.to_vec();
        Ok(Self { radio, encoding, data_link, sample_rate, samples, data })
    }

    fn write(&self, out: &mut Vec<u8>) {
        let (start, length) = (out.len(), self.data.len().min(usize::from(u16::MAX / 8)));
        self.radio.write(out);
        [self.encoding, self.data_link].write(out);
        self.sample_rate.write(out);
        [length as u16 * 8, self.samples].write(out);
        out.extend_from_slice(&self.data[..length]);
        pad(out, start, 4);
    }
}
