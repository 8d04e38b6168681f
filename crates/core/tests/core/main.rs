//! The engine's promises, checked with small behaviours made for the purpose.

mod components;
mod definitions;
mod determinism;
mod failures;
mod lists;
mod model;
mod objects;
mod relations;
mod scheduling;
mod settling;
mod space;
mod state;
mod subscriptions;
mod support;
mod values;
mod watches;
