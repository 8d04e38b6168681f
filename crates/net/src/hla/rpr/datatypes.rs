//! The FOM's records.

use theatrum_core::NetworkId;
use theatrum_geo::DVec3;

use super::encoding::{Datatype, Malformed, Outcome, Reader, align};
use crate::dis::pdu::{
    Articulation, Attachment, ClockTime, Datum, DeadReckoning, EntityType, FixedDatum, Marking,
    Motion, Parameter,
};
use crate::dis::{FROZEN, is_a_place, is_possible};

/// Makes a type go on the wire as another, given the ways there and back.
macro_rules! goes_as {
    ($name:ty as $wire:ty, |$this:ident| $there:expr, |$read:pat_param| $back:expr) => {
        impl Datatype for $name {
            const BOUNDARY: usize = <$wire>::BOUNDARY;

            fn read(from: &mut Reader<'_>) -> Outcome<Self> {
                let $read: $wire = from.get()?;
                Ok($back)
            }

            fn write(&self, out: &mut Vec<u8>) {
                let $this = self;
                <$wire>::write(&$there, out);
            }
        }
    };
}

goes_as!(DVec3 as [f64; 3], |place| place.to_array(), |axes| Self::from_array(axes));
goes_as!(Marking<11> as (u8, [u8; 11]), |this| (this.0, this.1), |(set, text)| Self(set, text));
goes_as!(Marking<31> as (u8, [u8; 31]), |this| (this.0, this.1), |(set, text)| Self(set, text));
goes_as!(FixedDatum as [u32; 2], |datum| [datum.id, datum.value], |[id, value]| Self { id, value });
goes_as!(ClockTime as [u32; 2], |time| [time.hours, time.past_the_hour], |[
    hours,
    past_the_hour,
]| Self {
    hours,
    past_the_hour
});
goes_as!(NetworkId as [u16; 3], |id| [id.site, id.application, id.entity], |[
    site,
    application,
    entity,
]| Self {
    site,
    application,
    entity
});
goes_as!(
    EntityType as (u8, u8, u16, [u8; 4]),
    |this| (this.kind, this.domain, this.country, this.levels),
    |(kind, domain, country, levels)| Self { kind, domain, country, levels }
);
goes_as!(
    Datum as (u32, u32, Vec<u64>),
    |datum| (datum.id, 8 * datum.value.len() as u32, words_of(&datum.value)),
    |(id, bits, words)| Self { id, value: bytes_of(&words, bits)? }
);

/// There is always one.
fn words_of(bytes: &[u8]) -> Vec<u64> {
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len().next_multiple_of(8).max(8), 0);
    padded.as_chunks().0.iter().copied().map(u64::from_be_bytes).collect()
}

fn bytes_of(words: &[u64], bits: u32) -> Outcome<Vec<u8>> {
    let length = bits.div_ceil(8) as usize;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).take(length).collect();
    (bytes.len() == length).then_some(bytes).ok_or(Malformed)
}

/// A `SpatialVariantStruct`. Of the appearance, it has only whether the object is frozen.
pub(super) struct Spatial(pub Motion, pub DeadReckoning);

impl Spatial {
    /// Whether an algorithm's alternative has a velocity, an acceleration and an angular velocity.
    fn rates_of(algorithm: u8) -> [bool; 3] {
        [algorithm >= 2, matches!(algorithm, 4 | 5 | 8 | 9), matches!(algorithm, 3 | 4 | 7 | 8)]
    }
}

impl Datatype for Spatial {
    const BOUNDARY: usize = 8;

