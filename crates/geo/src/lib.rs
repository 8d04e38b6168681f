//! Theatrum.
