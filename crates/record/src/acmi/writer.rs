//! A run as ACMI 2.2 text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use theatrum_core::{
    Damage, Event, EventKind, Handle, Object, ObjectKind, Relation, Shape, Structure, World,
};

use super::container::SIGNATURE;
use super::known::{Known, transform};
use super::syntax::escaped;
use super::tags;
use crate::exporter::{Cadence, DESTROYED, Exporter, is_notable, leaving, sentence};
use crate::{Bookmark, rounded};

/// Writes what has changed at regular times, and creations, removals and events when they happen.
pub(crate) struct Writer<W: Write> {
    out: W,
    cadence: Cadence,
    /// The earliest last.
    bookmarks: Vec<Bookmark>,
    /// What follows the last sample. It waits, since the next may have something to add to that one.
    lines: Vec<u8>,
    /// The time that the last of those lines is at.
    time: f64,
    sampled_frame: Option<u64>,
    ids: u64,
    known: BTreeMap<Handle, Known>,
    routes: BTreeMap<Handle, (Shape, std::ops::Range<u64>)>,
}

impl<W: Write> Writer<W> {
    /// Writes the header. Samples will be `every` so many simulated seconds.
    pub fn new(
        mut out: W,
        every: f64,
        mut bookmarks: Vec<Bookmark>,
        world: &World,
    ) -> io::Result<Self> {
        writeln!(out, "\u{feff}{SIGNATURE}\nFileVersion=2.2\n0,ReferenceTime={}", world.start())?;
        writeln!(out, "0,DataSource=Theatrum\n0,Title={}", escaped(world.name()))?;
        bookmarks.sort_by(|a, b| b.time.total_cmp(&a.time));
        Ok(Self {
            out,
            cadence: Cadence::new(every),
            bookmarks,
            lines: Vec::new(),
            time: f64::MIN,
            sampled_frame: None,
            ids: 0,
            known: BTreeMap::new(),
            routes: BTreeMap::new(),
        })
    }

    /// Starts a time frame, unless the file has got that far.
    fn reach(&mut self, time: f64) -> io::Result<()> {
        let time = rounded(time, 4);
        if time <= self.time {
            return Ok(());
        }
        self.time = time;
        writeln!(self.lines, "#{time}")
    }

    fn write_bookmarks(&mut self, until: f64) -> io::Result<()> {
        while let Some(mark) = self.bookmarks.pop_if(|mark| mark.time <= until) {
            self.reach(mark.time)?;
            writeln!(self.lines, "0,Event=Bookmark|{}", event_text(&mark.name))?;
        }
        Ok(())
    }

    fn write_sample(&mut self, world: &World) -> io::Result<()> {
        self.sampled_frame = Some(world.frame());
        self.reach(world.time())?;
        world.objects().try_for_each(|object| self.see(object, world))?;
        self.out.write_all(&self.lines)?;
        self.lines.clear();
        Ok(())
    }

    fn see(&mut self, object: Object<'_>, world: &World) -> io::Result<()> {
        let (handle, size) = (object.handle(), object.get::<Structure>());
        match object.kind() {
            _ if crate::tracks::is_tracked(object) => {}
            _ if !object.is_drawn() => return Ok(()),
            ObjectKind::Route => return self.see_route(object),
            ObjectKind::Waypoint => {}
            ObjectKind::Static if size.is_some_and(|size| size.height.0 > 0.0) => {}
            _ => return Ok(()),
        }
        let (now, mut line) = (transform(object), Vec::new());
        let object_type = object.identity().object_type();
        let is_new = !self.known.contains_key(&handle);
        let known = self.known.entry(handle).or_insert_with(|| {
            self.ids += 1;
            let (name, group, damage) = Default::default();
            let (transform, is_munition) = ([f64::NAN; 6], object_type.fields()[0] == 2);
            Known { id: self.ids, transform, name, group, damage, is_munition, is_resting: false }
        });
        let is_resting = known.transform == now;
        if std::mem::replace(&mut known.is_resting, is_resting) && !is_resting {
            // Readers interpolate, so without this it would creep all the while that it stood.
            writeln!(self.out, "{:x},T={}|||||", known.id, known.transform[0])?;
        }
        known.write_move(now, &mut line)?;
        if is_new {
            write!(line, ",Type={},{}", tags::tags(object_type), tags::side(object.force()))?;
            if let Some(size) = size {
                let [length, width, height] =
                    [size.length, size.width, size.height].map(|size| rounded(size.0, 2));
                write!(line, ",Length={length},Width={width},Height={height}")?;
            }
        }
        let unit = object.parent(Relation::Echelon).and_then(|unit| world.name_of(unit));
        let texts = [
            ("Name", &mut known.name, object.name()),
            ("Group", &mut known.group, unit.unwrap_or_default()),
        ];
        for (key, before, now) in texts.into_iter().filter(|(_, before, now)| before != now) {
            write!(line, ",{key}={}", escaped(now))?;
            now.clone_into(before);
        }
        known.write_damage(object.get().copied().unwrap_or_default(), &mut line)?;
        known.write_line(&line, &mut self.lines)
    }

