//! The commands and their flags.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint, value_parser};
use theatrum_core::{MAX_OBJECTS, Pace};
use theatrum_data::Section;
use theatrum_geo::Seconds;

use theatrum_net::dis::Heights;

use super::network::{DisOptions, GroundOptions, HlaOptions, ShareOptions};
use crate::SimulationBuilder;

/// Simulates vehicles, ships, aircraft and people on real terrain, and shows them in a browser.
/// With no command, it opens the menu.
#[derive(Parser)]
#[command(name = "theatrum", version, after_help = "To see it work: theatrum demo")]
#[command(args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub action: Option<Action>,
    #[command(flatten)]
    pub menu: MenuOptions,
}

/// Those flags of `run` that hold for any scenario.
#[derive(Args)]
pub(super) struct MenuOptions {
    /// How many threads share a frame; it never changes the result [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub places: PlaceOptions,
    #[command(flatten)]
    pub viewer: ViewerOptions,
    #[command(flatten)]
    pub outputs: OutputOptions,
}

impl From<MenuOptions> for RunOptions {
    fn from(MenuOptions { threads, places, viewer, outputs }: MenuOptions) -> Self {
        let (data, dis) = (DataOptions { set: Vec::new(), places }, DisOptions::default());
        let (headless, duration, speed, seed, profile, hla) = Default::default();
        Self { headless, duration, speed, seed, threads, profile, data, viewer, outputs, dis, hla }
    }
}

impl RunOptions {
    /// For what is opened next from the menu: without the flags that were about one scenario.
    pub fn for_menu(&self) -> Self {
        let (places, outputs) = (self.data.places.clone(), self.outputs.clone());
        MenuOptions { threads: self.threads, places, viewer: self.viewer, outputs }.into()
    }
}

/// Verifying runs the whole recording just as it was, and writes nothing.
const NOT_FOR_VERIFYING: [&str; 15] = [
    "at",
    "duration",
    "seed",
    "set",
    "terrain",
    "scenario",
    "tracks",
    "events",
    "summary",
    "record",
    "save",
    "dis_listen",
    "dis_send",
    "hla_adapter",
    "profile",
];

