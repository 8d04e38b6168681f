//! How a TIFF image's samples are stored.

use std::sync::Arc;

use tiff::tags::Tag;

use super::{Fault, Tags};
use crate::terrain::files::formats::image::Image;
use crate::terrain::files::formats::samples::{Kind, Samples};
use crate::terrain::files::storage::{Bytes, Cache, Codec, Predictor};

const LONGEST_SIDE: u64 = 1 << 22;
const LONGEST_ROW_BYTES: usize = 64 << 20;
const LARGEST_PACKED_CHUNK: u64 = 4 << 30;
/// Past the first 67 million. Only a file that is nearly all left out comes near this.
const MOST_POSTS_PER_BYTE: u64 = 40_000;

/// One band of the image whose tags these are.
pub fn image(tags: &mut Tags, bytes: &Arc<Bytes>, band: usize) -> Result<Image, Fault> {
    let (columns, rows) = (tags.number(Tag::ImageWidth, 0)?, tags.number(Tag::ImageLength, 0)?);
    let most_posts = bytes.len().saturating_mul(MOST_POSTS_PER_BYTE).max(1 << 26);
    if columns.max(rows) > LONGEST_SIDE {
        let limit = format!("{LONGEST_SIDE} for a side");
        return Err(Fault::TooLarge { columns, rows, limit });
    } else if columns * rows > most_posts {
        let limit = format!("{MOST_POSTS_PER_BYTE} for each of its {} bytes", bytes.len());
        return Err(Fault::TooLarge { columns, rows, limit });
    }
    let (chunk_columns, chunk_rows, offsets, lens) = if tags.has(Tag::TileOffsets) {
        let size = (tags.number(Tag::TileWidth, 0)?, tags.number(Tag::TileLength, 0)?);
        (size.0, size.1, Tag::TileOffsets, Tag::TileByteCounts)
    } else {
        (columns, tags.number(Tag::RowsPerStrip, rows)?, Tag::StripOffsets, Tag::StripByteCounts)
    };
    let bands = tags.number(Tag::SamplesPerPixel, 1)?;
    if [columns, rows, chunk_columns, chunk_rows, bands].contains(&0)
        || chunk_columns > LONGEST_SIDE
        || bands > u16::MAX.into()
    {
        return Err(absurd_chunks());
    }

    let is_planar = tags.number(Tag::PlanarConfiguration, 1)? == 2;
    let (plane, bands, band) = if is_planar { (band, 1, 0) } else { (0, bands as usize, band) };
    let count = (columns.div_ceil(chunk_columns) * rows.div_ceil(chunk_rows)) as usize;
    let chunks = tags.numbers(offsets)?.into_iter().zip(tags.numbers(lens)?);
    let mut image = Image {
        bytes: bytes.clone(),
        columns: columns as usize,
        rows: rows as usize,
        chunk_columns: chunk_columns as usize,
        chunk_rows: chunk_rows.min(rows) as usize,
        chunks: chunks.skip(plane * count).take(count).collect(),
        blank: 0.0,
        codec: codec(tags)?,
        predictor: None,
        samples: samples(tags)?,
        bands,
        band,
    };
    if image.chunks.len() < count {
        return Err(absurd_chunks());
    } else if image.row_bytes() > LONGEST_ROW_BYTES {
        let limit = format!("{} MiB for a row of a strip or a tile", LONGEST_ROW_BYTES >> 20);
        return Err(Fault::TooLarge { columns, rows, limit });
    }
    image.predictor = predictor(tags, &image)?;
    require_whole(&image)?;
    Ok(image)
}

fn absurd_chunks() -> Fault {
    Fault::Damaged("its strips or tiles do not fit its size".into())
}

fn codec(tags: &mut Tags) -> Result<Codec, Fault> {
    let name = match tags.number(Tag::Compression, 1)? {
        1 => return Ok(Codec::Stored),
        5 => return Ok(Codec::Lzw),
        8 | 32946 => return Ok(Codec::Zlib),
        32773 => return Ok(Codec::PackBits),
        34925 => return Ok(Codec::Xz),
        34887 => "LERC".to_owned(),
        50000 => "Zstandard".to_owned(),
        code => format!("method {code}"),
    };
    Err(Fault::Unsupported(format!("it is compressed with {name}")))
}

