//! The flags that join other simulators.

use std::path::PathBuf;

use clap::{Args, value_parser};
use theatrum_core::value::{Value, json};
use theatrum_net::dis::{Address, Application, Heights};

use crate::SimulationBuilder;

#[derive(Args, Default)]
#[command(next_help_heading = "DIS")]
pub(super) struct DisOptions {
    /// Hears DIS there: 0.0.0.0:3000 for unicast and broadcast, or a multicast group
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub dis_listen: Option<Address>,
    /// Sends DIS to a host, a broadcast address or a multicast group; may be repeated
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub dis_send: Vec<Address>,
    /// The exercise [default: 1, or a capture's busiest]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    pub dis_exercise: Option<u8>,
    /// The version to send; 5, 6 and 7 are all read [default: 7]
    #[arg(long, value_name = "6|7", value_parser = value_parser!(u8).range(6..=7))]
    dis_version: Option<u8>,
    /// This simulator's numbers, in HLA too [default: site 1, and a random application]
    #[arg(long, value_name = "SITE:APPLICATION")]
    dis_app: Option<Application>,
    /// With sea-level, the exercise takes the ellipsoid for sea level [default: ellipsoid]
    #[arg(long, value_name = "ellipsoid|sea-level")]
    dis_heights: Option<Heights>,
}

impl DisOptions {
    /// Each flag is a key of the scenario's `[dis]` table.
    pub fn apply(&self, builder: SimulationBuilder) -> SimulationBuilder {
        let send: Vec<String> = self.dis_send.iter().map(Address::to_string).collect();
        let keys = [
            ("dis.listen", json!(self.dis_listen.as_ref().map(Address::to_string))),
            ("dis.send", json!((!send.is_empty()).then_some(send))),
            ("dis.exercise", json!(self.dis_exercise)),
            ("dis.version", json!(self.dis_version)),
            ("dis.app", json!(self.dis_app)),
            ("dis.heights", json!(self.dis_heights)),
        ];
        set_given(keys, builder)
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "HLA")]
pub(super) struct HlaOptions {
    /// Joins a federation through this library, which `theatrum hla adapter` builds for your RTI
    #[arg(long, value_name = "PATH")]
    pub hla_adapter: Option<PathBuf>,
    /// Where the RTI is, such as 127.0.0.1:14321 for OpenRTI [default: the RTI's own]
    #[arg(long, value_name = "ADDRESS", requires = "hla_adapter")]
    hla_rti: Option<String>,
    /// The federation, which is created if it does not exist [default: Theatrum]
    #[arg(long, value_name = "NAME", requires = "hla_adapter")]
    hla_federation: Option<String>,
    /// This federate's name [default: Theatrum-SITE-APPLICATION]
    #[arg(long, value_name = "NAME", requires = "hla_adapter")]
    hla_federate: Option<String>,
    /// The FOM to create it from; for 1516-2010 it may be a folder, or repeated [default: what `theatrum hla fom` writes]
    #[arg(long, value_name = "PATH", requires = "hla_adapter")]
    hla_fom: Vec<PathBuf>,
}

impl HlaOptions {
    /// Each flag but the adapter is a key of the scenario's `[hla]` table.
    pub fn apply(&self, builder: SimulationBuilder) -> SimulationBuilder {
        // The table's paths start from the scenario's folder.
        let whole =
            |file: &PathBuf| std::path::absolute(file).unwrap_or_default().display().to_string();
        let fom: Vec<String> = self.hla_fom.iter().map(whole).collect();
        let keys = [
            ("hla.rti", json!(self.hla_rti)),
            ("hla.federation", json!(self.hla_federation)),
            ("hla.federate", json!(self.hla_federate)),
            ("hla.fom", json!((!fom.is_empty()).then_some(fom))),
        ];
        self.hla_adapter.iter().fold(set_given(keys, builder), SimulationBuilder::hla_adapter)
    }
}

fn set_given<const N: usize>(
    keys: [(&str, Value); N],
    builder: SimulationBuilder,
) -> SimulationBuilder {
    let given = keys.into_iter().filter(|(_, value)| !value.is_null());
    given.fold(builder, |builder, (key, value)| builder.set(key, value))
}

#[derive(Args)]
#[command(next_help_heading = "Sharing a scenario")]
pub(super) struct ShareOptions {
    /// Simulates only this force or unit, and leaves the rest to other engines; may be repeated
    #[arg(long, value_name = "FORCE_OR_UNIT")]
    own: Vec<String>,
    /// Holds the start until this many other engines have joined
    #[arg(long, value_name = "N", requires = "own")]
    peers: Option<u8>,
}

impl ShareOptions {
    pub fn apply(&self, builder: SimulationBuilder) -> SimulationBuilder {
        let builder =
            self.peers.into_iter().map(usize::from).fold(builder, SimulationBuilder::peers);
        self.own.iter().fold(builder, SimulationBuilder::own)
    }
}

#[derive(Args, Default)]
pub(super) struct GroundOptions {
    /// An elevation file, or a folder of them, to show the traffic on; may be repeated
    #[arg(long, value_name = "FILE")]
    pub terrain: Vec<PathBuf>,
    /// Takes the ground, the archives and the network settings of a scenario, and none of its objects
    #[arg(long, value_name = "SCENARIO", conflicts_with = "terrain")]
    pub scenario: Option<PathBuf>,
}
