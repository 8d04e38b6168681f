//! Describing a DIS capture.

use std::path::Path;

use theatrum_core::value::{Value, json};
use theatrum_data::Diagnostic;
use theatrum_net::capture::Capture;
use theatrum_net::dis::{Heights, Survey};

fn open(file: &Path) -> Result<Capture, Diagnostic> {
    Capture::open(file).map_err(|fault| Diagnostic::from(fault).in_file(file.display()))
}

pub(super) fn survey(file: &Path) -> Result<Survey, Diagnostic> {
    Ok(Survey::of(&mut open(file)?))
}

/// In full, or with a line for each item of its lists.
pub(super) fn describe(file: &Path, heights: Heights, is_full: bool) -> Result<Value, Diagnostic> {
    let mut capture = open(file)?;
    let mut description =
        json!({ "format": 1, "kind": "DIS capture", "container": capture.format() });
    if let (Value::Object(all), Value::Object(found)) =
        (&mut description, Survey::of(&mut capture).describe(heights))
    {
        all.extend(found);
    }
    let lists = [
        ("types", type_line as fn(&Value) -> String),
        ("senders", sender_line),
        ("rejections", rejection_line),
        ("objects", object_line),
    ];
    for (key, line) in lists.into_iter().filter(|_| !is_full) {
        description[key] = description[key].as_array().into_iter().flatten().map(line).collect();
    }
    Ok(description)
}

fn text<'a>(item: &'a Value, key: &str) -> &'a str {
    item[key].as_str().unwrap_or_default()
}

fn type_line(item: &Value) -> String {
    format!(
        "{}: {}{}",
        text(item, "name"),
        item["count"],
        if item["skipped"] == true { ", skipped" } else { "" }
    )
}

fn sender_line(item: &Value) -> String {
    let address =
        item["address"].as_str().map(|address| format!(" at {address}")).unwrap_or_default();
    format!(
        "{}{address}: {} in version {}",
        text(item, "application"),
        item["pdus"],
        item["version"]
    )
}

fn rejection_line(item: &Value) -> String {
    format!("{}: {}. {}", text(item, "cause"), item["count"], text(item, "explanation"))
}

fn object_line(item: &Value) -> String {
    let place = item["lat"]
        .as_f64()
        .zip(item["lon"].as_f64())
        .map(|(lat, lon)| format!("at {lat:.5}, {lon:.5}"));
    let name =
        Some(text(item, "name")).filter(|name| !name.is_empty()).map(|name| format!("{name:?}"));
    let words = [
        name,
        item["type_name"].as_str().map(str::to_owned),
        Some(text(item, "force").to_owned()).filter(|force| force != "other"),
        place,
        (item["removed"] == true).then(|| "removed".to_owned()),
    ];
    format!("{} {}", text(item, "id"), words.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
