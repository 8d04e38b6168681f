//! Reading the current frame.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use theatrum::geo::{Geodetic, Position, SightPoint, Spot};
use theatrum::physics::{JointKind, Joints, Physical, Readings};
use theatrum::{Error, Fault, Object, ObjectKind, Refresh, Relation, Value, WorldView, json};
use theatrum_core::value;

use crate::arrays::{Selection, numbers_of, to_bytes};
use crate::behaviour::Parcel;
use crate::errors::Outcome;
use crate::fields::{self, Field};
use crate::hands::Hands;
use crate::home::Home;
use crate::loan::Loan;
use crate::notices::Notices;
use crate::predicates::{self, List};
use crate::space::{self, Volume, sound};
use crate::values::{self, Handle};

#[pyclass(module = "theatrum._native", frozen)]
pub struct View(Source);

enum Source {
    Home(Arc<Home>, Notices),
    Loan(Loan),
}

impl View {
    pub fn at_home(home: Arc<Home>, notices: Notices) -> Self {
        Self(Source::Home(home, notices))
    }

    pub fn on_loan(loan: Loan) -> Self {
        Self(Source::Loan(loan))
    }

    fn read<R>(&self, py: Python<'_>, work: impl FnOnce(&WorldView) -> Outcome<R>) -> Outcome<R> {
        match &self.0 {
            Source::Home(home, _) => work(&home.visit(py)?.simulation),
            Source::Loan(loan) => loan.read(work),
        }
    }

