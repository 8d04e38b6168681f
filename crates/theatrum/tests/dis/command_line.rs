use std::net::UdpSocket;
use std::process::{Command, Stdio};

use theatrum::{Simulation, Value, json};
use theatrum_net::dis::pdu::{Pdu, Timestamp};

use crate::ether::tank;
use crate::support::{SMALL, Served, eventually, fail, shared, succeed, text, theatrum, tree};

fn free_address() -> String {
    UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

#[test]
fn two_processes_fight_the_demo_over_loopback_from_one_start() {
    let (folder, addresses) = (tree(&[]), [free_address(), free_address()]);
    let engines = [("friendly", 0), ("opposing", 1)].map(|(force, side): (_, usize)| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_theatrum"));
        command.current_dir(&folder).env("XDG_CONFIG_HOME", folder.path());
        command.args([
            "demo",
            "--headless",
            "--own",
            force,
            "--peers",
            "1",
            "--speed",
            "12",
            "--duration",
            "150",
            "--set",
            "rate=10",
        ]);
        command.args([
            "--dis-listen",
            &addresses[side],
            "--dis-send",
            &addresses[1 - side],
            "--events",
            force,
            "--threads",
            "1",
        ]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    });
    for (engine, (force, enemy)) in
        engines.into_iter().zip([("friendly", "Volga"), ("opposing", "Alpha")])
    {
        let output = engine.wait_with_output().unwrap();
        let notes = text(&output.stderr);
        assert!(
            output.status.success()
                && notes.contains("on the shared clock")
                && !notes.contains("warning"),
            "{notes}"
        );
        let events = std::fs::read_to_string(folder.path().join(force)).unwrap();
        let has = |words: &[&str]| {
            events.lines().any(|line| words.iter().all(|word| line.contains(word)))
        };
        assert!(
            has(&["\"fired\"", &format!("\"object\":\"{enemy}")])
                && has(&["\"destroyed\"", "\"other\""]),
            "{force}"
        );
    }
}

#[test]
fn the_api_tells_of_the_network_and_our_own_datagrams_are_not_heard() {
    let address = free_address();
    let served =
        Served::start(&["--dis-listen", &address, "--dis-send", &address, "--dis-app", "4:5"]);
    let (socket, mut bytes) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Vec::new());
    Pdu::EntityState(tank(1, 0.0, 0.0)).encode((6, 1), Timestamp(0), &mut bytes);
    [&bytes[..], b"hello"]
        .into_iter()
        .for_each(|datagram| _ = socket.send_to(datagram, &address).unwrap());
    let status = eventually("both have come", || {
        Some(served.get("/network")[0].clone()).filter(|status| {
            status["datagrams"]["received"] == 2 && status["datagrams"]["sent"] != 0
        })
    });
    assert_eq!((&status["application"], &status["objects"]["remote"]), (&"4:5".into(), &1.into()));
    let sender = &status["senders"][0];
    assert_eq!(
        (&sender["application"], &sender["address"]),
        (&"7:7".into(), &socket.local_addr().unwrap().to_string().into())
    );
    assert_eq!(
        (status["rejections"].as_array().unwrap().len(), &status["rejections"][0]["cause"]),
        (1, &"not DIS".into())
    );
    assert_eq!(served.get("/objects/T1")["remote"], true);
}

#[test]
fn view_shows_what_replay_sends_and_a_replay_gives_the_same_run_each_time() {
    let Some(shared) = shared() else { return };
    let (folder, address) = (tree(&[]), free_address());
    let capture =
        shared.join("data/dis/captures/vrf310_v5_apache_convoy.pcap").display().to_string();
    let runs = [(); 2]
        .map(|()| succeed(folder.path(), &["replay", &capture, "--headless", "--events", "-"]));
    assert_eq!(
        (runs[0].matches("\"fired\"").count(), runs[0].matches("\"detonated\"").count(), &runs[0]),
        (15, 13, &runs[1])
    );

    let mut view = Command::new(env!("CARGO_BIN_EXE_theatrum"));
    view.current_dir(&folder).args([
        "view",
        "--headless",
        "--dis-listen",
        &address,
        "--events",
        "seen",
        "--duration",
        "60",
    ]);
    let mut view = view.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let seen = || std::fs::read_to_string(folder.path().join("seen")).ok();
    eventually("it listens", seen);
    succeed(
        folder.path(),
        &[
            "replay",
            &capture,
            "--headless",
            "--dis-send",
            &address,
            "--speed",
            "10",
            "--duration",
            "3",
        ],
    );
    eventually("it has seen all", || {
        seen().filter(|events| events.matches("\"created\"").count() == 13)
    });
    drop((view.kill(), view.wait()));
}

