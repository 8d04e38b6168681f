//! The GeoTIFF keys that say what a file's coordinates and heights mean.

use super::Fault;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const DATUM: u16 = 2050;
const PRIME_MERIDIAN: u16 = 2051;
const ANGULAR_UNIT: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PRIME_MERIDIAN_LONGITUDE: u16 = 2061;
const PROJECTED_SYSTEM: u16 = 3072;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const USER_DEFINED: u16 = 32767;

pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// EPSG codes of the geographic systems that lie within a few metres of WGS 84.
const LIKE_WGS_84: &[u16] = &[
    4326, 4979, // WGS 84
    4269, 4152, 4759, 6318, 4617, // NAD83 and its realisations
    4258, 4937, 4171, 4619, 6706, // ETRS89, and its French, Swedish and Italian realisations
    4283, 7844, 4167, // GDA94, GDA2020, NZGD2000
    4612, 6668, 4490, 4737, // JGD2000, JGD2011, CGCS2000, Korea 2000
    4674, 4148, // SIRGAS 2000, Hartebeesthoek94
];

/// The key directory of a file.
pub(super) struct GeoKeys {
    directory: Vec<u16>,
    doubles: Vec<f64>,
}

impl GeoKeys {
    pub fn new(directory: Vec<u16>, doubles: Vec<f64>) -> GeoKeys {
        GeoKeys { directory, doubles }
    }

    /// Refuses every coordinate system but degrees on WGS 84 and its like.
    pub fn require_degrees(&self) -> Result<(), Fault> {
        let unsupported = |why: String| Err(Fault::Unsupported(why));
        let named = |code: Option<u16>| match code {
            None | Some(USER_DEFINED) => String::new(),
            Some(code) => format!(" (EPSG:{code})"),
        };
        let (projected, geographic) = (self.code(PROJECTED_SYSTEM), self.code(GEOGRAPHIC_SYSTEM));
        match (self.code(MODEL_TYPE), projected, geographic) {
            (Some(2), ..) | (None, None, Some(_)) => {}
            (None, None, None) => return Err(Fault::Unplaced("it states no coordinate system")),
            _ => {
                let system = named(projected);
                return unsupported(format!(
                    "it is projected{system}, not in latitude and longitude"
                ));
            }
        }
        if !self.is_like_wgs_84() {
            return unsupported(format!("its datum{} is not WGS 84", named(geographic)));
        }
        if !matches!(self.code(ANGULAR_UNIT), None | Some(9102 | 9122))
            || !matches!(self.code(PRIME_MERIDIAN), None | Some(8901 | USER_DEFINED))
            || self.double(PRIME_MERIDIAN_LONGITUDE).is_some_and(|lon| lon != 0.0)
        {
            return unsupported("its coordinates are not degrees from Greenwich".into());
        }
        Ok(())
    }

    /// Whether the file's coordinates are those of its posts, not of the corners of their cells.
    pub fn pixel_is_point(&self) -> bool {
        self.code(RASTER_TYPE) == Some(2)
    }

    /// Whether the file's system is three-dimensional, which puts its heights above the ellipsoid.
    ///
    /// The older vertical code 5030 claims the same, but programs write it on ordinary heights.
    pub fn has_ellipsoid_heights(&self) -> bool {
        [VERTICAL_SYSTEM, GEOGRAPHIC_SYSTEM]
            .iter()
            .any(|&key| matches!(self.code(key), Some(4979 | 4937)))
    }

    /// The metres in a unit of height, if the keys give one.
    pub fn height_unit(&self) -> Result<Option<f64>, Fault> {
        Ok(match (self.code(VERTICAL_UNIT), self.code(VERTICAL_SYSTEM)) {
            (Some(9001), _) => Some(1.0),
            // NAVD88, Poolbeg and MSL in feet; then NAVD88, NGVD29 and MSL in survey feet.
            (Some(9002), _) | (None, Some(8228 | 5754 | 8050)) => Some(FOOT),
            (Some(9003), _) | (None, Some(6360 | 5702 | 8052)) => Some(US_SURVEY_FOOT),
            (Some(code), _) => return Err(Fault::UnknownUnit(format!("EPSG:{code}"))),
            (None, _) => None,
        })
    }

    pub fn has_vertical_system(&self) -> bool {
        self.code(VERTICAL_SYSTEM).is_some()
    }

    /// Whether the file's values count downwards, as charts do.
    pub fn has_depths(&self) -> bool {
        // Below mean sea level (in three units), chart datums, and NAVD88 (in two).
        let depths = [5715, 8051, 8053, 5861, 5862, 5863, 5864, 5865, 5866, 5867, 6357, 6358];
        self.code(VERTICAL_SYSTEM).is_some_and(|code| depths.contains(&code))
    }

    fn is_like_wgs_84(&self) -> bool {
        let stated = |key| self.code(key).filter(|&code| code != USER_DEFINED);
        match (stated(GEOGRAPHIC_SYSTEM), stated(DATUM), stated(ELLIPSOID)) {
            (Some(system), ..) => LIKE_WGS_84.contains(&system),
            // EPSG numbers the older datums 2000 above their systems.
            (None, Some(datum), _) => LIKE_WGS_84.contains(&datum.wrapping_sub(2000)),
            (None, None, Some(ellipsoid)) => matches!(ellipsoid, 7030 | 7019),
            (None, None, None) => {
                self.double(SEMI_MAJOR_AXIS).is_none_or(|axis| (axis - crate::wgs84::A).abs() < 1.0)
            }
        }
    }

    /// The tag that holds a key's value, and the value or its index there. The count in the header
    /// is ignored, because some programs get it wrong.
    fn entry(&self, key: u16) -> Option<(u16, u16)> {
        let entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.filter(|entry| entry[0] == key).map(|entry| (entry[1], entry[3])).next()
    }

    /// A key's code. Zero means undefined.
    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key).filter(|&(tag, code)| tag == 0 && code != 0).map(|(_, code)| code)
    }

    fn double(&self, key: u16) -> Option<f64> {
        let (_, index) = self.entry(key).filter(|&(tag, _)| tag == 34736)?;
        self.doubles.get(usize::from(index)).copied()
    }
}
