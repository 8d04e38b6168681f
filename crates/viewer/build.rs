//! Bundles the web application into `OUT_DIR/web/dist`, for `lib.rs` to embed.
//!
//! npm runs on a copy of the sources, because a build may not write to its own package.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const LOCK_FILE: &str = "package-lock.json";

/// All that the bundle is made from. Tests and installed packages are left out, so they cause no rebuild.
const SOURCES: [&str; 6] =
    [".npmrc", "bundle.mjs", "package.json", LOCK_FILE, "src", "tsconfig.json"];

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

const REMEDIES: &str = "Install Node 20 or later, with npm (https://nodejs.org), \
    or build without the `viewer` feature (`--no-default-features`).";

fn main() -> ExitCode {
    match bundle() {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("The viewer could not be built: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn bundle() -> Result<(), String> {
    let original = folder_from_cargo("CARGO_MANIFEST_DIR")?.join("web");
    let copy = folder_from_cargo("OUT_DIR")?.join("web");
    for source in SOURCES {
        println!("cargo::rerun-if-changed=web/{source}");
        replace(&original.join(source), &copy.join(source))
            .map_err(|error| format!("cannot copy web/{source}: {error}"))?;
    }
    install_packages(&copy)?;
    run("node", &["bundle.mjs"], &copy)
}

fn folder_from_cargo(variable: &str) -> Result<PathBuf, String> {
    env::var_os(variable).map(PathBuf::from).ok_or_else(|| format!("Cargo did not set {variable}"))
}

/// Makes `to` a copy of the file or folder `from`, with nothing left over from an earlier copy.
fn replace(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        if to.exists() {
            fs::remove_dir_all(to)?;
        }
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            replace(&from.join(&name), &to.join(&name))?;
        }
        return Ok(());
    }
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder)?;
    }
    // `fs::copy` would keep a read-only source's permissions, and the next build could not overwrite it.
    fs::write(to, fs::read(from)?)
}

/// Runs `npm ci`, unless it has already succeeded for this lock file.
fn install_packages(folder: &Path) -> Result<(), String> {
    let wanted = fs::read(folder.join(LOCK_FILE))
        .map_err(|error| format!("cannot read {LOCK_FILE}: {error}"))?;
    // npm empties `node_modules` first, so an interrupted install leaves no receipt.
    let receipt = folder.join("node_modules").join(".installed-lock.json");
    if fs::read(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    // esbuild's executable for each platform is an optional package.
    run(NPM, &["ci", "--omit=dev", "--include=optional"], folder)?;
    fs::write(&receipt, wanted)
        .map_err(|error| format!("cannot write {}: {error}", receipt.display()))
}

fn run(program: &str, arguments: &[&str], folder: &Path) -> Result<(), String> {
    let output =
        Command::new(program).args(arguments).current_dir(folder).output().map_err(|error| {
            match error.kind() {
                ErrorKind::NotFound => format!("`{program}` was not found.\n{REMEDIES}"),
                _ => format!("`{program}` did not start: {error}\n{REMEDIES}"),
            }
        })?;
    if output.status.success() {
        return Ok(());
    }
    Err(format!(
        "`{program} {}` failed ({}).\n{}{}\nIf that cannot be mended here: {REMEDIES}",
        arguments.join(" "),
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    ))
}
