//! The ways in which real senders differ, and in which datagrams are damaged.

use serde_json::json;
use theatrum_net::dis::pdu::*;

use crate::samples::{self, id};
use crate::{decoded, encoded, surveyed};

fn tank(number: u16) -> Pdu {
    Pdu::EntityState(samples::entity(number))
}

/// With its header's length made right.
fn measured(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len() as u16;
    bytes[8..10].copy_from_slice(&length.to_be_bytes());
    bytes
}

fn patched(mut bytes: Vec<u8>, at: usize, patch: &[u8]) -> Vec<u8> {
    bytes[at..at + patch.len()].copy_from_slice(patch);
    bytes
}

#[test]
fn each_type_comes_back_as_it_was_written_in_both_versions() {
    let pdus = samples::each_type();
    let types: Vec<u8> = pdus.iter().map(|pdu| pdu.numbers().0).collect();
    assert_eq!(types, (0..=u8::MAX).filter(|number| Pdu::is_read(*number)).collect::<Vec<_>>());
    for pdu in pdus {
        for version in [6, 7] {
            assert_eq!(decoded(&encoded(&pdu, version)), [Ok(Some(pdu.clone()))]);
        }
    }
}

#[test]
fn a_lone_pdu_whose_length_is_zero_is_accepted() {
    for pdu in samples::each_type() {
        assert_eq!(decoded(&patched(encoded(&pdu, 6), 8, &[0, 0])), [Ok(Some(pdu))]);
    }
}

#[test]
fn a_pdu_that_is_cut_anywhere_is_refused() {
    for bytes in samples::each_type().iter().map(|pdu| encoded(pdu, 7)) {
        for length in 1..bytes.len() {
            assert_eq!(decoded(&bytes[..length]), [Err(Flaw::Truncated)]);
        }
        let half = measured(bytes[..12 + (bytes.len() - 12) / 2].into());
        assert_eq!(decoded(&half), [Err(Flaw::ShortBody)], "type {}", bytes[2]);
    }
    assert_eq!(decoded(&patched(encoded(&tank(1), 7), 8, &[0, 11])), [Err(Flaw::Length)]);
}

#[test]
fn a_bad_or_unknown_pdu_in_a_bundle_is_counted_and_the_others_are_kept() {
    let odd = |at, byte| patched(encoded(&tank(9), 7), at, &[byte]);
    let cases = [
        (odd(2, 200), Ok(None), "skipped"),
        (odd(19, 255), Err(Flaw::ShortBody), "rejected"),
        (odd(0, 4), Err(Flaw::Version), "rejected"),
    ];
    for (bytes, outcome, count) in cases {
        for place in 0..3 {
            let mut pdus = vec![encoded(&tank(1), 7), encoded(&tank(2), 7)];
            let mut outcomes = vec![Ok(Some(tank(1))), Ok(Some(tank(2)))];
            pdus.insert(place, bytes.clone());
            outcomes.insert(place, outcome.clone());
            assert_eq!(decoded(&pdus.concat()), outcomes);
            let survey = surveyed(&[pdus.concat()]);
            assert_eq!(survey["pdus"][count], 1);
            assert_eq!(survey["objects"].as_array().unwrap().len(), 2);
        }
    }
}

#[test]
fn a_datagram_of_another_protocol_is_one_flaw() {
    for bytes in [&b"M-SEARCH * HTTP/1.1\r\n"[..], &[0; 200], &[1; 1400]] {
        assert_eq!(decoded(bytes), [Err(Flaw::Version)]);
    }
    assert_eq!(decoded(&[]), []);
}

#[test]
fn a_bundle_is_read_whether_or_not_its_pdus_are_aligned() {
    let pdus = samples::each_type();
    assert!(pdus.iter().any(|pdu| !encoded(pdu, 7).len().is_multiple_of(8)));
    for alignment in [1, 8] {
        let mut bundle = Vec::new();
        for pdu in &pdus {
            bundle.extend(encoded(pdu, 7));
            bundle.resize(bundle.len().next_multiple_of(alignment), 0);
        }
        assert_eq!(decoded(&bundle), Vec::from_iter(pdus.iter().map(|pdu| Ok(Some(pdu.clone())))));
    }
}

#[test]
fn two_bytes_of_padding_follow_an_odd_number_of_ids_in_an_aggregate() {
    for (units, entities, bytes) in [(0, 0, 0), (1, 0, 8), (0, 1, 8), (1, 1, 12), (2, 1, 20)] {
        let silent = |appearances| SilentMembers { count: 3, appearances, ..Default::default() };
        let unit = Pdu::Aggregate(Aggregate {
            aggregates: (1..=units).map(id).collect(),
            entities: (1..=entities).map(id).collect(),
            silent_aggregates: vec![silent(vec![])],
            silent_entities: vec![silent(vec![8, 16])],
            ..samples::aggregate()
        });
        let written = encoded(&unit, 7);
        assert_eq!(written[132 + bytes..][..2], [0, 3], "the first silent count follows the ids");
        assert_eq!(written.len(), 136 + bytes + 12 + 20 + 16);
        assert_eq!(decoded(&written), [Ok(Some(unit))]);
    }
}

