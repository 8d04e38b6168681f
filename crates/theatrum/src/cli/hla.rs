//! `theatrum hla`.

use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueHint};
use theatrum_core::Fault;
use theatrum_data::Diagnostics;
use theatrum_net::hla::rpr;
use theatrum_net::hla::rti::{Adapter, Api, Build, write_sources};
use theatrum_record::unwritable;

use super::console;
use crate::resuming::in_file;

#[derive(Subcommand)]
pub(super) enum Action {
    /// Builds the library through which Theatrum reaches your RTI; it needs a C++ compiler
    Adapter(AdapterOptions),
    /// Writes the part of the RPR FOM 2.0 that Theatrum uses, as the file that an API reads
    Fom {
        /// HLA 1.3, IEEE 1516-2000 or IEEE 1516-2010 (Evolved)
        #[arg(long, value_name = "1.3|1516|1516e")]
        api: Api,
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Writes the adapters' C++ sources into a folder, to build one by other means
    Sources {
        /// It is made if need be
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
}

#[derive(Args)]
pub(super) struct AdapterOptions {
    /// HLA 1.3, IEEE 1516-2000 or IEEE 1516-2010 (Evolved)
    #[arg(long, value_name = "1.3|1516|1516e")]
    api: Api,
    /// The folder that the RTI is installed in
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    rti: PathBuf,
    /// The file to write [default: theatrum-hla-API.so]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// One of the RTI's libraries; may be repeated [default: those of the standard names]
    #[arg(long, value_name = "FILE")]
    library: Vec<PathBuf>,
    /// One that takes GCC's flags [default: $CXX, or c++]
    #[arg(long, value_name = "PROGRAM")]
    compiler: Option<PathBuf>,
    /// More flags for the compiler
    #[arg(last = true, value_name = "FLAG")]
    flags: Vec<OsString>,
}

pub(super) fn run(action: Action) -> Result<(), Diagnostics> {
    match action {
        Action::Adapter(options) => build(options).map_err(|fault| in_file(fault, None)),
        Action::Sources { folder } => write_sources(&folder).map_err(|fault| in_file(fault, None)),
        Action::Fom { api, output } => match output.filter(|file| file != Path::new("-")) {
            Some(file) => std::fs::write(&file, rpr::document(api))
                .map_err(|error| in_file(unwritable(&error), Some(&file))),
            None => {
                console::result(rpr::document(api).trim_end());
                Ok(())
            }
        },
    }
}

fn build(options: AdapterOptions) -> Result<(), Fault> {
    let AdapterOptions { api, rti, output, library, compiler, flags } = options;
    let output =
        output.unwrap_or_else(|| format!("theatrum-hla-{}.{DLL_EXTENSION}", api.key()).into());
    let compiler =
        compiler.or_else(|| std::env::var_os("CXX").map(Into::into)).unwrap_or("c++".into());
    let build = Build::find(api, &rti, &library)?;
    // Beside the output, which is replaced only by an adapter that is known to load.
    let beside = Path::new(".").join(output.parent().unwrap_or(Path::new("")));
    let workshop = tempfile::tempdir_in(beside).map_err(|error| unwritable(&error))?;
    let built = workshop.path().join("adapter").with_extension(DLL_EXTENSION);
    write_sources(workshop.path())?;
    let mut command = build.command(&compiler, workshop.path(), &built);
    let status = command.args(flags).status().map_err(|error| {
        let cause = format!("the compiler {} cannot be run: {error}", compiler.display());
        Fault::new(cause, "install g++ or clang++, or name one with --compiler")
    })?;
    if !status.success() {
        let remedy = "see its messages above; name the RTI's libraries with --library, and add flags after --";
        return Err(Fault::new(format!("this failed: {command:?}"), remedy));
    }
    drop(Adapter::load(&built)?);
    std::fs::rename(built, &output).map_err(|error| unwritable(&error))?;
    console::note(format_args!("Built for {api}. Use it with --hla-adapter {}", output.display()));
    Ok(())
}
