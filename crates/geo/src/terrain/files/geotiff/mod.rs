//! GeoTIFF in latitude and longitude. The `tiff` crate decodes pixels; we read what they mean.

mod keys;
mod placement;
mod values;

use std::fs::File;
use std::io::BufReader;

use keys::GeoKeys;
use placement::Placement;
use tiff::TiffError;
use tiff::decoder::ifd::Value;
use tiff::decoder::{ChunkType, DecodingResult, Limits};
use tiff::tags::{ByteOrder, Tag};
use values::Values;

use super::Fault;
use super::raster::{self, Raster};
use crate::terrain::layout::Layout;
use crate::{LatLon, geoid_height};

type Decoder = tiff::decoder::Decoder<BufReader<File>>;

/// The most bytes in one strip or tile, packed or not.
const LARGEST_CHUNK: usize = 256 << 20;

/// Reads the first image, which is the finest, of a file `bytes` long.
pub(super) fn read(file: BufReader<File>, bytes: u64, most_posts: usize) -> Result<Raster, Fault> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (LARGEST_CHUNK, LARGEST_CHUNK);
    let decoder = &mut Decoder::new(file)?.with_limits(limits);

    require_heights(decoder)?;
    let directory = tag(decoder, Tag::GeoKeyDirectoryTag, Value::into_u16_vec)?;
    let doubles = tag(decoder, Tag::GeoDoubleParamsTag, Value::into_f64_vec)?;
    let keys = GeoKeys::new(directory.unwrap_or_default(), doubles.unwrap_or_default());
    keys.require_degrees()?;

    let (columns, rows) = decoder.dimensions()?;
    let mut heights = raster::reserve(columns.into(), rows.into(), most_posts)?;
    let values = Values::read(decoder, &keys)?;
    let placement = Placement::read(decoder, &keys)?;
    let mut layout = placement.layout;
    read_pixels(decoder, bytes, &values, &mut heights)?;
    if has_mask(decoder) {
        return Err(Fault::Unsupported("its voids are marked by a mask".into()));
    }
    placement.turn_north_up(&mut heights);
    close_ring(&mut layout, &mut heights)?;
    if keys.has_ellipsoid_heights() {
        lower_to_sea_level(&layout, &mut heights);
    }
    Raster::new(layout, heights, true)
}

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Fault {
        match error {
            TiffError::UnsupportedError(error) => {
                Fault::Unsupported(format!("its kind of TIFF is not read ({error})"))
            }
            TiffError::LimitsExceeded => Fault::Damaged("it claims a part of absurd size".into()),
            TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                cut_short()
            }
            error => Fault::Damaged(error.to_string().replace(char::is_control, " ")),
        }
    }
}

fn cut_short() -> Fault {
    Fault::Damaged("it is cut short".into())
}

/// A tag's value as one of the `Value::into_` functions gives it, if the file has the tag.
fn tag<T>(
    decoder: &mut Decoder,
    tag: Tag,
    convert: fn(Value) -> Result<T, TiffError>,
) -> Result<Option<T>, Fault> {
    Ok(decoder.find_tag(tag)?.map(convert).transpose()?)
}

/// Refuses pictures, and encodings that would not be decoded, or not faithfully.
fn require_heights(decoder: &mut Decoder) -> Result<(), Fault> {
    let is_big_endian = matches!(decoder.byte_order(), ByteOrder::BigEndian);
    let mut number = |name, default: u16| {
        let numbers = decoder.find_tag_unsigned_vec::<u16>(name)?;
        Ok::<_, Fault>(numbers.and_then(|numbers| numbers.first().copied()).unwrap_or(default))
    };
    let bands = number(Tag::SamplesPerPixel, 1)?;
    let colours = number(Tag::PhotometricInterpretation, 1)?;
    let bits = number(Tag::BitsPerSample, 1)?;
    if bands != 1 {
        return Err(Fault::NotHeights(format!("it has {bands} bands, like a picture")));
    }
    if colours > 1 {
        return Err(Fault::NotHeights("it has colours, like a picture".into()));
    }
    let why = match number(Tag::Compression, 1)? {
        1 | 5 | 8 | 32773 | 32946 => match (bits, number(Tag::SampleFormat, 1)?) {
            // The decoder would invert the values.
            _ if colours == 0 => "it counts from white".to_owned(),
            _ if number(Tag::Orientation, 1)? != 1 => "it is stored on its side".to_owned(),
            _ if number(Tag::FillOrder, 1)? != 1 => "its bits are reversed".to_owned(),
            // Some versions of libtiff write these with their bytes scrambled, and leave no sign.
            _ if is_big_endian && number(Tag::Predictor, 1)? == 3 => {
                "it is big-endian with the floating-point predictor".to_owned()
            }
            (8 | 16 | 32 | 64, 1 | 2) | (32 | 64, 3) => return Ok(()),
            _ => format!("its {bits}-bit numbers are of an unusual kind"),
        },
        34887 => "it is compressed with LERC".to_owned(),
        50000 => "it is compressed with Zstandard".to_owned(),
        code => format!("it is compressed with method {code}"),
    };
    Err(Fault::Unsupported(why))
}

