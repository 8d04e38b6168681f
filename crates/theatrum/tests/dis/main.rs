//! DIS and HLA connections, in memory under virtual time and over loopback.

// The wall clock only bounds waits here, and the platform's trigonometry is an independent check.
#![allow(clippy::disallowed_methods)]

mod bodies;
mod command_line;
mod ether;
mod flight;
mod floods;
mod hearing;
mod hla;
mod recording;
mod sending;
mod sharing;
#[path = "../product/support.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod support;
