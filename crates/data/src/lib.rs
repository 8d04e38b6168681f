//! Reading what users write: definitions in archives, theaters, scenarios and other programs' files.

mod archive;
mod config;
mod diagnostic;
mod document;
pub mod import;
mod memory;
mod report;
mod scenario;
mod schema;
pub mod script;
mod settings_file;
mod terrain;
mod text;
mod theater;

pub use archive::{Archive, Archives, Definitions, Section, is_packed};
pub use config::Config;
pub use diagnostic::{Diagnostic, Diagnostics};
pub use document::{MIRROR, in_mirror};
pub use report::Report;
pub use scenario::{KnownGround, SavedGround, Scenario, Settings, change_table};
pub use schema::schema;
pub use settings_file::read_settings;
pub use terrain::{TerrainEngines, TerrainSite};
pub use theater::Theater;
