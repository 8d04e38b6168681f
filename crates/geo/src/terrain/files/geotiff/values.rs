//! What a GeoTIFF's pixel values are worth in metres.

use tiff::decoder::DecodingSampleType;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::keys::{FOOT, US_SURVEY_FOOT};
use super::{Decoder, Fault, GeoKeys, tag};
use crate::terrain::files::raster::height_or_void;

/// The tag in which GDAL keeps a band's scale, offset and unit, as XML.
const GDAL_METADATA: Tag = Tag::Unknown(42112);

pub(super) struct Values {
    no_data: Option<f64>,
    scale: f64,
    offset: f64,
}

impl Values {
    pub fn read(decoder: &mut Decoder, keys: &GeoKeys) -> Result<Values, Fault> {
        let number = |text: &str, what: &str| {
            let fault = |_| Fault::Damaged(format!("its {what}, {text:?}, is not a number"));
            text.trim().replace(',', ".").parse::<f64>().map_err(fault)
        };
        let no_data = tag(decoder, Tag::GdalNodata, Value::into_string)?;
        let no_data = no_data.filter(|text| !text.trim().is_empty());
        let mut no_data = no_data.map(|text| number(&text, "no-data value")).transpose()?;
        let kind = decoder.image_chunk_buffer_layout(0)?.sample_type;
        // The text may have more digits than a single-precision pixel, or fewer.
        if matches!(kind, Some(DecodingSampleType::F32)) {
            no_data = no_data.map(|value| f64::from(value as f32));
        }

        let metadata = tag(decoder, GDAL_METADATA, Value::into_string)?.unwrap_or_default();
        let stated = |role| item(&metadata, role).map(|text| number(text, role)).transpose();
        let (scale, offset) = match (stated("scale")?, stated("offset")?) {
            (None, None) if keys.has_vertical_system() => vertical_placement(decoder)?,
            (scale, offset) => (scale.unwrap_or(1.0), offset.unwrap_or(0.0)),
        };
        if matches!(kind, Some(DecodingSampleType::U8)) && (scale, offset) == (1.0, 0.0) {
            return Err(Fault::NotHeights("it holds 256 shades of grey, like a picture".into()));
        }
        let unit = match item(&metadata, "unittype").filter(|name| !name.is_empty()) {
            Some(name) => unit_named(name)?,
            None => keys.height_unit()?.unwrap_or(1.0),
        };
        let metres = if keys.has_depths() { -unit } else { unit };
        Ok(Values { no_data, scale: scale * metres, offset: offset * metres })
    }

    /// A pixel's height in metres, or NaN for a void.
    #[inline]
    pub fn height(&self, pixel: f64) -> f32 {
        if Some(pixel) == self.no_data {
            return f32::NAN;
        }
        height_or_void(pixel * self.scale + self.offset)
    }

    /// The height of the pixels that a sparse file leaves out.
    pub fn blank(&self) -> f32 {
        self.height(self.no_data.unwrap_or(0.0))
    }
}

/// The scale and offset in the third axis of the tie point, where a file that names its vertical
/// system keeps them.
fn vertical_placement(decoder: &mut Decoder) -> Result<(f64, f64), Fault> {
    let scale = tag(decoder, Tag::ModelPixelScaleTag, Value::into_f64_vec)?.unwrap_or_default();
    let ties = tag(decoder, Tag::ModelTiepointTag, Value::into_f64_vec)?.unwrap_or_default();
    Ok(match (&scale[..], &ties[..]) {
        (&[_, _, scale], &[_, _, pixel, _, _, height, ..]) if scale != 0.0 => {
            (scale, height - pixel * scale)
        }
        _ => (1.0, 0.0),
    })
}

/// The text of the `<Item role="…">` with this role.
fn item<'a>(xml: &'a str, role: &str) -> Option<&'a str> {
    let attribute = format!("role=\"{role}\"");
    xml.split("<Item").find_map(|item| {
        let (attributes, content) = item.split_once('>')?;
        attributes
            .contains(&attribute)
            .then(|| content.split('<').next().unwrap_or_default().trim())
    })
}

fn unit_named(name: &str) -> Result<f64, Fault> {
    match name.to_lowercase().as_str() {
        "m" | "metre" | "meter" | "metres" | "meters" => Ok(1.0),
        "dm" | "decimetre" | "decimeter" => Ok(0.1),
        "cm" | "centimetre" | "centimeter" => Ok(0.01),
        "ft" | "foot" | "feet" | "international foot" => Ok(FOOT),
        "us survey foot" | "us survey feet" | "ftus" | "us-ft" | "foot_us" => Ok(US_SURVEY_FOOT),
        _ => Err(Fault::UnknownUnit(format!("{name:?}"))),
    }
}
