//! Input that is damaged, or made to do harm.

use theatrum_data::import::Import;

use crate::support::*;

#[test]
fn xml_entities_are_refused() {
    let with = |doctype: &str| {
        format!("<?xml version='1.0'?>\n<!DOCTYPE kml{doctype}>\n{}", placemark("&b;", POINT))
    };
    assert_refused(with(" [<!ENTITY a 'ha'><!ENTITY b '&a;&a;&a;'>]"), Some(2), "entities");
    assert_refused(with(" [<!ENTITY b SYSTEM 'notes.txt'>]"), Some(2), "entities");
    assert_refused(with(" SYSTEM 'kml.dtd'"), Some(2), "entities");
    assert_eq!(import(with("")).names("waypoint"), ["&b;"]);
}

#[test]
fn nesting_stops_at_64_levels() {
    let folders = |count| {
        format!(
            "{}<Placemark>{POINT}</Placemark>{}",
            "<Folder>".repeat(count),
            "</Folder>".repeat(count)
        )
    };
    assert_eq!(import(folders(61)).names("waypoint").len(), 1);
    assert_refused(folders(62), Some(1), "64 levels");
    let lists = |count| {
        format!(
            r#"{{"type": "Point", "coordinates": [1, 2], "x": {}"[\"["{}}}"#,
            "[".repeat(count),
            "]".repeat(count)
        )
    };
    assert_eq!(import(lists(63)).names("waypoint").len(), 1);
    assert_refused(lists(100_000), Some(1), "64 levels");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let kml = placemark("A", POINT);
    let json = r#"{"type": "LineString", "coordinates": [[1, 2], [3, 4]]}"#;
    for whole in [kml.as_bytes(), json.as_bytes(), &zip(&[("doc.kml", &kml)])] {
        for length in 0..whole.len() {
            assert!(read(&whole[..length]).is_err(), "{length} bytes were accepted");
        }
    }
}

#[test]
fn a_zip_is_held_to_its_folder_and_its_size() {
    let kml = placemark("A", POINT);
    for name in ["../evil.png", "/evil.png", "a\\..\\..\\evil.png", "C:\\evil.png"] {
        assert_refused(zip(&[("doc.kml", &kml), (name, "")]), None, "outside its folder");
    }
    let claiming = |size: u32| {
        let mut bytes = zip(&[("doc.kml", &(kml.clone() + &" ".repeat(100_000)))]);
        let directory = bytes.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
        for at in [22, directory + 24] {
            bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        }
        bytes
    };
    assert_refused(claiming(2 << 30), None, "1 GiB");
    assert_refused(claiming(kml.len() as u32), None, "cannot unpack");
}

#[test]
fn what_no_scenario_could_hold_is_refused() {
    let points = |name: &str, count: usize| {
        let list = vec!["[1,2]"; count].join(",");
        format!(
            r#"{{"type": "Feature", "id": "{name}", "geometry": {{"type": "MultiPoint", "coordinates": [{list}]}}}}"#
        )
    };
    assert_refused(points("", 2_000_001), Some(1), "2000000 objects");
    assert_refused(points(&"x".repeat(1 << 20), 1000), Some(1), "128 MiB");
    let fault = with_file("name,lat,lon\n", |path| {
        std::fs::File::options().write(true).open(&path).unwrap().set_len((1 << 30) + 1).unwrap();
        Import::read(&[path]).err().unwrap()
    });
    assert!(fault.to_string().contains("1 GiB"), "{fault}");
}

#[test]
fn a_row_has_up_to_16_mib() {
    let table = |length: usize| {
        format!("name,lat,lon,padding\r\nA,1,2,{}\r\nB,3,4,\r\n", "x".repeat(length - 6))
    };
    assert!(read(table(16 << 20)).is_ok());
    assert_refused(table((16 << 20) + 1), Some(2), "limit of 16 MiB");
}
