//! A study as data: what another machine is sent, and what tells one study from another.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use theatrum_core::Fault;
use theatrum_data::{MIRROR, in_mirror};
use xxhash_rust::xxh3::Xxh3;

use super::{Design, Runner};
use crate::SimulationBuilder;

const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// Of a larger file, which is terrain, only so many bytes and its length are compared.
const MOST_COMPARED: u64 = 128 << 20;

/// All but the code of users' own kinds.
#[derive(Serialize, Deserialize)]
pub struct Recipe {
    release: String,
    /// What relative paths start from.
    working_folder: PathBuf,
    design: Design,
    measures: Vec<String>,
    config: Option<PathBuf>,
    archives: Vec<PathBuf>,
    definitions: Vec<(String, String)>,
    changes: Vec<String>,
    seed: Option<u64>,
    application: Option<(u16, u16)>,
    files: Vec<PathBuf>,
}

impl Recipe {
    pub(super) fn of(runner: &Runner, files: &BTreeSet<PathBuf>) -> Self {
        let SimulationBuilder { config, archives, definitions, changes, seed, application, .. } =
            runner.builder.clone();
        Self {
            release: RELEASE.into(),
            working_folder: std::env::current_dir().unwrap_or_default(),
            design: runner.design.clone(),
            measures: runner.measures.clone(),
            config,
            archives,
            definitions,
            changes,
            seed,
            application,
            files: files.iter().filter(|file| file.is_file()).cloned().collect(),
        }
    }

    /// It stays the same if the study's folder is moved.
    pub(super) fn fingerprint(self) -> u64 {
        let Self {
            release, design, measures, definitions, changes, seed, application, files, ..
        } = self;
        let Design { scenario, keys, cases, seeds, duration, .. } = design;
        let settings = (
            release,
            scenario.file_name(),
            (keys, cases, seeds, duration),
            measures,
            definitions,
            changes,
            seed,
            application,
        );
        let mut digest = Xxh3::new();
        drop(serde_json::to_writer(&mut digest, &settings));
        let contents = files.iter().filter_map(|file| {
            let (file, mut own) = (File::open(file).ok()?, Xxh3::new());
            own.update(&file.metadata().ok()?.len().to_le_bytes());
            std::io::copy(&mut file.take(MOST_COMPARED), &mut own).ok().map(|_| own.digest())
        });
        contents.collect::<BTreeSet<_>>().iter().for_each(|own| digest.update(&own.to_le_bytes()));
        digest.digest()
    }

    /// Each file to send, with where it goes in the folder that is given to [`runner`](Self::runner).
    pub fn files(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        self.files.iter().map(|file| (&**file, self.copy_of(file, Path::new(""))))
    }

    fn copy_of(&self, path: &Path, folder: &Path) -> PathBuf {
        in_mirror(&folder.join(MIRROR), &self.working_folder.join(path))
    }

    /// `builder` has the user's kinds, and `folder` the files.
    pub fn runner(mut self, builder: SimulationBuilder, folder: &Path) -> Result<Runner, Fault> {
        if self.release != RELEASE {
            let cause = format!(
                "the study is for Theatrum {}, and this machine has {RELEASE}",
                self.release
            );
            return Err(Fault::new(cause, "install the same release everywhere"));
        }
        let archives: Vec<_> =
            self.archives.iter().map(|path| self.copy_of(path, folder)).collect();
        // Nothing is sent of a folder from which nothing is read.
        archives
            .iter()
            .filter(|path| !path.exists())
            .for_each(|path| drop(std::fs::create_dir_all(path)));
        let config = self.config.as_ref().map(|file| self.copy_of(file, folder));
        if self.files.contains(&self.design.scenario) {
            self.design.scenario = self.copy_of(&self.design.scenario, folder);
        }
        let Self { design, measures, definitions, changes, seed, application, .. } = self;
        let cache = Some(folder.join("cache"));
        let builder = SimulationBuilder {
            config,
            archives,
            definitions,
            changes,
            seed,
            application,
            cache,
            ..builder
        };
        Ok(Runner::new(builder, design, measures))
    }
}
