//! Reading the values of flags.

use std::net::IpAddr;
use std::path::PathBuf;

use theatrum_geo::Seconds;

pub(super) fn change(text: &str) -> Result<String, String> {
    let remedy = || "write KEY=VALUE, such as seed=2".to_owned();
    text.contains('=').then(|| text.to_owned()).ok_or_else(remedy)
}

pub(super) fn file(text: &str) -> Result<PathBuf, String> {
    let remedy = || "name a file: this is not text, so it is not written to standard output".into();
    (!["", "-"].contains(&text)).then(|| text.into()).ok_or_else(remedy)
}

pub(super) fn duration(text: &str) -> Result<f64, String> {
    match text.parse::<Seconds>() {
        Ok(Seconds(seconds)) if (0.0..=1e9).contains(&seconds) => Ok(seconds),
        Ok(_) => Err("write a time from 0 to a billion seconds".to_owned()),
        Err(error) => Err(format!("{}; {}", error.cause, error.remedy)),
    }
}

pub(super) fn period(text: &str) -> Result<f64, String> {
    Some(duration(text)?)
        .filter(|seconds| *seconds >= 1e-4)
        .ok_or_else(|| "write a time of 0.0001 s or more".to_owned())
}

pub(super) fn address(text: &str) -> Result<IpAddr, String> {
    let text = if text.eq_ignore_ascii_case("localhost") {
        "127.0.0.1"
    } else {
        text.trim_matches(['[', ']'])
    };
    text.parse().map_err(|_| {
        "write an IP address such as 127.0.0.1, and give the port with --port".to_owned()
    })
}
