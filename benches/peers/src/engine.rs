//! Theatrum's side: the release build of the program, run as a user runs it.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Result;

pub struct Engine(PathBuf);

impl Engine {
    /// The program that `THEATRUM_BIN` names, or else this checkout's, which is built first.
    pub fn find() -> Result<Self> {
        if let Some(program) = std::env::var_os("THEATRUM_BIN") {
            return Ok(Self(program.into()));
        }
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let build =
            ["build", "--release", "--locked", "--bin", "theatrum", "--target-dir", "target"];
        if !Command::new(env!("CARGO")).args(build).current_dir(&root).status()?.success() {
            return Err("Theatrum did not build".into());
        }
        Ok(Self(root.join("target/release/theatrum")))
    }

    fn json(&self, arguments: &[&str]) -> Result<Value> {
        eprintln!("theatrum {}", arguments.join(" "));
        let output = Command::new(&self.0).args(arguments).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    pub fn bench(&self, words: &str) -> Result<Value> {
        self.json(&Vec::from_iter(["bench", "--json"].into_iter().chain(words.split(' '))))
    }

    /// The summary of a run in real time, whose DIS goes to a socket on loopback that nobody reads.
    pub fn run_with_dis(&self, scenario: &Path, seconds: &str) -> Result<Value> {
        let sink = UdpSocket::bind("127.0.0.1:0")?;
        let (address, scenario) = (sink.local_addr()?.to_string(), scenario.to_string_lossy());
        let flags =
            ["--threads", "2", "--duration", seconds, "--dis-send", &address, "--summary", "-"];
        self.json(&[&["run", &scenario, "--headless"], &flags[..]].concat())
    }

    pub fn seconds_to_load(&self, scenario: &Path) -> Result<f64> {
        let began = Instant::now();
        self.json(&[
            "run",
            &scenario.to_string_lossy(),
            "--headless",
            "--duration",
            "0",
            "--summary",
            "-",
        ])?;
        Ok(began.elapsed().as_secs_f64())
    }

    /// From the start of `demo` until its objects are served.
    pub fn seconds_to_serve(&self) -> Result<f64> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let ask = || {
            let (mut stream, mut answer) = (TcpStream::connect(address)?, String::new());
            write!(stream, "GET /api/v1/objects HTTP/1.0\r\nHost: {address}\r\n\r\n")?;
            stream.read_to_string(&mut answer).map(|_| answer)
        };
        let (began, mut demo) = (Instant::now(), Command::new(&self.0));
        demo.args(["demo", "--no-open", "--port", &address.port().to_string()]);
        let mut demo = demo.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let served = (0..2000).find_map(|_| {
            std::thread::sleep(Duration::from_millis(5));
            ask().ok().filter(|answer| answer.contains("\"lat\"")).map(|_| began.elapsed())
        });
        demo.kill()?;
        demo.wait()?;
        Ok(served.ok_or("the demo served no objects")?.as_secs_f64())
    }
}

/// A figure of a report, by its JSON pointer.
pub fn figure(report: &Value, pointer: &str) -> f64 {
    report.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN)
}
