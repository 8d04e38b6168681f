//! Words for the person at the screen, such as a tutorial's.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::{EventKind, Tick, WorldView};

/// A plan has shown the text that is the reason.
pub const PROMPT: EventKind = EventKind::new("prompt");

/// The last that an object has shown. It is state, so that it is saved and rewound with the rest.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prompt {
    text: Arc<str>,
    frame: u64,
}

impl Prompt {
    pub fn show(text: &Arc<str>, object: &mut Tick<'_>) {
        crate::update(Self { text: text.clone(), frame: object.world().frame() }, object);
        if !text.is_empty() {
            object.report(PROMPT).reason(text.to_string());
        }
    }
}

/// The text of the latest `prompt` step, unless that was empty.
pub fn prompt(world: &WorldView) -> Option<&str> {
    let all = world.having::<Prompt>();
    let (_, latest) = all.max_by_key(|(object, prompt)| (prompt.frame, object.handle()))?;
    Some(&*latest.text).filter(|text| !text.is_empty())
}
