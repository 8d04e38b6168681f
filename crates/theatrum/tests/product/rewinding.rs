use std::collections::BTreeMap;
use std::time::Duration;

use theatrum::geo::LatLon;
use theatrum::{Command, Random, Simulation, Uuid, Value, json};
use theatrum_record::{Debrief, Past};

use crate::support::*;

fn send_to(lat: f64) -> Command {
    Command::plan("Truck", json!([{ "do": "move-to", "to": LatLon::new(lat, 10.0) }]))
}

/// Every branch is also run from the start with its own orders, and nothing else.
#[test]
fn random_rewinds_give_what_a_fresh_run_of_the_same_orders_gives_within_the_budget() {
    let start = Simulation::builder().threads(1).load_toml(SMALL).unwrap().checkpoint().unwrap();
    let fresh = || Simulation::builder().threads(1).resume(&start).unwrap();
    let rerun = |orders: &[(u64, f64)], frame: u64| {
        let mut world = fresh();
        while world.frame() < frame {
            let now = world.frame();
            orders
                .iter()
                .filter(|order| order.0 == now)
                .for_each(|order| drop(world.apply(send_to(order.1))));
            world.step().unwrap();
        }
        world
    };
    for budget in [1 << 20, 20_000] {
        let (mut simulation, mut debrief) = (fresh(), Debrief::default());
        let (mut past, mut random) =
            (Past::new(&simulation, budget), Random::new(5, Uuid::nil(), 0, "rewinds"));
        let (mut orders, mut kept) = (Vec::new(), BTreeMap::<u32, Vec<_>>::new());
        for _ in 0..40 {
            for _ in 0..=random.below(60) {
                if random.below(20) == 0 {
                    orders.push((simulation.frame(), random.between(44.99, 45.01)));
                    past.begin(&mut simulation);
                    simulation.apply(send_to(orders[orders.len() - 1].1)).unwrap();
                }
                assert_eq!(past.step(&mut simulation), Ok(vec![]));
            }
            assert_eq!(simulation.state_hash(), rerun(&orders, simulation.frame()).state_hash());
            let branches: Vec<_> = past.branches().collect();
            assert!(past.memory().0 <= budget && branches.len() <= 17);
            assert!(
                budget < 1 << 20
                    || branches.iter().any(|branch| branch.number == 1 && branch.start == 0)
            );
            kept.insert(branches[0].number, orders.clone());

            let to = branches[random.below(branches.len() as u64) as usize];
            if to != branches[0] && simulation.frame() >= to.start {
                let ghosts = past.ghosts(to.number, &simulation, Duration::MAX).unwrap();
                let twin = rerun(&kept[&to.number], simulation.frame());
                assert_eq!(*ghosts.by_name("Truck").unwrap().kinematics(), state(&twin, "Truck"));
            }
            let frame = (to.start + random.below((to.end - to.start) * 5 / 4 + 1)).min(to.end);
            *simulation = past
                .rewind((&mut simulation, &mut debrief), (Some(to.number), frame), false)
                .unwrap();
            orders = kept[&to.number].iter().copied().filter(|order| order.0 < frame).collect();
            assert_eq!(simulation.state_hash(), rerun(&orders, frame).state_hash());
        }
    }
}

#[test]
fn a_flood_of_orders_moves_the_start_and_too_small_a_budget_says_so() {
    let mut simulation = Simulation::builder().threads(1).load_toml(SMALL).unwrap();
    let (mut past, mut hashes) = (Past::new(&simulation, 30_000), vec![]);
    past.begin(&mut simulation);
    for frame in 0..300 {
        hashes.push(simulation.state_hash());
        simulation.apply(Command::signal(format!("signal {}", frame % 7), frame % 2 == 0)).unwrap();
        past.step(&mut simulation).unwrap();
        assert!(past.memory().0 <= 30_000);
    }
    let start = past.branches().next().unwrap().start;
    let mut rewind =
        |frame| past.rewind((&mut simulation, &mut Debrief::default()), (None, frame), false);
    assert!(start > 0 && rewind(start - 1).err().unwrap().cause().contains("cannot be reached"));
    assert_eq!(rewind(start).unwrap().state_hash(), hashes[start as usize]);

    let mut past = Past::new(&simulation, 100);
    past.step(&mut simulation).unwrap();
    assert!(past.refusal().unwrap().remedy().contains("--rewind-memory"));
}

