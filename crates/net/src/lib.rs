//! Connections to other simulators, and the part that says what they are told.

pub mod capture;
mod interface;
mod memory;

pub use interface::register;
pub use memory::MemoryConnection;
