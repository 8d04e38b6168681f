//! What another product's federate sends.

use theatrum::models::{ArticulatedPart, Emitter, Radio};
use theatrum::{Command, Damage, NetworkId, Relation};
use theatrum_net::dis::pdu::*;
use theatrum_net::hla::rpr::{Fields, Values, classes};
use theatrum_net::hla::rti::{Callback, Rti};

use super::stranger::{Stranger, Theirs, values_of};
use super::{rejected, remote_names, status};
use crate::ether::{spot, starting, tank, theirs, type_of};
use crate::support::{TRUCK, actor, assert_near};

fn a_tank(number: u16, east: f64, speed: f32) -> Values {
    values_of(Pdu::EntityState(tank(number, east, speed)))
}

fn change(object: &mut Theirs, change: impl FnOnce(&mut EntityState)) {
    let Fields::Pdu(Pdu::EntityState(entity)) = &mut object.values.fields else { panic!() };
    change(entity);
}

#[test]
fn an_object_is_asked_for_and_is_listed_only_once_its_type_and_position_have_come() {
    let mut them = Stranger::new("");
    let mut first = them.add(a_tank(1, 0.0, 0.0), "EntityIdentifier Marking EntityType");
    let mut second = them.add(a_tank(2, 50.0, 0.0), "EntityIdentifier Marking Spatial");
    them.run(7.0);
    assert_eq!(them.engine.len(), 0);
    assert!(
        status(&them.engine)["hints"][0].as_str().unwrap().contains("2 objects are discovered")
    );
    let is_request = |callback: &&Callback| matches!(callback, Callback::Provide { .. });
    assert_eq!(them.take_callbacks().iter().filter(is_request).count(), 6);

    them.update(&mut first, "Spatial");
    assert_eq!(remote_names(&them.engine), ["T1"]);
    them.update(&mut second, "EntityType");
    assert_near(&them.engine, "T2", (50.0, 0.0), 0.01);
    them.run(120.0);
    assert_eq!((them.take_callbacks(), remote_names(&them.engine)), (vec![], vec!["T1", "T2"]));
    them.delete(&first);
    assert_eq!(remote_names(&them.engine), ["T2"]);
}

#[test]
fn motion_and_parts_each_go_on_from_their_own_last_update_with_no_time_out() {
    let mut them = Stranger::new("");
    let mut mover = them.add(a_tank(1, 0.0, 10.0), "*");
    them.run(39.9);
    let turret =
        |kind, value| Parameter::Articulated(Articulation { kind, value, ..Default::default() });
    change(&mut mover, |tank| {
        tank.motion.appearance = 1 << 3;
        tank.parameters = vec![turret(4107, 0.0), turret(4108, 2_f32.to_radians())];
    });
    them.update(&mut mover, "DamageState ArticulatedParametersArray");
    them.run(9.9);
    assert_near(&them.engine, "T1", (500.0, 0.0), 1.1);
    let copy = them.engine.find("T1").unwrap();
    assert_eq!(copy.get(), Some(&Damage::Slight));
    assert!((copy.get::<ArticulatedPart>().unwrap().azimuth.0 - 20.0).abs() < 0.3);

    // One that a best-effort transport has held back.
    them.update(&mut mover, "Spatial");
    them.lag = 1.0;
    change(&mut mover, |tank| tank.motion.location = spot(9000.0, 0.0).to_geocentric());
    them.update(&mut mover, "Spatial");
    assert_near(&them.engine, "T1", (2.0, 0.0), 1.1);
    assert_eq!(rejected(&status(&them.engine), "out of order"), 1);
}

#[test]
fn a_malformed_attribute_is_counted_and_skipped_and_the_others_are_kept() {
    let mut them = Stranger::new("");
    let mut object = them.add(a_tank(1, 30.0, 0.0), "*");
    let place = |member| object.class.members.iter().position(|name| *name == member).unwrap();
    let values = [
        (place("Spatial"), vec![2, 0, 0]),
        (place("DamageState"), vec![0, 0, 0, 3]),
        (place("Marking"), vec![]),
    ];
    them.rti.update(object.instance, &values, "no time").unwrap();
    change(&mut object, |tank| tank.motion.location.x = f64::NAN);
    them.update(&mut object, "Spatial");
    let stop = classes().iter().find(|class| class.name == "StopFreeze").unwrap();
    them.rti.send(stop.number, &[(1, vec![7])], "").unwrap();
    them.run(0.1);

    assert_near(&them.engine, "T1", (30.0, 0.0), 0.01);
    assert!(
        them.engine.find("T1").unwrap().is_destroyed() && !them.engine.run_control().is_paused()
    );
    assert_eq!(rejected(&status(&them.engine), "malformed"), 4);
    let of_spatial = |warning: &&str| warning.contains("malformed Spatial of GroundVehicle");
    assert_eq!(starting(&them.log, "warning").into_iter().filter(of_spatial).count(), 1);
}

