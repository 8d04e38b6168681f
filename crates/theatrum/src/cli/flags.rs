//! The flags that several commands share.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Args, ValueHint, value_parser};
use theatrum_core::Pace;

use super::network::{DisOptions, HlaOptions};
use super::values::{address, change, duration, file, period};
use crate::SimulationBuilder;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct RunOptions {
    /// Serves no viewer, and runs as fast as possible unless a network is in use or --speed is given
    #[arg(long)]
    pub headless: bool,
    /// Ends after this much simulated time from where it starts or resumes, such as 600 or "10 min" [default: the scenario's]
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
