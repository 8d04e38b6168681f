//! The whole product, through its library and its command line.

// The wall clock only bounds waits here, and the platform's trigonometry is an independent check.
#![allow(clippy::disallowed_methods)]

mod archives;
mod avoidance;
mod bad_input;
mod checking;
mod checkpoints;
mod command_line;
mod configuration;
mod connections;
mod control_flow;
mod debrief;
mod detection;
mod editing;
mod exporting;
mod flight;
mod http;
mod importing;
mod input_maps;
mod library;
mod menus;
mod movement;
mod navigation;
mod physics;
mod piloting;
mod plans;
mod recordings;
mod rewinding;
mod robots;
mod scenarios;
mod seats;
mod sensors;
mod showpieces;
mod stored;
mod stream;
mod streamed_bodies;
mod studies;
mod support;
mod tasks;
mod terrain_files;
mod theaters;
mod traits;
mod units;
mod views;
mod visual_files;
mod weapons;
