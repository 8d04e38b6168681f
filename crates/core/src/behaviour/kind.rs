//! A registered behaviour with its type hidden. The engine calls through this once a page.

use std::sync::Arc;

use super::{Behaviour, Init, Message, Page, Part, Reply, Role, Tick};
use crate::saved::Decoder;
use crate::store::{Column, Prototype, Read, typed_mut};
use crate::{Fault, Fired, Value};

/// A call to one object's part, outside its `tick`.
#[derive(Clone, Copy)]
pub(crate) enum Hook {
    PoseChanged,
    Watch(Fired),
}

pub(crate) struct PartKind {
    pub id: usize,
    pub role: Role,
    pub name: String,
    pub is_serial: bool,
    pub hook: fn(&mut dyn Column, Hook, &mut Tick<'_>),
    pub read: Read,
    /// Puts a saved state into a column of one row.
    pub load: fn(&mut dyn Column, &mut Decoder<'_>) -> Result<(), String>,
    pub init: fn(&mut dyn Column, &mut Init<'_>) -> Result<(), Fault>,
    /// For each [`Phase`](super::Phase).
    pub work: [fn(&mut dyn Column, &mut Page<'_>); 3],
    pub receive: fn(&mut dyn Column, usize, &Message<'_>) -> Result<Reply, Fault>,
}

impl PartKind {
    pub fn new<B: Behaviour>(
        id: usize,
        role: Role,
        name: &str,
        read: impl Fn(&Value) -> Result<B::Settings, Fault> + Send + Sync + 'static,
    ) -> Self {
        Self {
            id,
            role,
            name: name.to_owned(),
            is_serial: B::SERIAL,
            hook: |column, hook, object| {
                let (state, settings) = typed_mut::<Part<B>>(column)[object.row].split();
                match hook {
                    Hook::PoseChanged => state.pose_changed(settings, object),
                    Hook::Watch(fired) => state.watch_fired(settings, fired, object),
                }
            },
            read: Box::new(move |written| {
                let settings = Arc::new(read(written)?);
                B::check(&settings)?;
                Ok(Arc::new(move || {
                    Box::new(vec![Part { state: B::default(), settings: settings.clone() }])
                }))
            }),
            load: |column, decoder| {
                let state = B::deserialize(decoder).map_err(|error| error.to_string())?;
                typed_mut::<Part<B>>(column)[0].state = state;
                Ok(())
            },
            init: |column, object| {
                let (state, settings) = typed_mut::<Part<B>>(column)[0].split();
                state.init(settings, object)
            },
            work: [
                |column, page| B::tick_page(typed_mut::<Part<B>>(column), page),
                |column, page| each_due(column, page, B::before_physics),
                |column, page| each_due(column, page, B::after_physics),
            ],
            receive: |column, row, message| {
                let (state, settings) = typed_mut::<Part<B>>(column)[row].split();
                state.receive(settings, message)
            },
        }
    }
}

fn each_due<B: Behaviour>(
    column: &mut dyn Column,
    page: &mut Page<'_>,
    hook: impl Fn(&mut B, &B::Settings, &mut Tick<'_>),
) {
    let parts = typed_mut::<Part<B>>(column);
    for row in page.due() {
        let (state, settings) = parts[row].split();
        hook(state, settings, &mut page.object(row));
    }
}

/// A part as a definition gives it, ready to be built for each object.
pub(crate) struct PartSpec {
    pub kind: Arc<PartKind>,
    pub build: Prototype,
}
