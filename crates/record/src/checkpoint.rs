//! A checkpoint, and its file. docs/recording.md describes the format.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::saved::{self, Image};
use theatrum_core::value::{Value, json};
use theatrum_core::{Fault, World};
use theatrum_data::Diagnostic;
use theatrum_geo::Surface;

use crate::replacing::folder_of;
use crate::{Setup, replace_file, rounded, unwritable};

/// The first byte and the line end show a file that was sent as text.
const MAGIC: [u8; 8] = *b"\x89THCKP\r\n";
const FORMAT: u64 = 1;
/// The magic, and then the format, the body's length and its checksum.
const HEADER_BYTES: usize = 32;

/// All of a simulation at one moment, from which it can be resumed any number of times.
///
/// It holds the definitions too, but only names the terrain's files.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    setup: Arc<Setup>,
    state: Arc<Image>,
    /// The file that it was read from.
    #[serde(skip)]
    file: Option<PathBuf>,
    /// The ground itself, if it was taken in this process.
    #[serde(skip)]
    surface: Option<Surface>,
}

impl Checkpoint {
    #[doc(hidden)]
    pub fn of(world: &World, setup: Arc<Setup>) -> Result<Self, theatrum_core::Error> {
        let surface = Some(world.surface().clone());
        Ok(Self { setup, state: Arc::new(world.image()?), file: None, surface })
    }

    #[doc(hidden)]
    pub fn parts(&self) -> (&Arc<Setup>, &Image, Option<&Path>) {
        (&self.setup, &self.state, self.file.as_deref())
    }

    #[doc(hidden)]
    pub fn surface(&self) -> Option<&Surface> {
        self.surface.as_ref()
    }

    /// The simulated seconds at which it was taken.
    pub fn time(&self) -> f64 {
        self.state.frame() as f64 / self.setup.rate
    }

    /// Writes it. If that fails, an earlier file of that name is left whole.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let file = file.as_ref();
        let body =
            saved::encode(&Self { setup: Arc::new(self.setup.kept_at(file)), ..self.clone() });
        let numbers =
            [FORMAT, body.len() as u64, crc32fast::hash(&body).into()].map(u64::to_le_bytes);
        let pieces = [&MAGIC[..], numbers.as_flattened(), &body];
        replace_file(file, |out| pieces.iter().try_for_each(|piece| out.write_all(piece)))
            .map_err(|error| Diagnostic::from(unwritable(&error)).in_file(file.display()))
    }

    /// Reads one, and refuses it if it is damaged or of a newer format.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let file = file.as_ref();
        let bytes = std::fs::read(file)
            .map_err(|error| Fault::new(format!("cannot read it: {error}"), "check the path"));
        let read = bytes.and_then(|bytes| Self::read(&bytes));
        let read = read.map_err(|fault| Diagnostic::from(fault).in_file(file.display()))?;
        Ok(Self { file: Some(file.to_owned()), ..read })
    }

    fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let damaged = |how: &str| {
            Fault::new(
                format!("this checkpoint is damaged: {how}"),
                "copy it again, or use an earlier one",
            )
        };
        if !bytes.starts_with(&MAGIC[..6]) {
            return Err(Fault::new("this is not a checkpoint", "name a file that --save wrote"));
        }
        let (header, body) =
            bytes.split_at_checked(HEADER_BYTES).ok_or_else(|| damaged("it is cut short"))?;
        let [format, length, checksum] =
            [1, 2, 3].map(|word| u64::from_le_bytes(header.as_chunks().0[word]));
        if !header.starts_with(&MAGIC) {
            return Err(damaged("it has been altered, perhaps by being sent as text"));
        } else if format > FORMAT {
            let cause = format!(
                "this checkpoint has format {format}, and this Theatrum reads up to {FORMAT}"
            );
            return Err(Fault::new(cause, "use a newer Theatrum"));
        } else if length != body.len() as u64 {
            let whole = length.saturating_add(HEADER_BYTES as u64);
            return Err(damaged(&format!("it has {} bytes, and should have {whole}", bytes.len())));
        } else if format == 0 || checksum != u64::from(crc32fast::hash(body)) {
            return Err(damaged("it does not match its checksum"));
        }
        let read: Self = saved::decode(body)?;
        read.setup.settings().map(|_| read)
    }

    /// Whether a file starts as a checkpoint does.
    #[doc(hidden)]
    pub fn recognises(file: &Path) -> bool {
        starts_with(file, &MAGIC[..6])
    }

    /// The folder from which its terrain's files are looked for.
    #[doc(hidden)]
    pub fn home(&self) -> &Path {
        folder_of(self.file.as_deref().unwrap_or(Path::new("")))
    }

    /// What it holds, for `inspect`.
    #[doc(hidden)]
    pub fn describe(&self) -> Value {
        let Setup { release, name, start, rate, seed, .. } = &*self.setup;
        json!({
            "format": 1, "kind": "checkpoint", "file_format": FORMAT, "release": release, "scenario": name,
            "start": start, "rate": rate, "seed": seed, "time": rounded(self.time(), 6),
            "frame": self.state.frame(), "objects": self.state.objects(),
        })
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checkpoint({:?} at {} s)", self.setup.name, self.time())
    }
}

pub(crate) fn starts_with(file: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    file.is_file()
        && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == magic
}
