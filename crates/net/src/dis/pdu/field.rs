//! Big-endian fields, and records that are made of them.

use theatrum_core::NetworkId;
use theatrum_geo::DVec3;

use super::Flaw;

/// What is left of one PDU.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn get<T: Field>(&mut self) -> Result<T, Flaw> {
        T::read(self)
    }

    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Flaw> {
        self.0.split_off(..count).ok_or(Flaw::ShortBody)
    }

    /// Passes over padding, which some senders leave off the end.
    pub fn skip(&mut self, count: usize) {
        self.0 = &self.0[count.min(self.0.len())..];
    }

    /// The list grows as it is read, so that a false count takes no memory.
    #[inline]
    pub fn list<T: Field>(&mut self, count: impl Into<usize>) -> Result<Vec<T>, Flaw> {
        let mut items = Vec::new();
        for _ in 0..count.into() {
            items.push(self.get()?);
        }
        Ok(items)
    }
}

pub(super) trait Field: Sized {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw>;

    fn write(&self, out: &mut Vec<u8>);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Field for $number {
            #[inline]
            fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
                let (bytes, rest) = from.0.split_first_chunk().ok_or(Flaw::ShortBody)?;
                from.0 = rest;
                Ok(Self::from_be_bytes(*bytes))
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_be_bytes());
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, f32, f64);

impl<T: Field + Copy + Default, const N: usize> Field for [T; N] {
    #[inline]
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        // With the length checked once, the compiler drops the check of each item.
        let (mut from, mut items) = (Reader(from.take(size_of::<Self>())?), [T::default(); N]);
        for item in &mut items {
            *item = from.get()?;
        }
        Ok(items)
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        write_all(self, out);
    }
}

impl Field for DVec3 {
    #[inline]
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        from.get().map(Self::from_array)
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        self.to_array().write(out);
    }
}

impl Field for NetworkId {
    #[inline]
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        from.get().map(|[site, application, entity]: [u16; 3]| Self { site, application, entity })
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        [self.site, self.application, self.entity].write(out);
    }
}

#[inline]
pub(super) fn write_all<T: Field>(items: &[T], out: &mut Vec<u8>) {
    items.iter().for_each(|item| item.write(out));
}

/// Adds zeros until what has been written since `start` is a multiple of `bytes`.
pub(super) fn pad(out: &mut Vec<u8>, start: usize, bytes: usize) {
    out.resize(start + (out.len() - start).next_multiple_of(bytes), 0);
}

/// Declares a struct whose fields lie on the wire in order. `; pad N` puts N bytes after one.
macro_rules! record {
    ($(#[$about:meta])* $name:ident {
        $($(#[$note:meta])* $field:ident: $kind:ty $(; pad $padding:literal)?),* $(,)?
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            $($(#[$note])* pub $field: $kind),*
        }

        impl $crate::dis::pdu::field::Field for $name {
            #[inline]
            fn read(
                from: &mut $crate::dis::pdu::field::Reader<'_>,
            ) -> Result<Self, $crate::dis::pdu::Flaw> {
                $(let $field = from.get()?; $(from.take($padding)?;)?)*
                Ok(Self { $($field),* })
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                $(
                    $crate::dis::pdu::field::Field::write(&self.$field, out);
                    $(out.extend_from_slice(&[0; $padding]);)?
                )*
            }
        }
    };
}

pub(super) use record;
