//! Adapters, FOMs, names and RTIs that are at fault.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use theatrum::geo::Seconds;
use theatrum::{Fault, Simulation};
use theatrum_net::hla::rti::Api;
use theatrum_net::hla::{Settings, Thread};

use super::memory::Federation;
use super::{EVERYTHING, federate, rejected, status};
use crate::ether::field;
use crate::support::{eventually, fail, shared, small, succeed, tree, words};

fn join(
    federation: &Federation,
    api: Api,
    settings: &Settings,
    application: u16,
) -> Result<Thread, Fault> {
    let rti = federation.ambassador(api);
    Thread::join(move || Ok(Box::new(rti) as _), settings, (1, application))
}

fn refusal(federation: &Federation, api: Api, settings: &Settings) -> String {
    join(federation, api, settings, 9).err().unwrap().cause().to_owned()
}

#[test]
fn an_unreachable_rti_and_a_fom_that_lacks_a_class_are_told() {
    let (federation, settings) =
        (Federation::new(), Settings { rti: "far:1".into(), ..Settings::default() });
    federation.state().lacks = vec!["WeaponFire", "EmbeddedSystem.EmitterSystem"];
    assert_eq!(
        refusal(&federation, Api::Evolved, &settings),
        "the FOM of the federation \"Theatrum\" lacks WeaponFire, EmbeddedSystem.EmitterSystem"
    );
    assert_eq!(federation.take_calls(), ["resign"]);
    federation.state().is_down = true;
    assert_eq!(
        refusal(&federation, Api::Evolved, &settings),
        "the RTI at far:1 cannot be reached: no route"
    );
}

#[test]
fn a_name_is_taken_until_its_federate_resigns_even_where_the_api_lets_names_repeat() {
    for api in [Api::Evolved, Api::Hla13] {
        let (federation, settings) =
            (Federation::new(), Settings { federate: Some("Blue".into()), ..Settings::default() });
        let first = join(&federation, api, &settings, 1).unwrap();
        assert!(
            refusal(&federation, api, &settings).starts_with("the name \"Blue\" is already taken")
        );
        drop(first);
        assert!(join(&federation, api, &settings, 1).is_ok());
    }
}

#[test]
fn a_fom_must_be_of_its_adapters_api() {
    let (federation, folder) = (Federation::new(), tree(&[("notes.txt", "Hello")]));
    let with = |files: &[&str]| Settings {
        fom: files.iter().map(|file| folder.path().join(file)).collect(),
        ..Settings::default()
    };
    for api in Api::ALL {
        succeed(folder.path(), &["hla", "fom", "--api", api.key(), "-o", api.key()]);
        assert!(join(&federation, api, &with(&[api.key()]), 1).is_ok());
    }
    succeed(folder.path(), &words("hla fom --api 1.3 -o учение.fed"));
    drop(join(&federation, Api::Hla13, &with(&["учение.fed"]), 1).unwrap());
    assert!(federation.state().fom[0].ends_with("0.fed"));
    for (api, files, cause) in [
        (Api::Hla13, &["1516e"][..], "is for IEEE 1516-2010, and the adapter is for HLA 1.3"),
        (Api::Evolved, &["1516"], "is for IEEE 1516-2000"),
        (Api::Ieee1516, &["1516", "1516"], "takes its FOM as one file"),
        (Api::Ieee1516, &["notes.txt"], "is neither a FED file nor"),
        (Api::Ieee1516, &["none.xml"], "cannot be read"),
    ] {
        assert!(refusal(&federation, api, &with(files)).contains(cause), "{cause}");
    }
}

#[test]
fn a_folders_modules_are_given_after_those_that_they_need() {
    let Some(shared) = shared() else { return };
    let settings = Settings { fom: vec![shared.join("data/hla/rpr2")], ..Settings::default() };
    let federation = Federation::new();
    drop(join(&federation, Api::Evolved, &settings, 1).unwrap());
    let files = federation.state().fom.clone();
    let places = ["Foundation", "Enumerations", "Base", "SE", "Minefield"].map(|name| {
        files.iter().position(|file| file.ends_with(format!("RPR-{name}_v2.0.xml"))).unwrap()
    });
    assert!(files.len() == 14 && places.is_sorted(), "{files:?}");
}

