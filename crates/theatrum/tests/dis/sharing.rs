use std::collections::BTreeMap;

use theatrum::{
    Command, Damage, Force, Kinematics, ObjectKind, Simulation, SimulationBuilder, Uuid,
};
use theatrum_net::dis::pdu::Pdu;

use crate::ether::{Ether, field, starting, words};
use crate::support::{TANK, TRUCK, actor, assert_near, says};

const ACTORS: [ObjectKind; 2] = [ObjectKind::Entity, ObjectKind::Unit];

fn owning(force: &str, application: u16, peers: usize) -> SimulationBuilder {
    Simulation::builder().threads(1).dis_app(1, application).own(force).peers(peers)
}

fn demo(ether: &Ether) -> [Simulation; 2] {
    ether.state().is_logging = false;
    [("friendly", 200), ("opposing", 100)].map(|(force, application)| {
        ether
            .join(owning(force, application, 1).set("rate", 10).load("sim:scenarios.demo").unwrap())
    })
}

fn actors(engine: &Simulation) -> impl Iterator<Item = theatrum::Object<'_>> {
    engine.published().filter(|object| ACTORS.contains(&object.kind()))
}

fn degrees_between(a: &Kinematics, b: &Kinematics) -> f64 {
    2.0 * a.orientation.dot(b.orientation).abs().min(1.0).acos().to_degrees()
}

/// Checks a peer's copies against an engine's own objects, which were as in `before` a frame ago.
pub fn assert_pictured(
    engine: &Simulation,
    peer: &Simulation,
    before: &mut BTreeMap<Uuid, Kinematics>,
    kinds: &[ObjectKind],
) {
    for original in actors(engine).filter(|object| kinds.contains(&object.kind())) {
        let (uuid, now) = (original.identity().uuid(), original.kinematics());
        let Some(last) = before.insert(uuid, *now) else { continue };
        let Some(copy) = peer.by_uuid(uuid) else {
            assert!(
                original.name().starts_with("Neva"),
                "{} is missing at {}",
                original.name(),
                engine.time()
            );
            continue;
        };
        // The one that runs its frame first hears of the other's a frame late, and in that frame both move.
        let travel =
            now.position.distance(last.position).max(copy.kinematics().speed() * engine.dt());
        let (metres, degrees) =
            (copy.position().distance(now.position), degrees_between(copy.kinematics(), now));
        assert!(
            metres <= 1.001 + travel,
            "{} is {metres} m off at {}",
            original.name(),
            engine.time()
        );
        let turn = degrees_between(&last, now)
            + copy.get::<theatrum::connection::Reckoning>().unwrap().spin.length().to_degrees()
                * engine.dt();
        assert!(
            degrees <= 3.001 + turn,
            "{} is {degrees} degrees off at {}",
            original.name(),
            engine.time()
        );
    }
}

#[test]
fn two_engines_fight_out_the_demo_each_within_the_thresholds_of_the_other() {
    let ether = Ether::new();
    let [mut blue, mut red] = demo(&ether);
    ether.run(&mut [&mut blue, &mut red], 2.0);
    assert!(
        blue.local_objects()
            .all(|object| object.force() != Force::Opposing || object.kind().is_graphic())
    );
    let (mut before, mut logs) = (BTreeMap::new(), [Vec::new(), Vec::new()]);
    while blue.time() < 400.0 {
        ether.tick(&mut [&mut blue, &mut red]);
        assert_eq!(blue.frame(), red.frame());
        assert_pictured(&blue, &red, &mut before, &ACTORS);
        assert_pictured(&red, &blue, &mut before, &ACTORS);
        logs.iter_mut().zip([&blue, &red]).for_each(|(log, engine)| log.extend(words(engine)));
    }
    for (engine, peer, log) in [(&blue, &red, &logs[0]), (&red, &blue, &logs[1])] {
        let wrecks: Vec<_> = actors(engine).filter(|object| object.is_destroyed()).collect();
        assert!(
            wrecks.len() >= 3 && starting(log, "warning").is_empty(),
            "{:?}",
            starting(log, "warning")
        );
        assert!(
            wrecks
                .iter()
                .all(|wreck| peer.by_uuid(wreck.identity().uuid()).unwrap().is_destroyed())
        );
        assert!(
            engine
                .objects()
                .all(|object| !object.identity().is_remote() || !object.kind().is_graphic())
        );
    }
    let statuses = [&blue, &red].map(|engine| engine.network_status().remove(0));
    assert!(
        statuses.iter().all(|status| status["rejections"] == theatrum::json!([])),
        "{statuses:?}"
    );
    let statics = |engine: &Simulation| {
        engine.objects().filter(|object| object.kind() == ObjectKind::Static).count()
    };
    let sent = |engine: usize| statuses[engine]["objects"]["published"].as_u64().unwrap() as usize;
    assert_eq!((statics(&red), sent(1)), (statics(&blue), actors(&red).count()));
    assert_eq!(
        sent(0),
        blue.local_objects().filter(|object| object.is_drawn()).count(),
        "the lead publishes the scenery"
    );
    // The lead's trigger has made Red's second wave on Red's engine, and once.
    let is_remote = |engine: &Simulation| engine.find("Neva").unwrap().identity().is_remote();
    assert!(is_remote(&blue) && !is_remote(&red) && red.by_name("Neva 2").is_none());
}

