//! Distributed Interactive Simulation.

mod connection;
mod extras;
mod gateway;
mod incoming;
mod management;
mod meaning;
mod outgoing;
mod participant;
pub mod pdu;
mod rejection;
mod report;
mod settings;
mod sharing;
mod status;
mod survey;
mod tally;
pub mod wire;

pub use connection::DisConnection;
pub use gateway::Gate;
pub(crate) use incoming::order::{Arrival, Order, SenderClock};
pub(crate) use incoming::rivalry;
pub(crate) use meaning::condition::{APPEARANCE_DATUM, FROZEN};
pub use meaning::pose::{angles_of, orientation_of, reckoning_of};
pub(crate) use meaning::pose::{is_a_place, is_possible};
pub(crate) use meaning::{parts::has_rate, somebody};
pub(crate) use participant::Participant;
pub(crate) use rejection::Rejection;
pub(crate) use report::{Fittings, Report, Timing};
pub use settings::{Address, Application, Heartbeats, Heights, Settings, USUAL_PORT};
pub(crate) use settings::{one_or_more, text_or_list};
pub use sharing::Portion;
pub(crate) use status::tenths;
pub use survey::Survey;