    fn read(from: &mut Reader<'_>) -> Outcome<Self> {
        let (algorithm, location, is_frozen, orientation): (u8, _, u8, _) = from.get()?;
        let [velocity, acceleration, angular_velocity] = Self::rates_of(algorithm)
            .map(|is_there| if is_there { from.get() } else { Ok([0.0; 3]) });
        let appearance = if is_frozen == 0 { 0 } else { FROZEN };
        let motion = Motion { velocity: velocity?, location, orientation, appearance };
        let (acceleration, angular_velocity) = (acceleration?, angular_velocity?);
        let rates = DeadReckoning { algorithm, other: [0; 15], acceleration, angular_velocity };
        let is_sound = (1..=9).contains(&algorithm) && is_possible(&motion, &rates);
        is_sound.then_some(Self(motion, rates)).ok_or(Malformed)
    }

    fn write(&self, out: &mut Vec<u8>) {
        let (Self(motion, rates), algorithm) = (self, self.1.algorithm.clamp(1, 9));
        let is_frozen = u8::from(motion.appearance & FROZEN != 0);
        (algorithm, motion.location, is_frozen, motion.orientation).write(out);
        let vectors = [motion.velocity, rates.acceleration, rates.angular_velocity];
        for (vector, is_there) in vectors.iter().zip(Self::rates_of(algorithm)) {
            if is_there {
                vector.write(out);
            }
        }
    }
}

/// An `ArticulatedParameterStruct`.
impl Datatype for Parameter {
    const BOUNDARY: usize = 4;

    fn read(from: &mut Reader<'_>) -> Outcome<Self> {
        let (change, attached_to, sort): (u8, u16, u32) = from.get()?;
        Ok(match sort {
            0 => {
                let (class, metric, value): (u32, u32, f32) = from.get()?;
                let kind =
                    (class % 32 == 0 && metric < 32).then_some(class | metric).ok_or(Malformed)?;
                Self::Articulated(Articulation { change, attached_to, kind, value })
            }
            1 => {
                let (station, store) = from.get()?;
                Self::Attached(Attachment { detached: 0, attached_to, station, store })
            }
            2..=4 => Self::Other(sort as u8, [0; 15]),
            _ => return Err(Malformed),
        })
    }

    fn write(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Articulated(Articulation { change, attached_to, kind, value }) => {
                (change, attached_to, 0_u32, (kind - kind % 32, kind % 32, value)).write(out);
            }
            Self::Attached(Attachment { attached_to, station, store, .. }) => {
                (0_u8, attached_to, 1_u32, (station, store)).write(out);
            }
            Self::Other(sort, _) => (0_u8, 0_u16, u32::from(sort)).write(out),
        }
    }
}

/// An `EnvironmentRecStruct`: its index, and its place if it is a point.
pub(super) struct EnvironmentRecord(pub u32, pub Option<DVec3>);

const POINT: u32 = 0x000a_0000;

/// Its variant is an `RPRextendedVariantRecord`, whose length lets a reader pass over any alternative.
impl Datatype for EnvironmentRecord {
    const BOUNDARY: usize = 8;

    fn read(from: &mut Reader<'_>) -> Outcome<Self> {
        from.align(8);
        let index = from.get()?;
        from.align(8);
        match from.get()? {
            (POINT, 24_u32) => {
                let place = Some(from.get()?).filter(|place| is_a_place(*place));
                Ok(Self(index, Some(place.ok_or(Malformed)?)))
            }
            (POINT, _) => Err(Malformed),
            (_, length) => from.take(length as usize).map(|_| Self(index, None)),
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        align(out, 8);
        (self.0, (POINT, 24_u32, self.1.unwrap_or_default())).write(out);
    }
}

/// An `RFModulationTypeVariantStruct`: the major type, and its detail.
pub(super) struct Modulation(pub u16, pub u16);

impl Modulation {
    const WITH_DETAIL: std::ops::RangeInclusive<u16> = 1..=6;
}

impl Datatype for Modulation {
    const BOUNDARY: usize = 2;

    fn read(from: &mut Reader<'_>) -> Outcome<Self> {
        let major = from.get()?;
        Ok(Self(major, if Self::WITH_DETAIL.contains(&major) { from.get()? } else { 0 }))
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        if Self::WITH_DETAIL.contains(&self.0) {
            self.1.write(out);
        }
    }
}
