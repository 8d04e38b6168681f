//! The RPR FOM's encodings and files, against SISO's own modules.

mod cases;
mod model;

use std::collections::{BTreeMap, BTreeSet};

use model::Model;
use serde_json::json;
use theatrum_core::{Random, Uuid};
use theatrum_net::dis::pdu::{Parameter, Pdu};
use theatrum_net::hla::rpr::{Class, Fields, Malformed, Values, class_of, classes, document};
use theatrum_net::hla::rti::Api;

use crate::{samples, support};

fn siso() -> Option<Model> {
    let modules = support::data()?.join("hla/rpr2").read_dir().unwrap();
    Some(Model::of(modules.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap())))
}

fn encoded(values: &mut Values, member: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    values.encode(member, &mut bytes);
    bytes
}

fn added(class: &Class) -> BTreeSet<String> {
    class.members[class.inherited..].iter().map(|member| member.to_string()).collect()
}

#[test]
fn every_member_is_encoded_and_decoded_as_the_foms_own_xml_says() {
    let Some(model) = siso() else { return };
    let mut tried = BTreeSet::new();
    for (mut values, expected) in cases::all() {
        let class = class_of(&values.fields).unwrap();
        let mut heard = class.blank.clone().unwrap();
        let bytes_of = |member: &str| model.encode_member(&class.path, member, &expected[member]);
        let given: Vec<_> =
            class.members.iter().filter(|member| expected.get(**member).is_some()).collect();
        assert_eq!(given.len(), expected.as_object().unwrap().len(), "{}", class.name);
        for member in &given {
            assert_eq!(encoded(&mut values, member), bytes_of(member), "{} {member}", class.name);
            heard.decode(member, &bytes_of(member)).unwrap();
        }
        // Only now, so that one that has overwritten another shows.
        for member in given {
            assert_eq!(encoded(&mut heard, member), bytes_of(member), "{} {member}", class.name);
            let lineage =
                std::iter::successors(Some(class), |class| Some(&classes()[class.parent?]));
            tried.extend(lineage.map(|class| (class.name, *member)));
        }
    }
    for class in classes() {
        let untried =
            added(class).into_iter().find(|member| !tried.contains(&(class.name, member)));
        assert_eq!(untried, None, "{}", class.name);
    }
}

#[test]
fn records_that_theatrum_never_sends_are_passed_over() {
    let Some(model) = siso() else { return };
    let place = samples::PLACE.to_array();
    let sphere = json!(["SphereRecord1Type", [place, 5.0, []]]);
    let records = json!([[0, sphere], [1, ["PointRecord1Type", place]]]);
    let mut route = Values::from(Fields::Pdu(Pdu::Process(Default::default())));
    let bytes = model.encode_member("EnvironmentProcess", "EnvironmentRecData", &records);
    route.decode("EnvironmentRecData", &bytes).unwrap();
    assert!(
        matches!(route.fields, Fields::Pdu(Pdu::Process(route)) if route.points == [samples::PLACE])
    );

    let turret = json!([0, 0, ["ArticulatedPart", ["PrimaryTurretNumber1", "Azimuth", 1.0]]]);
    let (member, parts) = ("ArticulatedParametersArray", json!([[0, 0, ["Separation"]], turret]));
    let mut tank = Values::from(Fields::Pdu(Pdu::EntityState(Default::default())));
    tank.decode(member, &model.encode_member("BaseEntity.PhysicalEntity", member, &parts)).unwrap();
    let Fields::Pdu(Pdu::EntityState(tank)) = tank.fields else { panic!() };
    assert!(
        matches!(tank.parameters[..], [Parameter::Other(2, _), Parameter::Articulated(part)] if part.kind == 4107)
    );
}

#[test]
fn the_written_foms_have_our_classes_as_sisos_modules_do_and_credit_siso() {
    let ours: BTreeMap<_, _> =
        classes().iter().map(|class| (class.path.clone(), added(class))).collect();
    for api in [Api::Ieee1516, Api::Evolved] {
        let written = Model::of([document(api)]).classes.into_iter();
        let written = written.map(|(path, members)| (path, members.into_keys().collect()));
        assert_eq!(BTreeMap::from_iter(written), ours, "{api}");
    }
    assert_eq!(fed_classes(&document(Api::Hla13)), ours);
    assert!(
        Api::ALL
            .iter()
            .all(|api| document(*api).contains("Reprinted with permission from SISO Inc."))
    );
    let Some(siso) = siso() else { return };
    for (path, members) in ours {
        assert!(members.iter().all(|member| siso.classes[&path].contains_key(member)), "{path}");
    }
}

/// Follows the brackets, and leaves out the roots and what the RTI keeps for itself.
fn fed_classes(text: &str) -> BTreeMap<String, BTreeSet<String>> {
    let code: String = text.lines().filter(|line| !line.starts_with(";;")).collect();
    let (mut open, mut classes) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for list in code.split('(').skip(1) {
        let words: Vec<_> = list.split([' ', ')']).collect();
        open.push((words[0] == "class").then(|| words[1]));
        let path = Vec::from_iter(open.iter().flatten().skip(1).copied()).join(".");
        let member = ["attribute", "parameter"].contains(&words[0]).then(|| words[1].to_owned());
        classes.entry(path).or_default().extend(member);
        open.truncate(open.len() - list.matches(')').count());
    }
    assert!(open.is_empty());
    classes.retain(|path, _| !["", "RTIprivate"].contains(&path.as_str()));
    classes
}

#[test]
fn a_damaged_value_never_panics_and_if_it_is_refused_changes_nothing() {
    let (mut random, mut refused) = (Random::new(1, Uuid::nil(), 0, "rpr"), 0);
    for (mut values, _) in cases::all() {
        for member in &class_of(&values.fields).unwrap().members {
            let whole = encoded(&mut values, member);
            let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
            let spoilt = (0..3 * whole.len()).map(|at| {
                let mut bytes = whole.clone();
                bytes[at / 3] = [0xff, 0x7f, random.between(0.0, 256.0) as u8][at % 3];
                bytes
            });
            for bytes in cut.chain(spoilt) {
                let mut heard = values.clone();
                if heard.decode(member, &bytes) == Err(Malformed) {
                    assert_eq!(heard, values, "{member}");
                    refused += 1;
                }
            }
            assert_eq!(
                values.clone().decode(member, &[&whole[..], &[9]].concat()),
                Err(Malformed),
                "{member}"
            );
        }
    }
    assert!(refused > 2000, "{refused}");
}