fn samples(tags: &mut Tags) -> Result<Samples, Fault> {
    // GDAL ignores the first of these tags and other programs obey it, so neither reading is safe.
    for (tag, why) in
        [(Tag::Orientation, "it is stored on its side"), (Tag::FillOrder, "its bits are reversed")]
    {
        if tags.number(tag, 1)? != 1 {
            return Err(Fault::Unsupported(why.into()));
        }
    }
    let (bits, is_big_endian) =
        (tags.number(Tag::BitsPerSample, 1)? as usize, tags.is_big_endian());
    let kind = match tags.number(Tag::SampleFormat, 1)? {
        1 => Some(Kind::Unsigned),
        2 => Some(Kind::Signed),
        3 => Some(Kind::Float),
        _ => None,
    };
    (kind.map(|kind| Samples { kind, bits, is_big_endian }).filter(Samples::are_readable))
        .ok_or_else(|| Fault::Unsupported(format!("its {bits}-bit numbers are of an unusual kind")))
}

fn predictor(tags: &mut Tags, image: &Image) -> Result<Option<Predictor>, Fault> {
    let Samples { kind, bits, is_big_endian } = image.samples;
    let has_byte_planes = match tags.number(Tag::Predictor, 1)? {
        // libtiff, which writes nearly every file, has no predictor for these.
        _ if matches!(image.codec, Codec::Stored | Codec::PackBits) => return Ok(None),
        1 => return Ok(None),
        2 if matches!(bits, 8 | 16 | 32 | 64) => false,
        3 if kind == Kind::Float => true,
        code => return Err(Fault::Damaged(format!("predictor {code} does not suit its numbers"))),
    };
    Ok(Some(Predictor {
        has_byte_planes,
        is_big_endian,
        row_bytes: image.row_bytes(),
        sample_bytes: bits / 8,
        samples_per_pixel: image.bands,
    }))
}

/// Finds a file that is cut short, or claims more than its chunks could hold, without reading them.
fn require_whole(image: &Image) -> Result<(), Fault> {
    for (chunk, &(offset, len)) in image.chunks.iter().enumerate().filter(|(_, (_, len))| *len > 0)
    {
        let needed = image.unpacked_len(chunk);
        if offset.saturating_add(len) > image.bytes.len()
            || needed > len.saturating_mul(image.codec.greatest_ratio())
        {
            return Err(Fault::cut_short());
        }
        if image.codec != Codec::Stored && needed > LARGEST_PACKED_CHUNK {
            return Err(Fault::Unsupported("it has a compressed strip of over 4 GiB".into()));
        }
    }
    Ok(())
}

/// Some versions of libtiff write big-endian files under the floating-point predictor with each
/// number's bytes reversed, and leave no sign. Reversed heights are mostly vast or vanishing, so
/// the first chunk that has more of those one way than the other tells which way is right.
pub fn settle_byte_order(image: &mut Image, cache: &Cache) -> Result<(), Fault> {
    const MOST_CHUNKS: usize = 256;
    const SIDE: usize = 512;
    if !image.predictor.as_ref().is_some_and(|kind| kind.has_byte_planes && kind.is_big_endian) {
        return Ok(());
    }
    let no_data = image.blank;
    let oddness = |value: f64| match value.abs() {
        _ if value == no_data => -1.0,
        0.0 => 0.0,
        // No-data values at the ends of the range are often not declared.
        size if size.is_nan() || size > 3.4e38 || (1e-6..1e7).contains(&size) => -1.0,
        _ => 1.0,
    };
    let chunks = image.chunks.len();
    for chunk in (0..chunks).step_by(chunks.div_ceil(MOST_CHUNKS)) {
        let mut window = image.chunk_window(chunk);
        window.stride = window.columns.min(window.rows).div_ceil(SIDE);
        window.columns = (window.columns / window.stride).min(16 * SIDE);
        window.rows = (window.rows / window.stride).min(SIDE);
        let mut score = |is_big_endian| {
            image.samples.is_big_endian = is_big_endian;
            image.read(&window, cache, oddness).map(|scores| scores.iter().sum::<f32>())
        };
        let (reversed, proper) = (score(false)?, score(true)?);
        if reversed != proper {
            image.samples.is_big_endian = proper < reversed;
            return Ok(());
        }
    }
    Err(Fault::Unsupported("the order of the bytes in its numbers cannot be told".into()))
}
