//! The command line.

// The wall clock only paces and measures a run.
#![allow(clippy::disallowed_methods)]

mod acmi;
mod arguments;
mod bench;
mod capture;
mod check;
mod console;
mod editing;
mod export;
mod import;
mod inspect;
mod network;
mod new;
mod pack;
mod run;
mod session;
mod terrain;
mod verify;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::SimulationBuilder;
use arguments::{Action, Arguments};

const DEMO: &str = "sim:scenarios.demo";

impl SimulationBuilder {
    /// Is the whole `theatrum` command, with whatever has been registered. Return its result from `main`.
    pub fn run_command_line(self) -> ExitCode {
        let outcome = match Arguments::parse().action {
            Action::Demo { options, share } => {
                run::run(share.apply(self), (Path::new(DEMO), None), &options)
            }
            Action::Run { scenario, at, options, share } => {
                run::run(share.apply(self), (&scenario, at), &options)
            }
            Action::Edit { scenario, options } => run::edit(self, scenario.as_deref(), &options),
            Action::View { ground, options } => run::view(self, &ground, &options),
            Action::Replay { file, verify: true, options, .. } => {
                verify::run(self, &file, &options)
            }
            Action::Replay { file, at, ground, options, .. } => {
                run::replay(self, (&file, at), &ground, &options)
            }
            Action::Check { file, data } => check::run(&data.apply(self), &file),
            Action::Inspect { file, json, dis_heights } => inspect::run(&file, json, dis_heights),
            Action::Pack { folder, output, data } => pack::run(&data.apply(self), &folder, &output),
            Action::Schema { kind } => {
                console::result(format_args!(
                    "{:#}",
                    theatrum_data::schema(kind.into(), &self.registry)
                ));
                Ok(())
            }
            Action::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "theatrum", &mut script);
                console::result(String::from_utf8_lossy(&script).trim_end());
                Ok(())
            }
            Action::New(options) => new::run(&options, &self.registry),
            Action::Import(options) => import::run(&options),
            Action::Export(options) => export::run(&self, &options),
            Action::Terrain(options) => terrain::run(&options),
            Action::Bench(options) => bench::run(self, &options),
        };
        outcome.map_or_else(
            |faults| {
                console::note(&faults);
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }
}
