//! A scenario's `[wind]`. It is an object, so that commands change it and recordings keep it.

use theatrum_core::value::{self, Sieve, Table};
use theatrum_core::{NewObject, World};

use super::Scenario;
use crate::document::sift;

impl Scenario {
    pub(super) fn create_wind(&mut self, world: &mut World) {
        let written = value::entry(&self.document.table, "wind").and_then(|wind| wind.as_object());
        let Some(written) = written else { return };
        sift(Sieve::default(), (written, &["wind".into()]), &mut self.faults, |written: &Table| {
            let wind = NewObject::new("sim:base.wind").name("Wind").at(world.surface().centre());
            world.create(wind.set("components.wind", written.clone())).map_err(|error| {
                let fault = error.fault();
                let own_path = fault.path().get(3..).unwrap_or_default().to_vec();
                fault.at(own_path)
            })
        });
    }
}