#[test]
fn inspect_describes_a_capture_and_raw_pdus() {
    let Some(shared) = shared() else { return };
    let inspect = |file: &str| {
        serde_json::from_str::<Value>(&succeed(
            &shared.join("data/dis"),
            &["inspect", file, "--json"],
        ))
        .unwrap()
    };
    let capture = inspect("captures/vrf_v7_turn90.pcap");
    assert_eq!(
        (
            &capture["pdus"]["rejected"],
            &capture["objects"][1]["name"],
            &capture["objects"][2]["removed"]
        ),
        (&1.into(), &"UtilVeh 1".into(), &true.into())
    );
    let unit = &inspect("pdus/v6/AggregateStatePduVrForces.raw")["objects"][0];
    assert_eq!(
        (&unit["kind"], &unit["type"], &unit["members"][2]),
        (&"aggregate".into(), &"11:2:225:0:14:0:0".into(), &"1:3001:17".into())
    );
    assert!(
        fail(&shared.join("data/dis"), &["run", "captures/vrf_v7_turn90.pcap"])
            .contains("theatrum replay")
    );
}

#[test]
fn bad_network_settings_are_refused_with_cause_and_remedy() {
    let folder = tree(&[
        (
            "bad.toml",
            "name = 'Bad'\n[dis]\nexercize = 2\nsend = ['127.0.0.1:99999']\nheartbeats.entity = 0",
        ),
        ("junk.pcap", "not a capture"),
    ]);
    std::fs::write(folder.path().join("small.toml"), SMALL).unwrap();
    let faults = fail(folder.path(), &["check", "bad.toml"]);
    for words in [
        "bad.toml:4",
        "did you mean \"exercise\"",
        "bad.toml:5",
        "is no address",
        "bad.toml:6",
        "write from 0.05 to 3600",
    ] {
        assert!(faults.contains(words), "no {words} in {faults}");
    }
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (run, taken) = (
        ["run", "small.toml", "--headless", "--duration", "0"],
        taken.local_addr().unwrap().to_string(),
    );
    for (flags, words) in [
        (&["--dis-listen", &taken][..], "stop the program that has the port"),
        (&["--dis-send", "3000"], "nothing can be sent to 0.0.0.0:3000"),
        (&["--own", "friendly", "--peers", "1"], "give both --dis-listen and --dis-send"),
        (&["--own", "Road"], "unknown force or unit \"Road\""),
    ] {
        let refusal = fail(folder.path(), &[&run[..], flags].concat());
        assert!(refusal.contains(words), "{refusal}");
    }
    for flags in [
        ["--dis-version", "5"],
        ["--dis-app", "0:1"],
        ["--dis-heights", "geoid"],
        ["--dis-exercise", "256"],
        ["--peers", "1"],
    ] {
        assert_eq!(
            theatrum(folder.path(), &[&run[..], &flags].concat()).status.code(),
            Some(2),
            "{flags:?}"
        );
    }
    ["inspect", "replay"].into_iter().for_each(|command| {
        assert!(fail(folder.path(), &[command, "junk.pcap"]).contains("help:"))
    });
}

#[cfg(target_os = "linux")]
#[test]
fn engines_share_a_port_by_broadcast_and_by_multicast() {
    for host in ["127.255.255.255", "239.255.0.7"] {
        let address = free_address().replace("127.0.0.1", host);
        let mut engines = [1, 2].map(|application| {
            let builder =
                Simulation::builder().dis_app(1, application).set("dis.interface", "127.0.0.1");
            let mut engine = builder
                .set("dis.listen", &address)
                .set("dis.send", &address)
                .load_toml(SMALL)
                .unwrap();
            engine.connect_dis().unwrap();
            engine
        });
        eventually("each sees the other", || {
            engines.iter_mut().for_each(|engine| engine.exchange().unwrap());
            engines.iter().all(|engine| engine.len() == 6).then_some(())
        });
        for engine in &engines {
            let status = &engine.network_status()[0];
            assert_eq!(
                (status["senders"].as_array().unwrap().len(), &status["hints"]),
                (1, &json!([])),
                "{status}"
            );
        }
    }
}
