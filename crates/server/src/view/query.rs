//! Numbers in the query of a URL.

use std::ops::RangeInclusive;

use axum::http::{StatusCode, Uri};
use theatrum_core::Fault;
use theatrum_geo::LatLon;

use crate::failure::Failure;

pub(super) struct Query(Vec<(String, String)>);

impl Query {
    /// Refuses a parameter that is not `known`, or is given twice.
    pub fn of(uri: &Uri, known: &[&str]) -> Result<Self, Failure> {
        let mut given: Vec<(String, String)> = Vec::new();
        let pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        // The token is the guard's.
        for (name, value) in pairs.into_owned().filter(|(name, _)| name != "token") {
            if !known.contains(&&*name) {
                let fault = Fault::unknown("parameter", &name, known);
                return Err(Failure::of(StatusCode::BAD_REQUEST, &fault));
            } else if given.iter().any(|(earlier, _)| *earlier == name) {
                let error = format!("{name} is given twice");
                return Err(Failure::new(StatusCode::BAD_REQUEST, error, "give it once"));
            }
            given.push((name, value));
        }
        Ok(Self(given))
    }

    pub fn place(&self) -> Result<LatLon, Failure> {
        let lat = self.number("lat", "degrees", -90.0..=90.0, None)?;
        Ok(LatLon::new(lat, self.number("lon", "degrees", -180.0..=180.0, None)?))
    }

    pub fn metres(
        &self,
        name: &str,
        range: RangeInclusive<f64>,
        default: f64,
    ) -> Result<f64, Failure> {
        self.number(name, "metres", range, Some(default))
    }

    fn number(
        &self,
        name: &str,
        unit: &str,
        range: RangeInclusive<f64>,
        default: Option<f64>,
    ) -> Result<f64, Failure> {
        let number = match self.0.iter().find(|(given, _)| given == name) {
            None => default.ok_or_else(|| format!("{name} is missing")),
            Some((_, text)) => (text.trim().parse().ok())
                .filter(|number| range.contains(number))
                .ok_or_else(|| format!("{name} cannot be {text:?}")),
        };
        number.map_err(|error| {
            let remedy =
                format!("give {name} in {unit}, from {} to {}", range.start(), range.end());
            Failure::new(StatusCode::BAD_REQUEST, error, remedy)
        })
    }
}