/// Looks through the images after the first, and leaves the decoder there.
fn has_mask(decoder: &mut Decoder) -> bool {
    const MOST_IMAGES: usize = 64;
    const MASK: u32 = 4;
    let mut next_kind = || {
        decoder.next_image().ok()?;
        Some(decoder.get_tag_u32(Tag::NewSubfileType).unwrap_or(0))
    };
    std::iter::from_fn(&mut next_kind).take(MOST_IMAGES).any(|kind| kind & MASK != 0)
}

/// Decodes strip by strip or tile by tile, so that memory is only touched as the file proves sound.
fn read_pixels(
    decoder: &mut Decoder,
    file_bytes: u64,
    values: &Values,
    heights: &mut Vec<f32>,
) -> Result<(), Fault> {
    let (offsets, sizes) = match decoder.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
    };
    let (offsets, sizes) = (decoder.get_tag_u64_vec(offsets)?, decoder.get_tag_u64_vec(sizes)?);
    if offsets.iter().zip(&sizes).any(|(offset, size)| offset.saturating_add(*size) > file_bytes) {
        return Err(cut_short());
    }

    let (columns, rows) = decoder.dimensions().map(|(x, y)| (x as usize, y as usize))?;
    let (chunk_columns, chunk_rows) = decoder.chunk_dimensions();
    let (chunk_columns, chunk_rows) = (chunk_columns as usize, (chunk_rows as usize).min(rows));
    if chunk_columns.saturating_mul(chunk_rows) > LARGEST_CHUNK / size_of::<f32>() {
        return Err(Fault::Unsupported(
            "it is stored in strips or tiles that are too large".into(),
        ));
    }
    let chunks_across = columns.div_ceil(chunk_columns);
    for (chunk, &size) in sizes.iter().enumerate() {
        let (west, north) =
            (chunk % chunks_across * chunk_columns, chunk / chunks_across * chunk_rows);
        let (width, south) = (chunk_columns.min(columns - west), (north + chunk_rows).min(rows));
        // A sparse file leaves out the chunks that are blank.
        let pixels = if size == 0 { None } else { Some(decoder.read_chunk(chunk as u32)?) };
        heights.resize(south * columns, values.blank());
        let rows =
            heights[north * columns..].chunks_mut(columns).map(|row| &mut row[west..west + width]);

        macro_rules! copy {
            ($($kind:ident),*) => {
                match pixels {
                    None => {}
                    $(Some(DecodingResult::$kind(pixels)) => {
                        for (row, pixels) in rows.zip(pixels.chunks(width)) {
                            for (height, &pixel) in row.iter_mut().zip(pixels) {
                                *height = values.height(pixel as f64);
                            }
                        }
                    })*
                    Some(_) => return Err(Fault::Unsupported("its numbers are of an unusual kind".into())),
                }
            };
        }
        copy!(U8, U16, U32, U64, I8, I16, I32, I64, F32, F64);
    }
    Ok(())
}

/// Repeats the first column of a whole-Earth raster after its last, so that the gap between the two
/// is interpolated like any other.
fn close_ring(layout: &mut Layout, heights: &mut Vec<f32>) -> Result<(), Fault> {
    let columns = layout.columns;
    if (360.0 / layout.step.lon - columns as f64).abs() > 0.01 {
        return Ok(());
    }
    heights.try_reserve_exact(layout.rows).map_err(|_| Fault::OutOfMemory)?;
    heights.resize(layout.rows * (columns + 1), f32::NAN);
    for row in (0..layout.rows).rev() {
        let start = row * (columns + 1);
        heights.copy_within(row * columns..(row + 1) * columns, start);
        heights[start + columns] = heights[start];
    }
    layout.step.lon = 360.0 / columns as f64;
    layout.columns += 1;
    Ok(())
}

fn lower_to_sea_level(layout: &Layout, heights: &mut [f32]) {
    for (row, heights) in heights.chunks_mut(layout.columns).enumerate() {
        for (column, height) in heights.iter_mut().enumerate() {
            let lon = layout.corner.lon + column as f64 * layout.step.lon;
            *height -= geoid_height(LatLon::new(layout.latitude(row as f64), lon)) as f32;
        }
    }
}
