//! Articulated and attached parts.

use theatrum_core::value::{Value, json};
use theatrum_core::{Category, Object, Stores, WorldView};
use theatrum_models::equipment::ArticulatedPart;

use super::tame;
use crate::dis::pdu::{Articulation, Attachment, Parameter};

/// Each set of parts takes a table of the store, so a flood must not make them without end.
const MOST_PARTS: usize = 32;
/// As many as fit in one datagram.
const MOST_RECORDS: usize = 78;

/// Classes go up by this, and the metric is the remainder.
const STEP: u32 = 32;
const POSITION: u32 = 1;
const EXTENSION: u32 = 3;
const AZIMUTH: u32 = 11;
const AZIMUTH_RATE: u32 = 12;
const ELEVATION: u32 = 13;
const ELEVATION_RATE: u32 = 14;
const ROTATION: u32 = 15;

/// It goes as a position, from 0 for up to 1 for down.
const GEAR: &str = "landing gear";

/// Each name, its first class, and how many are numbered from that.
const CLASSES: [(&str, u32, u32); 17] = [
    ("rudder", 1024, 1),
    ("left flap", 1056, 1),
    ("right flap", 1088, 1),
    ("left aileron", 1120, 1),
    ("right aileron", 1152, 1),
    ("main rotor", 1184, 1),
    ("tail rotor", 1216, 1),
    ("periscope", 2048, 1),
    (GEAR, 3072, 1),
    ("turret", 4096, 10),
    ("gun", 4416, 10),
    ("launcher", 4736, 10),
    ("radar", 5376, 10),
    ("secondary turret", 5696, 10),
    ("secondary gun", 6016, 10),
    ("secondary launcher", 6336, 10),
    ("secondary radar", 6976, 10),
];

/// Such as `turret`, `turret 2` or `part 7296`.
pub(crate) fn name_of(kind: u32) -> String {
    let class = kind - kind % STEP;
    match CLASSES.iter().find(|(_, first, count)| (*first..first + count * STEP).contains(&class)) {
        Some((name, first, _)) if *first == class => (*name).to_owned(),
        Some((name, first, _)) => format!("{name} {}", (class - first) / STEP + 1),
        None => format!("part {class}"),
    }
}

fn class_of(name: &str) -> Option<u32> {
    let numbered =
        name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse().ok()?)));
    let (stem, number): (_, u32) = numbered.unwrap_or((name, 1));
    match CLASSES.iter().find(|(known, ..)| known.eq_ignore_ascii_case(stem)) {
        Some((_, first, count)) => {
            (1..=*count).contains(&number).then(|| first + (number - 1) * STEP)
        }
        None => (stem == "part" && number.is_multiple_of(STEP)).then_some(number),
    }
}

/// The name of a record's metric, and its value in degrees or metres.
pub(crate) fn measure_of(record: &Articulation) -> (&'static str, f64) {
    const NAMES: &str = "none,position,position rate,extension,extension rate,x,x rate,y,y rate,z,\
        z rate,azimuth,azimuth rate,elevation,elevation rate,rotation,rotation rate";
    let (metric, value) = (record.kind % STEP, tame(record.value));
    let name = NAMES.split(',').nth(metric as usize).unwrap_or("unknown");
    (name, if (AZIMUTH..=16).contains(&metric) { value.to_degrees() } else { value })
}

/// The parts that records tell of. Their rates are multiplied by `speed`.
pub(crate) fn parts_of(parameters: &[Parameter], speed: f64) -> Vec<ArticulatedPart> {
    let (mut classes, mut parts) = (Vec::new(), Vec::<ArticulatedPart>::new());
    for parameter in parameters {
        let Parameter::Articulated(record) = parameter else { continue };
        if !classes.contains(&(record.kind / STEP)) && parts.len() < MOST_PARTS {
            let mut part = ArticulatedPart::default();
            part.name = name_of(record.kind);
            let base =
                usize::from(record.attached_to).checked_sub(1).and_then(|at| parameters.get(at));
            if let Some(Parameter::Articulated(base)) = base {
                part.mounted_on = Some(name_of(base.kind)).filter(|base| *base != part.name);
            }
            classes.push(record.kind / STEP);
            parts.push(part);
        }
        let Some(at) = classes.iter().position(|class| *class == record.kind / STEP) else {
            continue;
        };
        let (part, (_, value)) = (&mut parts[at], measure_of(record));
        match record.kind % STEP {
            POSITION if part.name == GEAR => part.extension.0 = value,
            EXTENSION => part.extension.0 = value,
            AZIMUTH => part.azimuth.0 = value,
            AZIMUTH_RATE => part.azimuth_rate.0 = value * speed,
            ELEVATION => part.elevation.0 = value,
            ELEVATION_RATE => part.elevation_rate.0 = value * speed,
            ROTATION => part.rotation.0 = value,
            _ => {}
        }
    }
    parts
}

/// The `stores` component, if any are attached.
pub(crate) fn stores_of(parameters: &[Parameter], world: &WorldView) -> Option<Value> {
    let store = |parameter: &Parameter| match parameter {
        Parameter::Attached(Attachment { detached: 0, station, store, .. }) => {
            let definition = world.definition_for(store.to_object_type(Category::Individual))?;
            Some(json!({ "type": definition.path(), "station": station.to_string() }))
        }
        _ => None,
    };
    let stores: Vec<Value> = parameters.iter().filter_map(store).collect();
    (!stores.is_empty()).then(|| stores.into())
}