#[test]
fn an_rti_that_hangs_holds_up_no_join_no_frame_and_no_exit() {
    let (federation, settings) =
        (Federation::new(), Settings { patience: Seconds(1.0), ..Settings::default() });
    let [mut engine, mut viewer] =
        [federate(1).load_toml(EVERYTHING).unwrap(), field(federate(2), "")];
    for (simulation, application) in [(&mut engine, 1), (&mut viewer, 2)] {
        simulation
            .connect_hla_over(join(&federation, Api::Evolved, &settings, application).unwrap());
    }
    let exchange =
        |simulation: &mut Simulation| simulation.exchange().map(|()| simulation.len()).unwrap();
    eventually("all is reflected", || {
        (exchange(&mut engine) == exchange(&mut viewer)).then_some(())
    });

    federation.state().is_hung = true;
    let began = Instant::now();
    engine.run_for(5.0).unwrap();
    drop(engine);
    eventually("its objects go", || (exchange(&mut viewer) == 0).then_some(()));
    assert!(status(&viewer)["hints"][0].as_str().unwrap().contains("it has not answered in 1 s"));
    drop(viewer);
    assert_eq!(refusal(&federation, Api::Evolved, &settings), "the RTI has not answered in 1 s");
    assert!(began.elapsed() < Duration::from_secs(20));
    federation.state().is_hung = false;
}

#[test]
fn objects_past_the_limit_are_left_out_and_counted() {
    let parked = |north| {
        format!("[[entity]]\nname = 'P{north}'\ntype = 'sim:bench.parked'\nat = '0.{north}, 0'\n")
    };
    for (max_objects, is_past) in [(3, false), (2, true)] {
        let (federation, settings) =
            (Federation::new(), Settings { max_objects, ..Settings::default() });
        let mut engine = field(federate(1), &[1, 2, 3].map(parked).concat());
        let mut viewer = field(federate(2).set("hla.max_objects", max_objects), "");
        for (simulation, application) in [(&mut engine, 1), (&mut viewer, 2)] {
            simulation
                .connect_hla_over(join(&federation, Api::Evolved, &settings, application).unwrap());
        }
        eventually("as many as may come have come", || {
            engine.exchange().and(viewer.exchange()).unwrap();
            let has_refused = rejected(&status(&viewer), "too many objects") > 0;
            (viewer.len() == max_objects && has_refused == is_past).then_some(())
        });
    }
}

/// Rust needs this compiler anyway, as its linker.
fn compile(folder: &Path, name: &str) {
    let flags = ["-shared", "-fPIC", "-o", name, &format!("{name}.c")];
    assert!(Command::new("cc").args(flags).current_dir(folder).status().unwrap().success());
}

#[test]
fn a_missing_or_mismatched_adapter_exits_with_the_cause() {
    let later = "#include \"theatrum_hla.h\"\n\
        static const TheatrumHlaAdapter table = {THEATRUM_HLA_VERSION + 1};\n\
        const TheatrumHlaAdapter *theatrum_hla_adapter(void) { return &table; }";
    let folder = tree(&[("later.c", later), ("other.c", "int other;")]);
    succeed(folder.path(), &words("hla sources ."));
    ["later", "other"].iter().for_each(|name| compile(folder.path(), name));
    for (file, cause) in [
        ("absent", "the HLA adapter absent is not there"),
        ("later.c", "cannot be loaded"),
        ("other", "is a library, but no adapter"),
        ("later", "has interface version 2, and this Theatrum needs 1"),
    ] {
        let told = fail(folder.path(), &["view", "--headless", "--hla-adapter", file]);
        assert!(told.contains(cause) && told.contains("theatrum hla adapter"), "{told}");
    }
    assert!(
        fail(folder.path(), &words("hla adapter --api 1516e --rti ."))
            .contains("no C++ headers for IEEE 1516-2010")
    );
}

#[test]
fn no_scenario_can_name_an_adapter_and_its_table_is_checked() {
    let folder = small();
    for (change, cause) in [
        ("hla.adapter=any.so", "no scenario can name one"),
        ("hla.federaton=A", "federation"),
        ("hla.federate=''", "is no name for a federate"),
        ("hla.thresholds.position=0", "0 is impossible for thresholds.position"),
    ] {
        let told = fail(folder.path(), &["check", "small.toml", "--set", change]);
        assert!(told.contains(cause), "{told}");
    }
}
