//! An engine with DIS and HLA both open.

use theatrum::{Command, Simulation, SimulationBuilder, json};
use theatrum_net::dis::pdu::Pdu;

use super::federating::assert_has_everything;
use super::memory::Federation;
use super::{EVERYTHING, federate, rejected, remote_names, status};
use crate::ether::{field, starting, state, tank};
use crate::support::{TANK, TRUCK, actor};

fn on_dis(application: u16) -> SimulationBuilder {
    Simulation::builder().threads(1).dis_app(1, application).set("rate", 10)
}

fn gateway(federation: &Federation, scenario: &str) -> Simulation {
    federation.join(federation.ether.join(field(federate(9), scenario)))
}

fn assert_nothing_is_rejected(engines: &[&mut Simulation]) {
    for status in engines.iter().flat_map(|engine| engine.network_status()) {
        assert_eq!(status["rejections"], json!([]), "{}", status["application"]);
    }
}

#[test]
fn all_that_either_network_has_reaches_the_other_once_and_none_of_it_comes_back() {
    for is_from_dis in [true, false] {
        let federation = Federation::new();
        let join = |is_dis, load: &dyn Fn(SimulationBuilder) -> Simulation| match is_dis {
            true => federation.ether.join(load(on_dis(1))),
            false => federation.join(load(federate(2))),
        };
        let mut engine = join(is_from_dis, &|builder| builder.load_toml(EVERYTHING).unwrap());
        let (mut viewer, mut gateway) =
            (join(!is_from_dis, &|builder| field(builder, "")), gateway(&federation, ""));
        let mut all = [&mut engine, &mut gateway, &mut viewer];
        // Longer than any time-out, which only the gateway's heartbeats hold off.
        let logs = federation.ether.run(&mut all, 80.0);
        assert_nothing_is_rejected(&all);
        assert_has_everything(&viewer, &engine);
        assert_eq!(remote_names(&engine), [""; 0]);
        for kind in ["fired Gunner Target", "detonated Gunner"] {
            let counts = Vec::from_iter(logs.iter().map(|log| starting(log, kind).len()));
            assert!(counts[0] > 0 && counts == [counts[0]; 3], "{kind}: {counts:?}");
        }
        assert_eq!(starting(&logs[2], "removed"), starting(&logs[0], "removed"));
        let published = |one: theatrum::Value| one["objects"]["published"].as_u64().unwrap();
        let mut counts = Vec::from_iter(gateway.network_status().into_iter().map(published));
        assert!(
            status(&gateway)["is_gateway"] == true
                && status([&viewer, &engine][usize::from(!is_from_dis)])["is_gateway"] == false
        );
        counts.rotate_left(usize::from(is_from_dis));
        assert_eq!(counts, [engine.published().count() as u64, 0]);

        engine.apply(Command::remove("Hawk")).unwrap();
        federation.ether.run(&mut [&mut engine, &mut gateway, &mut viewer], 0.3);
        assert!(viewer.by_name("Hawk").is_none() && !federation.objects().contains(&"RadarBeam"));
        drop(gateway);
        federation.ether.run(&mut [&mut engine, &mut viewer], 0.2);
        assert!(viewer.is_empty());
    }
}

#[test]
fn a_tank_on_dis_destroys_a_truck_in_hla() {
    let federation = Federation::new();
    let mut blue =
        federation.ether.join(field(on_dis(1), &actor("Tank", TANK, "friendly", (0, 0), "")));
    let mut red =
        federation.join(field(federate(2), &actor("Truck", TRUCK, "opposing", (0, 600), "")));
    let mut gateway = gateway(&federation, &actor("Own", TRUCK, "neutral", (9000, 0), ""));
    let mut all = [&mut blue, &mut gateway, &mut red];
    federation.ether.run(&mut all, 40.0);
    assert_nothing_is_rejected(&all);
    assert!(all.iter().all(|engine| engine.find("Truck").unwrap().is_destroyed()));
    assert_eq!(
        (remote_names(&blue), remote_names(&red)),
        (vec!["Own", "Truck"], vec!["Own", "Tank"])
    );
}

#[test]
fn what_another_gateway_brings_back_is_dropped() {
    let federation = Federation::new();
    let mut engine =
        federation.join(field(federate(2), &actor("Tank", TANK, "friendly", (0, 0), "")));
    let mut gateway = gateway(&federation, "");
    federation.ether.run(&mut [&mut engine, &mut gateway], 1.0);
    let id = engine.find("Tank").unwrap().identity().network_id();
    drop(engine);
    federation.ether.run(&mut [&mut gateway], 1.0);

    let mut bytes = Vec::new();
    Pdu::encode(
        &state(tank(1, 0.0, 0.0), |tank| tank.id = id),
        (7, 1),
        Default::default(),
        &mut bytes,
    );
    federation.ether.shout(&bytes);
    federation.ether.run(&mut [&mut gateway], 1.0);
    assert!(gateway.is_empty() && federation.objects().is_empty());
    assert_eq!(rejected(&gateway.network_status()[0], "echo"), 1);
}

#[test]
fn it_can_be_turned_off() {
    let federation = Federation::new();
    let mut engine = federation.ether.join(on_dis(1).load_toml(EVERYTHING).unwrap());
    let mut both = gateway(&federation, "hla.gateway = false");
    federation.ether.run(&mut [&mut engine, &mut both], 20.0);
    assert_has_everything(&both, &engine);
    assert_eq!(federation.take_calls(), [""; 0]);
}
