//! What other simulators sent.

use std::collections::BTreeSet;

use serde_json::Value;
use theatrum_geo::{DVec3, Geodetic, LatLon};
use theatrum_net::capture::Capture;
use theatrum_net::dis::pdu::Pdu;
use theatrum_net::dis::{Heights, Survey};

use crate::{decoded, real_pdus, rows, support, surveyed};

#[test]
fn each_capture_ends_with_the_objects_that_an_independent_decoder_finds() {
    let Some(data) = support::data() else { return };
    let rows = rows(&data.join("dis/last_states.tsv"));
    let files: BTreeSet<_> = rows.iter().map(|row| &row["file"]).collect();
    assert!(files.len() >= 6);
    for file in files {
        let mut capture = Capture::open(&data.join("dis/captures").join(file)).unwrap();
        let survey = Survey::of(&mut capture).describe(Heights::Ellipsoid);
        // One has a Data PDU that its logger cut at 8 KB.
        let flaws = u8::from(file == "vrf_v7_turn90.pcap");
        assert_eq!(survey["pdus"]["rejected"], flaws, "{file}: {}", survey["rejections"]);
        let mut objects: Vec<&Value> = survey["objects"].as_array().unwrap().iter().collect();
        for row in rows.iter().filter(|row| row["file"] == *file) {
            let at = objects.iter().position(|object| object["id"] == row["id"]);
            let object = objects.remove(at.unwrap_or_else(|| panic!("{row:?} is missing")));
            let about = format!("{row:?}\n{object}");
            let ours = |key: &str| object[key].as_f64().unwrap();
            let theirs = |key: &str| row[key].parse::<f64>().unwrap();
            let is_given = |key: &&str| !row[*key].is_empty();

            for key in ["kind", "name", "type", "force"].into_iter().filter(is_given) {
                assert_eq!(object[key], row[key], "{key}: {about}");
            }
            for key in ["parts", "points"].into_iter().filter(is_given) {
                assert_eq!(object[key].as_array().unwrap().len() as f64, theirs(key), "{about}");
            }
            for key in ["heading", "pitch", "roll"].into_iter().filter(is_given) {
                let error = libm::remainder(ours(key) - theirs(key), 360.0);
                assert!(error.abs() < 0.001, "{key}: {about}");
            }
            for key in ["lat", "lon"] {
                assert!((ours(key) - theirs(key)).abs() < 1e-8, "{key}: {about}");
            }
            let place = Geodetic::new(LatLon::new(ours("lat"), ours("lon")), ours("alt"));
            let position = DVec3::from_array(["x", "y", "z"].map(theirs));
            assert!(place.to_geocentric().distance(position) < 0.002, "{about}");
        }
        assert_eq!(objects, [] as [&Value; 0], "{file} has no more objects");
    }
}

#[test]
fn each_real_pdu_is_decoded_or_counted_as_a_type_that_is_skipped() {
    const UNDERWATER_ACOUSTIC: u8 = 29;
    const JCATS_ORGANISATION: u8 = 137;
    for (name, bytes) in real_pdus().unwrap_or_default() {
        let is_skipped = matches!(bytes[2], UNDERWATER_ACOUSTIC | JCATS_ORGANISATION);
        let [Ok(pdu)] = &decoded(&bytes)[..] else { panic!("{name}: {:?}", decoded(&bytes)) };
        assert_eq!(pdu.as_ref().map(|pdu| pdu.numbers().0), (!is_skipped).then_some(bytes[2]));
        let survey = surveyed(&[bytes]);
        assert_eq!(survey["pdus"]["skipped"], u8::from(is_skipped), "{name}");
        assert_eq!(survey["pdus"]["rejected"], 0, "{name}: {}", survey["rejections"]);
    }
}

#[test]
fn the_aggregates_of_jcats_and_of_vr_forces_are_both_units() {
    let Some(pdus) = real_pdus() else { return };
    for (file, kind) in [("JCATS", "1:"), ("VrForces", "11:")] {
        let file = format!("v6/AggregateStatePdu{file}.raw");
        let (_, bytes) = pdus.iter().find(|(name, _)| *name == file).unwrap();
        let unit = &surveyed(std::slice::from_ref(bytes))["objects"][0];
        assert_eq!(unit["kind"], "aggregate");
        assert!(unit["type"].as_str().unwrap().starts_with(kind), "{unit}");
    }
}

#[test]
fn the_datum_of_the_jcats_aggregate_is_read_though_its_length_counts_its_header() {
    let Some(data) = support::data() else { return };
    let bytes = std::fs::read(data.join("dis/pdus/v6/AggregateStatePduJCATS.raw")).unwrap();
    let [Ok(Some(Pdu::Aggregate(unit)))] = &decoded(&bytes)[..] else { panic!() };
    let datums: Vec<_> = unit.datums.iter().map(|datum| (datum.id, &datum.value[..])).collect();
    assert_eq!(datums, [(999_315, &bytes[bytes.len() - 56..])]);
}
