//! The timeline, ghosts and the debrief over HTTP.

mod counting;
mod routes;
