use std::net::UdpSocket;

use theatrum::{Command, Simulation, Value, json};
use theatrum_net::dis::pdu::{self, Pdu};

use crate::ether::Ether;
use crate::support::{self, small, succeed, summary, tree};

fn engine(force: &str, application: u16) -> Simulation {
    let builder = Simulation::builder().threads(1).set("rate", 10).dis_app(1, application);
    builder.own(force).peers(1).load("sim:scenarios.demo").unwrap()
}

#[test]
fn a_fight_over_a_bad_network_with_orders_and_a_pause_verifies_and_replays() {
    let (ether, folder) = (Ether::new(), tree(&[]));
    let file = folder.path().join("run.mcap");
    let (mut ours, mut theirs) =
        (ether.join(engine("friendly", 2)), ether.join(engine("opposing", 3)));
    ours.record(&file).unwrap();
    ether.state().mischief = 0.05;
    let mut log = ether.run(&mut [&mut ours, &mut theirs], 70.0).remove(0);
    ours.apply(Command::Pause).unwrap();
    let is_ours = |object: &theatrum::Object<'_>| {
        object.name().starts_with("Alpha") && object.kind() == theatrum::ObjectKind::Entity
    };
    let tank = ours.objects().find(is_ours).unwrap().handle();
    ours.apply(Command::task(tank, json!({ "do": "wait", "for": 9 }), Default::default())).unwrap();
    log.extend(ether.run(&mut [&mut ours, &mut theirs], 3.0).remove(0));
    ours.apply(Command::Resume).unwrap();
    log.extend(ether.run(&mut [&mut ours, &mut theirs], 90.0).remove(0));
    assert!(
        log.iter().any(|line| line.starts_with("fired Volga"))
            && log.iter().any(|line| line.starts_with("destroyed"))
    );
    ours.finish_recording().unwrap();

    let verdict = Simulation::builder().threads(2).verify(&file).unwrap();
    assert_eq!((&verdict.divergence, verdict.state_hash), (&None, ours.state_hash()));
    assert!(verdict.inputs > 500);
    let played = summary(folder.path(), "replay run.mcap");
    let count =
        |kind: &str| json!(log.iter().filter(|line| line.starts_with(&format!("{kind} "))).count());
    assert_eq!(
        (&played["objects"], &played["events"]["fired"]),
        (&json!(ours.len()), &count("fired"))
    );
    let described: Value =
        serde_json::from_str(&succeed(folder.path(), &["inspect", "run.mcap", "--json"])).unwrap();
    assert!(described["messages"]["dis"].as_u64() > Some(300), "{described}");

    // Each goes on from its checkpoint, and they find each other again.
    let ether = Ether::new();
    let [mut ours, mut theirs] = [ours, theirs].map(|engine| {
        let resumed = Simulation::builder().peers(1).resume(&engine.checkpoint().unwrap()).unwrap();
        assert!(
            resumed.warnings()[0].contains("until they are heard again")
                && resumed.len() < engine.len()
        );
        ether.join(resumed)
    });
    let logs = ether.run(&mut [&mut ours, &mut theirs], 8.0).concat();
    assert_eq!(logs.iter().find(|line| line.starts_with("warning")), None);
    let entities = |engine: &Simulation| {
        let entities =
            engine.objects().filter(|object| object.kind() == theatrum::ObjectKind::Entity);
        entities.map(|object| object.name().to_owned()).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(entities(&ours), entities(&theirs));
}

#[test]
fn a_replay_is_sent_with_the_objects_that_it_heard_and_a_saved_address_is_not_used() {
    let (folder, socket) = (small(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let address = socket.local_addr().unwrap().to_string();
    socket.set_nonblocking(true).unwrap();
    let heard = || {
        let (mut buffer, mut states) = ([0; 2000], Vec::new());
        while let Ok(length) = socket.recv(&mut buffer) {
            let pdus = pdu::split(&buffer[..length])
                .filter_map(|framed| framed.unwrap().decode().unwrap());
            states.extend(pdus.filter_map(|pdu| {
                if let Pdu::EntityState(state) = pdu { Some(state) } else { None }
            }));
        }
        states
    };
    let ether = Ether::new();
    let visitor = support::actor("Visitor", support::TANK, "neutral", (0, 0), "");
    let mut peer =
        ether.join(support::load(&format!("dis.app = '9:9'\nterrain.engine = 'flat'\n{visitor}")));
    let builder =
        Simulation::builder().set("dis.send", json!(address)).set("dis.app", json!("4:4"));
    let mut ours = ether.join(builder.load(folder.path().join("small.toml")).unwrap());
    ours.record(folder.path().join("run.mcap")).unwrap();
    ether.run(&mut [&mut ours, &mut peer], 10.0);
    let truck = support::state(&ours, "Truck").position;
    drop(ours);

    summary(folder.path(), "replay run.mcap");
    summary(folder.path(), "run run.mcap --duration 1");
    assert!(heard().is_empty());
    summary(
        folder.path(),
        &format!("replay run.mcap --speed max --dis-send {address} --dis-app 5:6"),
    );
    let states = heard();
    let last = |name: &str| states.iter().rfind(|state| state.marking.text() == name).unwrap();
    assert_eq!(
        [last("Truck"), last("Visitor")].map(|state| (state.id.site, state.id.application)),
        [(5, 6), (9, 9)]
    );
    assert!(last("Truck").motion.location.distance(truck) < 0.01);
}
