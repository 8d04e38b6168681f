//! Playing a recording into another program's file.

use std::io::{self, Write};
use std::path::Path;

use theatrum_core::{Event, Fault, World};

use crate::exporter::Exporter;
use crate::geojson::GeoJson;
use crate::{Bookmark, Playback, Tracks, acmi, write_events};

/// What a recording can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// CSV, as [`Tracks`] writes it.
    Tracks,
    /// JSON lines, as [`write_events`] writes them.
    Events,
    /// RFC 7946.
    GeoJson,
    /// Tacview's ACMI 2.2.
    Acmi,
    /// The same in a zip.
    ZippedAcmi,
}

impl Format {
    /// The one that a file's name asks for.
    pub fn of(file: &Path) -> Result<Self, Fault> {
        let endings = [
            (".csv", Self::Tracks),
            (".jsonl", Self::Events),
            (".geojson", Self::GeoJson),
            (".zip.acmi", Self::ZippedAcmi),
            (".acmi", Self::Acmi),
        ];
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let found = endings.into_iter().find(|(ending, _)| name.ends_with(ending));
        found.map(|(_, format)| format).ok_or_else(|| {
            let remedy = "end it with .csv for tracks, .jsonl for events, .geojson for maps, or .acmi or .zip.acmi for Tacview";
            Fault::new("the output's name is that of no format that can be exported", remedy)
        })
    }
}

/// The rest of a recording, to be written out.
pub struct Export<'a> {
    /// What plays it.
    pub playback: &'a mut Playback,
    /// The world that it plays in.
    pub world: &'a mut World,
    /// Simulated seconds between samples.
    pub every: f64,
    /// For the formats that have them.
    pub bookmarks: &'a [Bookmark],
    /// Is told the time of each frame, and may stop the work.
    pub progress: &'a mut dyn FnMut(f64) -> Result<(), Fault>,
}

impl Export<'_> {
    /// An error that is not the output's holds a [`Fault`].
    pub fn write(self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Tracks => Tracks::new(out, self.every).and_then(|tracks| self.play(tracks)),
            Format::Events => self.play(EventLog(out)),
            Format::GeoJson => {
                GeoJson::new(out, self.every, self.world).and_then(|map| self.play(map))
            }
            Format::Acmi => {
                let writer =
                    acmi::Writer::new(out, self.every, self.bookmarks.to_vec(), self.world)?;
                self.play(writer)
            }
            Format::ZippedAcmi => acmi::write_zipped(out, |entry| self.write(Format::Acmi, entry)),
        }
    }

    fn play(self, mut exporter: impl Exporter) -> io::Result<()> {
        let Self { playback, world, progress, .. } = self;
        exporter.sample(world)?;
        while world.frame() < playback.last_frame() {
            let time = world.time();
            progress(time).and_then(|()| playback.step(world)).map_err(io::Error::other)?;
            exporter.log(world.events(), time, world)?;
            exporter.sample(world)?;
        }
        exporter.log(world.pending_events(), world.time(), world)?;
        exporter.finish(world)
    }
}

impl<W: Write> Exporter for Tracks<W> {
    fn sample(&mut self, world: &World) -> io::Result<()> {
        Tracks::sample(self, world)
    }

    fn log(&mut self, _: &[Event], _: f64, _: &World) -> io::Result<()> {
        Ok(())
    }

    fn finish(mut self, _: &World) -> io::Result<()> {
        self.flush()
    }
}

struct EventLog<W>(W);

impl<W: Write> Exporter for EventLog<W> {
    fn sample(&mut self, _: &World) -> io::Result<()> {
        Ok(())
    }

    fn log(&mut self, events: &[Event], time: f64, world: &World) -> io::Result<()> {
        write_events(&mut self.0, events, time, world)
    }

    fn finish(mut self, _: &World) -> io::Result<()> {
        self.0.flush()
    }
}
