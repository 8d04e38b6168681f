//! `theatrum pack`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use theatrum_data::{Archive, Diagnostic, Diagnostics, Report, is_packed};
use theatrum_record::Draft;

use super::{check, console};
use crate::SimulationBuilder;

pub(super) fn run(
    builder: &SimulationBuilder,
    folder: &Path,
    output: &Path,
) -> Result<(), Diagnostics> {
    let refuse = |cause: &str, remedy: &str, path: &Path| {
        Err(Diagnostic::new(cause, remedy).in_file(path.display()).into())
    };
    if folder.is_file() {
        return refuse(
            "only a folder can be packed",
            "name the folder that holds this file",
            folder,
        );
    } else if output.exists() && !output.is_file() {
        return refuse("this is not a file", "name the archive itself, such as mine.tha", output);
    }
    let mut report = Report::default();
    let Some(archive) = Archive::open(folder, &mut report) else { return Err(report.faults()) };
    if archive.contents().next().is_none() {
        return refuse(
            "there is nothing to pack here",
            "name a folder that has TOML files",
            folder,
        );
    }
    let contents = check::check_archive(builder, &archive, &mut report);
    report.verdict()?;

    let unwritable = |error: io::Error| console::unwritable(output, &error);
    let draft = Draft::of(output).map_err(unwritable)?;
    let mut out = BufWriter::new(draft.file());
    archive.pack(&mut out, &mut report)?;
    out.flush().map_err(unwritable)?;
    drop(out);
    let is_output =
        |source: &std::path::PathBuf| same_file::is_same_file(source, output).unwrap_or(false);
    if report.files.iter().any(is_output) && !is_packed(output) {
        return refuse(
            "this is one of the files to pack",
            "give the archive a name of its own",
            output,
        );
    }
    draft.finish().map_err(unwritable)?;
    console::warn_once_each(&report.warnings);
    console::result(format_args!(
        "Packed {contents} into {}, as {:?}.",
        output.display(),
        archive.name()
    ));
    Ok(())
}