    fn object<R>(
        &self,
        py: Python<'_>,
        Handle(handle): Handle,
        work: impl FnOnce(Object<'_>, &WorldView) -> Outcome<R>,
    ) -> Outcome<R> {
        self.read(py, |world| work(world.get(handle).ok_or(Error::StaleHandle)?, world))
    }

    /// Runs predicates, which may need the interpreter on other threads, and raises their exceptions.
    fn ask<R: Send>(
        &self,
        predicate: &Bound<'_, PyAny>,
        work: impl FnOnce(theatrum::Predicate, &WorldView) -> Result<R, Error> + Send,
    ) -> Outcome<R> {
        let notices = if let Source::Home(_, notices) = &self.0 { Some(notices) } else { None };
        let (py, predicate) = (predicate.py(), predicates::read(predicate, notices, 0)?);
        self.read(py, |world| {
            let had_failed = world.failure().is_some();
            let answer = py.detach(|| work(predicate, world))?;
            if let Some(notice) = notices.and_then(Notices::take_exception) {
                notice.open(py)?;
            }
            world
                .failure()
                .filter(|_| !had_failed)
                .map_or(Ok(answer), |error| Err(error.clone().into()))
        })
    }

    /// A predicate that used a list could come to wait for itself.
    fn check_may_list(&self) -> Outcome {
        if let Source::Loan(loan) = self.0 { loan.act(|_| Ok(())) } else { Ok(()) }
    }
}

#[pymethods]
impl View {
    fn about<'py>(&self, py: Python<'py>, key: &str) -> Outcome<Bound<'py, PyAny>> {
        let answer = self.read(py, |world| {
            let centre = world.surface().centre();
            Ok(match key {
                "name" => json!(world.name()),
                "start" => json!(world.start().to_string()),
                "frame" => json!(world.frame()),
                "time" => json!(world.time()),
                "rate" => json!(world.rate()),
                "seed" => json!(world.seed()),
                "len" => json!(world.len()),
                "ending" => json!(world.ending()),
                "centre" => json!({ "lat": centre.lat, "lon": centre.lon }),
                "signals" => json!(Vec::from_iter(world.signals())),
                "roster" => json!(world.roster_version()),
                _ => Value::Null,
            })
        })?;
        values::plain(py, &answer)
    }

    fn frames_in(&self, py: Python<'_>, seconds: &Bound<'_, PyAny>) -> Outcome<u64> {
        let theatrum::geo::Seconds(seconds) = values::read(seconds)?;
        if seconds < 0.0 {
            return Err(Fault::new("time cannot go back", "resume a checkpoint for that").into());
        }
        self.read(py, |world| Ok(world.frames_in(seconds)))
    }

    /// By UUID, name or network identity.
    fn lookup(&self, py: Python<'_>, key: &str, must_exist: bool) -> Outcome<Option<Handle>> {
        self.read(py, |world| {
            let found = world.lookup(key).or_else(|| world.by_network_id(key.parse().ok()?));
            let found = if found.is_none() && must_exist { Some(world.find(key)?) } else { found };
            Ok(found.map(|object| Handle(object.handle())))
        })
    }

    fn exists(&self, py: Python<'_>, handle: Handle) -> Outcome<bool> {
        self.read(py, |world| Ok(world.get(handle.0).is_some()))
    }

    fn field(&self, py: Python<'_>, handle: Handle, name: &str) -> Outcome<Parcel> {
        self.read(py, |world| match world.get(handle.0) {
            Some(object) => Ok(Parcel(fields::describe(object, world, name))),
            None => {
                let remembered = world.name_of(handle.0).filter(|_| name == "name");
                Ok(Parcel(remembered.ok_or(Error::StaleHandle)?.into()))
            }
        })
    }

    fn component(
        &self,
        py: Python<'_>,
        handle: Handle,
        name: &str,
        instance: u16,
    ) -> Outcome<Parcel> {
        self.object(py, handle, |object, world| {
            Ok(Parcel(world.component_named(object, (name, instance))?.unwrap_or_default()))
        })
    }

    /// Those of each object, end to end, and how many each has.
    fn readings<'py>(
        &self,
        py: Python<'py>,
        objects: &Selection,
        sensor: &str,
    ) -> Outcome<(Bound<'py, PyBytes>, usize)> {
        let (none, mut all, mut width) = (Readings::default(), Vec::new(), None);
        self.read(py, |world| {
            for handle in &objects.handles {
                let object = world.get(*handle).ok_or(Error::StaleHandle)?;
                let values = object.get().unwrap_or(&none).find(sensor)?;
                if *width.get_or_insert(values.len()) != values.len() {
                    let cause = format!("{:?} has another number of readings", object.name());
                    return Err(Fault::new(cause, "ask for like robots together").into());
                }
                all.extend(values);
            }
            Ok(())
        })?;
        Ok((to_bytes(py, &all, f64::to_ne_bytes)?, width.unwrap_or(0)))
    }

    fn contacts(&self, py: Python<'_>, handle: Handle) -> Outcome<Selection> {
        self.object(py, handle, |object, world| {
            Ok(Selection::of(crate::senses::contacts(object, world)))
        })
    }

    fn joint(&self, py: Python<'_>, handle: Handle, name: &str) -> Outcome<Option<[Vec<f64>; 2]>> {
        self.object(py, handle, |object, world| {
            let names = || object.get::<Joints>().into_iter().flat_map(Joints::names);
            if !names().any(|known| known == name) {
                return Err(Fault::unknown("joint", name, names()).into());
            }
            Ok(world.joint(handle.0, name).map(|joint| {
                let axes = match joint.kind {
                    JointKind::Fixed => 0,
                    JointKind::Ball => 3,
                    _ => 1,
                };
                [joint.position, joint.speed].map(|all| all.to_array()[..axes].to_vec())
            }))
        })
    }

    fn parent(&self, handle: Handle, relation: &Bound<'_, PyAny>) -> Outcome<Option<Handle>> {
        let (py, relation): (_, Relation) = (relation.py(), values::read(relation)?);
        self.object(py, handle, |object, _| Ok(object.parent(relation).map(Handle)))
    }

    fn children(&self, handle: Handle, relation: &Bound<'_, PyAny>) -> Outcome<Selection> {
        let (py, relation): (_, Relation) = (relation.py(), values::read(relation)?);
        self.object(py, handle, |_, world| Ok(Selection::of(world.children(handle.0, relation))))
    }

    fn objects(&self, kind: &Bound<'_, PyAny>) -> Outcome<Selection> {
        let (py, kind): (_, Option<ObjectKind>) = (kind.py(), values::read(kind)?);
        let is_wanted = |object: &Object<'_>| kind.is_none_or(|kind| kind == object.kind());
        self.read(py, |world| Ok(Selection::of(world.objects().filter(is_wanted))))
    }

    fn filter(&self, objects: &Selection, predicate: &Bound<'_, PyAny>) -> Outcome<Selection> {
        self.ask(predicate, |predicate, world| {
            let mut passed = Vec::new();
            for object in objects.handles.iter().filter_map(|handle| world.get(*handle)) {
                passed.extend(world.test(&predicate, object)?.then_some(object));
            }
            Ok(Selection::of(passed))
        })
    }

    fn column<'py>(
        &self,
        py: Python<'py>,
        objects: &Selection,
        name: &str,
    ) -> Outcome<Bound<'py, PyBytes>> {
        let field: Field = value::read(&name.into())?;
        self.read(py, |world| {
            Ok(PyBytes::new_with(py, objects.handles.len() * field.width() * 8, |out| {
                objects.write(field, world, out);
                Ok(())
            })?)
        })
    }

    fn texts(&self, py: Python<'_>, objects: &Selection, name: &str) -> Outcome<Parcel> {
        self.read(py, |world| {
            let text = |handle| world.get(handle).map(|it| fields::describe(it, world, name));
            Ok(Parcel(objects.handles.iter().map(|handle| text(*handle)).collect()))
        })
    }

    fn list(&self, predicate: &Bound<'_, PyAny>, every: Option<f64>) -> Outcome<List> {
        self.check_may_list()?;
        let refresh = every.map_or(Refresh::OnArrival, Refresh::Every);
        let list = self.ask(predicate, |predicate, world| {
            // It is filled when it is first read.
            world.list_with(predicate, refresh).inspect(|list| _ = list.len(world))
        })?;
        if let Source::Loan(loan) = self.0 {
            loan.act(|actor| {
                let held = &mut actor.memory().lists;
                held.extend(
                    (!held.iter().any(|it| it.is_shared_with(&list))).then(|| list.clone()),
                );
                Ok(())
            })?;
        }
        Ok(List(list))
    }

    fn members(&self, py: Python<'_>, list: &List) -> Outcome<Selection> {
        self.check_may_list()?;
        self.read(py, |world| Ok(Selection::of(list.0.objects(world))))
    }

    fn count(&self, py: Python<'_>, list: &List) -> Outcome<usize> {
        self.check_may_list()?;
        self.read(py, |world| Ok(list.0.len(world)))
    }

    fn within(&self, region: &Bound<'_, PyAny>) -> Outcome<Selection> {
        let volume: Volume = values::read(region)?;
        self.read(region.py(), |world| Ok(Selection::of(world.within(&volume.region(world)))))
    }

    fn line_of_sight(&self, ends: &Bound<'_, PyAny>) -> Outcome<bool> {
        let (py, ends): (_, [Position; 2]) = (ends.py(), values::read(ends)?);
        self.read(py, |world| {
            let [from, to] = ends.map(|end| SightPoint::from(end.resolve(world.surface())));
            sound(world.line_of_sight(&from, &to), world)
        })
    }

    fn spot(&self, at: &Bound<'_, PyAny>) -> Outcome<(f64, f64, f64, f64, f64, String)> {
        let (py, at): (_, Position) = (at.py(), values::read(at)?);
        self.read(py, |world| {
            let Geodetic { at, .. } = at.resolve(world.surface());
            let Spot { height, slope_east, slope_north, cover, .. } = world.surface().spot(at);
            let cover = format!("{cover:?}").to_lowercase();
            sound((at.lat, at.lon, height, slope_east, slope_north, cover), world)
        })
    }

    /// Takes a latitude and a longitude for each.
    fn heights<'py>(&self, places: &Bound<'py, PyAny>) -> Outcome<Bound<'py, PyBytes>> {
        let (py, places) = (places.py(), space::places(&numbers_of(places, "positions")?)?);
        let mut spots = vec![Spot::default(); places.len()];
        self.read(py, |world| {
            py.detach(|| world.surface().spots(&places, &mut spots));
            sound((), world)
        })?;
        Ok(to_bytes(py, &spots, |spot| spot.height.to_ne_bytes())?)
    }

    /// What the behaviour that has this view on loan acts through.
    fn hands(&self) -> Option<Hands> {
        if let Source::Loan(loan) = self.0 { Some(Hands(loan)) } else { None }
    }
}
