//! Connections to other simulators, and the part that says what they are told.

pub mod capture;
mod clock;
pub mod dis;
pub mod hla;
mod interface;
mod memory;
mod thresholds;
mod timeline;
mod types;

pub use interface::register;
pub use memory::MemoryConnection;
pub use thresholds::Thresholds;
pub use types::{category_name, type_name, type_symbol};