    /// A route is a chain of waypoints, which is replaced when it changes.
    fn see_route(&mut self, route: Object<'_>) -> io::Result<()> {
        let written = self.routes.get(&route.handle()).map(|(shape, _)| shape);
        let Some(shape) = route.get::<Shape>().filter(|shape| written != Some(shape)) else {
            return Ok(());
        };
        self.remove(route.handle())?;
        let ids = self.ids + 1..self.ids + 1 + shape.points.len() as u64;
        self.ids = ids.end - 1;
        let (name, side) = (escaped(route.name()), tags::side(route.force()));
        for (id, vertex) in ids.clone().zip(&shape.points) {
            let (at, alt, number) =
                (vertex.place.at, rounded(vertex.place.alt, 2), id - ids.start + 1);
            let [lon, lat] = [at.lon, at.lat].map(|degrees| rounded(degrees, 7));
            write!(
                self.lines,
                "{id:x},T={lon}|{lat}|{alt},Type={},{side},Name={name} {number}",
                tags::WAYPOINT
            )?;
            if id < self.ids {
                write!(self.lines, ",Next={:x}", id + 1)?;
            }
            writeln!(self.lines)?;
        }
        self.routes.insert(route.handle(), (shape.clone(), ids));
        Ok(())
    }

    fn remove(&mut self, object: Handle) -> io::Result<()> {
        for id in self.routes.remove(&object).into_iter().flat_map(|(_, ids)| ids) {
            writeln!(self.lines, "-{id:x}")?;
        }
        let Some(known) = self.known.remove(&object) else { return Ok(()) };
        if !known.is_munition && known.damage != Damage::Destroyed {
            // Tacview takes any other removal for a loss.
            writeln!(self.lines, "0,Event=LeftArea|{:x}|", known.id)?;
        }
        writeln!(self.lines, "-{:x}", known.id)
    }

    fn write_event(&mut self, event: &Event, world: &World) -> io::Result<()> {
        let victim = self.known.get(&event.object).filter(|_| event.kind == DESTROYED);
        write!(self.lines, "0,Event={}|", if victim.is_some() { "Destroyed" } else { "Message" })?;
        let objects = [Some(event.object), event.other].into_iter();
        for known in objects.map_while(|object| self.known.get(&object?)) {
            write!(self.lines, "{:x}|", known.id)?;
        }
        writeln!(self.lines, "{}", event_text(&sentence(event, world)))?;
        if let Some(known) = self.known.get_mut(&event.object).filter(|_| event.kind == DESTROYED) {
            let mut line = Vec::new();
            known.write_damage(Damage::Destroyed, &mut line)?;
            known.write_line(&line, &mut self.lines)?;
        }
        Ok(())
    }
}

impl<W: Write> Exporter for Writer<W> {
    fn sample(&mut self, world: &World) -> io::Result<()> {
        self.write_bookmarks(world.time())?;
        if self.cadence.is_due(world) {
            return self.write_sample(world);
        }
        leaving(world).try_for_each(|object| {
            self.reach(world.time())?;
            self.see(object, world)
        })
    }

    fn log(&mut self, events: &[Event], time: f64, world: &World) -> io::Result<()> {
        let of_kind = |kind| events.iter().filter(move |event| event.kind == kind);
        for event in events.iter().filter(|event| is_notable(event)) {
            self.reach(time)?;
            self.write_event(event, world)?;
        }
        for event in of_kind(EventKind::REMOVED) {
            self.reach(time)?;
            self.remove(event.object)?;
        }
        self.write_bookmarks(world.time())?;
        for object in of_kind(EventKind::CREATED).filter_map(|event| world.get(event.object)) {
            if !self.known.contains_key(&object.handle()) {
                self.reach(world.time())?;
                self.see(object, world)?;
            }
        }
        for shot in of_kind(EventKind::FIRED) {
            let id = |object| Some(self.known.get(&object?)?.id);
            let munition = shot.round().and_then(|round| round.projectile);
            if let Some((munition, shooter)) = id(munition).zip(id(Some(shot.object))) {
                writeln!(self.lines, "{munition:x},Parent={shooter:x}")?;
            }
        }
        Ok(())
    }

    fn finish(mut self, world: &World) -> io::Result<()> {
        if self.sampled_frame != Some(world.frame()) {
            self.write_sample(world)?;
        }
        self.out.write_all(&self.lines)?;
        self.out.flush()
    }
}

/// A bar has no escape, and what stands before one is taken for an id.
fn event_text(text: &str) -> String {
    escaped(&text.replace('|', "¦"))
}
