//! The rules of IEEE 1516.2 for laying values out: big-endian, and each on its own boundary.

/// Bytes that are not a value of their type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

pub(super) type Outcome<T = ()> = Result<T, Malformed>;

/// No list that is kept is longer, and no name.
const MOST_ITEMS: u32 = u16::MAX as u32;
const LONGEST_NAME: usize = 1024;

/// One attribute or parameter, on its way out or in. So each member's mapping is written only once.
pub(super) enum Pass<'a> {
    Write(&'a mut Vec<u8>),
    Read(&'a [u8]),
}

impl Pass<'_> {
    /// For a member that is one field as it stands.
    pub fn field<T: Datatype>(self, field: &mut T) -> Outcome {
        match self {
            Self::Write(out) => field.write(out),
            Self::Read(bytes) => *field = Reader::whole(bytes)?,
        }
        Ok(())
    }

    /// For one that is not: writes `value`, or reads one and has `keep` it.
    pub fn mapped<T: Datatype>(self, value: T, keep: impl FnOnce(T) -> Outcome) -> Outcome {
        match self {
            Self::Write(out) => value.write(out),
            Self::Read(bytes) => keep(Reader::whole(bytes)?)?,
        }
        Ok(())
    }

    /// For one that is some bits of a word. `T` is its type on the wire.
    pub fn bits<T, W>(self, word: &mut W, first: u32, count: u32) -> Outcome
    where
        T: Datatype + Default + Into<u32> + TryFrom<u32>,
        W: Copy + Into<u32> + TryFrom<u32>,
    {
        let (old, most) = ((*word).into(), (1 << count) - 1);
        self.mapped(T::try_from(old >> first & most).unwrap_or_default(), |value| {
            let value = Some(value.into()).filter(|value| *value <= most).ok_or(Malformed)?;
            *word = W::try_from(old & !(most << first) | value << first).or(Err(Malformed))?;
            Ok(())
        })
    }

    /// For an `RPRboolean` that is one bit of a word.
    pub fn flag<W: Copy + Into<u32> + TryFrom<u32>>(self, word: &mut W, bit: u32) -> Outcome {
        self.bits::<u8, W>(word, bit, 1)
    }

    /// The same where the bit says the opposite.
    pub fn inverse_flag(self, word: &mut u8, bit: u32) -> Outcome {
        *word = !*word;
        let outcome = self.flag(word, bit);
        *word = !*word;
        outcome
    }
}

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    /// Only padding may follow the value.
    fn whole<T: Datatype>(bytes: &'a [u8]) -> Outcome<T> {
        let mut from = Self { bytes, at: 0 };
        let value = from.get()?;
        from.rest().iter().all(|byte| *byte == 0).then_some(value).ok_or(Malformed)
    }

    pub fn get<T: Datatype>(&mut self) -> Outcome<T> {
        T::read(self)
    }

    pub fn align(&mut self, boundary: usize) {
        self.at = self.at.next_multiple_of(boundary);
    }

    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    pub fn take(&mut self, count: usize) -> Outcome<&'a [u8]> {
        let taken = self.rest().get(..count).ok_or(Malformed)?;
        self.at += count;
        Ok(taken)
    }
}

pub(super) fn align(out: &mut Vec<u8>, boundary: usize) {
    out.resize(out.len().next_multiple_of(boundary), 0);
}

/// A value goes to its own boundary first, which is that of its widest part.
pub(super) trait Datatype: Sized {
    const BOUNDARY: usize;

    fn read(from: &mut Reader<'_>) -> Outcome<Self>;

    fn write(&self, out: &mut Vec<u8>);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Datatype for $number {
            const BOUNDARY: usize = size_of::<Self>();

            fn read(from: &mut Reader<'_>) -> Outcome<Self> {
                from.align(Self::BOUNDARY);
                from.take(Self::BOUNDARY)?.try_into().map(Self::from_be_bytes).or(Err(Malformed))
            }

            fn write(&self, out: &mut Vec<u8>) {
                align(out, Self::BOUNDARY);
                out.extend_from_slice(&self.to_be_bytes());
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, f32, f64);

/// A tuple is an `HLAfixedRecord`.
macro_rules! fixed_record {
    ($($field:ident $place:tt),*) => {
        impl<$($field: Datatype),*> Datatype for ($($field,)*) {
            const BOUNDARY: usize = 1 << (0 $(| $field::BOUNDARY)*).ilog2();

            fn read(from: &mut Reader<'_>) -> Outcome<Self> {
                from.align(Self::BOUNDARY);
                Ok(($(from.get::<$field>()?,)*))
            }

            fn write(&self, out: &mut Vec<u8>) {
                align(out, Self::BOUNDARY);
                $(self.$place.write(out);)*
            }
        }
    };
}

fixed_record!(A 0, B 1);
fixed_record!(A 0, B 1, C 2);
fixed_record!(A 0, B 1, C 2, D 3);

/// An `HLAfixedArray`, or a record whose fields are all alike.
impl<T: Datatype + Copy + Default, const N: usize> Datatype for [T; N] {
    const BOUNDARY: usize = T::BOUNDARY;

    fn read(from: &mut Reader<'_>) -> Outcome<Self> {
        let mut items = [T::default(); N];
        items.iter_mut().try_for_each(|item| from.get().map(|read| *item = read))?;
        Ok(items)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.write(out));
    }
}

/// An `HLAvariableArray`. It grows as it is read, so that a false count takes no memory.
impl<T: Datatype> Datatype for Vec<T> {
    const BOUNDARY: usize = <(u32, T)>::BOUNDARY;

    fn read(from: &mut Reader<'_>) -> Outcome<Self> {
        from.align(Self::BOUNDARY);
        let count = Some(from.get()?).filter(|count| *count <= MOST_ITEMS).ok_or(Malformed)?;
        (0..count).map(|_| from.get()).collect()
    }

    fn write(&self, out: &mut Vec<u8>) {
        align(out, Self::BOUNDARY);
        (self.len() as u32).write(out);
        self.iter().for_each(|item| item.write(out));
    }
}

/// An `RPRlengthlessArray`, which goes on to the end of its attribute.
pub(super) struct Lengthless<T>(pub Vec<T>);

impl<T: Datatype> Datatype for Lengthless<T> {
    const BOUNDARY: usize = T::BOUNDARY;

    fn read(from: &mut Reader<'_>) -> Outcome<Self> {
        let mut items = Vec::new();
        while !from.rest().is_empty() && items.len() < MOST_ITEMS as usize {
            items.push(from.get()?);
        }
        Ok(Self(items))
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.iter().for_each(|item| item.write(out));
    }
}

/// An `RTIobjectId`, which ends with a zero. Some senders give no bytes at all for no object.
impl Datatype for String {
    const BOUNDARY: usize = 1;

    fn read(from: &mut Reader<'_>) -> Outcome<Self> {
        if from.bytes.is_empty() {
            return Ok(Self::new());
        }
        let length = from.rest().iter().take(LONGEST_NAME).position(|byte| *byte == 0);
        let length = length.ok_or(Malformed)?;
        Ok(Self::from_utf8_lossy(&from.take(length + 1)?[..length]).into_owned())
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
        out.push(0);
    }
}
