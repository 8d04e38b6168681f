//! The High Level Architecture, with the RPR FOM 2.0.

mod connection;
mod courier;
mod federate;
mod fom_files;
pub mod rpr;
mod settings;

pub use connection::HlaConnection;
pub use courier::{Courier, Thread};
pub use federate::{Delivery, Dispatch, Federate};
pub use settings::Settings;
pub use theatrum_rti as rti;