#[test]
fn gear_and_units_find_their_entities_in_whatever_order_they_come() {
    let mut them = Stranger::new("");
    let mut host = them.add(a_tank(1, 0.0, 0.0), "");
    let mut system = them.add(Fields::Emitter(NetworkId::default(), Default::default()).into(), "");
    let mut beam = Values::from(Fields::Beam(Radiation { frequency: 9e9, ..Default::default() }));
    (beam.names.subject, system.values.names.subject) = (system.name.clone(), host.name.clone());
    let beam = them.add(beam, "*");
    them.update(&mut system, "*");
    // This one names its host only by number.
    let radio = Transmitter {
        radio: RadioId { entity: theirs(1), number: 1 },
        frequency: 5,
        ..Default::default()
    };
    let radio = them.add(values_of(Pdu::Transmitter(radio)), "*");
    let head = AggregateHead {
        id: theirs(9),
        aggregate_type: type_of("1:1:222:3:2:0:0"),
        marking: Marking::new("Platoon"),
        centre: spot(0.0, 0.0).to_geocentric(),
        velocity: [0.0, 5.0, 0.0],
        ..Default::default()
    };
    let dead_reckoning = DeadReckoning { algorithm: 2, ..Default::default() };
    let mut unit =
        values_of(Pdu::Aggregate(Aggregate { head, dead_reckoning, ..Default::default() }));
    unit.names.members[0].push(host.name.clone());
    them.add(unit, "*");
    them.update(&mut host, "*");
    them.run(99.8);

    assert_near(&them.engine, "Platoon", (500.0, 0.0), 1.0);
    let copy = them.engine.find("T1").unwrap();
    assert_eq!(copy.parent(Relation::Echelon), Some(them.engine.find("Platoon").unwrap().handle()));
    assert_eq!(copy.get::<Emitter>().unwrap().beams[0].frequency, f64::from(9e9_f32));
    assert_eq!(copy.get::<Radio>().unwrap().frequency, 5.0);
    them.delete(&beam);
    them.delete(&radio);
    let copy = them.engine.find("T1").unwrap();
    assert!(copy.get::<Emitter>().unwrap().off && copy.get::<Radio>().is_none());
    them.delete(&system);
    assert!(them.engine.find("T1").unwrap().get::<Emitter>().is_none());
}

#[test]
fn a_second_claim_to_an_identity_waits_for_the_first_to_go_and_none_at_all_is_no_bar() {
    let mut them = Stranger::new("");
    let (first, mut second) =
        (them.add(a_tank(1, 0.0, 0.0), "*"), them.add(a_tank(1, 80.0, 0.0), "*"));
    them.run(30.0);
    them.update(&mut second, "Spatial");
    assert_near(&them.engine, "T1", (0.0, 0.0), 0.01);
    let [warning] = starting(&them.log, "warning")[..] else { panic!("{:?}", them.log) };
    assert!(warning.contains(&first.name) && warning.contains(&second.name), "{warning}");
    them.delete(&first);
    assert_near(&them.engine, "T1", (80.0, 0.0), 0.01);

    change(&mut second, |tank| tank.marking = Marking::new("Renamed"));
    them.update(&mut second, "Marking");
    them.add(a_tank(2, 0.0, 0.0), "EntityType Spatial Marking");
    them.add(a_tank(3, 0.0, 0.0), "EntityType Spatial Marking");
    assert_eq!(remote_names(&them.engine), ["Renamed", "T2", "T3"]);
}

#[test]
fn a_detonation_harms_the_entity_that_it_names() {
    let mut them = Stranger::new(&actor("Truck", TRUCK, "friendly", (500, 0), ""));
    let name_of =
        |callback| if let Callback::Discover { name, .. } = callback { Some(name) } else { None };
    let truck = them.take_callbacks().into_iter().find_map(name_of).unwrap();
    let shooter = them.add(a_tank(1, 0.0, 0.0), "*");
    let round = them.engine.definition("sim:munitions.tank-round").unwrap().object_type().unwrap();
    let (burst, location) =
        (Burst { munition: round.into(), ..Default::default() }, spot(500.0, 0.0).to_geocentric());
    let impact = Impact { burst, location, result: 1, ..Default::default() };
    for pdu in [
        Pdu::Fire(Fire { burst, location, ..Default::default() }),
        Pdu::Detonation(Detonation { impact, parameters: vec![] }),
    ] {
        let mut shot = values_of(pdu);
        (shot.names.subject, shot.names.target) = (shooter.name.clone(), truck.clone());
        them.send(shot);
    }
    them.run(0.5);
    assert_eq!(starting(&them.log, "fired"), ["fired T1 Truck tank-round"]);
    assert_eq!(starting(&them.log, "detonated"), ["detonated T1 Truck hit"]);
    assert!(them.engine.find("Truck").unwrap().is_destroyed());
}

#[test]
fn stop_and_start_are_obeyed_and_with_control_are_sent() {
    let mut them = Stranger::new("hla.control = true");
    let everyone = NetworkId { site: u16::MAX, application: u16::MAX, entity: u16::MAX };
    let addresses = Addresses { from: theirs(0), to: everyone };
    them.send(values_of(Pdu::Stop(Stop { addresses, ..Default::default() })));
    assert!(them.engine.run_control().is_paused());
    them.send(values_of(Pdu::Start(Start { addresses, ..Default::default() })));
    assert!(!them.engine.run_control().is_paused());
    for command in [Command::Pause, Command::Resume] {
        them.engine.apply(command).unwrap();
        them.run(0.5);
    }
    let sent =
        ["StopFreeze", "Acknowledge", "StartResume", "Acknowledge", "StopFreeze", "StartResume"];
    assert_eq!(them.federation.take_calls(), sent.map(|class| format!("send {class}")));
}
