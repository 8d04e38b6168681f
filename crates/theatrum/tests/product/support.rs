use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use theatrum::geo::{Geodetic, LatLon};
use theatrum::{Kinematics, Simulation, Value};

/// The folder of real files and right answers. Without it a test is skipped, except in CI.
pub fn shared() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    if !folder.join("data").is_dir() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{} is missing", folder.display());
        eprintln!("skipped: {} is missing", folder.display());
        return None;
    }
    Some(folder)
}

pub fn load(scenario: &str) -> Simulation {
    Simulation::builder().threads(1).load_toml(&format!("format = 1\n{scenario}")).unwrap()
}

/// One entity, named A, on flat ground. `keys` are the rest of its table.
pub fn on_flat(definition: &str, keys: &str) -> Simulation {
    load(&format!(
        "terrain.engine = 'flat'\n[[entity]]\nname = 'A'\ntype = 'sim:{definition}'\n{keys}"
    ))
}

/// Flat ground at noon and at 10 Hz, with `{ east, north }` measured from latitude and longitude 0.
pub fn field(objects: &[String]) -> Simulation {
    load(&format!(
        "rate = 10\nstart = 2026-03-20T12:00:00Z\nterrain.engine = 'flat'\n{}",
        objects.concat()
    ))
}

/// An entity, or a unit if that is what the definition is. `keys` are the rest of its table.
pub fn actor(
    name: &str,
    definition: &str,
    force: &str,
    (east, north): (i32, i32),
    keys: &str,
) -> String {
    let list = if definition.starts_with("units.") { "unit" } else { "entity" };
    format!(
        "[[{list}]]\nname = '{name}'\ntype = 'sim:{definition}'\nforce = '{force}'\nat = {{ east = {east}, north = {north} }}\n{keys}\n"
    )
}

/// Metres east and north of the centre.
pub fn local(simulation: &Simulation, name: &str) -> (f64, f64) {
    let point = theatrum::geo::LocalPoint::from_lat_lon(
        place(simulation, name).at,
        simulation.surface().centre(),
    );
    (point.east, point.north)
}

#[track_caller]
pub fn assert_near(simulation: &Simulation, name: &str, (east, north): (f64, f64), tolerance: f64) {
    let found = local(simulation, name);
    assert!(
        (found.0 - east).hypot(found.1 - north) <= tolerance,
        "{name} is at {found:?}: {}",
        says(simulation, name)
    );
}

pub fn says(simulation: &Simulation, name: &str) -> String {
    theatrum::models::sentence(simulation.by_name(name).unwrap(), simulation).unwrap()
}

/// Steps until an event starts with `prefix`, calling `each` after every frame, and returns the log.
#[track_caller]
pub fn watch_until(
    simulation: &mut Simulation,
    prefix: &str,
    at_most: f64,
    mut each: impl FnMut(&Simulation),
) -> Vec<(f64, String)> {
    let (mut all, end) = (Vec::new(), simulation.time() + at_most);
    loop {
        let news = log(simulation, simulation.dt());
        each(simulation);
        let is_over = !only(&news, prefix).is_empty();
        all.extend(news);
        if is_over {
            return all;
        }
        assert!(
            simulation.time() < end,
            "no {prefix:?} in {:#?}",
            [only(&all, "task"), only(&all, "warning")]
        );
    }
}

#[track_caller]
pub fn until(simulation: &mut Simulation, prefix: &str, at_most: f64) -> Vec<(f64, String)> {
    watch_until(simulation, prefix, at_most, |_| {})
}

pub const TRUCK: &str = "vehicles.ground.truck";
pub const TANK: &str = "vehicles.ground.tank";

pub fn state(simulation: &Simulation, name: &str) -> Kinematics {
    *simulation.by_name(name).unwrap().kinematics()
}

pub fn place(simulation: &Simulation, name: &str) -> Geodetic {
    state(simulation, name).geodetic()
}

pub fn quoted(at: LatLon) -> String {
    format!("{{ lat = {:?}, lon = {:?} }}", at.lat, at.lon)
}

/// Steps for so long, and lists the events as `(time, "kind object other task reason")`.
pub fn log(simulation: &mut Simulation, seconds: f64) -> Vec<(f64, String)> {
    let mut log = Vec::new();
    for _ in 0..simulation.frames_in(seconds) {
        let time = simulation.time();
        simulation.step().unwrap();
        log.extend(simulation.events().iter().map(|event| {
            let other = event.other.and_then(|other| simulation.name_of(other));
            let words = [
                Some(event.kind.name()),
                simulation.name_of(event.object),
                other,
                event.task,
                event.reason.as_deref(),
            ];
            (time, words.into_iter().flatten().collect::<Vec<_>>().join(" "))
        }));
    }
    log
}

/// The entries of a log that start with `prefix`.
pub fn only<'a>(log: &'a [(f64, String)], prefix: &str) -> Vec<&'a str> {
    log.iter().map(|(_, text)| text.as_str()).filter(|text| text.starts_with(prefix)).collect()
}

pub fn theatrum(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_theatrum"))
        .current_dir(folder)
        // Away from the configuration of whoever runs the tests.
        .env("XDG_CONFIG_HOME", folder.join(".config"))
        .args(arguments)
        .output()
        .unwrap()
}