#[derive(Subcommand)]
pub(super) enum Action {
    /// Runs the bundled scenario in real time, and opens the viewer
    Demo {
        #[command(flatten)]
        options: RunOptions,
        #[command(flatten)]
        share: ShareOptions,
    },
    /// Runs a scenario, or goes on from a checkpoint or a recording
    Run {
        /// A TOML file, a path in an archive such as sim:scenarios.demo, a checkpoint or a recording
        scenario: PathBuf,
        /// The time in a recording to go on from [default: its end]
        #[arg(long, value_name = "SECONDS", value_parser = duration)]
        at: Option<f64>,
        #[command(flatten)]
        options: RunOptions,
        #[command(flatten)]
        share: ShareOptions,
    },
    /// Opens a scenario in the viewer, paused, to build or change it by hand
    Edit {
        /// A TOML file, which need not exist yet, or a path such as sim:scenarios.demo [default: a new one]
        scenario: Option<PathBuf>,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Shows other simulators' DIS or HLA traffic, and simulates nothing; by default it hears DIS on port 3000
    View {
        #[command(flatten)]
        ground: GroundOptions,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Plays a recording, a Tacview file or a DIS capture
    Replay {
        /// A recording, an ACMI file, a pcap or pcapng file, or one of raw PDUs
        file: PathBuf,
        /// Simulates a recording again with no viewer, and exits with 1 if it comes out differently
        #[arg(long, conflicts_with_all = NOT_FOR_VERIFYING)]
        verify: bool,
        /// The time in a recording to start at
        #[arg(long, value_name = "SECONDS", value_parser = duration)]
        at: Option<f64>,
        #[command(flatten)]
        ground: GroundOptions,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Reports every fault in a scenario, a definition, a data folder or an archive
    Check {
        /// A TOML file, a folder, a packed archive, or a path such as sim:scenarios.demo
        file: PathBuf,
        #[command(flatten)]
        data: DataOptions,
    },
    /// Describes a terrain file, an archive, a recording, a checkpoint, a Tacview file, a DIS capture, or a file that can be imported
    Inspect {
        /// It is recognised by its content
        file: PathBuf,
        /// Prints the description as JSON
        #[arg(long)]
        json: bool,
        /// What a DIS capture's positions mean
        #[arg(long, value_name = "ellipsoid|sea-level", default_value = "ellipsoid")]
        dis_heights: Heights,
    },
    /// Compiles a folder of definitions, theaters and scenarios into one archive
    Pack {
        /// The source, whose name the archive takes
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
        /// The file to write, by custom NAME.tha
        #[arg(short, long, value_name = "ARCHIVE")]
        output: PathBuf,
        #[command(flatten)]
        data: DataOptions,
    },
    /// Prints a JSON Schema, with which editors complete and check files
    Schema {
        /// Of which kind of file
        #[arg(default_value = "scenario")]
        kind: FileKind,
    },
    /// Prints a script that completes commands and flags in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Writes a commented starter scenario into a folder
    New(super::new::Options),
    /// Turns GeoJSON, KML, KMZ, GPX, MSDL, ORBAT Mapper JSON or a CSV of entities into a scenario
    Import(super::import::Options),
    /// Writes a recording as CSV tracks, an event log, GeoJSON or Tacview ACMI
    Export(super::export::Options),
    /// Runs a study: a scenario on many seeds and with keys varied, to a CSV and a report
    Batch(super::batch::Options),
    /// Answers questions about elevation files
    Terrain(super::terrain::Options),
    /// Builds an adapter for your HLA RTI, or writes the FOM
    #[command(subcommand)]
    Hla(super::hla::Action),
    /// Measures how fast this machine runs a standard workload
    Bench(BenchOptions),
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct RunOptions {
    /// Serves no viewer, and runs as fast as possible unless a network is in use or --speed is given
    #[arg(long)]
    pub headless: bool,
    /// Ends after this much simulated time, such as 600 or "10 min" [default: the scenario's]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    pub duration: Option<f64>,
    /// Simulated seconds per real second [default: 1 with the viewer or a network, or else max]
    #[arg(long, value_name = "FACTOR|max")]
    pub speed: Option<Pace>,
    /// The seed of all random numbers [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many threads share a frame; it never changes the result [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Prints at the end where a frame's time goes, by phase and by behaviour
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    pub data: DataOptions,
    #[command(flatten)]
    pub viewer: ViewerOptions,
    #[command(flatten)]
    pub outputs: OutputOptions,
    #[command(flatten)]
    pub dis: DisOptions,
    #[command(flatten)]
    pub hla: HlaOptions,
}

#[derive(Args, Clone, Copy)]
pub(super) struct ViewerOptions {
    /// The viewer's port, or 0 for any [default: the first that is free from 8470]
    #[arg(long, value_name = "N", help_heading = "Viewer")]
    pub port: Option<u16>,
    /// The address to listen on; off loopback, requests need a token
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address, help_heading = "Viewer")]
    pub bind: IpAddr,
    /// Prints the viewer's address without opening a browser
    #[arg(long, help_heading = "Viewer")]
    pub no_open: bool,
    /// The memory for rewinding, or 0 to keep no past
    #[arg(long, value_name = "MB", default_value = "512", help_heading = "Viewer")]
    pub rewind_memory: u32,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Outputs")]
pub(super) struct OutputOptions {
    /// Writes every entity's track; - is standard output
    #[arg(long, value_name = "FILE.csv")]
    pub tracks: Option<PathBuf>,
    /// Simulated time between the tracks' samples
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = period)]
    pub tracks_every: f64,
    /// Writes every event, as a JSON object a line
    #[arg(long, value_name = "FILE.jsonl")]
    pub events: Option<PathBuf>,
    /// Writes the run's figures and state hash at its end
    #[arg(long, value_name = "FILE.json")]
    pub summary: Option<PathBuf>,
    /// Records the run, to replay, verify, export or go on from
    #[arg(long, value_name = "FILE.mcap", value_parser = file)]
    pub record: Option<PathBuf>,
    /// Simulated time between the recording's samples [default: 0.2, or 1 with over 10000 objects]
    #[arg(long, value_name = "SECONDS", value_parser = period, requires = "record")]
    pub record_every: Option<f64>,
    /// Simulated time between its state hashes, or 0 for each frame [default: by the run's size]
    #[arg(long, value_name = "SECONDS", value_parser = duration, requires = "record")]
    pub record_checks: Option<f64>,
    /// Writes a checkpoint at the end, which `theatrum run` goes on from
    #[arg(long, value_name = "FILE", value_parser = file)]
    pub save: Option<PathBuf>,
    /// Also replaces that checkpoint after each so much simulated time
    #[arg(long, value_name = "SECONDS", value_parser = period, requires = "save")]
    pub save_every: Option<f64>,
}

#[derive(Args)]
pub(super) struct DataOptions {
    /// Changes a parameter, or any value by its dotted path: 'entity."Truck 1".speed=10'; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = change, help_heading = "Data")]
    pub set: Vec<String>,
    #[command(flatten)]
    pub places: PlaceOptions,
}

#[derive(Args, Clone)]
pub(super) struct PlaceOptions {
    /// Mounts a folder of definitions or a packed archive; may be repeated
    #[arg(long, value_name = "PATH", help_heading = "Data")]
    pub archive: Vec<PathBuf>,
    /// The configuration file [default: theatrum/config.toml in your configuration folder]
    #[arg(long, value_name = "FILE", help_heading = "Data")]
    pub config: Option<PathBuf>,
    /// Where to keep unpacked files [default: the configuration's]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Data")]
    pub cache: Option<PathBuf>,
}

impl DataOptions {
    pub fn apply(&self, mut builder: SimulationBuilder) -> SimulationBuilder {
        let usual =
            || Some(dirs::config_dir()?.join("theatrum/config.toml")).filter(|file| file.exists());
        let PlaceOptions { archive, config, cache } = &self.places;
        builder.config = config.clone().or(builder.config).or_else(usual);
        builder.cache = cache.clone().or(builder.cache);
        builder.archives.extend_from_slice(archive);
        builder.changes.extend_from_slice(&self.set);
        builder
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum FileKind {
    Scenario,
    Definition,
    Theater,
    Group,
    Config,
}

impl From<FileKind> for Section {
    fn from(kind: FileKind) -> Self {
        match kind {
            FileKind::Scenario => Self::Scenario,
            FileKind::Definition => Self::Definition,
            FileKind::Theater => Self::Theater,
            FileKind::Group => Self::Group,
            FileKind::Config => Self::Config,
        }
    }
}

#[derive(Args)]
pub(super) struct BenchOptions {
    /// What to measure
    pub workload: Workload,
    /// How many entities [default: the workload's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_OBJECTS as i64))]
    pub entities: Option<u32>,
    /// Simulated time to measure, after 2 s of warming up [default: 10, or 180 for battle]
    #[arg(long, value_name = "SECONDS", value_parser = period)]
    pub duration: Option<f64>,
    /// The seed of the entities' places
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// How many threads [default: one a core, which patrol compares with one]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// For dis: the updates a second to send [default: 50000, and then more until some are lost]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1000..=10_000_000))]
    pub rate: Option<u32>,
    /// Prints at the end where a frame's time goes, by phase and by behaviour
    #[arg(long)]
    pub profile: bool,
    /// Prints the figures as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum Workload {
    /// Ground vehicles that patrol hills and look for each other, at 30 Hz
    Patrol,
    /// A hundred idle vehicles for each that patrols, at 10 Hz
    Parked,
    /// Agents that move and count those in range in every frame, on one thread
    Neighbours,
    /// Patrol with 1% replaced each frame and 20 lists held, against plain patrol
    Churn,
    /// Patrol while it is recorded, against plain patrol, and a checkpoint of it
    Record,
    /// Companies that find their way towards each other, and fight, at 10 Hz
    Battle,
    /// Aeroplanes on the flight model, flown round hills by the autopilot in a wind, at 30 Hz
    Flight,
    /// Two-wheeled robots with 8 proximity sensors each, at 100 Hz, against Rapier alone
    Robots,
    /// Decoding Entity State, and taking updates into a world over loopback
    Dis,
}

fn change(text: &str) -> Result<String, String> {
    let remedy = || "write KEY=VALUE, such as seed=2".to_owned();
    text.contains('=').then(|| text.to_owned()).ok_or_else(remedy)
}

fn file(text: &str) -> Result<PathBuf, String> {
    let remedy = || "name a file: this is not text, so it is not written to standard output".into();
    (!["", "-"].contains(&text)).then(|| text.into()).ok_or_else(remedy)
}

pub(super) fn duration(text: &str) -> Result<f64, String> {
    match text.parse::<Seconds>() {
        Ok(Seconds(seconds)) if (0.0..=1e9).contains(&seconds) => Ok(seconds),
        Ok(_) => Err("write a time from 0 to a billion seconds".to_owned()),
        Err(error) => Err(format!("{}; {}", error.cause, error.remedy)),
    }
}

pub(super) fn period(text: &str) -> Result<f64, String> {
    Some(duration(text)?)
        .filter(|seconds| *seconds >= 1e-4)
        .ok_or_else(|| "write a time of 0.0001 s or more".to_owned())
}

fn address(text: &str) -> Result<IpAddr, String> {
    let text = if text.eq_ignore_ascii_case("localhost") {
        "127.0.0.1"
    } else {
        text.trim_matches(['[', ']'])
    };
    text.parse().map_err(|_| {
        "write an IP address such as 127.0.0.1, and give the port with --port".to_owned()
    })
}
