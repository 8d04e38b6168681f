//! The commands and their own arguments.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint, value_parser};
use theatrum_core::MAX_OBJECTS;
use theatrum_data::Section;
use theatrum_net::dis::Heights;

use super::flags::{DataOptions, MenuOptions, RunOptions};
use super::network::{GroundOptions, ShareOptions};
use super::values::{duration, period};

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
        /// It is recognised by its content. sim: lists the built-in types, and sim:units.tank-platoon prints one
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