#[test]
fn with_a_fifth_of_datagrams_lost_late_and_doubled_they_converge_and_a_killed_engine_times_out() {
    let ether = Ether::new();
    ether.state().mischief = 0.2;
    let [mut blue, mut red] = demo(&ether);
    let logs = ether.run(&mut [&mut blue, &mut red], 200.0);
    for log in &logs {
        let lost: Vec<_> =
            starting(log, "removed").into_iter().filter(|line| !line.contains("missile")).collect();
        assert!(
            lost.is_empty()
                && starting(log, "warning").is_empty()
                && !starting(log, "destroyed").is_empty(),
            "{lost:?}"
        );
    }
    blue.apply(Command::Pause).unwrap();
    ether.run(&mut [&mut blue, &mut red], 40.0);
    for (engine, peer) in [(&blue, &red), (&red, &blue)] {
        assert!(engine.run_control().is_paused());
        assert_eq!(
            peer.objects().filter(|object| object.identity().is_remote()).count(),
            actors(engine).count()
        );
        for original in actors(engine) {
            let copy = peer.by_uuid(original.identity().uuid()).unwrap();
            assert_eq!((copy.name(), copy.get::<Damage>()), (original.name(), original.get()));
            assert!(copy.position().distance(original.position()) <= 1.0, "{}", original.name());
        }
    }

    ether.state().dead.push(0);
    ether.run(&mut [&mut red], 13.0);
    assert!(red.objects().all(|object| !object.identity().is_remote()));
    assert!(!red.run_control().is_paused() && red.network_status()[0]["sharing"]["leads"] == true);
}

const SHARED: &str = r#"
[[route]]
name = "Road"
points = ["0, 0", "0.01, 0"]

[[trigger]]
name = "Go"
when = { time = 20 }
steps = [{ do = "signal", name = "go" }, { do = "order", to = "Red", plan = [{ do = "move-to", to = { east = 9000, north = 100 } }] }]

[[trigger]]
name = "Later"
when = { all = [{ signal = "arrived" }, { time = 70 }] }
steps = [{ do = "end", reason = "all done" }]
"#;

fn shared(ether: &Ether, builder: SimulationBuilder) -> Simulation {
    let objects = [
        actor(
            "Blue",
            TRUCK,
            "friendly",
            (0, 0),
            "plan = [{ do = 'follow', target = 'Grey', distance = 20 }]",
        ),
        actor("Red", TANK, "opposing", (9000, 0), ""),
        actor(
            "Grey",
            TRUCK,
            "neutral",
            (0, 200),
            "plan = [{ do = 'wait', until = { signal = 'go' } }, { do = 'signal', name = 'arrived' }]",
        ),
    ];
    ether.join(field(builder, &(objects.concat() + SHARED)))
}

#[test]
fn the_start_is_held_for_all_until_enough_have_joined() {
    let ether = Ether::new();
    let [mut blue, mut red] =
        [owning("friendly", 1, 2), owning("opposing", 2, 0)].map(|builder| shared(&ether, builder));
    ether.run(&mut [&mut blue, &mut red], 20.0);
    assert_eq!(
        (blue.frame(), red.frame(), &blue.network_status()[0]["sharing"]["waiting_for"]),
        (0, 0, &1.into())
    );
    let mut grey = shared(&ether, owning("Grey", 3, 1));
    ether.run(&mut [&mut blue, &mut red, &mut grey], 5.0);
    assert!(
        [&blue, &red, &grey]
            .iter()
            .all(|engine| (47..=49).contains(&engine.frame()) && engine.by_name("Red").is_some())
    );
}

