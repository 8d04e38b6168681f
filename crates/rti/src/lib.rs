//! An HLA run-time infrastructure, as a federate sees it: the few services that Theatrum uses, the
//! adapter through which it reaches a real one, and building such an adapter.

mod adapter;
mod building;

use std::path::PathBuf;
use std::str::FromStr;

pub use adapter::Adapter;
pub use building::{Build, write_sources};
use theatrum_core::Fault;

/// A generation of the standard C++ interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// HLA 1.3.
    Hla13,
    /// IEEE 1516-2000.
    Ieee1516,
    /// IEEE 1516-2010.
    Evolved,
}

impl Api {
    /// From the oldest.
    pub const ALL: [Self; 3] = [Self::Hla13, Self::Ieee1516, Self::Evolved];

    /// What the command line calls it.
    pub fn key(self) -> &'static str {
        ["1.3", "1516", "1516e"][self as usize]
    }
}

impl std::fmt::Display for Api {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["HLA 1.3", "IEEE 1516-2000", "IEEE 1516-2010"][*self as usize])
    }
}

impl FromStr for Api {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        match text.trim().to_lowercase().trim_start_matches("ieee").trim_start_matches("hla").trim()
        {
            "1.3" | "13" => Ok(Self::Hla13),
            "1516" | "1516-2000" | "2000" => Ok(Self::Ieee1516),
            "1516e" | "1516-2010" | "2010" | "evolved" => Ok(Self::Evolved),
            _ => Err(Fault::new(format!("{text:?} is no HLA API"), "write 1.3, 1516 or 1516e")),
        }
    }
}

/// Which federation to join, and as whom.
#[derive(Clone, Debug, Default)]
pub struct Membership {
    /// Where the RTI is, in its own terms. Empty for its usual place.
    pub address: String,
    /// The federation execution's name.
    pub federation: String,
    /// Our name in it.
    pub federate: String,
    /// The files to create the federation from, if it does not exist.
    pub fom: Vec<PathBuf>,
}

/// A class to publish and subscribe to.
#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    /// By which both sides know it from now on.
    pub class: usize,
    /// Whether it is a class of interactions, and not of objects.
    pub is_interaction: bool,
    /// Its path, without the root.
    pub name: &'a str,
    /// Its attributes or parameters, which are known by their places here from now on.
    pub members: &'a [&'a str],
}

/// Stands for one object instance. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instance(pub u64);

/// A member's place in its class's declaration, and its encoded value.
pub type Value = (usize, Vec<u8>);

/// What the RTI tells a federate.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "they bear the standard's names")]
pub enum Callback {
    Discover { object: Instance, class: usize, name: String },
    Reflect { object: Instance, values: Vec<Value>, tag: String },
    Remove { object: Instance },
    Provide { object: Instance, members: Vec<usize> },
    Receive { class: usize, values: Vec<Value>, tag: String },
}

/// Why a service failed, with the RTI's own words.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// For any other reason.
    Refused(String),
    /// The RTI cannot be reached, or has gone.
    NoConnection(String),
    /// The FOM's files cannot be read.
    BadFom(String),
    /// The federation's FOM lacks the class or the member of this name.
    NotInFom(String),
    /// Another federate has our name.
    NameTaken(String),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Refused(words)
        | Self::NoConnection(words)
        | Self::BadFom(words)
        | Self::NotInFom(words)
        | Self::NameTaken(words)) = self;
        let words = words.trim().trim_end_matches(['.', '!']);
        f.write_str(if words.is_empty() { "the RTI gives no reason" } else { words })
    }
}

/// One federate's ambassador. Any call may block.
pub trait Rti {
    /// The interface that it goes by.
    fn api(&self) -> Api;

    /// Creates the federation unless it exists, and joins it.
    fn join(&mut self, membership: &Membership) -> Result<(), Failure>;

    /// Deletes our objects, resigns, and destroys the federation if nobody else is in it.
    fn resign(&mut self);

    /// Publishes a class, and subscribes to it.
    fn declare(&mut self, declaration: &Declaration<'_>) -> Result<(), Failure>;

    /// Registers an object, and gives the name that the RTI has chosen for it.
    fn register(&mut self, class: usize) -> Result<(Instance, String), Failure>;

    /// Updates attributes of one of our objects.
    fn update(&mut self, object: Instance, values: &[Value], tag: &str) -> Result<(), Failure>;

    /// Deletes one of our objects.
    fn delete(&mut self, object: Instance) -> Result<(), Failure>;

    /// Asks an object's owner for all its declared attributes.
    fn request(&mut self, object: Instance) -> Result<(), Failure>;

    /// Sends an interaction.
    fn send(&mut self, class: usize, values: &[Value], tag: &str) -> Result<(), Failure>;

    /// The next callback, if one is ready.
    fn next_callback(&mut self) -> Result<Option<Callback>, Failure>;
}
