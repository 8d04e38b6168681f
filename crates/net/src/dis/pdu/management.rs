//! Simulation management.

use theatrum_core::NetworkId;

use super::field::{Field, Reader, record};
use super::{Datums, Flaw};

record! {
    /// 65535 in a field of `to` stands for all.
    Addresses { from: NetworkId, to: NetworkId }
}

record! {
    ClockTime {
        /// Since 1970.
        hours: u32,
        past_the_hour: u32,
    }
}

record! {
    /// Start/Resume.
    Start { addresses: Addresses, real_time: ClockTime, simulated_time: ClockTime, request: u32 }
}

record! {
    /// Stop/Freeze.
    Stop {
        addresses: Addresses,
        real_time: ClockTime,
        reason: u8,
        frozen_behaviour: u8; pad 2,
        request: u32,
    }
}

record! {
    /// Create Entity or Remove Entity.
    Request { addresses: Addresses, request: u32 }
}

record! {
    Acknowledge {
        addresses: Addresses,
        /// 1 create, 2 remove, 3 start, 4 stop.
        subject: u16,
        /// 1 able to comply, 2 unable.
        response: u16,
        request: u32,
    }
}

/// Data or Set Data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    pub addresses: Addresses,
    pub request: u32,
    pub datums: Datums,
}

impl Field for Data {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let (addresses, [request, _]): (_, [u32; 2]) = (from.get()?, from.get()?);
        Ok(Self { addresses, request, datums: from.get()? })
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.addresses.write(out);
        [self.request, 0].write(out);
        self.datums.write(out);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comment {
    pub addresses: Addresses,
    pub datums: Datums,
}

impl Field for Comment {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        Ok(Self { addresses: from.get()?, datums: from.get()? })
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.addresses.write(out);
        self.datums.write(out);
    }
}
