//! Compiling an adapter against an RTI's headers and libraries.

use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use theatrum_core::Fault;

use crate::Api;

/// The first three are the APIs' own, in their order.
const SOURCES: [(&str, &str); 7] = [
    ("hla13.cpp", include_str!("../adapters/hla13.cpp")),
    ("hla1516.cpp", include_str!("../adapters/hla1516.cpp")),
    ("hla1516e.cpp", include_str!("../adapters/hla1516e.cpp")),
    ("ieee1516.hpp", include_str!("../adapters/ieee1516.hpp")),
    ("openrti.hpp", include_str!("../adapters/openrti.hpp")),
    ("adapter.hpp", include_str!("../adapters/adapter.hpp")),
    ("theatrum_hla.h", include_str!("../adapters/theatrum_hla.h")),
];
/// How many levels of an RTI's folder are searched.
const DEPTH: usize = 6;

/// Writes the adapters' sources into a folder, which is made if need be.
pub fn write_sources(folder: &Path) -> Result<(), Fault> {
    let write = |(name, text): &(&str, &str)| std::fs::write(folder.join(name), text);
    std::fs::create_dir_all(folder).and_then(|()| SOURCES.iter().try_for_each(write)).map_err(
        |error| {
            Fault::new(
                format!("{} cannot be written: {error}", folder.display()),
                "name another folder",
            )
        },
    )
}

/// What an adapter is built against.
pub struct Build {
    api: Api,
    headers: PathBuf,
    libraries: Vec<PathBuf>,
    is_openrti: bool,
}

impl Build {
    /// Looks for an API's headers, and unless they are given its libraries, in an RTI's folder.
    pub fn find(api: Api, rti: &Path, libraries: &[PathBuf]) -> Result<Self, Fault> {
        let lacks = |what: &str, remedy| {
            Fault::new(format!("{} has no {what} for {api}", rti.display()), remedy)
        };
        let files = files_under(&std::path::absolute(rti).unwrap_or_default());
        let headers = files.iter().find_map(|file| headers_of(api, file)).ok_or_else(|| {
            lacks(
                "C++ headers",
                "give the folder that the RTI is installed in, and an API that it has",
            )
        })?;
        let stems = match api {
            Api::Hla13 => ["rti-ng", "fedtime"],
            Api::Ieee1516 => ["rti1516", "fedtime1516"],
            Api::Evolved => ["rti1516e", "fedtime1516e"],
        };
        let [main, time] = stems.map(|stem| library(stem, &files));
        let libraries = match (libraries, main) {
            ([], Some(main)) => [main].into_iter().chain(time).collect(),
            ([], None) => return Err(lacks("library", "name its libraries with --library")),
            (given, _) => given.iter().filter_map(|file| std::path::absolute(file).ok()).collect(),
        };
        let is_openrti = library("openrti", &files).is_some();
        Ok(Self { api, headers: headers.to_owned(), libraries, is_openrti })
    }

    /// The command for a compiler that takes GCC's flags. `sources` is where they were [written](write_sources).
    pub fn command(&self, compiler: &Path, sources: &Path, output: &Path) -> Command {
        let mut command = Command::new(compiler);
        // The standard's headers have exception specifications, which C++17 refuses.
        command.args(["-std=c++14", "-O2", "-shared", "-fPIC", "-pthread", "-Wno-deprecated"]);
        command.args(self.is_openrti.then_some("-DTHEATRUM_OPENRTI"));
        command.arg("-isystem").arg(&self.headers).arg(sources.join(SOURCES[self.api as usize].0));
        command.arg("-o").arg(output);
        if cfg!(target_os = "linux") {
            // Only the RTI itself calls its time library, and it must find that by our path.
            command.arg("-Wl,--no-as-needed,--disable-new-dtags,--no-undefined");
        }
        for library in &self.libraries {
            let mut path = OsString::from("-Wl,-rpath,");
            path.extend(library.parent().map(Path::as_os_str));
            command.arg(library).arg(path);
        }
        command
    }
}

/// From the shallowest, and then by name.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    for _ in 0..DEPTH {
        let entries = folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten());
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        let found: Vec<_>;
        (folders, found) = paths.into_iter().partition(|path| path.is_dir());
        files.extend(found);
    }
    files
}

/// The folder to include, if this file is the API's own. The two IEEE APIs name their headers alike.
fn headers_of(api: Api, file: &Path) -> Option<&Path> {
    if api == Api::Hla13 {
        return file.parent().filter(|_| file.ends_with("RTI.hh"));
    }
    let text =
        std::fs::read(Some(file).filter(|file| file.ends_with("RTI/RTIambassador.h"))?).ok()?;
    let is_evolved = String::from_utf8_lossy(&text).contains("namespace rti1516e");
    file.ancestors().nth(2).filter(|_| is_evolved == (api == Api::Evolved))
}

/// Some vendors add 64 to the names of their 64-bit libraries.
fn library(stem: &str, files: &[PathBuf]) -> Option<PathBuf> {
    ["64", "_64", ""].iter().find_map(|bits| {
        let name = format!("lib{stem}{bits}.{DLL_EXTENSION}");
        let is_it =
            |file: &&PathBuf| file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&name));
        files.iter().find(is_it).cloned()
    })
}
