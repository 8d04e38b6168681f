//! The command line.

// The wall clock only paces and measures a run.
#![allow(clippy::disallowed_methods)]

mod acmi;
mod arguments;
mod batch;
mod bench;
mod capture;
mod check;
mod console;
mod editing;
mod export;
mod flags;
mod hla;
mod import;
mod inspect;
mod network;
mod new;
mod pack;
mod profile;
mod run;
mod session;
mod terrain;
mod values;
mod verify;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use theatrum_data::Diagnostics;

use crate::SimulationBuilder;
use arguments::{Action, Arguments};
pub use run::Application;
use run::Watch;

const DEMO: &str = "sim:scenarios.demo";

impl SimulationBuilder {
    /// Is the whole `theatrum` command, with whatever has been registered. Return its result from `main`.
    pub fn run_command_line(self) -> ExitCode {
        self.run_command_line_with(std::env::args_os())
    }

    /// The same with these arguments, of which the first is the program's name.
    #[doc(hidden)]
    pub fn run_command_line_with(self, arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
        let Arguments { action, menu } = match Arguments::try_parse_from(arguments) {
            Ok(arguments) => arguments,
            Err(usage) => {
                drop(usage.print());
                return ExitCode::from(usage.exit_code() as u8);
            }
        };
        let outcome = match action {
            None => Application::with(self, menu.into()).run(None).map(drop),
            Some(action) => self.carry_out(action),
        };
        outcome.map_or_else(
            |faults| {
                console::note(&faults);
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }

    fn carry_out(self, action: Action) -> Result<(), Diagnostics> {
        let watch = &Watch::default();
        match action {
            Action::Demo { options, share } => {
                let demo = (Path::new(DEMO), None);
                let opened = run::run(share.apply(self.clone()), demo, &options, watch)?;
                Application::with(self, options).open(opened)
            }
            Action::Run { scenario, at, options, share } => {
                let opened = run::run(share.apply(self.clone()), (&scenario, at), &options, watch)?;
                Application::with(self, options).open(opened)
            }
            Action::Edit { scenario, options } => {
                let opened = run::edit(self.clone(), scenario.as_deref(), &options, watch)?;
                Application::with(self, options).open(opened)
            }
            Action::View { ground, options } => {
                let opened = run::view(self.clone(), &ground, &options, watch)?;
                Application::with(self, options).open(opened)
            }
            Action::Replay { file, verify: true, options, .. } => {
                verify::run(self, &file, &options)
            }
            Action::Replay { file, at, ground, options, .. } => {
                let opened = run::replay(self.clone(), (&file, at), &ground, &options, watch)?;
                Application::with(self, options).open(opened)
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
            Action::Batch(options) => batch::run(self, options),
            Action::Terrain(options) => terrain::run(&options),
            Action::Hla(action) => hla::run(action),
            Action::Bench(options) => bench::run(self, &options),
        }
    }
}
