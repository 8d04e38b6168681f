//! Terrain made from a seed.

mod island;
mod noise;
mod rolling;

pub use island::island;
pub use rolling::rolling;
