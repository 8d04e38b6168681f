//! Acting out a file in a world that simulates nothing.

use std::collections::BTreeMap;
use std::path::Path;

use theatrum_core::{
    Command, Damage, Error, EventKind, Fault, Handle, NewObject, ObjectKind, World,
};
use theatrum_geo::LatLon;

use super::contents::{Contents, Happening, Kind};
use super::motion::Motion;
use super::names::{MOST_BOOKMARKS, bookmarks, numbered};
use super::{reader, tags};
use crate::Bookmark;
use crate::exporter::DESTROYED;
use crate::spool::Spool;

/// Frames in a second, of which the first that is not too much work is taken.
const RATES: [f64; 4] = [10.0, 5.0, 2.0, 1.0];
/// Objects times frames: what takes some seconds.
const EASY_WORK: f64 = 3e6;
/// The seconds of all objects' lives together, which would take most of an hour to play.
const MOST_LIVES: f64 = 2e8;
const MOST_DAYS: f64 = 7.0;
/// A frame costs as much as so many objects.
const FRAME_WORK: f64 = 10.0;
/// Less than the millisecond that times are read to, and more than any error in a sum of them.
const SLACK: f64 = 1e-4;

/// Gives a world the objects, motion and events of an ACMI file.
pub struct Player {
    contents: Contents,
    spool: Spool<7>,
    rate: f64,
    place: LatLon,
    /// Where it is cut off. The recording tells of that, so that the viewer does too.
    pub(super) cut: Option<String>,
    pub(super) bookmarks: Vec<Bookmark>,
    /// The objects that are still to appear, with their times, the earliest last.
    awaited: Vec<(f64, u32)>,
    /// Those that are still to be removed, likewise.
    leaving: Vec<(f64, u32)>,
    handles: Vec<Option<Handle>>,
    moving: BTreeMap<Handle, Motion>,
    /// Changes that the world has not yet made.
    damage: BTreeMap<Handle, Damage>,
    events_told: usize,
    names: BTreeMap<String, u32>,
}

