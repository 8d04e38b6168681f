//! A sensor that sees every entity within its range and field of view that is not hidden, with no element
//! of chance.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use theatrum_core::{
    Behaviour, Fault, Force, Handle, Init, Object, Page, Part, Region, Tick, WorldView,
};
use theatrum_geo::prefetch;
use theatrum_geo::{Angle, Length, Lookout, Seconds};

use super::{Contacts, Sector, conclude_scan};
use crate::checks;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settings {
    range: Length,
    /// The whole width, centred on the heading. There is no limit up or down.
    field_of_view: Angle,
    period: Seconds,
    /// Of the sensor above its object.
    height: Length,
    /// Of the point that it looks for above each target.
    target_height: Length,
    line_of_sight: bool,
    /// The forces that it reports, if not all.
    forces: Option<Vec<Force>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            range: Length(1000.0),
            field_of_view: Angle(360.0),
            period: Seconds(1.0),
            height: Length(2.0),
            target_height: Length(2.0),
            line_of_sight: true,
            forces: None,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Sensor {
    contacts_instance: u16,
}

impl Behaviour for Sensor {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        let width = settings.field_of_view.0;
        checks::positive(&[
            ("range", settings.range.0),
            ("field_of_view", width),
            ("period", settings.period.0),
        ])?;
        checks::not_negative(&[
            ("height", settings.height.0),
            ("target_height", settings.target_height.0),
        ])?;
        checks::at_most("field_of_view", width, 360.0, "360 degrees")
    }

    fn init(&mut self, settings: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        self.contacts_instance = object.add_component(Contacts::default())?;
        object.every(settings.period.0);
        Ok(())
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        let mut scans = Scans::new(object.world());
        scans.begin(object.me(), settings, self.contacts_instance);
        scans.finish(|_, instance, seen| conclude_scan(instance, seen, true, object));
    }

    /// Several scans go through each step together, so that their reads of memory overlap.
    fn tick_page(parts: &mut [Part<Self>], page: &mut Page<'_>) {
        let (parts, mut due, mut rows) = (&*parts, page.due(), Few::new());
        for row in due {
            prefetch(&parts[row]);
            page.me(row).expect_whole();
        }
        while due.len() > 0 {
            let mut scans = Scans::new(page.world());
            rows.clear();
            while scans.near.len() < MOST_TARGETS
                && let Some(row) = due.next()
            {
                let (sensor, settings) = parts[row].get();
                scans.begin(page.me(row), settings, sensor.contacts_instance);
                rows.push(row);
            }
            scans.finish(|index, instance, seen| {
                conclude_scan(instance, seen, true, &mut page.object(rows[index]))
            });
        }
    }
}

/// Past this many targets in hand, no more scans are begun.
const MOST_TARGETS: usize = 128;

/// One for each scan, and one for each target. Both are usually on the stack.
type Few<T> = SmallVec<[T; 32]>;
type Many<T> = SmallVec<[T; 2 * MOST_TARGETS]>;

/// Scans that have found what is in range.
struct Scans<'a> {
    world: &'a WorldView,
    scans: Few<Scan<'a>>,
    near: Many<Object<'a>>,
}

struct Scan<'a> {
    me: Object<'a>,
    settings: &'a Settings,
    instance: u16,
    /// Its part of the list of all scans' targets.
    targets: Range<usize>,
}

impl<'a> Scans<'a> {
    fn new(world: &'a WorldView) -> Self {
        Self { world, scans: Few::new(), near: Many::new() }
    }

    fn begin(&mut self, me: Object<'a>, settings: &'a Settings, instance: u16) {
        let first = self.near.len();
        if !me.is_destroyed() {
            self.world.for_each_sensed(
                &Region::sphere(me.position(), settings.range.0),
                |target| {
                    target.expect();
                    self.near.push(target);
                },
            );
        }
        me.instance::<Contacts>(instance).into_iter().for_each(|known| prefetch(known.handles()));
        self.scans.push(Scan { me, settings, instance, targets: first..self.near.len() });
    }

    /// `conclude` is given each scan's number, its instance of the contacts, and what it has seen.
    fn finish(&mut self, mut conclude: impl FnMut(usize, u16, &[Handle])) {
        let world = self.world;
        let (mut handles, mut footings) = (Many::new(), Few::new());
        let (mut eyes, mut points) = (Few::new(), Many::new());
        for Scan { me, settings, targets, .. } in &mut self.scans {
            let (here, first) = (me.position(), handles.len());
            let sector = Sector::new(here, me.kinematics().forward(), settings.field_of_view);
            footings.clear();
            for &target in &self.near[targets.clone()] {
                if target.handle() != me.handle()
                    && settings
                        .forces
                        .as_ref()
                        .is_none_or(|forces| forces.contains(&target.force()))
                    && sector.as_ref().is_none_or(|sector| sector.holds(target.position() - here))
                {
                    handles.push(target.handle());
                    footings.push(world.footing(target));
                }
            }
            *targets = first..handles.len();
            if settings.line_of_sight && !footings.is_empty() {
                let lookout = Lookout::above(here, settings.height.0);
                lookout.add_targets(&footings, settings.target_height.0, &mut points);
                eyes.push((lookout.eye, points.len() - footings.len()..points.len()));
            }
        }
        let views = eyes.iter().map(|(eye, targets)| (eye, &points[targets.clone()]));
        let mut answers = world.lines_of_sight(views).into_iter();
        for (index, scan) in self.scans.iter().enumerate() {
            let (seen, mut count) = (&mut handles[scan.targets.clone()], 0);
            for target in 0..seen.len() {
                seen[count] = seen[target];
                count += usize::from(!scan.settings.line_of_sight || answers.next() == Some(true));
            }
            seen[..count].sort_unstable();
            conclude(index, scan.instance, &seen[..count]);
        }
    }
}