#[test]
fn a_latecomer_adopts_the_clock_and_the_signals_and_plans_that_waited_for_it_go_on() {
    let ether = Ether::new();
    let [mut blue, mut red] =
        [owning("friendly", 9, 1), owning("opposing", 2, 1)].map(|builder| shared(&ether, builder));
    ether.state().mischief = 0.2;
    let logs = ether.run(&mut [&mut blue, &mut red], 40.0);
    assert_eq!(
        [&logs[0], &logs[1]].map(|log| starting(log, "signal")),
        [["signal Go go"], ["signal go"]]
    );
    assert_eq!(starting(&logs[1], "task-started Red"), ["task-started Red move-to"]);
    assert_eq!(says(&blue, "Blue"), "Waiting to hear of Grey from another simulator");
    let routes = ether.take_sent().into_iter().filter_map(|(_, pdu)| {
        if let Pdu::Process(route) = pdu { Some(route.head.id.application) } else { None }
    });
    assert_eq!(
        routes.collect::<std::collections::BTreeSet<_>>(),
        [9].into(),
        "only the lead publishes them"
    );

    let mut grey = shared(&ether, owning("neutral", 1, 0));
    ether.run(&mut [&mut blue, &mut red, &mut grey], 2.0);
    assert!(
        (grey.time() - blue.time()).abs() < 0.7 && grey.time() > 40.0,
        "{} {}",
        grey.time(),
        blue.time()
    );
    assert_near(&grey, "Grey", (0.0, 200.0), 0.01);
    ether.run(&mut [&mut blue, &mut red, &mut grey], 31.0);
    assert!(crate::support::local(&blue, "Blue").1 > 150.0);
    assert_near(&blue, "Red", (9000.0, 100.0), 4.0);
    assert_eq!([&blue, &red, &grey].map(|engine| engine.ending()), [Some("all done"); 3]);
}

#[test]
fn when_the_lead_leaves_another_runs_the_triggers_that_are_left() {
    let ether = Ether::new();
    let [mut blue, mut red] = [owning("friendly", 1, 1), owning("opposing,neutral", 2, 1)]
        .map(|builder| shared(&ether, builder));
    ether.run(&mut [&mut blue, &mut red], 30.0);
    drop((blue, ether.take_sent()));
    let log = ether.run(&mut [&mut red], 45.0).concat();
    assert_eq!(
        (starting(&log, "task-started Go"), red.ending(), red.by_name("Blue").is_none()),
        (vec![], Some("all done"), true)
    );
    assert!(
        ether
            .take_sent()
            .iter()
            .any(|(_, pdu)| matches!(pdu, Pdu::Process(route) if route.head.id.application == 2))
    );
}

#[test]
fn an_overlap_or_another_scenario_is_warned_of_and_an_unknown_force_is_refused() {
    let ether = Ether::new();
    let [mut one, mut other] =
        [owning("friendly", 1, 1), owning("Blue", 2, 1)].map(|builder| shared(&ether, builder));
    let mut stranger = ether.join(field(owning("other", 3, 0), ""));
    let log = ether.run(&mut [&mut one, &mut other, &mut stranger], 3.0).remove(0);
    let warnings = starting(&log, "warning");
    assert!(
        matches!(warnings[..], [a, b] if a.contains("1:3 has loaded another scenario") && b.contains("1:2 simulate \"Blue\"")),
        "{warnings:?}"
    );
    assert_eq!(one.objects().filter(|object| object.name() == "Blue").count(), 1);

    let refusal = owning("frendly", 1, 0).empty().unwrap_err().to_string();
    assert!(refusal.contains("did you mean \"friendly\""), "{refusal}");
}

#[test]
fn owning_a_unit_brings_all_that_is_under_it_and_nothing_above() {
    let engine = owning("Alpha", 1, 0).load("sim:scenarios.demo").unwrap();
    assert!(
        actors(&engine).all(|object| object.name().starts_with("Alpha"))
            && actors(&engine).count() > 10
    );
    assert!(
        engine.by_name("Valley road").is_some()
            && engine.awaits("Blue battalion")
            && engine.awaits("bravo")
    );
}

#[test]
fn engines_whose_clocks_have_slipped_apart_agree_on_where_things_are_at_each_time() {
    let (ether, jet) =
        (Ether::new(), actor("Jet", "vehicles.air.fighter", "friendly", (0, 0), "speed = 200"));
    let jet = jet.replace("north = 0", "north = 0, alt = 3000");
    let [mut blue, mut red] = [owning("friendly", 1, 1), owning("opposing", 2, 1)]
        .map(|builder| ether.join(field(builder, &jet)));
    ether.run(&mut [&mut blue, &mut red], 3.0);
    ether.run(&mut [&mut blue], 0.6);
    ether.run(&mut [&mut blue, &mut red], 3.0);
    let (frame, truth) = (blue.frame(), blue.find("Jet").unwrap().position());
    ether.run(&mut [&mut blue, &mut red], 0.6);
    assert_eq!(red.frame(), frame);
    assert!(red.find("Jet").unwrap().position().distance(truth) < 1.0);
}
