//! A scenario's `[hla]` table.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::Fault;
use theatrum_geo::Seconds;

use crate::Thresholds;
use crate::dis::{self, Heights, one_or_more, text_or_list};

/// How to join an HLA federation. Nothing is joined without an adapter, which no file can name.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "HlaSettings")]
pub struct Settings {
    /// Where the RTI is, in its own terms. Without it, the RTI's own settings say.
    pub rti: String,
    /// The federation execution's name.
    pub federation: String,
    /// Our name in it. Without it, one is made of our site and application numbers.
    pub federate: Option<String>,
    /// The FOM to create the federation from: a file, or for 1516-2010 a folder or a list of modules.
    #[serde(deserialize_with = "one_or_more")]
    #[schemars(schema_with = "text_or_list")]
    pub fom: Vec<PathBuf>,
    /// What the federation's positions mean.
    pub heights: Heights,
    /// Whether remote land and sea entities are drawn and seen on our ground.
    pub clamp: bool,
    /// Whether UUIDs, full names and other components are sent for other Theatrum engines.
    pub extras: bool,
    /// Whether StartResume, StopFreeze and RemoveEntity are carried out.
    pub obey: bool,
    /// Whether pausing and resuming here sends StopFreeze and StartResume to all.
    pub control: bool,
    /// Whether, with DIS open too, each network is told what the other says.
    pub gateway: bool,
    /// The most remote objects that are kept.
    pub max_objects: usize,
    /// How far peers' reckoning may stray before they are told.
    pub thresholds: Thresholds,
    /// How long a call to the RTI may take before the RTI counts as gone.
    pub patience: Seconds,
    /// Whether others' objects and interactions are left out, as in a replay.
    #[serde(skip)]
    pub only_sends: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let dis::Settings {
            heights, clamp, extras, obey, control, max_objects, thresholds, ..
        } = dis::Settings::default();
        Self {
            rti: String::new(),
            federation: "Theatrum".into(),
            federate: None,
            fom: Vec::new(),
            heights,
            clamp,
            extras,
            obey,
            control,
            gateway: true,
            max_objects,
            thresholds,
            patience: Seconds(10.0),
            only_sends: false,
        }
    }
}

impl Settings {
    /// Refuses impossible values.
    pub fn check(self) -> Result<Self, Fault> {
        self.for_participant().check()?;
        let names = [("federation", Some(&self.federation)), ("federate", self.federate.as_ref())];
        for (key, name) in names.into_iter().filter_map(|(key, name)| Some((key, name?))) {
            if name.trim().is_empty() || name.len() > 256 || name.contains(char::is_control) {
                let remedy = "write from 1 to 256 letters, on one line";
                return Err(
                    Fault::new(format!("{name:?} is no name for a {key}"), remedy).under(key)
                );
            }
        }
        if !(0.1..=3600.0).contains(&self.patience.0) {
            let cause = format!("{} is impossible for patience", self.patience.0);
            return Err(Fault::new(cause, "write from 0.1 to 3600").under("patience"));
        }
        Ok(self)
    }

    pub(super) fn federate_name(&self, (site, application): (u16, u16)) -> String {
        self.federate.clone().unwrap_or_else(|| format!("Theatrum-{site}-{application}"))
    }

    pub(super) fn for_participant(&self) -> dis::Settings {
        let Self { heights, clamp, extras, obey, control, max_objects, thresholds, .. } = *self;
        let usual = dis::Settings { is_hla: true, ..dis::Settings::default() };
        dis::Settings { heights, clamp, extras, obey, control, max_objects, thresholds, ..usual }
    }
}
