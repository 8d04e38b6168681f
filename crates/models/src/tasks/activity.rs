//! What an object says that it is doing.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use theatrum_core::{Handle, Object, ObjectKind, Relation, WorldView};

use crate::combat::Homing;
use crate::{Controls, Kills, Rules};

/// What an entity or a unit is doing. [`sentence`] puts all of it in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    /// The task in hand, such as `move-to`.
    pub task: Option<Cow<'static, str>>,
    /// That task and the reason for it, or else how the last one ended.
    pub summary: Cow<'static, str>,
    /// Whether the last task to end failed.
    pub has_failed: bool,
    /// What its weapons are aimed at.
    pub engaging: Option<Handle>,
    /// While it leads a unit along a line, the point that it is heading for.
    pub(crate) point: u32,
}

impl Default for Activity {
    fn default() -> Self {
        Self {
            task: None,
            summary: "Has no task".into(),
            has_failed: false,
            engaging: None,
            point: 0,
        }
    }
}

/// One sentence that says what an entity or a unit is doing, and why. Other objects have none.
pub fn sentence(object: Object<'_>, world: &WorldView) -> Option<String> {
    let name = |other: Handle| world.name_of(other).unwrap_or("an object that is gone");
    if !matches!(object.kind(), ObjectKind::Entity | ObjectKind::Unit) {
        return None;
    } else if object.is_destroyed() {
        return Some("Is destroyed".into());
    } else if object.identity().is_remote() {
        return Some("Is run by another simulator".into());
    } else if object.get::<Controls>().is_some() {
        return Some("Has a person at the controls".into());
    } else if let Some(homing) = object.get::<Homing>() {
        return Some(format!(
            "Homing on {}, fired by {}",
            name(homing.target),
            name(homing.shooter)
        ));
    }
    let carrier = object.parent(Relation::Embarkation);
    let Some(activity) = object.get::<Activity>() else {
        return Some(
            carrier.map_or("Takes no orders, since it has no task manager".into(), |carrier| {
                format!("Is aboard {}", name(carrier))
            }),
        );
    };
    let (is_idle, mut sentence) =
        (activity.task.is_none() && !activity.has_failed, activity.summary.to_string());
    if let Some(carrier) = carrier {
        sentence = if is_idle {
            format!("Riding aboard {}", name(carrier))
        } else {
            format!("{sentence}, aboard {}", name(carrier))
        };
    } else if is_idle && object.get::<Kills>().is_some_and(|kills| kills.mobility) {
        sentence = "Is immobilised".into();
    } else if *activity == Activity::default() && world.frame() == 0 {
        sentence = "Waiting for the run to start".into();
    } else if *activity == Activity::default()
        && object.kind() == ObjectKind::Entity
        && object.kinematics().speed() > 0.0
    {
        sentence = "Going straight on, since it has no plan".into();
    }
    if let Some(target) = activity.engaging.filter(|_| activity.task.as_deref() != Some("fire-at"))
    {
        let why = if Rules::of(object, world) == Rules::ReturnFire {
            "to return its fire"
        } else {
            "since it is free to fire"
        };
        sentence = if is_idle {
            format!("Engaging {} {why}", name(target))
        } else {
            format!("{sentence}, and engaging {}", name(target))
        };
    }
    Some(sentence)
}