#[test]
fn a_datums_length_may_count_its_own_header_or_not() {
    let pdu = Pdu::Data(samples::data());
    let plain = encoded(&pdu, 6);
    assert_eq!([plain[55], plain[71]], [40, 128]);
    let counted = patched(patched(plain, 55, &[40 + 64]), 71, &[128 + 64]);
    assert_eq!(decoded(&counted), [Ok(Some(pdu))]);
}

#[test]
fn a_false_count_of_datums_is_refused() {
    for at in [32, 36] {
        let bytes = patched(encoded(&Pdu::Data(samples::data()), 7), at, &[255; 4]);
        assert_eq!(decoded(&bytes), [Err(Flaw::ShortBody)]);
    }
}

#[test]
fn a_beams_length_is_13_words_and_2_for_each_target_but_is_not_relied_on() {
    let pdu = Pdu::Emission(samples::emission());
    let bytes = encoded(&pdu, 7);
    assert_eq!([bytes[28], bytes[48], bytes[48 + 4 * 17]], [5 + 17 + 13, 17, 13]);
    for length in [0, 13, 68] {
        assert_eq!(decoded(&patched(bytes.clone(), 48, &[length])), [Ok(Some(pdu.clone()))]);
    }
}

#[test]
fn only_version_7_has_a_status_byte() {
    for (version, status) in [(5, 0), (6, 0), (7, 0x2f)] {
        let bytes = patched(encoded(&tank(1), version), 10, &[0x2f]);
        assert_eq!(split(&bytes).next().unwrap().unwrap().header.status, status);
        assert_eq!(decoded(&bytes), [Ok(Some(tank(1)))]);
    }
    for pdu in samples::each_type() {
        assert_eq!(encoded(&pdu, 6)[10..12], [0, 0]);
    }
}

#[test]
fn a_marking_is_cut_on_a_characters_edge() {
    for (name, cut) in [
        ("Eleven long", "Eleven long"),
        ("Twelve long!", "Twelve long"),
        ("Танк номер 1", "Танк н"),
        ("戦車第一号", "戦車第"),
        ("", ""),
    ] {
        let marking = Marking::<11>::new(name);
        assert_eq!(marking.1[..], [cut.as_bytes(), &[0; 11][cut.len()..]].concat());
        assert_eq!(marking.text(), cut);
    }
}

#[test]
fn a_marking_is_kept_as_it_came_and_shown_up_to_its_first_zero() {
    let bytes = patched(encoded(&tank(1), 7), 128, b"\x00B\xe4r 1\0junk!");
    let [Ok(Some(pdu))] = &decoded(&bytes)[..] else { panic!() };
    assert_eq!(encoded(pdu, 7), bytes);
    assert_eq!(surveyed(&[bytes])["objects"][0]["name"], "Bär 1");
}

#[test]
fn a_vertex_is_256_bits_long_in_version_7_and_192_before_but_either_is_read() {
    let route = Pdu::Process(samples::route());
    for (written_as, bits) in [(6, 192_u16), (7, 256)] {
        let bytes = encoded(&route, written_as);
        assert_eq!(bytes[32..38], [&[0, 0x0a, 0, 0], &bits.to_be_bytes()[..]].concat());
        for version in 5..=7 {
            assert_eq!(decoded(&patched(bytes.clone(), 0, &[version])), [Ok(Some(route.clone()))]);
        }
    }
}

#[test]
fn a_timestamp_counts_the_hour_in_31_bits_and_is_compared_the_short_way_round() {
    assert_eq!(
        [900.0, 1800.0, 4500.0].map(|time| Timestamp::at(time).0),
        [1 << 30, 1 << 31, 1 << 30]
    );
    let (before, after) = (Timestamp::at(3599.0), Timestamp::at(3602.0));
    assert!((after.since(before) - 3.0).abs() < 1e-5);
    assert!((before.since(after) + 3.0).abs() < 1e-5);
    assert_eq!(Timestamp(after.0 | 1).since(after), 0.0);
}

#[test]
fn an_update_with_impossible_numbers_is_counted_and_changes_nothing() {
    let spoilers: [fn(&mut EntityState); 7] = [
        |tank| tank.motion.location.x = f64::NAN,
        |tank| tank.motion.location.y = 1e300,
        |tank| tank.motion.location *= 0.0,
        |tank| tank.motion.velocity[2] = f32::INFINITY,
        |tank| tank.motion.orientation[1] = f32::NAN,
        |tank| tank.dead_reckoning.acceleration[0] = 1e30,
        |tank| tank.dead_reckoning.angular_velocity[0] = f32::NAN,
    ];
    let good = encoded(&tank(1), 7);
    for spoil in spoilers {
        let (mut bad, mut bytes) = (samples::entity(1), Vec::new());
        spoil(&mut bad);
        Pdu::EntityState(bad).encode((7, 9), Timestamp::at(901.0), &mut bytes);
        let survey = surveyed(&[good.clone(), bytes]);
        assert_eq!(survey["pdus"], json!({ "read": 1, "rejected": 1, "skipped": 0 }));
        assert_eq!(survey["objects"], surveyed(std::slice::from_ref(&good))["objects"]);
    }
}