impl Player {
    /// Reads the whole file, and keeps its positions in a temporary one.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let mut spool = Spool::new()?;
        let mut contents = reader::read(path, Some(&mut spool))?;
        spool.flush()?;
        let (mut awaited, mut leaving, mut effects) = (Vec::new(), Vec::new(), 0);
        let (mut lives, mut place) = (0.0, None);
        let end = contents.span.map_or(0.0, |(_, last)| last);
        for (object, index) in contents.objects.iter().zip(0..) {
            let Some((first, last)) = object.track else { continue };
            if tags::object_type(&object.tags).is_none() {
                effects += 1;
                continue;
            }
            place.get_or_insert(LatLon::new(last[2], last[1]));
            awaited.push((first, index));
            leaving.extend(object.removed.map(|time| (time.max(first), index)));
            lives += (object.removed.unwrap_or(end) - first).max(0.0);
        }
        for list in [&mut awaited, &mut leaving] {
            list.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        }
        let remedy = "correct its times if they are wrong, or save a part of it from Tacview";
        let Some(place) = place else {
            let remedy = "`theatrum inspect` says what it holds, and what was skipped";
            return Err(Fault::new("this ACMI file gives no object a position", remedy));
        };
        if contents.seconds() > MOST_DAYS * 86_400.0 {
            let line = contents.latest_line.map(|line| format!(", up to line {line}"));
            let (seconds, line) = (contents.seconds(), line.unwrap_or_default());
            let cause =
                format!("it lasts {seconds} s{line}, which is past the limit of {MOST_DAYS} days");
            return Err(Fault::new(cause, remedy));
        } else if lives > MOST_LIVES {
            let cause =
                format!("its objects' lives add up to more than the limit of {MOST_LIVES} s");
            return Err(Fault::new(cause, remedy));
        }
        let cut =
            contents.is_cut_off.then(|| contents.notes.remove(0).replacen("this", "This", 1) + ".");
        let late_bookmarks = contents.bookmarks().skip(MOST_BOOKMARKS).count() as u64;
        let left_out = [
            (late_bookmarks, "the later bookmarks"),
            (effects, "decoys, debris and explosions"),
            (spool.too_late, "positions far out of time order"),
        ];
        let left_out = left_out.into_iter().filter(|(count, _)| *count > 0);
        contents
            .notes
            .extend(left_out.map(|(count, what)| format!("{what} are left out: {count}")));
        let work = lives + FRAME_WORK * contents.seconds();
        Ok(Self {
            rate: RATES.into_iter().find(|rate| rate * work <= EASY_WORK).unwrap_or(1.0),
            handles: vec![None; contents.objects.len()],
            place,
            cut,
            bookmarks: bookmarks(&contents),
            contents,
            spool,
            awaited,
            leaving,
            moving: BTreeMap::new(),
            damage: BTreeMap::new(),
            events_told: 0,
            names: BTreeMap::new(),
        })
    }

    /// What the file holds.
    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// The frames in a second that suit the file's size.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// How many frames it lasts.
    pub fn frames(&self) -> u64 {
        (((self.contents.seconds() - SLACK) * self.rate).ceil() as u64).max(1)
    }

    /// Where its first object ends up.
    pub fn a_place(&self) -> LatLon {
        self.place
    }

    /// Gives an empty world the objects that are there before its first frame has run.
    pub fn begin(&mut self, world: &mut World) -> Result<(), Error> {
        world.stop_simulating();
        let time = self.contents.origin();
        self.admit(world, time, time + world.dt() / 2.0)
    }

    /// Runs one frame, after which the world is as the file has it at that time.
    pub fn step(&mut self, world: &mut World) -> Result<(), Error> {
        let time = self.contents.origin() + (world.frame() + 1) as f64 / world.rate();
        let mut stopped = Vec::new();
        for (handle, motion) in &mut self.moving {
            motion.at(time, &mut self.spool)?.into_iter().for_each(|now| world.pose(*handle, now));
            stopped.extend(motion.is_over(time).then_some(*handle));
        }
        stopped.iter().for_each(|handle| _ = self.moving.remove(handle));
        self.admit(world, time, time + SLACK)?;

        // An event bears the time at which its frame starts, but a state is true at the frame's end.
        let is_last = world.frame() + 1 >= self.frames();
        let is_due = |at: f64| at < time - SLACK || is_last;
        let is_told = |event: &&Happening| match event.kind {
            Kind::Damage(damage) if damage != Damage::Destroyed => is_due(event.time - 2.0 * SLACK),
            _ => is_due(event.time),
        };
        let events = std::mem::take(&mut self.contents.events);
        for event in events[self.events_told..].iter().take_while(is_told) {
            self.tell(event, world);
            self.events_told += 1;
        }
        self.contents.events = events;
        for (handle, damage) in std::mem::take(&mut self.damage) {
            world.set(handle, damage)?;
        }
        while let Some((_, index)) = self.leaving.pop_if(|(at, _)| is_due(*at)) {
            if let Some(handle) = self.handles[index as usize] {
                self.moving.remove(&handle);
                world.apply(Command::remove(handle))?;
            }
        }
        world.step()
    }

    /// Creates the objects that appear before `until`, as they are at `time`.
    fn admit(&mut self, world: &mut World, time: f64, until: f64) -> Result<(), Error> {
        while let Some((_, index)) = self.awaited.pop_if(|(first, _)| *first <= until) {
            let object = &self.contents.objects[index as usize];
            let mut motion = Motion::new(self.spool.take(index as usize));
            let now = motion.at(time, &mut self.spool)?;
            let Some((now, object_type)) = now.zip(tags::object_type(&object.tags)) else {
                continue;
            };

            let label = object.label().replace(char::is_control, " ");
            let name = numbered(&label, &mut self.names);
            let mut request =
                NewObject::new(object_type).at(now.geodetic()).name(name).force(object.force());
            request = request.attitude(now.attitude());
            let sizes = ["length", "width", "height"].into_iter().zip(object.size);
            for (key, metres) in sizes.filter(|_| object_type.kind() == ObjectKind::Static) {
                if let Some(metres) = metres {
                    request = request.set(&format!("components.structure.{key}"), metres);
                }
            }
            let handle = world.create(request)?;
            self.handles[index as usize] = Some(handle);
            if object_type.kind() == ObjectKind::Entity {
                world.pose(handle, now);
                self.moving.insert(handle, motion);
            }
            let is_munition = object_type.fields()[0] == 2;
            if let Some(shooter) = self.handle(object.parent).filter(|_| is_munition) {
                let mut shot = EventKind::FIRED.of(shooter);
                shot.at(now.position).reason(label);
                world.relate([shot]);
            }
        }
        Ok(())
    }

    fn handle(&self, object: Option<u32>) -> Option<Handle> {
        self.handles[object? as usize]
    }

    fn tell(&mut self, event: &Happening, world: &mut World) {
        let (object, other) = (self.handle(event.object), self.handle(event.other));
        let words = Some(&*event.text).filter(|text| !text.is_empty());
        let (kind, reason, other) = match event.kind {
            Kind::Bookmark => return,
            Kind::Message => (EventKind::COMMENT, words, other),
            Kind::TakenOff => (EventKind::new("taken-off"), words, other),
            Kind::Landed => (EventKind::new("landed"), words, other),
            Kind::Shot(true) => (EventKind::DETONATED, Some("hit"), other),
            Kind::Shot(false) => (EventKind::DETONATED, Some("no hit"), None),
            Kind::Damage(damage) => {
                let Some(victim) = object.and_then(|object| world.get(object)) else { return };
                let before = self.damage.insert(victim.handle(), damage);
                match damage {
                    _ if damage <= before.or(victim.get().copied()).unwrap_or_default() => return,
                    Damage::Destroyed => (DESTROYED, None, other),
                    _ => (EventKind::new("damaged"), Some(damage.name()), other),
                }
            }
        };
        let target = self.handle(event.other).and_then(|target| world.get(target));
        let place = target.filter(|_| kind == EventKind::DETONATED).map(|target| target.position());
        let mut told = kind.of(object.unwrap_or(Handle::NOBODY));
        (told.other, told.reason) = (other, reason.map(|reason| reason.to_owned().into()));
        place.into_iter().for_each(|place| _ = told.at(place));
        world.relate([told]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lives_add_up_to_200_million_seconds() {
        let open = |seconds: u32| {
            let jets = (1..=400).map(|id| format!("{id:x},T=1|2|300,Type=Air+FixedWing\n"));
            let text = format!(
                "FileType=text/acmi/tacview\nFileVersion=2.2\n#0\n{}#{seconds}\n1,T=1|2|400\n",
                jets.collect::<String>()
            );
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            Player::open(file.path()).map(drop)
        };
        open(500_000).unwrap();
        assert!(open(500_001).unwrap_err().cause().contains("limit of 200000000 s"));
    }
}
