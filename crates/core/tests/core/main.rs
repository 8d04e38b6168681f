//! The engine's promises, checked with small behaviours made for the purpose.

mod definitions;
mod determinism;
mod objects;
mod scheduling;
mod space;
mod state;
mod support;
mod values;
