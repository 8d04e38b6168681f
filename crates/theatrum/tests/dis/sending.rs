use std::collections::BTreeMap;

use theatrum::geo::{DQuat, DVec3, LatLon};
use theatrum::models::{ArticulatedPart, Emitter, Resources};
use theatrum::{
    Behaviour, Command, Damage, Link, NewObject, Random, Relation, Shape, Simulation, Tick, Uuid,
    json,
};
use theatrum_net::dis::pdu::*;
use theatrum_net::dis::{Heights, reckoning_of};

use crate::ether::{Ether, Exercise, field, spot, starting};
use crate::support::{TANK, TRUCK, actor};

fn states(exercise: &Exercise) -> Vec<(f64, EntityState)> {
    let state =
        |(time, pdu)| if let Pdu::EntityState(state) = pdu { Some((time, state)) } else { None };
    exercise.ether.take_sent().into_iter().filter_map(state).collect()
}

fn speed(state: &EntityState) -> f32 {
    state.motion.velocity.iter().map(|part| part * part).sum::<f32>().sqrt()
}

#[test]
fn each_sort_of_pdu_has_its_heartbeat() {
    let objects = [
        actor("Jet", "vehicles.air.fighter", "friendly", (0, 0), "speed = 0"),
        actor("Unit", "units.generic", "friendly", (0, 0), ""),
        "[[waypoint]]\nname = 'W'\nat = '0, 0'".into(),
    ];
    let slow = "dis = { slow_when_stationary = true, heartbeats.iff = 20 }\n";
    for (settings, entity, iff) in [("", 5.0, 10.0), (slow, 60.0, 20.0)] {
        let mut exercise = Exercise::new(&format!("{settings}{}", objects.concat()));
        exercise.run(130.0);
        let sent = exercise.ether.take_sent();
        for (pdu_type, heartbeat) in
            [(1, entity), (23, 5.0), (25, 2.0), (28, iff), (33, 30.0), (41, 15.0)]
        {
            let times: Vec<f64> = sent
                .iter()
                .filter(|(_, pdu)| pdu.numbers().0 == pdu_type)
                .map(|(time, _)| *time)
                .collect();
            let gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
            assert!(
                gaps.len() >= 2 && gaps.iter().all(|gap| (gap - heartbeat).abs() < 0.11),
                "type {pdu_type}: {gaps:?}"
            );
        }
    }
}

#[test]
fn a_mover_is_sent_when_reckoning_strays_by_a_threshold_and_no_sooner() {
    let plan = "plan = [{ do = 'patrol', points = ['0, 0', '0.001, 0', '0.001, 0.001'] }]";
    let counts = [(1.0, 3.0), (10.0, 30.0)].map(|(metres, degrees): (f64, f64)| {
        let settings =
            format!("dis.thresholds = {{ position = {metres}, orientation = {degrees} }}\n");
        let mut exercise =
            Exercise::new(&(settings + &actor("A", TRUCK, "friendly", (0, 0), plan)));
        let (mut last, mut count) = (states(&exercise).pop().unwrap(), 0);
        for frame in 2..1200 {
            exercise.run(0.1);
            let (truth, time) =
                (*exercise.engine.find("A").unwrap().kinematics(), f64::from(frame) / 10.0);
            let reckoned = reckoning_of(&last.1.motion, &last.1.dead_reckoning, Heights::Ellipsoid)
                .at(time - last.0);
            let turn = 2.0
                * reckoned.orientation.dot(truth.orientation).abs().min(1.0).acos().to_degrees();
            let strain = (reckoned.position.distance(truth.position) / metres).max(turn / degrees);
            match states(&exercise).pop() {
                Some(new) => {
                    assert!(strain > 0.999 || time - last.0 > 4.99, "sent at a strain of {strain}");
                    (last, count) = (new, count + 1);
                }
                None => assert!(
                    strain < 1.001 && time - last.0 < 5.25,
                    "not sent at a strain of {strain}"
                ),
            }
        }
        count
    });
    assert!(counts[0] > counts[1] && counts[0] < 200, "{counts:?}");
}

