//! Connections to other simulators, and the part that says what they are told.

pub mod capture;
mod interface;
mod memory;
mod types;

pub use interface::register;
pub use memory::MemoryConnection;
pub use types::{category_name, type_name, type_symbol};
