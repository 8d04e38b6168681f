//! Engine processes on a real RTI. `THEATRUM_RTI` names the folder that OpenRTI is installed in.

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use theatrum::{Value, json};
use theatrum_net::hla::rti::Api;

use super::EVERYTHING;
use crate::support::{Served, eventually, fail, shared, succeed, tree};

/// An RTI's server on loopback, and an adapter for it.
struct Installed {
    server: Child,
    address: String,
    adapter: String,
    folder: tempfile::TempDir,
}

impl Installed {
    fn start(api: Api) -> Option<Self> {
        let Some(rti) = std::env::var_os("THEATRUM_RTI").map(PathBuf::from) else {
            eprintln!("skipped: THEATRUM_RTI names no installed RTI");
            return None;
        };
        let folder = tree(&[]);
        let adapter = folder.path().join("adapter.so").display().to_string();
        succeed(
            folder.path(),
            &["hla", "adapter", "--api", api.key(), "--rti", rti.to_str()?, "-o", &adapter],
        );
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let server = Command::new(rti.join("bin/rtinode")).args(["-i", &address]).spawn().unwrap();
        eventually("the RTI listens", || TcpStream::connect(&address).ok());
        Some(Self { server, address, adapter, folder })
    }

    fn flags<'a>(&'a self, more: &[&'a str]) -> Vec<&'a str> {
        [more, &["--threads", "1", "--hla-adapter", &self.adapter, "--hla-rti", &self.address]]
            .concat()
    }

    fn engine(&self, more: &[&str]) -> Served {
        let scenario = EVERYTHING.replace("format = 1", "");
        Served::scenario(&scenario, &self.flags(more))
    }

    fn refusal(&self, more: &[&str]) -> String {
        fail(
            self.folder.path(),
            &self.flags(&[&["view", "--headless", "--duration", "1"], more].concat()),
        )
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        drop((self.server.kill(), self.server.wait()));
    }
}

fn objects(engine: &Served) -> Vec<Value> {
    engine.get("/objects").as_array().unwrap().clone()
}

fn names(engine: &Served) -> Vec<String> {
    let mut names = Vec::from_iter(
        objects(engine).iter().map(|object| object["name"].as_str().unwrap().to_owned()),
    );
    names.sort();
    names
}

fn detail(engine: &Served, name: &str) -> Option<Value> {
    let object = objects(engine).into_iter().find(|object| object["name"] == name)?;
    let (status, detail) =
        engine.request(&format!("GET /api/v1/objects/{}", object["id"].as_str()?), "");
    (status == 200).then_some(detail)
}

fn assert_sees_everything(engine: &Served, all: &[String]) {
    let has = |name, words: &str| {
        detail(engine, name).is_some_and(|object| object.to_string().contains(words))
    };
    eventually("all objects are there", || (names(engine) == all).then_some(()));
    // The beam's frequency is the nearest that the FOM's 32 bits hold.
    eventually("the gear is there", || {
        ["\"frequency\":9500000", "\"mode_3\":4567", "251500000"]
            .iter()
            .all(|words| has("Hawk", words))
            .then_some(())
    });
    eventually("the unit is whole", || has("First platoon", "\"members\":4").then_some(()));
    eventually("the truck is destroyed", || {
        (detail(engine, "Target")?["damage"] == "destroyed").then_some(())
    });
    assert_eq!(engine.get("/network")[0]["rejections"], json!([]));
}

fn federate_on(api: Api) {
    let Some(mut rti) = Installed::start(api) else { return };
    let shared = ["--peers", "1", "--speed", "4"];
    let blue =
        rti.engine(&[&shared[..], &["--own", "friendly", "--hla-federate", "Blue"]].concat());
    let events = rti.folder.path().join("events.jsonl");
    let red = rti.engine(
        &[&shared[..], &["--own", "opposing,neutral", "--events", events.to_str().unwrap()]]
            .concat(),
    );
    let whole = theatrum::Simulation::builder().load_toml(EVERYTHING).unwrap();
    let mut all = Vec::from_iter(whole.objects().map(|object| object.name().to_owned()));
    all.sort();
    // Blue's tank fires on red's truck, which only red can destroy.
    [&blue, &red].iter().for_each(|engine| assert_sees_everything(engine, &all));
    let latecomer = Served::in_folder(tree(&[]), &rti.flags(&["view"]));
    assert_sees_everything(&latecomer, &all);
    assert_eq!(latecomer.get("/network")[0]["api"], api.to_string());
    eventually("red has logged blue's fire", || {
        let log = std::fs::read_to_string(&events).ok()?;
        let has = |event| {
            log.lines()
                .any(|line| [event, "Gunner", "Target"].iter().all(|word| line.contains(word)))
        };
        (has("\"fired\"") && has("\"detonated\"")).then_some(())
    });

    assert!(rti.refusal(&["--hla-federate", "Blue"]).contains("\"Blue\" is already taken"));
    let lacking =
        succeed(Path::new("."), &["hla", "fom", "--api", api.key()]).replace("Munition<", "Other<");
    let lacking = lacking.replace("Munition\"", "Other\"").replace("Munition\n", "Other\n");
    std::fs::write(rti.folder.path().join("lacking"), lacking).unwrap();
    let told = rti.refusal(&["--hla-federation", "Lacking", "--hla-fom", "lacking"]);
    assert!(told.contains("lacks BaseEntity.PhysicalEntity.Munition"), "{told}");

    red.command(json!({ "command": "remove", "object": "Spare" }));
    eventually("a removal is seen", || detail(&latecomer, "Spare").is_none().then_some(()));
    drop(red);
    eventually("a killed engine's objects go", || {
        detail(&latecomer, "Target").is_none().then_some(())
    });
    assert!(detail(&latecomer, "Hawk").is_some());

    drop((rti.server.kill(), rti.server.wait()));
    eventually("the RTI's objects go with it", || names(&latecomer).is_empty().then_some(()));
    eventually("blue knows", || (blue.get("/network")[0]["is_joined"] == false).then_some(()));
    let latitude = || detail(&blue, "Hawk").unwrap()["lat"].clone();
    let before = latitude();
    eventually("blue goes on", || (latitude() != before).then_some(()));
    assert!(rti.refusal(&[]).contains("cannot be reached"));
}

#[test]
fn engines_federate_by_hla_1_3() {
    federate_on(Api::Hla13);
}

#[test]
fn engines_federate_by_ieee_1516_2000() {
    federate_on(Api::Ieee1516);
}

#[test]
fn engines_federate_by_ieee_1516_2010() {
    federate_on(Api::Evolved);
}

#[test]
fn sisos_own_modules_serve_as_the_fom() {
    let Some((rti, shared)) = Installed::start(Api::Evolved).zip(shared()) else { return };
    let modules = shared.join("data/hla/rpr2").read_dir().unwrap();
    let flags = modules.map(|entry| format!("--hla-fom={}", entry.unwrap().path().display()));
    // OpenRTI refuses that one, which names an interaction class without repeating its order.
    let flags: Vec<_> = flags.filter(|flag| !flag.contains("Minefield")).collect();
    let engine = rti.engine(&Vec::from_iter(flags.iter().map(String::as_str).chain(["--speed=4"])));
    assert_sees_everything(&Served::in_folder(tree(&[]), &rti.flags(&["view"])), &names(&engine));
}