#[test]
fn one_that_is_set_down_another_way_round_is_sent_once_and_not_as_spinning() {
    // Thresholds are tested eight at a time, and the ninth is left over.
    let parked = |number| actor(&format!("P{number}"), "base.entity", "friendly", (0, 0), "");
    let mut exercise = Exercise::new(&(0..9).map(parked).collect::<String>());
    exercise.run(1.0);
    for name in ["P0", "P8"] {
        states(&exercise);
        let mut pose = *exercise.engine.find(name).unwrap().kinematics();
        pose.orientation *= DQuat::from_rotation_z(1.5);
        exercise.engine.set(name, pose).unwrap();
        exercise.run(0.5);
        let id = exercise.engine.find(name).unwrap().identity().network_id();
        let sent = states(&exercise).into_iter().filter(|(_, state)| state.id == id);
        let spins: Vec<_> = sent.map(|(_, state)| state.dead_reckoning.angular_velocity).collect();
        assert_eq!(spins, [[0.0; 3]], "{name}");
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Spin;

impl Behaviour for Spin {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick) {
        let turn = DQuat::from_rotation_z(object.dt());
        object.write_kinematics().orientation *= turn;
    }
}

#[test]
fn an_entity_that_spins_on_the_spot_is_sent_as_turning() {
    let (ether, scenario) = (
        Ether::new(),
        actor("Top", "base.entity", "friendly", (0, 0), "set.actuators.spin = 'spin'"),
    );
    let engine =
        ether.join(field(Simulation::builder().behaviour::<Spin>("spin").unwrap(), &scenario));
    let mut exercise = Exercise { ether, engine, version: 7, log: Vec::new() };
    exercise.run(20.0);
    let sent = states(&exercise);
    assert!(sent.len() <= 6, "{} updates", sent.len());
    for (_, state) in &sent[1..] {
        let DeadReckoning { algorithm, angular_velocity: [x, y, z], .. } = state.dead_reckoning;
        assert!(algorithm == 4 && x.abs() + y.abs() + (z - 1.0).abs() < 1e-5);
    }
}

#[test]
fn velocities_scale_with_the_speed_and_paused_entities_beat_on_frozen() {
    let mut exercise = Exercise::new(&actor("A", TRUCK, "friendly", (0, 0), "speed = 10"));
    exercise.engine.apply(Command::Speed { factor: "3".parse().unwrap() }).unwrap();
    exercise.run(11.0);
    let sent = states(&exercise);
    assert_eq!(
        sent.iter().map(|(_, state)| speed(state).round()).collect::<Vec<_>>(),
        [10.0, 30.0, 30.0, 30.0]
    );

    exercise.engine.apply(Command::Pause).unwrap();
    exercise.run(11.0);
    let is_frozen = |(_, state): &(f64, EntityState)| {
        state.motion.appearance >> 21 & 1 == 1 && speed(state) == 0.0
    };
    assert_eq!(states(&exercise).iter().map(is_frozen).collect::<Vec<_>>(), [true; 3]);
    exercise.engine.apply(Command::Resume).unwrap();
    exercise.run(0.1);
    assert_eq!(states(&exercise).iter().map(is_frozen).collect::<Vec<_>>(), [false]);
}

#[test]
fn an_engine_that_cannot_keep_its_pace_sends_the_velocities_that_it_achieves() {
    let mut exercise = Exercise::new(&actor("A", TRUCK, "friendly", (0, 0), "speed = 10"));
    for (lag, expected) in [(0.1, 5.0), (0.0, 10.0)] {
        for _ in 0..100 {
            exercise.ether.state().now += lag;
            exercise.run(0.1);
        }
        let sent = states(&exercise);
        assert!(
            sent.len() < 15 && (speed(&sent.last().unwrap().1) - expected).abs() < 0.01,
            "{sent:?}"
        );
    }
}

#[test]
fn removal_and_exit_each_send_a_final_state_and_private_objects_send_nothing() {
    let objects = [
        actor("A", TRUCK, "friendly", (0, 0), ""),
        actor("B", TRUCK, "friendly", (50, 0), ""),
        actor("Private", TRUCK, "friendly", (99, 0), "publish = false"),
    ];
    let mut exercise = Exercise::new(&objects.concat());
    exercise.engine.remove("A").unwrap();
    exercise.run(0.1);
    let ether = exercise.ether.clone();
    drop(exercise);
    let told = |(_, pdu)| {
        if let Pdu::EntityState(state) = pdu {
            Some((state.marking.text(), state.motion.appearance >> 23 & 1))
        } else {
            None
        }
    };
    let told: Vec<_> = ether.take_sent().into_iter().filter_map(told).collect();
    assert_eq!(
        told,
        [("A", 0), ("B", 0), ("A", 1), ("B", 1)].map(|(name, bit)| (name.to_owned(), bit))
    );
}

#[test]
fn a_detonation_repeats_its_fires_event_and_a_missile_is_named_in_both() {
    let objects = [
        actor("Tank", TANK, "friendly", (0, 0), ""),
        actor(
            "Gunship",
            "vehicles.air.attack-helicopter",
            "friendly",
            (0, 50),
            "heading = 90\nplan = [{ do = 'take-off' }]",
        ),
        actor("Targets", "units.tank-company", "opposing", (2500, 0), "rules = 'hold'"),
    ];
    let mut exercise = Exercise::new(&objects.concat());
    exercise.run(90.0);
    let (mut flying, mut sorts) = (Vec::new(), std::collections::BTreeSet::new());
    for (_, pdu) in exercise.ether.take_sent() {
        match pdu {
            Pdu::Fire(fire) => flying.push(fire),
            Pdu::Detonation(Detonation { impact, .. }) => {
                let fire = flying.remove(
                    flying
                        .iter()
                        .position(|fire| fire.parties.event == impact.parties.event)
                        .unwrap(),
                );
                assert_eq!(
                    (fire.parties.shooter, fire.parties.projectile, fire.burst),
                    (impact.parties.shooter, impact.parties.projectile, impact.burst)
                );
                assert_eq!(impact.result == 1, impact.parties.target == fire.parties.target);
                sorts.insert((
                    impact.burst.munition.levels[0],
                    impact.parties.projectile.entity != 0,
                ));
            }
            _ => {}
        }
    }
    assert_eq!(Vec::from_iter(sorts), [(1, true), (2, false)]);
}

#[test]
fn a_great_many_entities_spread_over_applications_frames_and_bundles() {
    for bundle in [true, false] {
        let (count, mut exercise) = (
            if bundle { 66_000 } else { 6000 },
            Exercise::new(&format!("dis = {{ bundle = {bundle}, extras = false }}")),
        );
        (0..count).for_each(|_| {
            _ = exercise
                .engine
                .create(NewObject::new("sim:base.entity").at(LatLon::default()))
                .unwrap()
        });
        exercise.run(1.0);
        let datagrams = exercise.ether.state().sent.len();
        let sent = states(&exercise);
        let ids: std::collections::BTreeSet<_> = sent.iter().map(|(_, state)| state.id).collect();
        assert_eq!((ids.len(), datagrams < sent.len() / 8), (count, bundle));
        assert_eq!(ids.last().unwrap().to_string(), if bundle { "1:2:467" } else { "1:1:6000" });
        assert!(sent.last().unwrap().0 - sent[0].0 > 0.5);
    }
}

fn pair(scenario: &str) -> (Ether, Simulation, Simulation) {
    let ether = Ether::new();
    let ours = ether.join(field(Simulation::builder().dis_app(1, 1), scenario));
    let theirs = ether.join(field(Simulation::builder().dis_app(1, 2), ""));
    (ether, ours, theirs)
}

#[test]
fn another_engine_gets_uuids_whole_names_relations_and_components_and_other_products_a_marking() {
    let name = "Überschwerer Panzer 北 1";
    let objects = [
        actor("Unit", "units.generic", "friendly", (0, 0), "symbol = 'SUGPUCA----F'"),
        actor(name, TANK, "friendly", (0, 0), "parent = 'Unit'"),
        actor("Bus", TRUCK, "friendly", (30, 0), ""),
        actor("Rider", "people.walker", "friendly", (30, 0), "embarked_on = 'Bus'"),
        actor("Jet", "vehicles.air.fighter", "friendly", (500, 0), "speed = 0"),
    ];
    let (ether, mut ours, mut theirs) = pair(&objects.concat());
    ether.run(&mut [&mut ours, &mut theirs], 1.0);
    for original in ours.objects() {
        let copy = theirs.by_uuid(original.identity().uuid()).unwrap();
        let parents = |object: theatrum::Object, world: &Simulation| {
            [Relation::Echelon, Relation::Embarkation]
                .map(|relation| Some(world.name_of(object.parent(relation)?)?.to_owned()))
        };
        assert_eq!(
            (copy.name(), parents(copy, &theirs)),
            (original.name(), parents(original, &ours))
        );
        assert_eq!(
            (copy.identity().definition().symbol(), copy.get::<Resources>().is_some()),
            (original.identity().definition().symbol(), original.get::<Resources>().is_some())
        );
    }
    let range = |world: &Simulation| {
        world
            .find("Jet")
            .unwrap()
            .get::<Emitter>()
            .map(|radar| (radar.name.clone(), radar.beams.first().map(|beam| beam.range.0)))
    };
    assert_eq!(range(&theirs), range(&ours));
    let has_marking = |(_, pdu): &(f64, Pdu)| matches!(pdu, Pdu::EntityState(state) if state.marking.text() == "Überschwer");
    assert!(ether.take_sent().iter().any(has_marking));

    ours.unlink("Rider", Relation::Embarkation).unwrap();
    ours.link("Bus", Link::member_of("Unit")).unwrap();
    ours.set("Bus", Damage::Slight).unwrap();
    ours.set_plan("Jet", json!([{ "do": "set", "emitter": false }])).unwrap();
    let mut turret = ours.find(name).unwrap().get::<ArticulatedPart>().unwrap().clone();
    turret.azimuth.0 = 120.0;
    ours.set(name, turret).unwrap();
    ether.run(&mut [&mut ours, &mut theirs], 0.3);
    let [rider, bus, jet] = ["Rider", "Bus", "Jet"].map(|name| theirs.find(name).unwrap());
    assert_eq!(
        (rider.parent(Relation::Embarkation), bus.echelon_id(), bus.get()),
        (None, "2/Unit", Some(&Damage::Slight))
    );
    let azimuth =
        |world: &Simulation| world.find(name).unwrap().get::<ArticulatedPart>().unwrap().azimuth.0;
    assert!(
        jet.get::<Emitter>().unwrap().off
            && azimuth(&ours) > 100.0
            && (azimuth(&ours) - azimuth(&theirs)).abs() <= 3.0
    );
}

#[test]
fn a_long_route_is_thinned_to_fit_a_datagram_and_reaches_another_engine_whole() {
    let (ether, mut ours, mut theirs) = pair("");
    let points = (0..500).map(|step| {
        spot(10.0 * f64::from(step), if step == 333 { 900.0 } else { f64::from(step % 2) }).at
    });
    ours.create(NewObject::route(points).name("Long")).unwrap();
    ether.state().mischief = 0.2;
    ether.run(&mut [&mut ours, &mut theirs], 30.0);
    assert_eq!(theirs.find("Long").unwrap().get::<Shape>(), ours.find("Long").unwrap().get());
    let process = ether
        .take_sent()
        .into_iter()
        .find_map(|(_, pdu)| if let Pdu::Process(process) = pdu { Some(process) } else { None });
    let keeps = |east, north| {
        process
            .as_ref()
            .unwrap()
            .points
            .iter()
            .any(|point: &DVec3| point.distance(spot(east, north).to_geocentric()) < 0.01)
    };
    assert!(keeps(0.0, 0.0) && keeps(3330.0, 900.0) && keeps(4990.0, 1.0));
}

#[test]
fn a_renaming_is_followed_and_another_engine_with_the_same_numbers_is_not() {
    let (ether, mut ours, mut theirs) = pair(&actor("First", TRUCK, "friendly", (0, 0), ""));
    let names = |world: &Simulation| {
        world.objects().map(|object| object.name().to_owned()).collect::<Vec<_>>()
    };
    ether.run(&mut [&mut ours, &mut theirs], 1.0);
    ours.apply(
        Command::read(&json!({ "command": "rename", "object": "First", "name": "Renamed" }))
            .unwrap(),
    )
    .unwrap();
    let log = ether.run(&mut [&mut ours, &mut theirs], 3.0).remove(1);
    assert_eq!((names(&theirs), starting(&log, "warning")), (vec!["Renamed".into()], vec![]));

    let mut twin = ether.join(field(
        Simulation::builder().dis_app(1, 1),
        &actor("Twin", TRUCK, "friendly", (9, 0), ""),
    ));
    let log = ether.run(&mut [&mut ours, &mut theirs, &mut twin], 20.0).remove(1);
    assert_eq!((names(&theirs), starting(&log, "removed")), (vec!["Renamed".into()], vec![]));
    assert!(
        matches!(starting(&log, "warning")[..], [only] if only.contains("\"Renamed\"") && only.contains("\"Twin\"")),
        "{log:?}"
    );
}

#[test]
fn what_was_sent_follows_an_object_through_sorts_removals_and_changes_of_table() {
    let mut exercise = Exercise::new("dis.heartbeats.entity = 3600\n");
    let mut random = Random::new(1, Uuid::nil(), 0, "test");
    let (mut living, mut made, mut counts) = (Vec::new(), 0, BTreeMap::new());
    for second in 0..40 {
        for _ in 0..if second == 0 { 1500 } else { 25 } {
            let at = spot(random.between(-9e3, 9e3), random.between(-9e3, 9e3)).at;
            living.push(exercise.engine.create(NewObject::new("sim:bench.parked").at(at)).unwrap());
            made += 1;
        }
        exercise.run(if second == 0 { 5.0 } else { 1.0 });
        for _ in 0..30 {
            let [gone, changed] = [(); 2].map(|()| random.below(living.len() as u64 - 1) as usize);
            exercise.engine.remove(living.swap_remove(gone)).unwrap();
            exercise.engine.add_component(living[changed], Resources::default()).unwrap();
        }
    }
    exercise.run(1.0);
    for (_, state) in states(&exercise) {
        let is_final = state.motion.appearance >> 23 & 1 == 1;
        counts.entry(state.id).or_insert([0, 0])[usize::from(is_final)] += 1;
    }
    assert_eq!(counts.len(), made);
    // The second heartbeats are spread over the hour, so about one in a hundred has come.
    let repeats: i32 = counts.values().map(|[living, _]| living - 1).sum();
    assert!((1..25).contains(&repeats), "{repeats}");
    for (id, [living, last]) in counts {
        assert!(living > 0, "{id}");
        assert_eq!(last, i32::from(exercise.engine.by_network_id(id).is_none()), "{id}");
    }
}
