//! Loading as the logo screen sees it: its progress, and whether it is still wanted.

use theatrum_core::Fault;
use theatrum_server::Progress;

use super::interrupt::Interrupt;
use super::lobby::Lobby;
use crate::Stage;

const STAGES: [&str; 7] = {
    use Stage::{Archives, Date, MovingObjects, Statics, Stores, Terrain, Theater};
    [
        Archives.name(),
        Date.name(),
        Theater.name(),
        Terrain.name(),
        Stores.name(),
        Statics.name(),
        MovingObjects.name(),
    ]
};
const RECORDING: &str = "recording";

/// By default nobody watches, since what the command line names is loaded before there is a viewer.
#[derive(Default)]
pub(in crate::cli) struct Watch<'a>(pub(super) Option<&'a Lobby>);

impl Watch<'_> {
    pub fn show(&self, crate::Progress { stage, done, total }: crate::Progress) {
        if total < 1000 || done.is_multiple_of(256) {
            let (done, total) = (done as u64, total as u64);
            self.tell(Progress { stages: &STAGES, stage: stage.name(), done, total });
        }
    }

    /// In seconds, with no `total` if it is not known.
    pub fn show_recording(&self, done: u64, total: u64) {
        self.tell(Progress { stages: &[RECORDING], stage: RECORDING, done, total });
    }

    /// To be asked before anything that others would notice, such as joining a network.
    pub fn check(&self) -> Result<(), Fault> {
        if self.0.is_some_and(Lobby::is_cancelled) {
            return Err(Fault::new("loading was cancelled", "load it again"));
        }
        Ok(())
    }

    pub fn interrupt(&self) -> Interrupt {
        self.0.map_or_else(Interrupt::catch, |lobby| lobby.interrupt.clone())
    }

    fn tell(&self, progress: Progress) {
        if let Some(site) = self.0.and_then(|lobby| lobby.site.as_ref()) {
            site.show_progress(progress);
        }
    }
}
