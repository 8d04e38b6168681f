//! Values to bytes and back.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::Read;

use rmp_serde::decode::ReadRefReader;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::store::Column;
use crate::{Component, Fault};

/// Reads values that lie end to end.
pub(crate) type Decoder<'a> = rmp_serde::Deserializer<ReadRefReader<'a, [u8]>>;

/// No piece is larger when it is unpacked.
const MOST_UNPACKED: u64 = 1 << 30;
/// Field names repeat so much that the quickest level does nearly as well as the others.
const LEVEL: i32 = -1;

/// The fault for bytes that no release has written.
pub(crate) fn damaged(how: impl Display) -> Fault {
    Fault::new(format!("the saved state is damaged: {how}"), "use another copy of the file")
}

/// A value, with its fields by name.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("plain data can be encoded")
}

/// What [`encode`] wrote.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Fault> {
    rmp_serde::from_slice(bytes).map_err(damaged)
}

pub(crate) fn load_column<T: Component>(
    decoder: &mut Decoder<'_>,
    rows: usize,
) -> Result<Box<dyn Column>, String> {
    let mut column = Vec::with_capacity(rows.min(crate::PAGE_ROWS));
    for _ in 0..rows {
        column.push(T::deserialize(&mut *decoder).map_err(|error| error.to_string())?);
    }
    Ok(Box::new(column))
}

/// An encoded value, compressed with Zstandard.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Packed(#[serde(with = "serde_bytes")] pub Vec<u8>);

thread_local! {
    // Setting one up costs as much as packing a page.
    static PACKER: RefCell<Option<zstd::bulk::Compressor<'static>>> = const { RefCell::new(None) };
}

impl Packed {
    pub fn of(value: &impl Serialize) -> Self {
        let bytes = encode(value);
        let packed = PACKER.with_borrow_mut(|packer| {
            let new = || zstd::bulk::Compressor::new(LEVEL).expect("the level exists");
            packer.get_or_insert_with(new).compress(&bytes).expect("any bytes can be packed")
        });
        // Shrinking it in place would leave a hole in the heap after each one that is kept.
        Self(packed.as_slice().to_vec())
    }

    pub fn open<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        // The buffer grows with what there really is, whatever length the bytes claim.
        let mut bytes = Vec::new();
        let unpacker = zstd::Decoder::with_buffer(&self.0[..]).map_err(damaged)?;
        unpacker.take(MOST_UNPACKED).read_to_end(&mut bytes).map_err(damaged)?;
        decode(&bytes)
    }
}
