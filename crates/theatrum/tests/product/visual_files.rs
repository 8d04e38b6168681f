//! The user's visuals, which are kept in the scenario's folder.

use std::fs;
use std::io::Read;

use theatrum::json;

use crate::support::*;

/// The scenario is one level below the working folder.
fn serve() -> Served {
    let files = [
        ("job/own.toml", "terrain.engine = 'flat'"),
        ("job/beside.js", "private"),
        ("job/visuals/b #1+é.js", "second"),
        ("job/visuals/a.js", "first"),
        ("job/visuals/.hidden.js", "private"),
        ("job/visuals/notes.txt", "private"),
        ("job/visuals/models/tank.GLB", "model"),
        ("job/visuals-old/a.js", "private"),
        ("visuals/a.js", "private"),
        ("visuals.json", "{\"private\": 1}"),
    ];
    Served::run(tree(&files), "job/own.toml", &[])
}

#[test]
fn scripts_and_models_under_visuals_are_served_and_nothing_else() {
    let served = serve();
    let visuals = served.get("/visuals");
    assert!(visuals["text"].is_null() && visuals["file"] == "visuals.json");
    let content = |url: &str| text(&served.bytes(url.strip_prefix("/api/v1").unwrap()).1);
    let scripts = visuals["scripts"].as_array().unwrap().iter();
    assert_eq!(
        scripts.map(|url| content(url.as_str().unwrap())).collect::<Vec<_>>(),
        ["first", "second"]
    );
    assert_eq!(content("/api/v1/files/visuals/models/tank.GLB"), "model");

    let whole = served.folder.path().join("job/visuals/a.js").display().to_string();
    for path in [
        "own.toml",
        "beside.js",
        "visuals/../beside.js",
        "visuals/%2e%2e/beside.js",
        "visuals%2F..%2F..%2Fvisuals%2Fa.js",
        "visuals/..%5Cbeside.js",
        "visuals-old/a.js",
        "../visuals/a.js",
        "visuals/.hidden.js",
        "visuals/notes.txt",
        "visuals/notes.txt%00.js",
        "visuals/models",
        &whole,
    ] {
        assert_eq!(served.bytes(&format!("/files/{path}")).0, 404, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn no_symbolic_link_leads_out() {
    let served = serve();
    let (root, job) = (served.folder.path(), served.folder.path().join("job"));
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(root.join(target), job.join(name)).unwrap()
    };
    link("job/visuals/a.js", "visuals/inner.js");
    link("job/beside.js", "visuals/outer.js");
    link("job/visuals/notes.txt", "visuals/notes.js");
    link("visuals", "visuals/folder");
    let status = |name| served.bytes(&format!("/files/visuals/{name}")).0;
    assert_eq!(
        ["inner.js", "outer.js", "notes.js", "folder/a.js"].map(status),
        [200, 404, 404, 404]
    );
    assert_eq!(served.get("/visuals")["scripts"].as_array().unwrap().len(), 3);

    fs::remove_dir_all(job.join("visuals")).unwrap();
    link("visuals", "visuals");
    assert_eq!((status("a.js"), &served.get("/visuals")["scripts"]), (404, &json!([])));

    link("visuals.json", "visuals.json");
    assert_eq!(
        [served.bytes("/visuals").0, served.request("PUT /api/v1/visuals", "{}").0],
        [409; 2]
    );
    assert_eq!(fs::read_to_string(root.join("visuals.json")).unwrap(), "{\"private\": 1}");
}

#[test]
fn a_save_replaces_the_whole_file_or_changes_nothing() {
    let served = serve();
    let job = served.folder.path().join("job");
    let (file, entries) = (job.join("visuals.json"), || fs::read_dir(&job).unwrap().count());
    let (before, save) = (entries(), |text: &str| served.request("PUT /api/v1/visuals", text).0);
    let (old, new) = ("{\n  \"format\": 1,\n  \"old\": \"é\"\n}\n", "{\"new\": 2, \"format\": 1}");
    assert_eq!((save(old), &served.get("/visuals")["text"]), (200, &json!(old)));
    assert_eq!(["", "[]", "{\"cut\": "].map(save), [400; 3]);

    // Writing in place would change what this reads.
    let (mut reader, mut read) = (fs::File::open(&file).unwrap(), String::new());
    assert_eq!(save(new), 200);
    reader.read_to_string(&mut read).unwrap();
    assert_eq!([read, fs::read_to_string(&file).unwrap()], [old, new]);

    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    assert_eq!(
        (save(old), &served.get("/visuals")["text"], entries()),
        (409, &json!(new), before + 1)
    );
}

#[test]
fn the_stored_file_opens_a_save_adds_the_format_and_a_newer_file_is_left_alone() {
    let served = serve();
    let file = served.folder.path().join("job/visuals.json");
    let save = |text: &str| served.request("PUT /api/v1/visuals", text);
    let stored = include_str!("../stored/visuals.json");
    fs::write(&file, stored).unwrap();
    assert_eq!(served.get("/visuals")["text"], stored);

    assert_eq!(save("{\n  \"units\": {}\n}").1["text"], "{\n  \"format\": 1,\n  \"units\": {}\n}");
    assert_eq!(save("{}").1["text"], "{\"format\": 1}");
    assert_eq!(["{\"format\": 2}", "{\"format\": \"one\"}"].map(|text| save(text).0), [400; 2]);

    fs::write(&file, "{\"format\": 2}").unwrap();
    for (status, refusal) in [served.request("GET /api/v1/visuals", ""), save("{}")] {
        assert_eq!(status, 409);
        assert!(refusal["error"].as_str().unwrap().contains("is of format 2"), "{refusal}");
        assert!(refusal["remedy"].as_str().unwrap().contains("newer Theatrum"), "{refusal}");
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), "{\"format\": 2}");
}
