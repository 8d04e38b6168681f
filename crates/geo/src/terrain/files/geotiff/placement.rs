//! Where a GeoTIFF's pixels lie.

use glam::DVec2;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::{Decoder, Fault, GeoKeys, tag};
use crate::LatLon;
use crate::terrain::layout::Layout;

/// The layout of a file's pixels once they are turned north up.
pub(super) struct Placement {
    pub layout: Layout,
    /// The degrees east and north from one pixel to the next, in the file's own order.
    step: DVec2,
}

impl Placement {
    pub fn read(decoder: &mut Decoder, keys: &GeoKeys) -> Result<Placement, Fault> {
        let (columns, rows) = decoder.dimensions()?;
        if columns < 2 || rows < 2 {
            return Err(Fault::NotHeights(format!("it has only {columns} by {rows} posts")));
        }
        let (origin, step) = origin_and_step(decoder)?;
        let first = if keys.pixel_is_point() { origin } else { origin + step / 2.0 };
        let last = first + step * DVec2::new(f64::from(columns - 1), f64::from(rows - 1));
        let (south_west, north_east) = (first.min(last), first.max(last));

        // Whole-Earth files overshoot a little. A millimetre is finer than any survey.
        let is_on_earth = first.is_finite()
            && last.is_finite()
            && step.abs().min_element() > 1e-8
            && south_west.y.abs().max(north_east.y.abs()) < 90.0 + step.y.abs() / 2.0
            && south_west.x.abs().max(north_east.x.abs()) <= 361.0 + step.x.abs();
        if !is_on_earth {
            return Err(Fault::Unplaced("it claims to be in degrees, but its coordinates are not"));
        }
        let layout = Layout {
            corner: LatLon::new(north_east.y, south_west.x),
            step: LatLon::new(step.y.abs(), step.x.abs()),
            rows: rows as usize,
            columns: columns as usize,
            margin: 0.5,
        };
        Ok(Placement { layout, step })
    }

    /// Reorders pixels that run from the south or from the east.
    pub fn turn_north_up(&self, heights: &mut [f32]) {
        let (from_east, from_south) = (self.step.x < 0.0, self.step.y > 0.0);
        if from_south {
            heights.reverse();
        }
        // Reversing the whole reversed each row as well.
        if from_east != from_south {
            heights.chunks_mut(self.layout.columns).for_each(<[f32]>::reverse);
        }
    }
}

/// The longitude and latitude of the raster's origin, and their change from pixel to pixel.
fn origin_and_step(decoder: &mut Decoder) -> Result<(DVec2, DVec2), Fault> {
    let mut doubles = |name| tag(decoder, name, Value::into_f64_vec).map(Option::unwrap_or_default);
    let scale = doubles(Tag::ModelPixelScaleTag)?;
    let ties = doubles(Tag::ModelTiepointTag)?;
    let matrix = doubles(Tag::ModelTransformationTag)?;
    match (&scale[..], &ties[..], &matrix[..]) {
        // Programs disagree on whether this means south up, so no reading of it is safe.
        (&[_, y_scale, ..], [_, ..], _) if y_scale < 0.0 => {
            Err(Fault::Unsupported("its pixels have a negative height".into()))
        }
        (&[x_scale, y_scale, ..], &[column, row, _, lon, lat, ..], _) => {
            let step = DVec2::new(x_scale, -y_scale);
            Ok((DVec2::new(lon, lat) - step * DVec2::new(column, row), step))
        }
        (_, _, &[x_step, x_skew, _, lon, y_skew, y_step, _, lat, ..]) => {
            if x_skew.abs() > x_step.abs() * 1e-9 || y_skew.abs() > y_step.abs() * 1e-9 {
                return Err(Fault::Unsupported("it is rotated".into()));
            }
            Ok((DVec2::new(lon, lat), DVec2::new(x_step, y_step)))
        }
        (_, [_, ..], _) => Err(Fault::Unsupported("it is placed by control points".into())),
        _ => Err(Fault::Unplaced("it does not say where its corner is")),
    }
}
