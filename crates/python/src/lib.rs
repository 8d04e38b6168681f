//! `theatrum._native`: what the Python package needs from Rust. It is private to that package,
//! which gives it its shape, and python/theatrum/_native.pyi describes it.
//!
//! Python reaches a world in one of two ways. A script takes it out of its `home` for the length
//! of one method. Code that the engine calls is given a `loan`, which ends with the call. So no
//! Python object holds a reference into a world, and none can outlive one.

// The wall clock only decides when to come back to Python.
#![allow(clippy::disallowed_methods)]

mod acts;
mod application;
mod arrays;
mod behaviour;
mod builder;
mod engine;
mod errors;
mod fields;
mod group;
mod hands;
mod history;
mod home;
mod loan;
mod notices;
mod predicates;
mod running;
mod senses;
mod space;
mod studies;
mod values;
mod view;
mod viewer;
mod worlds;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        application::run_application,
        arrays::Selection,
        behaviour::Parcel,
        builder::{Builder, Checkpoint},
        engine::Engine,
        hands::Hands,
        history::History,
        loan::end_calls,
        notices::Subscription,
        predicates::List,
        studies::{Runner, Study},
        values::{Handle, check_data},
        view::View,
        worlds::Worlds,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