fn step(run: &Served, frames: u32) {
    let goal = time(run) + f64::from(frames) / 30.0 - 1e-3;
    run.command(json!({ "command": "step", "frames": frames }));
    eventually("the frames have run", || (time(run) >= goal).then_some(()));
}

fn time(run: &Served) -> f64 {
    run.get("/timeline")["time"].as_f64().unwrap()
}

fn refusal(run: &Served, command: Value) -> String {
    let (status, body) = run.request("POST /api/v1/commands", &command.to_string());
    assert_eq!(status / 100, 4, "{body}");
    body.to_string()
}

#[test]
fn a_branch_has_its_own_orders_and_files_and_the_original_is_kept() {
    let folder = small();
    std::fs::write(folder.path().join("run.2.mcap"), "another run's").unwrap();
    let run = Served::in_folder(
        folder,
        &words("edit small.toml --duration 20 --record run.mcap --summary run.json"),
    );
    let lat = || run.get("/objects/Truck")["lat"].as_f64().unwrap();
    let go_south = json!({ "command": "plan", "object": "Truck", "plan": [{ "do": "move-to", "to": "44.99, 10" }] });
    step(&run, 150);
    let at_five = lat();
    step(&run, 60);
    run.command(go_south);
    step(&run, 390);
    eventually("it has ended", || (run.get("/scenario")["has_ended"] == true).then_some(()));
    let original = lat();
    assert!(refusal(&run, json!({ "command": "rewind", "time": 21 })).contains("from 0 to 20 s"));
    assert!(
        refusal(&run, json!({ "command": "rewind", "time": 1, "branch": 7 })).contains("not kept")
    );
    assert!(refusal(&run, json!({ "command": "seek", "time": 1 })).contains("rewind"));

    // One that has gone nowhere is not kept, and writes nothing.
    run.command(json!({ "command": "rewind", "time": 9 }));
    run.command(json!({ "command": "rewind", "time": "5 s" }));
    assert_eq!((time(&run), lat()), (5.0, at_five));
    step(&run, 450);
    assert!(lat() > original + 1e-4);
    assert!(run.get("/ghosts/1").is_object());
    run.command(json!({ "command": "rewind", "time": 2, "branch": 1, "repeat_orders": true }));
    step(&run, 540);
    assert_eq!(lat(), original);
    eventually("it has ended", || (run.get("/scenario")["has_ended"] == true).then_some(()));
    let timeline = run.get("/timeline");
    let kept = json!([{ "number": 1, "from": 0.0, "start": 0.0, "end": 20.0 }, { "number": 2, "from": 5.0, "start": 0.0, "end": 20.0 }]);
    assert_eq!((&timeline["branch"], &timeline["branches"]), (&json!(3), &kept));

    let folder = run.folder.path();
    let hash = |name: &str| {
        let written: Value =
            serde_json::from_slice(&std::fs::read(folder.join(format!("{name}.json"))).unwrap())
                .unwrap();
        let verified = succeed(folder, &["replay", &format!("{name}.mcap"), "--verify"]);
        assert!(verified.contains(written["state_hash"].as_str().unwrap()), "{name}");
        written["state_hash"].clone()
    };
    assert_eq!(hash("run.3"), summary(folder, "run small.toml --duration 20")["state_hash"]);
    assert_eq!(hash("run.4"), hash("run"));
    assert_eq!(std::fs::read_to_string(folder.join("run.2.mcap")).unwrap(), "another run's");

    run.command(json!({ "command": "restart", "paused": true }));
    step(&run, 1);
    assert_eq!(
        (run.get("/timeline")["branches"].clone(), folder.join("run.5.mcap").exists()),
        (json!([]), true)
    );
}

#[test]
fn with_a_connection_or_no_memory_rewinding_says_why_not() {
    for (flags, cause) in [
        ("--dis-listen 127.0.0.1:0", "a connection is open"),
        ("--rewind-memory 0", "keeps no past"),
    ] {
        let run = Served::start(&words(flags));
        assert!(refusal(&run, json!({ "command": "rewind", "time": 0 })).contains(cause));
        assert!(run.get("/timeline")["refusal"]["error"].as_str().unwrap().contains(cause));
    }
}
