//! The working folder and the user's own files.

use std::fs;
use std::os::unix::fs::symlink;

use theatrum::{Value, json};

use super::{load, refusal};
use crate::support::*;

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn the_library_lists_the_working_folder_and_nothing_outside_it_can_be_named() {
    let (outside, flat) = (small(), "terrain.engine = 'flat'");
    let folder = tree(&[
        ("a.toml", &format!("name = '<b>Raid</b>'\ndescription = 'At dawn.'\n{flat}")),
        ("broken.toml", "name = "),
        ("tank.toml", "extends = 'sim:vehicles.ground.tank'"),
        ("mine/scenario.toml", flat),
        (".hidden/b.toml", flat),
        ("notes.txt", "Nothing"),
    ]);
    let (here, there) = (folder.path().to_owned(), outside.path());
    symlink(there.join("small.toml"), here.join("link.toml")).unwrap();
    symlink(there.join("none.toml"), here.join("dangling.toml")).unwrap();
    symlink(there, here.join("linked")).unwrap();
    succeed(&here, &words("run a.toml --headless --duration 1 --save kept --record a.mcap"));
    let served = Served::in_folder(folder, &[]);

    let library = served.get("/library");
    let scenarios = &library["scenarios"];
    let files = column(scenarios, "file");
    assert_eq!(files[..4], ["a.toml", "broken.toml", "mine/scenario.toml", "sim:scenarios.arm"]);
    assert!(scenarios[0]["name"] == "<b>Raid</b>" && scenarios[0]["description"] == "At dawn.");
    assert!(column(scenarios, "description")[3..].iter().all(|text| text.len() > 20), "{library}");
    let mut kinds = column(&library["recordings"], "kind");
    kinds.sort();
    assert_eq!(kinds, ["checkpoint", "recording"]);

    served.command(load("mine/scenario.toml"));
    let beside = format!("../{}/small.toml", there.file_name().unwrap().display());
    let whole = there.join("small.toml").display().to_string();
    let links = ["link.toml", "dangling.toml", "linked/small.toml", "linked/new.toml"];
    for file in
        [&beside, &whole, "mine/../a.toml", ".hidden/b.toml", "mine", ""].iter().chain(&links)
    {
        for mode in ["run", "edit", "replay"] {
            let (status, said) =
                refusal(&served, json!({ "command": "load", "file": file, "mode": mode }));
            assert!(status == 400 && said.contains("within the working folder"), "{file}: {said}");
        }
    }
    let state = served.get("/screen");
    assert!(state["screen"] == "simulation" && state["session"] == 1, "{state}");

    let foreign = format!("Host: {}\r\nOrigin: http://other.invalid\r\n", served.address);
    for route in ["screen", "screen/stream", "menus", "library", "pictures", "pictures/0"] {
        assert_eq!(served.exchange(&format!("GET /api/v1/{route}"), &foreign, b"").0, 403);
    }
    let quit = br#"{"command": "quit"}"#;
    assert_eq!(served.exchange("POST /api/v1/commands", &foreign, quit).0, 403);
}

#[test]
fn menus_are_written_once_and_a_faulty_file_names_its_line_and_gives_way() {
    let served = Served::in_folder(tree(&[]), &[]);
    let file = served.folder.path().join(".config/theatrum/menus.toml");
    let shipped = served.get("/menus");
    assert!(shipped["faults"] == json!([]) && file.is_file(), "{shipped}");
    assert_eq!(column(&shipped["menus"]["main"]["entries"], "label")[0], "Instant action");

    let start = "\u{feff}format = 1\r\n[[Pause.Entry]]\r\nlabel = 'Go'\r\naction = 'back'\r\n\
        [[main.entry]]\r\nlabel = 'Mine'\r\n";
    fs::write(&file, format!("{start}run = {{ Command = 'Load', file = 'a.toml' }}")).unwrap();
    let own = served.get("/menus");
    assert_eq!(own["menus"]["main"]["entries"][0]["run"], json!([load("a.toml")]));
    assert_eq!(column(&own["menus"]["pause"]["entries"], "label"), ["Go"]);

    for (last, line, expected) in [
        ("run = { command = 'quti' }", 7, "did you mean \"quit\""),
        ("run = [{ command = 'pause' }, { command = 'load' }]", 7, "\"file\" is missing"),
        ("run = []", 7, "empty"),
        ("menu = 'puase'", 7, "did you mean \"pause\""),
        ("page = 'setings'", 7, "did you mean \"settings\""),
        ("pgae = 'join'", 7, "did you mean \"page\""),
        ("page = join", 7, "not valid TOML"),
        ("", 5, "does nothing"),
        ("page = 'join'\naction = 'back'", 5, "several things"),
    ] {
        let text = format!("{start}{last}");
        fs::write(&file, &text).unwrap();
        let found = served.get("/menus");
        let faults = found["faults"].as_array().unwrap();
        let is_it =
            |it: &Value| it["line"] == line && it["report"].as_str().unwrap().contains(expected);
        assert!(faults.len() == 1 && is_it(&faults[0]), "{last}: {faults:#?}");
        assert_eq!(found["menus"], shipped["menus"]);
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn the_users_pictures_replace_the_shipped_ones() {
    let served = Served::in_folder(small(), &[]);
    let pictures = served.get("/pictures");
    let count = pictures["count"].as_u64().unwrap();
    let is_jpeg = |number| served.bytes(&format!("/pictures/{number}")).1.starts_with(b"\xff\xd8");
    assert!(count >= 3 && (0..count).all(is_jpeg));
    assert_eq!(served.bytes(&format!("/pictures/{count}")).0, 404);

    let folder = std::path::Path::new(pictures["folder"].as_str().unwrap());
    fs::create_dir_all(folder).unwrap();
    for name in ["b.PNG", "a.jpg", "c.svg"] {
        fs::write(folder.join(name), name).unwrap();
    }
    symlink(served.folder.path().join("small.toml"), folder.join("d.jpg")).unwrap();
    assert_eq!(served.get("/pictures")["count"], 2);
    assert_eq!(served.bytes("/pictures/1"), (200, b"b.PNG".to_vec()));
}
