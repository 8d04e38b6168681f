//! What moving, turning and reshaping do to the text.

use theatrum_core::value::{self, Table, Value, json, same_key};
use theatrum_core::{Fault, Object, ObjectKind, Shape, Vertex};
use theatrum_data::script::{Listing, position_at, shift};
use theatrum_geo::{Height, LatLon, Position};

use super::poses::{Goal, Motion, Pose, carrier, with_members};
use super::revising::{Revision, set};

impl Revision<'_> {
    pub fn relocate(&mut self, goal: Goal) -> Result<(), Fault> {
        let (start, name) = (self.start, self.object.name());
        if let Some(carrier) = carrier(self.object, start) {
            let cause =
                format!("{name:?} starts on {:?}, which decides where it is", carrier.name());
            return Err(Fault::new(cause, "move that, or take the link out of this one's text"));
        }
        let motion = Motion::of(self.object, goal, start);
        if self.object.get::<Shape>().is_some()
            && self.listing().list != "entity"
            && goal.heading.is_some()
        {
            return Err(Fault::new(format!("{name:?} has no heading"), "move its points"));
        } else if matches!(self.object.kind(), ObjectKind::Route | ObjectKind::Area) {
            let (keys, centre) = (self.shape_keys()?, start.surface().centre());
            for (_, line) in
                keys.iter_mut().filter(|(key, _)| same_key(key, "points") || same_key(key, "holes"))
            {
                carry_line(line, &motion, centre)?;
            }
            return Ok(());
        }
        for (object, listing) in self.listed(with_members(self.object, start)) {
            if carrier(object, start).is_some() {
                continue;
            }
            let at = object.kinematics().geodetic().at;
            if motion.carry(at).distance_to(at) > 0.001 || goal.height != Height::Surface {
                self.put_at(object, listing, motion.carry(at), goal.height)?;
            }
            if goal.heading.is_some() {
                self.face(listing, motion.heading(object, start))?;
            }
        }
        Ok(())
    }

    pub fn face(&mut self, listing: Listing, heading: f64) -> Result<(), Fault> {
        let heading = if heading.fract() == 0.0 { json!(heading as u32) } else { json!(heading) };
        self.draft.keys(listing).map(|keys| set(keys, "heading", heading))
    }

    /// Writes an object's `at` as a position, whatever decided it before.
    pub fn put_at(
        &mut self,
        object: Object<'_>,
        listing: Listing,
        to: LatLon,
        height: Height,
    ) -> Result<(), Fault> {
        let (start, keys) = (self.start, self.draft.keys(listing)?);
        let written = value::entry(keys, "at").cloned().unwrap_or_default();
        let is_name = written.as_str().is_some_and(|name| start.by_name(name).is_some());
        let is_geocentric = written.as_object().is_some_and(|at| value::entry(at, "x").is_some());
        let is_parameter = written.as_str().is_some_and(|text| text.starts_with('$'));
        let mut at = written;
        if at.is_null() || is_name || is_geocentric || is_parameter {
            at = position_at(to, Pose::of(object, start).at.height());
        }
        shift(&mut at, to, height, start.surface().centre());
        keys.retain(|key, _| !same_key(key, "file") && !same_key(key, "feature"));
        set(keys, "at", at);
        Ok(())
    }

    /// The keys of a route or an area, with its points written out if a file or a parameter gave them.
    fn shape_keys(&mut self) -> Result<&mut Table, Fault> {
        let (object, listing) = (self.object, self.listing());
        let shape = object.get::<Shape>().filter(|_| ["route", "area"].contains(&listing.list));
        let shape = shape.ok_or_else(|| {
            Fault::new(format!("{:?} is not a route or an area", object.name()), "use `move`")
        })?;
        let keys = self.draft.keys(listing)?;
        let is_plain = value::optional::<Vec<Position>>(keys, "points")
            .is_ok_and(|points| points.is_some())
            && value::optional::<Vec<Vec<Position>>>(keys, "holes").is_ok();
        if !is_plain {
            let point = |Vertex { place, has_altitude }: &Vertex| {
                position_at(
                    place.at,
                    if *has_altitude { Height::AboveSea(place.alt) } else { Height::Surface },
                )
            };
            let line = |points: &Vec<Vertex>| points.iter().map(point).collect::<Value>();
            keys.retain(|key, _| !same_key(key, "file") && !same_key(key, "feature"));
            set(keys, "points", line(&shape.points));
            if !shape.holes.is_empty() {
                set(keys, "holes", shape.holes.iter().map(line).collect());
            }
        }
        Ok(keys)
    }

    pub fn reshape(
        &mut self,
        index: usize,
        to: Option<Position>,
        is_new: bool,
    ) -> Result<(), Fault> {
        let (centre, keys) = (self.start.surface().centre(), self.shape_keys()?);
        let mut points: Vec<Value> = value::optional(keys, "points")?.unwrap_or_default();
        let last = points.len() - usize::from(!is_new);
        if index > last {
            let remedy = format!("give a number from 0 to {last}");
            return Err(Fault::new(format!("there is no point {index}"), remedy).under("point"));
        }
        match to {
            None if is_new => return Err(Fault::missing("to", "say where the new point goes")),
            None => drop(points.remove(index)),
            Some(to) => {
                if is_new {
                    // It is written as its neighbour is, and at that height.
                    points.insert(index, points[index.saturating_sub(1)].clone());
                }
                shift_point(&mut points[index], to.lat_lon(centre), to.height(), centre)?;
            }
        }
        set(keys, "points", points.into());
        Ok(())
    }
}

fn carry_line(line: &mut Value, motion: &Motion, centre: LatLon) -> Result<(), Fault> {
    if let Value::Array(points) = line {
        return points.iter_mut().try_for_each(|point| carry_line(point, motion, centre));
    }
    let to = motion.carry(value::read::<Position>(line)?.lat_lon(centre));
    shift_point(line, to, motion.height, centre)
}

fn shift_point(point: &mut Value, to: LatLon, height: Height, centre: LatLon) -> Result<(), Fault> {
    let is_geocentric = point.as_object().is_some_and(|at| value::entry(at, "x").is_some());
    let is_lost = is_geocentric && height == Height::Surface;
    let height = if is_lost { value::read::<Position>(point)?.height() } else { height };
    shift(point, to, height, centre);
    Ok(())
}