/// The records for an object's parts and stores. Rates are multiplied by `speed`.
pub(crate) fn parameters_of(object: Object<'_>, speed: f64, world: &WorldView) -> Vec<Parameter> {
    let (mut records, mut firsts) = (Vec::new(), Vec::<(&str, u16)>::new());
    for (_, part) in object.instances::<ArticulatedPart>() {
        let Some(class) = class_of(&part.name) else { continue };
        let base = firsts.iter().find(|(name, _)| Some(*name) == part.mounted_on.as_deref());
        let attached_to = base.map_or(0, |(_, number)| *number);
        firsts.push((&part.name, records.len() as u16 + 1));
        // A receiver keeps the last value of a record that is left out, so the usual ones always go.
        let rises = part.name.contains("gun") || part.name.contains("launcher");
        let is_gear = part.name == GEAR;
        let pairs = [
            (AZIMUTH, part.azimuth.0, Some(part.azimuth_rate.0), !rises && !is_gear),
            (ELEVATION, part.elevation.0, Some(part.elevation_rate.0), rises),
            (ROTATION, part.rotation.0, None, false),
            (if is_gear { POSITION } else { EXTENSION }, part.extension.0, None, is_gear),
        ];
        for (metric, value, rate, is_usual) in pairs {
            if is_usual || value != 0.0 || rate.is_some_and(|rate| rate != 0.0) {
                let values = [Some(value), rate.map(|rate| rate * speed)].into_iter().flatten();
                records.extend(values.zip(class + metric..).map(|(value, kind)| {
                    let value = if metric < AZIMUTH { value } else { value.to_radians() } as f32;
                    Parameter::Articulated(Articulation { change: 0, attached_to, kind, value })
                }));
            }
        }
    }
    let stores = object.get::<Stores>().into_iter().flat_map(|stores| &stores.0);
    let each = stores.flat_map(|store| {
        let store_type = world.definition(&store.definition).and_then(|known| known.object_type());
        store_type.into_iter().cycle().take(store.count as usize)
    });
    records.extend(each.take(MOST_RECORDS).zip(1..).map(|(store, station)| {
        Parameter::Attached(Attachment {
            detached: 0,
            attached_to: 0,
            station,
            store: store.into(),
        })
    }));
    records.truncate(MOST_RECORDS);
    records
}

/// Whether peers, who were `sent` records so many seconds ago, would draw them wrongly by more than
/// `limit` degrees or metres, or at another rate.
pub(crate) fn have_strayed(
    sent: &[Parameter],
    actual: &[Parameter],
    seconds: f64,
    limit: [f64; 2],
) -> bool {
    let has_strayed = |(at, pair): (usize, (&Parameter, &Parameter))| {
        let (Parameter::Articulated(old), Parameter::Articulated(new)) = pair else {
            return pair.0 != pair.1;
        };
        let error = measure_of(new).1 - measure_of(old).1;
        let rate = match sent.get(at + 1) {
            Some(Parameter::Articulated(rate)) if rate.kind == old.kind + 1 => measure_of(rate).1,
            _ => 0.0,
        };
        old.kind != new.kind
            || match old.kind % STEP {
                AZIMUTH_RATE | ELEVATION_RATE => (old.value == 0.0) != (new.value == 0.0),
                POSITION => error.abs() > 0.2 || (error != 0.0 && new.value.fract() == 0.0),
                EXTENSION => error.abs() > limit[1],
                _ => libm::remainder(error - rate * seconds, 360.0).abs() > limit[0],
            }
    };
    sent.len() != actual.len() || sent.iter().zip(actual).enumerate().any(has_strayed)
}

/// Counts, in each record, the times that it has changed.
pub(crate) fn count_changes(sent: &[Parameter], records: &mut [Parameter]) {
    for pair in sent.iter().zip(records) {
        if let (Parameter::Articulated(old), Parameter::Articulated(new)) = pair {
            new.change = old.change.wrapping_add((old.value != new.value).into());
        }
    }
}

pub(crate) fn has_rate(parameter: &Parameter) -> bool {
    matches!(parameter, Parameter::Articulated(record)
        if matches!(record.kind % STEP, AZIMUTH_RATE | ELEVATION_RATE) && record.value != 0.0)
}

/// Lays an update's records over those that are known.
pub(crate) fn merge(known: &mut Vec<Parameter>, update: Vec<Parameter>) {
    let key = |parameter: &Parameter| match parameter {
        Parameter::Articulated(record) => (0, record.kind),
        Parameter::Attached(record) => (1, record.station),
        Parameter::Other(kind, _) => (*kind, 0),
    };
    // A part is held still unless its rate comes again.
    for parameter in known.iter_mut().filter(|parameter| has_rate(parameter)) {
        if let Parameter::Articulated(rate) = parameter
            && update.iter().any(|new| key(new) == (0, rate.kind - 1))
        {
            rate.value = 0.0;
        }
    }
    for parameter in update {
        match known.iter().position(|old| key(old) == key(&parameter)) {
            Some(at) => known[at] = parameter,
            None if known.len() < u8::MAX.into() => known.push(parameter),
            None => {}
        }
    }
}
