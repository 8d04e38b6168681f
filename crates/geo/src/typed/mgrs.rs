//! References in the Military Grid Reference System.

use geoconvert::Mgrs;

use super::InputError;
use crate::LatLon;

impl LatLon {
    /// The metre square that holds it, as in `32T LP 54884 37012`. The grid's zones end at 84°N and 80°S.
    pub fn to_mgrs(self) -> Option<String> {
        if !(-80.0..84.0).contains(&self.lat) {
            return None;
        }
        let lon = if self.lon == 180.0 { -180.0 } else { self.lon };
        // geoconvert panics on the equator itself, which belongs to the north.
        let lat = if self.lat.abs() < 1e-11 { 1e-11 } else { self.lat };
        let text = geoconvert::LatLon::create(lat, lon).ok()?.to_mgrs(5).to_string();
        Some(format!("{} {} {} {}", &text[..3], &text[3..5], &text[5..10], &text[10..]))
    }
}

/// Reads the centre of the square that `text` names, or `None` if it is not shaped like a grid
/// reference. `typed` is quoted in errors.
pub(super) fn parse(text: &str, typed: &str) -> Option<Result<LatLon, InputError>> {
    let packed = text.replace(' ', "");
    let after_zone = packed.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = after_zone.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_reference = packed.len() - after_zone.len() <= 2
        && after_zone.len() - digits.len() == 3
        && !digits.is_empty()
        && digits.bytes().all(|byte| byte.is_ascii_digit());
    if !is_reference {
        return None;
    }

    let fault = |why: &str| {
        InputError::new(
            format!("{typed:?} is not an MGRS reference: {why}"),
            "write the zone, the square, the easting and the northing, as in \"32T LP 54884 37012\"",
        )
    };
    // Packing "123 45678" would move a digit from the northing into the easting.
    let after_letters = text.rsplit(|c: char| c.is_ascii_alphabetic()).next()?;
    let is_balanced = match after_letters.split_whitespace().collect::<Vec<_>>()[..] {
        [both] => both.len().is_multiple_of(2),
        [easting, northing] => easting.len() == northing.len(),
        _ => false,
    };
    // The limit also keeps geoconvert's 32-bit arithmetic from overflowing.
    if !is_balanced || digits.len() > 12 {
        return Some(Err(fault(
            "its easting and northing need the same number of digits, up to 6",
        )));
    }
    Some(match Mgrs::parse_str(&packed) {
        Ok(reference) => {
            let centre = reference.to_latlon();
            Ok(LatLon::new(centre.latitude(), centre.longitude()).rounded())
        }
        Err(_) => Err(fault("there is no such zone, or no such square in it")),
    })
}
