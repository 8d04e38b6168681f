//! Distributed Interactive Simulation.

mod connection;
mod extras;
mod incoming;
mod management;
mod meaning;
mod outgoing;
pub mod pdu;
mod rejection;
mod settings;
mod sharing;
mod status;
mod survey;
mod tally;
pub mod wire;

pub use connection::DisConnection;
pub use meaning::pose::{angles_of, orientation_of, reckoning_of};
pub use settings::{Address, Application, Heartbeats, Heights, Settings, USUAL_PORT};
pub use sharing::Portion;
pub use survey::Survey;
