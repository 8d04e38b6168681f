//! `Debrief` against plain counting.

use std::collections::BTreeMap;

use theatrum::{Command, Damage, ObjectKind, Simulation, Value, json};
use theatrum_record::Debrief;

use crate::support::*;

/// An event's time, kind, object and other object.
type Told = (f64, &'static str, Value, Value);

fn demo() -> Simulation {
    Simulation::builder().set("rate", 10).threads(1).load("sim:scenarios.demo").unwrap()
}

fn step(simulation: &mut Simulation, debrief: &mut Debrief) -> Vec<Told> {
    let time = simulation.time();
    simulation.step().unwrap();
    debrief.observe(simulation.events(), time, simulation);
    let name = |object| json!(simulation.name_of(object));
    let events = simulation.events().iter();
    events.map(|it| (time, it.kind.name(), name(it.object), it.other.map(name).into())).collect()
}

fn follow(simulation: &mut Simulation, debrief: &mut Debrief, until: f64) {
    while simulation.time() < until {
        step(simulation, debrief);
    }
}

fn rows(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// A force's intact, damaged and destroyed entities at a time.
fn strength(report: &Value, force: &str, time: f64) -> Value {
    let series = rows(&report["strength"]).iter().find(|it| it["force"] == force).unwrap();
    let point = rows(&series["points"]).iter().rfind(|point| point[0].as_f64().unwrap() <= time);
    json!(rows(point.unwrap())[1..])
}

fn head_count(simulation: &Simulation, force: &str) -> Value {
    let mut counts = [0; 3];
    for object in simulation.objects().filter(|it| it.force().name() == force) {
        let is_load = matches!(object.identity().object_type().fields()[0], 2 | 6);
        if object.kind() == ObjectKind::Entity && !is_load {
            let damage = object.get::<Damage>().copied().unwrap_or_default();
            counts[usize::from(damage > Damage::None) + usize::from(object.is_destroyed())] += 1;
        }
    }
    json!(counts)
}

#[test]
fn the_demos_debrief_agrees_with_its_events_and_with_a_head_count() {
    let (mut simulation, mut debrief) = (demo(), Debrief::default());
    let (mut events, mut counts) = (Vec::new(), Vec::new());
    while simulation.time() < 180.0 {
        let time = simulation.time();
        events.extend(step(&mut simulation, &mut debrief));
        if simulation.frame() % 7 == 0 {
            counts
                .extend(["friendly", "opposing"].map(|it| (it, time, head_count(&simulation, it))));
        }
    }
    let report = json!(debrief.report());
    for (force, time, count) in counts {
        assert_eq!(strength(&report, force, time), count, "{force} at {time}");
    }

    let mut times: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for (time, kind, object, other) in &events {
        times.entry((*kind, object.to_string(), other.to_string())).or_default().push(*time);
    }
    let times_of = |kind, object: &Value, other: &Value| {
        let key = (kind, object["name"].to_string(), other["name"].to_string());
        times.get(&key).cloned().unwrap_or_default()
    };
    assert!(rows(&report["detections"]).len() > 100);
    for row in rows(&report["detections"]) {
        let times = times_of("detected", &row["by"], &row["of"]);
        assert!(row["first"] == times[0] && row["count"] == times.len(), "{row}");
    }
    let is_between_forces = |object: &str, other: &str| {
        let force = |name: &str| simulation.by_name(name.trim_matches('"')).map(|it| it.force());
        force(object).zip(force(other)).is_some_and(|(a, b)| a != b)
    };
    let pairs = times.keys().filter(|(kind, a, b)| *kind == "detected" && is_between_forces(a, b));
    assert_eq!(rows(&report["detections"]).len(), pairs.count());

    let mut totals = [0; 2];
    for row in rows(&report["engagements"]) {
        let (by, at) = (&row["by"], &row["at"]);
        let hits = if at.is_null() { 0 } else { times_of("detonated", by, at).len() };
        assert!(row["shots"] == times_of("fired", by, at).len() && row["hits"] == hits, "{row}");
        assert_eq!(row["damaged"], times_of("damaged", at, by).len(), "{row}");
        assert_eq!(row["destroyed"], json!(times_of("destroyed", at, by).first()), "{row}");
        totals[0] += row["shots"].as_u64().unwrap() as usize;
        totals[1] += usize::from(!row["destroyed"].is_null());
    }
    let all = |kind| events.iter().filter(move |event| event.1 == kind);
    let (kills, losses) =
        (all("destroyed").filter(|event| !event.3.is_null()).count(), all("destroyed").count());
    assert_eq!(totals, [all("fired").count(), kills]);
    assert!(5 < kills && kills < losses, "a unit is lost too, to no one shooter");

    let marks = json!(debrief.marks());
    let marked = |kind: &'static str| rows(&marks).iter().filter(move |mark| mark["event"] == kind);
    assert_eq!((marked("destroyed").count(), marked("fired").count()), (losses, 2));
    assert_eq!(marked("fired").next().unwrap()["time"], all("fired").next().unwrap().0);

    for (_, _, victim, _) in all("destroyed") {
        let history = json!(debrief.history(victim.as_str().unwrap()).unwrap());
        for kind in ["created", "fired", "damaged", "destroyed", "embarked", "task-failed"] {
            let lines = rows(&history["events"]).iter().filter(|line| line["event"] == kind);
            let told: u64 = lines.map(|line| line["count"].as_u64().unwrap()).sum();
            let happened = all(kind).filter(|event| event.2 == *victim || event.3 == *victim);
            assert_eq!(told as usize, happened.count(), "{victim} {kind}");
        }
    }
}

fn order(simulation: &mut Simulation, command: Value) {
    simulation.apply(Command::read(&command).unwrap()).unwrap();
}

/// Each second something befalls one of three trucks, with no shot fired.
fn mishaps(debrief: &mut Debrief, mut simulation: Simulation, until: u8) -> Simulation {
    let damage = |object, value| json!({ "command": "set-component", "object": object, "component": "damage", "value": value });
    let orders = [
        damage("A", "moderate"),
        damage("B", "destroyed"),
        json!({ "command": "remove", "object": "B" }),
        json!({ "command": "remove", "object": "C" }),
        json!({ "command": "create", "name": "D", "type": format!("sim:{TRUCK}"), "force": "friendly", "at": "0, 0" }),
        damage("A", "none"),
    ];
    for second in simulation.time() as u8..until {
        order(&mut simulation, orders[usize::from(second)].clone());
        follow(&mut simulation, debrief, f64::from(second + 1));
    }
    simulation
}

fn trucks(debrief: &mut Debrief) -> Simulation {
    let simulation = field(
        &[("A", 50), ("B", 100), ("C", 150)]
            .map(|(name, east)| actor(name, TRUCK, "friendly", (east, 0), "")),
    );
    debrief.observe(&[], 0.0, &simulation);
    simulation
}

fn everything(debrief: &Debrief) -> Value {
    let histories = ["A", "B", "C", "D"].map(|name| debrief.history(name).ok());
    json!([debrief.report(), debrief.marks(), histories])
}

#[test]
fn removals_arrivals_and_damage_by_decree_are_counted_and_a_loss_stays_a_loss() {
    let mut debrief = Debrief::default();
    let simulation = trucks(&mut debrief);
    mishaps(&mut debrief, simulation, 6);
    let report = json!(debrief.report());
    let counts = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5].map(|time| strength(&report, "friendly", time));
    assert_eq!(
        json!(counts),
        json!([[2, 1, 0], [1, 1, 1], [1, 1, 1], [0, 1, 1], [1, 1, 1], [2, 0, 1]])
    );

    let story = |name| {
        let history = json!(debrief.history(name).unwrap());
        let own = rows(&history["events"]).iter().filter(|line| line["event"] != "detected");
        json!(own.map(|line| (&line["time"], &line["event"])).collect::<Vec<_>>())
    };
    assert_eq!(story("b"), json!([[0.0, "created"], [1.0, "destroyed"], [2.0, "removed"]]));
    assert_eq!(story("A"), json!([[0.0, "created"], [0.0, "damaged"], [5.0, "repaired"]]));
    assert_eq!(story("D"), json!([[4.0, "created"]]));
}

#[test]
fn a_debrief_that_is_cut_back_is_as_it_was_and_goes_on_alike() {
    let mut whole = Debrief::default();
    let simulation = trucks(&mut whole);
    mishaps(&mut whole, simulation, 6);
    for second in 0..6 {
        let (mut then, mut cut) = (Debrief::default(), whole.clone());
        let simulation = trucks(&mut then);
        let simulation = mishaps(&mut then, simulation, second);
        cut.truncate(simulation.time(), &simulation);
        assert_eq!(everything(&cut), everything(&then), "at {second}");
        mishaps(&mut cut, simulation, 6);
        assert_eq!(everything(&cut), everything(&whole), "from {second}");
    }
}
