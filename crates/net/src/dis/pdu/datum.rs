//! Fixed and variable datums.

use super::Flaw;
use super::field::{Field, Reader, pad, record, write_all};

record! { FixedDatum { id: u32, value: u32 } }

/// A variable datum.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Datum {
    pub id: u32,
    pub value: Vec<u8>,
}

impl Datum {
    /// Reads `count` of them, or else gives those that fit. JCATS counts a datum's header in its length.
    pub(super) fn read_list(from: Reader<'_>, count: u32) -> Result<Vec<Self>, Vec<Self>> {
        let read = |header_bits: u32| {
            let (mut from, mut datums) = (from, Vec::new());
            for _ in 0..count {
                match Self::read(&mut from, header_bits) {
                    Ok(datum) => datums.push(datum),
                    Err(_) => return Err(datums),
                }
            }
            Ok(datums)
        };
        read(0).or_else(|some| read(64).map_err(|_| some))
    }

    fn read(from: &mut Reader<'_>, header_bits: u32) -> Result<Self, Flaw> {
        let [id, bits]: [u32; 2] = from.get()?;
        let length = bits.checked_sub(header_bits).ok_or(Flaw::ShortBody)?.div_ceil(8) as usize;
        let value = from.take(length)?.to_vec();
        from.skip(length.next_multiple_of(8) - length);
        Ok(Self { id, value })
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        [self.id, self.value.len() as u32 * 8].write(out);
        out.extend_from_slice(&self.value);
        pad(out, start, 8);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Datums {
    pub fixed: Vec<FixedDatum>,
    pub variable: Vec<Datum>,
}

impl Field for Datums {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let [fixed, variable]: [u32; 2] = from.get()?;
        let fixed = from.list(fixed as usize)?;
        Ok(Self { fixed, variable: Datum::read_list(*from, variable).or(Err(Flaw::ShortBody))? })
    }

    fn write(&self, out: &mut Vec<u8>) {
        [self.fixed.len() as u32, self.variable.len() as u32].write(out);
        write_all(&self.fixed, out);
        self.variable.iter().for_each(|datum| datum.write(out));
    }
}
