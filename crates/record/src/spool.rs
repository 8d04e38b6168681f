//! Many objects' samples, taken in by time and read back by object, through a temporary file.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use theatrum_core::Fault;

/// So many samples wait in memory.
const MOST_WAITING: usize = 250_000;
/// A cursor reads so many at once.
const BATCH: u64 = 32;

/// A sample is `N` numbers, of which the first is its time.
pub(crate) struct Spool<const N: usize> {
    file: File,
    written: u64,
    waiting: Vec<(usize, [f64; N])>,
    tracks: Vec<Track>,
    /// How many samples came after later ones of their track had been written, and were dropped.
    pub too_late: u64,
}

#[derive(Clone, Default)]
struct Track {
    /// Where its samples are in the file, counted in samples.
    runs: Vec<Range<u64>>,
    latest: Option<f64>,
}

/// What is still to be read of one track.
pub(crate) struct Cursor<const N: usize> {
    runs: VecDeque<Range<u64>>,
    read: VecDeque<[f64; N]>,
}

impl<const N: usize> Spool<N> {
    pub fn new() -> Result<Self, Fault> {
        let file = tempfile::tempfile().map_err(no_room)?;
        Ok(Self { file, written: 0, waiting: Vec::new(), tracks: Vec::new(), too_late: 0 })
    }

    /// Of a track's samples with one time, the last counts.
    pub fn push(&mut self, track: usize, sample: [f64; N]) -> Result<(), Fault> {
        self.waiting.push((track, sample));
        if self.waiting.len() < MOST_WAITING { Ok(()) } else { self.flush() }
    }

    /// Comes after the last `push`, and before the first `take`.
    pub fn flush(&mut self) -> Result<(), Fault> {
        self.waiting.sort_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
        let count = self.waiting.last().map_or(0, |(track, _)| track + 1);
        self.tracks.resize(count.max(self.tracks.len()), Track::default());
        let mut out = BufWriter::new(&self.file);
        for same in self.waiting.chunk_by(|a, b| a.0 == b.0 && a.1[0] == b.1[0]) {
            let (track, sample) = &same[same.len() - 1];
            let track = &mut self.tracks[*track];
            if track.latest.is_some_and(|latest| sample[0] < latest) {
                self.too_late += 1;
                continue;
            }
            track.latest = Some(sample[0]);
            out.write_all(sample.map(f64::to_le_bytes).as_flattened()).map_err(no_room)?;
            match track.runs.last_mut().filter(|run| run.end == self.written) {
                Some(run) => run.end += 1,
                None => track.runs.push(self.written..self.written + 1),
            }
            self.written += 1;
        }
        self.waiting.clear();
        out.flush().map_err(no_room)
    }

    /// A track can be read once.
    pub fn take(&mut self, track: usize) -> Cursor<N> {
        let runs = self.tracks.get_mut(track).map(std::mem::take).unwrap_or_default().runs;
        Cursor { runs: runs.into(), read: VecDeque::new() }
    }

    pub fn next(&mut self, cursor: &mut Cursor<N>) -> Result<Option<[f64; N]>, Fault> {
        if let Some(run) = cursor.runs.front_mut().filter(|_| cursor.read.is_empty()) {
            let count = BATCH.min(run.end - run.start);
            let mut numbers = vec![[0; 8]; N * count as usize];
            self.file.seek(SeekFrom::Start(run.start * 8 * N as u64)).map_err(no_room)?;
            self.file.read_exact(numbers.as_flattened_mut()).map_err(no_room)?;
            let samples = numbers.as_chunks::<N>().0.iter();
            cursor.read.extend(samples.map(|sample| sample.map(f64::from_le_bytes)));
            run.start += count;
            if run.is_empty() {
                cursor.runs.pop_front();
            }
        }
        Ok(cursor.read.pop_front())
    }
}

/// The fault of a temporary file.
pub(crate) fn no_room(cause: impl Display) -> Fault {
    let cause =
        format!("cannot use a temporary file in {}: {cause}", std::env::temp_dir().display());
    Fault::new(cause, "free some space there, or set TMPDIR (on Windows, TMP) to another folder")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tracks_come_back_whole_and_in_order_across_flushes() {
        let mut spool = Spool::<2>::new().unwrap();
        for hundred in 0..3 {
            for time in (100 * hundred..100 * hundred + 100).rev().map(f64::from) {
                for track in [2, 0] {
                    spool.push(track, [time, -1.0]).unwrap();
                    spool.push(track, [time, time + track as f64]).unwrap();
                }
            }
            spool.flush().unwrap();
        }
        spool.push(0, [5.5, 0.0]).unwrap();
        spool.flush().unwrap();
        assert_eq!(spool.too_late, 1);
        for (track, count) in [(2, 300), (1, 0), (0, 300), (7, 0)] {
            let mut cursor = spool.take(track);
            let found: Vec<_> = std::iter::from_fn(|| spool.next(&mut cursor).unwrap()).collect();
            let wanted = (0..count).map(f64::from).map(|time| [time, time + track as f64]);
            assert_eq!(found, wanted.collect::<Vec<_>>());
        }
    }
}
