//! Dates and times as people write them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::Fault;

/// Reads a date with or without a time. It is in UTC unless it gives an offset.
pub fn read_moment(text: &str) -> Result<Timestamp, Fault> {
    let text = text.trim();
    let without_zone = text.strip_suffix("UTC").unwrap_or(text).trim_end();
    let in_utc = || Offset::UTC.to_timestamp(without_zone.parse::<DateTime>().ok()?).ok();
    text.parse().ok().or_else(in_utc).ok_or_else(|| {
        Fault::new(
            format!("{text:?} is not a date and time"),
            "write the year first, such as 2026-06-21T08:00:00Z",
        )
    })
}
