//! The header, and cutting a datagram into PDUs.

use super::field::{Field, Reader, record};
use super::{Flaw, Pdu};

pub(super) const HEADER_BYTES: usize = 12;
const VERSIONS: std::ops::RangeInclusive<u8> = 5..=7;

/// The time past the hour. The lowest bit says that it is absolute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timestamp(pub u32);

impl Timestamp {
    /// Seconds for each count of the whole 32 bits.
    const UNIT: f64 = 3600.0 / 4_294_967_296.0;

    /// A relative one.
    pub fn at(seconds: f64) -> Self {
        Self((seconds / Self::UNIT) as i64 as u32 & !1)
    }

    /// Seconds since another, the short way round the hour.
    pub fn since(self, other: Self) -> f64 {
        f64::from((self.0 & !1).wrapping_sub(other.0 & !1) as i32) * Self::UNIT
    }

    /// The least that is later.
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(2))
    }
}

impl Field for Timestamp {
    #[inline]
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        from.get().map(Self)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }
}

record! {
    Header {
        version: u8,
        exercise: u8,
        pdu_type: u8,
        family: u8,
        timestamp: Timestamp,
        length: u16,
        /// Zero before version 7, where it is padding.
        status: u8; pad 1,
    }
}

/// One PDU whose body has not been read yet.
#[derive(Clone, Copy, Debug)]
pub struct Framed<'a> {
    pub header: Header,
    pub body: &'a [u8],
}

impl Framed<'_> {
    /// `None` for a type that is skipped.
    #[inline]
    pub fn decode(&self) -> Result<Option<Pdu>, Flaw> {
        Pdu::read(&self.header, &mut Reader(self.body))
    }
}

/// The PDUs of a datagram. A flaw in a length is the last item, since nothing after it can be found.
pub fn split(datagram: &[u8]) -> impl Iterator<Item = Result<Framed<'_>, Flaw>> {
    let mut done = (!datagram.is_empty()).then_some(0);
    std::iter::from_fn(move || {
        let start = done.take()?;
        let framed = frame(&datagram[start..]);
        done = match &framed {
            Ok(pdu) => next_start(datagram, start + HEADER_BYTES + pdu.body.len()),
            Err(Flaw::Version) => start_after_another_version(datagram, start),
            Err(_) => None,
        };
        Some(framed)
    })
}

#[inline]
fn frame(rest: &[u8]) -> Result<Framed<'_>, Flaw> {
    if !rest.first().is_some_and(|version| VERSIONS.contains(version)) {
        return Err(Flaw::Version);
    }
    let mut header: Header = Reader(rest).get().or(Err(Flaw::Truncated))?;
    header.status &= if header.version >= 7 { u8::MAX } else { 0 };
    let length = match header.length.into() {
        0 => rest.len(),
        1..HEADER_BYTES => return Err(Flaw::Length),
        length => length,
    };
    Ok(Framed { header, body: rest.get(HEADER_BYTES..length).ok_or(Flaw::Truncated)? })
}

/// Its length is trusted only if that leads to a PDU, since it may not be DIS at all.
#[cold]
fn start_after_another_version(datagram: &[u8], start: usize) -> Option<usize> {
    let length = Reader(&datagram[start..]).get::<Header>().ok()?.length.into();
    let end = (HEADER_BYTES..datagram.len() - start).contains(&length).then_some(start + length)?;
    next_start(datagram, end).filter(|next| frame(&datagram[*next..]).is_ok())
}

/// Passes over padding, and over the few bytes that a sender's length may have left out.
#[inline]
fn next_start(datagram: &[u8], end: usize) -> Option<usize> {
    let start = end + datagram[end..].iter().position(|byte| *byte != 0)?;
    (datagram.len() - end >= 16 || VERSIONS.contains(&datagram[start])).then_some(start)
}
