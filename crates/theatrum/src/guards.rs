//! A behaviour cannot write the current frame, or another object. Each case that must not compile
//! differs in one line from this one, which does.
//!
//! ```
//! fn tick(object: &mut theatrum::Tick) {
//!     let other = object.world().by_name("Other").unwrap();
//!     object.write_kinematics().position.x = other.position().x;
//! }
//! ```
//!
//! Its own current frame:
//!
//! ```compile_fail,E0594
//! fn tick(object: &mut theatrum::Tick) {
//!     let other = object.world().by_name("Other").unwrap();
//!     object.me().kinematics().position.x = other.position().x;
//! }
//! ```
//!
//! Another object's component:
//!
//! ```compile_fail,E0594
//! fn tick(object: &mut theatrum::Tick) {
//!     let other = object.world().by_name("Other").unwrap();
//!     *other.get::<theatrum::Damage>().unwrap() = theatrum::Damage::Destroyed;
//! }
//! ```
//!
//! Another object's next frame:
//!
//! ```compile_fail,E0599
//! fn tick(object: &mut theatrum::Tick) {
//!     let other = object.world().by_name("Other").unwrap();
//!     other.write_kinematics().position.x = 0.0;
//! }
//! ```
//!
//! Another object, through the host's methods:
//!
//! ```compile_fail,E0599
//! fn tick(object: &mut theatrum::Tick) {
//!     let other = object.world().by_name("Other").unwrap();
//!     object.world().set(other.handle(), theatrum::Damage::Destroyed).unwrap();
//! }
//! ```
//!
//! Nor can the host write the current frame:
//!
//! ```compile_fail,E0594
//! fn host(simulation: &mut theatrum::Simulation) {
//!     simulation.by_name("Other").unwrap().kinematics().position.x = 0.0;
//! }
//! ```