/// Runs a command that must succeed, and returns its standard output.
pub fn succeed(folder: &Path, arguments: &[&str]) -> String {
    let output = theatrum(folder, arguments);
    assert!(output.status.success(), "{arguments:?}: {}", text(&output.stderr));
    text(&output.stdout)
}

/// Runs a command that must fail for its input, and returns its standard error.
pub fn fail(folder: &Path, arguments: &[&str]) -> String {
    let output = theatrum(folder, arguments);
    assert_eq!(output.status.code(), Some(1), "{arguments:?}: {}", text(&output.stderr));
    text(&output.stderr)
}

/// A new folder with these files. Each TOML file is given its `format` line.
pub fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let format = if path.to_lowercase().ends_with(".toml") { "format = 1\n" } else { "" };
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, format!("{format}{text}")).unwrap();
    }
    root
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub const SMALL: &str = r#"format = 1
name = "Small"
terrain = { engine = "rolling", centre = "45, 10", width = "4 km" }

[[route]]
name = "Road"
points = ["45, 10", "45.01, 10"]

[[entity]]
name = "Truck"
type = "sim:vehicles.ground.truck"
force = "friendly"
at = "45, 10"
plan = [{ do = "patrol", route = "Road" }]

[[entity]]
name = "Parked"
type = "sim:vehicles.ground.tank"
force = "opposing"
at = "45, 10.0005"
rules = "hold"
"#;

/// A new folder with that scenario as `small.toml`.
pub fn small() -> tempfile::TempDir {
    let folder = tree(&[]);
    std::fs::write(folder.path().join("small.toml"), SMALL).unwrap();
    folder
}

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Runs a command headless, and returns its summary.
pub fn summary(folder: &Path, run: &str) -> Value {
    serde_json::from_str(&succeed(folder, &words(&format!("{run} --headless --summary -"))))
        .unwrap()
}

/// Sends a request exactly as given, and returns the status and the body.
pub fn exchange(address: &str, request_line: &str, headers: &str, body: &[u8]) -> (u16, Vec<u8>) {
    let mut socket = TcpStream::connect(address).unwrap();
    let head = format!(
        "{request_line} HTTP/1.1\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    socket.write_all(head.as_bytes()).unwrap();
    // The server may answer, and hang up, before it has read a body that is too long.
    let mut response = Vec::new();
    drop((socket.write_all(body), socket.read_to_end(&mut response)));
    let body_start = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
    (text(&response[9..12]).parse().unwrap(), response[body_start..].to_vec())
}

/// A run with its server, on a free port of loopback.
pub struct Served {
    pub child: Child,
    pub address: String,
    pub folder: tempfile::TempDir,
}

impl Served {
    pub fn start(arguments: &[&str]) -> Self {
        Self::run(small(), "small.toml", arguments)
    }

    /// Runs a scenario, given without its `format` line.
    pub fn scenario(text: &str, arguments: &[&str]) -> Self {
        Self::run(tree(&[("own.toml", text)]), "own.toml", arguments)
    }

    pub fn run(folder: tempfile::TempDir, scenario: &str, arguments: &[&str]) -> Self {
        Self::in_folder(folder, &[&["run", scenario], arguments].concat())
    }

    pub fn in_folder(folder: tempfile::TempDir, arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_theatrum"));
        command.current_dir(&folder).args(arguments).args(["--port", "0", "--no-open"]);
        command.env("XDG_CONFIG_HOME", folder.path().join(".config"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        let mut notes = BufReader::new(child.stderr.as_mut().unwrap());
        while line.is_empty() || line.starts_with("warning") {
            line.clear();
            assert!(notes.read_line(&mut line).unwrap() > 0, "it ended without serving");
        }
        let address = line
            .trim()
            .strip_prefix("Viewer: http://")
            .expect(&line)
            .trim_end_matches('/')
            .to_owned();
        Self { child, address, folder }
    }

    pub fn exchange(&self, request_line: &str, headers: &str, body: &[u8]) -> (u16, Vec<u8>) {
        exchange(&self.address, request_line, headers, body)
    }

    pub fn request(&self, request_line: &str, body: &str) -> (u16, Value) {
        let (status, body) =
            self.exchange(request_line, &format!("Host: {}\r\n", self.address), body.as_bytes());
        (status, serde_json::from_slice(&body).unwrap())
    }

    /// The status and the body of a `GET` under the API.
    pub fn bytes(&self, path: &str) -> (u16, Vec<u8>) {
        self.exchange(&format!("GET /api/v1{path}"), &format!("Host: {}\r\n", self.address), b"")
    }

    pub fn get(&self, path: &str) -> Value {
        let (status, body) = self.request(&format!("GET /api/v1{path}"), "");
        assert_eq!(status, 200, "{body}");
        body
    }

    pub fn command(&self, command: Value) -> Value {
        let (status, body) = self.request("POST /api/v1/commands", &command.to_string());
        assert_eq!(status, 200, "{body}");
        body
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        drop((self.child.kill(), self.child.wait()));
    }
}
