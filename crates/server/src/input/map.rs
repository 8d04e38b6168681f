//! Reading an input map, and changing one action in its text.

use serde::{Deserialize, Serialize};
use theatrum_core::Fault;
use theatrum_core::value::{self, Table, Value, same_key};
use toml_edit::{Array, DocumentMut, InlineTable, Item};
use utoipa::ToSchema;

use super::actions::{Action, Context};
use super::devices::{DEVICES, input_named};

const MOST_BINDINGS: usize = 16;

/// One key, button or axis, and how its travel is shaped.
#[derive(Clone, Default, Deserialize, Serialize, ToSchema)]
pub(super) struct Binding {
    /// Such as `Space`, `left-x`, `axis 2-` or `button 0`.
    input: String,
    /// The share of its travel that does nothing, up to 0.9.
    #[serde(default)]
    dead_zone: f64,
    /// From 0, straight, to 1, cubic.
    #[serde(default)]
    curve: f64,
    /// Whether it works the other way round.
    #[serde(default)]
    invert: bool,
    /// Part of a device's name, to tell it from others that are connected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    only: Option<String>,
}

/// What one device has for one action.
#[derive(Serialize, ToSchema)]
pub(super) struct Bound {
    /// `keyboard`, `mouse`, `gamepad` or `joystick`.
    device: &'static str,
    /// The action's name.
    action: &'static str,
    /// Any of these does it.
    bindings: Vec<Binding>,
}

/// How fast keys and buttons move the controls, in seconds.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(default)]
pub(super) struct Ramps {
    /// From the centre to the stop.
    stick: f64,
    /// From the stop back to the centre.
    centre: f64,
    /// From idle to full throttle.
    lever: f64,
}

impl Default for Ramps {
    fn default() -> Self {
        Self { stick: 1.0, centre: 0.25, lever: 2.0 }
    }
}

pub(super) struct Map {
    pub ramps: Ramps,
    pub bound: Vec<Bound>,
}

impl Map {
    pub fn read(table: &Table, context: &Context) -> Result<Self, Fault> {
        value::check_keys(table, DEVICES.into_iter().chain(["ramps"]))?;
        let ramps: Ramps = value::optional(table, "ramps")?.unwrap_or_default();
        for (key, seconds) in
            [("stick", ramps.stick), ("centre", ramps.centre), ("lever", ramps.lever)]
        {
            within(seconds, 60.0, key).map_err(|fault| fault.under("ramps"))?;
        }
        let mut bound = Vec::new();
        for device in DEVICES {
            let Some(written) = value::entry(table, device) else { continue };
            bound.extend(
                read_device(written, device, context).map_err(|fault| fault.under(device))?,
            );
        }
        Ok(Self { ramps, bound })
    }
}

fn read_device(
    written: &Value,
    device: &'static str,
    context: &Context,
) -> Result<Vec<Bound>, Fault> {
    let table = written.as_object().ok_or_else(|| {
        Fault::new("this is not a table", format!("write [{device}], and its actions below"))
    })?;
    let names: Vec<&str> = context.actions().map(|action| action.name).collect();
    value::check_keys(table, names)?;
    let listed =
        context.actions().filter_map(|action| Some((action, value::entry(table, action.name)?)));
    listed
        .map(|(action, written)| {
            let bindings =
                read_bindings(written, device, action).map_err(|fault| fault.under(action.name))?;
            Ok(Bound { device, action: action.name, bindings })
        })
        .collect()
}

/// An input's name or a table, or a list of those.
pub(super) fn read_bindings(
    written: &Value,
    device: &str,
    action: Action,
) -> Result<Vec<Binding>, Fault> {
    let read_one = |written: &Value| {
        let named = |input: String| Binding { input, ..Binding::default() };
        let mut binding = match written {
            Value::String(input) => named(input.clone()),
            // A key of the top row, without its quotes.
            Value::Number(digit) => named(digit.to_string()),
            Value::Object(_) => value::read(written)?,
            _ => {
                let remedy = "write its name in quotes, or [] for none";
                return Err(Fault::new("this is not a key, a button or an axis", remedy));
            }
        };
        within(binding.dead_zone, 0.9, "dead_zone")?;
        within(binding.curve, 1.0, "curve")?;
        if binding.invert && !action.is_axis {
            let remedy = "remove it, or bind the axis's other half";
            return Err(Fault::new("only a whole axis can be inverted", remedy).under("invert"));
        }
        binding.input = input_named(device, &binding.input, action.is_axis)?;
        Ok(binding)
    };
    match written {
        Value::Array(all) if all.len() > MOST_BINDINGS => Err(Fault::new(
            format!("this is past the limit of {MOST_BINDINGS} inputs for an action"),
            "remove some",
        )),
        Value::Array(all) => (all.iter().enumerate())
            .map(|(index, one)| read_one(one).map_err(|fault| fault.under(index)))
            .collect(),
        one => Ok(vec![read_one(one)?]),
    }
}

fn within(number: f64, most: f64, key: &str) -> Result<(), Fault> {
    if (0.0..=most).contains(&number) {
        return Ok(());
    }
    let remedy = format!("write a number from 0 to {most}");
    Err(Fault::new(format!("{number} is out of range for {key}"), remedy).under(key))
}

/// A sound map's text with one action bound afresh, and all else as the user wrote it.
pub(super) fn rebound(
    text: &str,
    (device, action): (&str, &str),
    bindings: &[Binding],
) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let spelled = |table: &dyn toml_edit::TableLike, key: &str| {
        table.iter().map(|(written, _)| written).find(|it| same_key(it, key)).unwrap_or(key).into()
    };
    let device: String = spelled(document.as_table(), device);
    let table = document.entry(&device).or_insert(toml_edit::table()).as_table_like_mut()?;
    let action: String = spelled(table, action);
    let mut value = match bindings {
        [one] => written(one),
        all => all.iter().map(written).collect::<Array>().into(),
    };
    match table.get_mut(&action) {
        Some(Item::Value(old)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        _ => drop(table.insert(&action, value.into())),
    }
    let changed = document.to_string().replace("\r\n", "\n");
    Some(if text.contains("\r\n") { changed.replace('\n', "\r\n") } else { changed })
}

fn written(binding: &Binding) -> toml_edit::Value {
    let Binding { input, dead_zone, curve, invert, only } = binding;
    let keys: [(&str, Option<toml_edit::Value>); 5] = [
        ("input", Some(input.into())),
        ("dead_zone", (*dead_zone != 0.0).then(|| (*dead_zone).into())),
        ("curve", (*curve != 0.0).then(|| (*curve).into())),
        ("invert", invert.then(|| true.into())),
        ("only", only.as_ref().map(Into::into)),
    ];
    let table: InlineTable = keys.into_iter().filter_map(|(key, it)| Some((key, it?))).collect();
    if table.len() == 1 { input.into() } else { table.into() }
}
