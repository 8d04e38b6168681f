//! A scenario's `[dis]` table.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use theatrum_core::value::{self, Value};
use theatrum_core::{Fault, MAX_OBJECTS};
use theatrum_geo::Seconds;

use crate::Thresholds;

/// The port that DIS programs use unless they are told otherwise.
pub const USUAL_PORT: u16 = 3000;

/// How to join a DIS exercise. Nothing is sent or heard without `listen` or `send`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// Where to hear: an address of this machine, 0.0.0.0 for all, or a multicast group, with a port.
    pub listen: Option<Address>,
    /// Where to send: a host, a broadcast address or a multicast group, with a port. It may be a list.
    #[serde(deserialize_with = "one_or_more")]
    #[schemars(schema_with = "text_or_list")]
    pub send: Vec<Address>,
    /// The address of the network card to use for multicast.
    #[schemars(with = "Option<String>")]
    pub interface: Option<Ipv4Addr>,
    /// How many routers multicast may cross, plus one.
    pub ttl: u8,
    /// From 1 to 255.
    pub exercise: u8,
    /// The version that is sent: 6 or 7.
    pub version: u8,
    /// This simulator's numbers, such as "1:20".
    pub app: Option<Application>,
    /// What the exercise's positions mean.
    pub heights: Heights,
    /// Whether remote land and sea entities are drawn and seen on our ground.
    pub clamp: bool,
    /// Whether the PDUs of a busy frame share datagrams.
    pub bundle: bool,
    /// Whether UUIDs, full names and other components are sent for other Theatrum engines.
    pub extras: bool,
    /// Whether Start/Resume, Stop/Freeze and Remove Entity are carried out.
    pub obey: bool,
    /// Whether pausing and resuming here sends Stop/Freeze and Start/Resume to all.
    pub control: bool,
    /// The most remote objects that are kept.
    pub max_objects: usize,
    /// How far peers' reckoning may stray before they are told.
    pub thresholds: Thresholds,
    /// The time between PDUs when nothing changes.
    pub heartbeats: Heartbeats,
    /// After this many heartbeats of silence an object is removed.
    pub timeout: f64,
    /// Whether, in version 7, our stationary entities use the stationary heartbeat.
    pub slow_when_stationary: bool,
    /// Whether these stand for an `[hla]` table. Then only changes are sent, and nothing times out.
    #[serde(skip)]
    pub is_hla: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: None,
            send: Vec::new(),
            interface: None,
            ttl: 1,
            exercise: 1,
            version: 7,
            app: None,
            heights: Heights::Ellipsoid,
            clamp: true,
            bundle: true,
            extras: true,
            obey: true,
            control: false,
            max_objects: 250_000,
            thresholds: Thresholds::default(),
            heartbeats: Heartbeats::default(),
            timeout: 2.4,
            slow_when_stationary: false,
            is_hla: false,
        }
    }
}

impl Settings {
    /// Whether they ask for a network.
    pub fn is_wanted(&self) -> bool {
        self.listen.is_some() || !self.send.is_empty()
    }

    /// Refuses impossible values.
    pub fn check(self) -> Result<Self, Fault> {
        let (beats, Thresholds { position, orientation }) = (self.heartbeats, self.thresholds);
        let beat = |key, Seconds(seconds)| (key, seconds, 0.05, 3600.0);
        let ranges = [
            ("exercise", self.exercise.into(), 1.0, 255.0),
            ("version", self.version.into(), 6.0, 7.0),
            ("max_objects", self.max_objects as f64, 1.0, MAX_OBJECTS as f64),
            ("timeout", self.timeout, 1.1, 1000.0),
            ("thresholds.position", position.0, 0.001, 100_000.0),
            ("thresholds.orientation", orientation.0, 0.001, 180.0),
            beat("heartbeats.entity", beats.entity),
            beat("heartbeats.stationary", beats.stationary),
            beat("heartbeats.emission", beats.emission),
            beat("heartbeats.aggregate", beats.aggregate),
            beat("heartbeats.iff", beats.iff),
            beat("heartbeats.transmitter", beats.transmitter),
            beat("heartbeats.environmental", beats.environmental),
        ];
        match ranges.into_iter().find(|(_, value, least, most)| !(*least..=*most).contains(value)) {
            Some((key, value, least, most)) => {
                let cause = format!("{value} is impossible for {key}");
                let fault = Fault::new(cause, format!("write from {least} to {most}"));
                Err(fault.at(key.split('.').map(Into::into).collect()))
            }
            None => Ok(self),
        }
    }
}

/// The time between PDUs when nothing changes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(inline)]
pub struct Heartbeats {
    /// Of Entity State.
    pub entity: Seconds,
    /// Of an entity at rest, in version 7.
    pub stationary: Seconds,
    /// Of Electromagnetic Emission.
    pub emission: Seconds,
    /// Of Aggregate State.
    pub aggregate: Seconds,
    /// Of IFF.
    pub iff: Seconds,
    /// Of Transmitter.
    pub transmitter: Seconds,
    /// Of routes, waypoints and areas.
    pub environmental: Seconds,
}

impl Default for Heartbeats {
    fn default() -> Self {
        let [entity, stationary, emission, aggregate, iff, transmitter, environmental] =
            [5.0, 60.0, 5.0, 30.0, 10.0, 2.0, 15.0].map(Seconds);
        Self { entity, stationary, emission, aggregate, iff, transmitter, environmental }
    }
}

/// What positions on the wire mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Heights {
    /// They are true WGS 84.
    #[default]
    Ellipsoid,
    /// The ellipsoid stands for sea level.
    SeaLevel,
}

impl FromStr for Heights {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        value::read(&text.into())
    }
}

/// Reads a type from text, or from a number that TOML took the text for.
macro_rules! read_as_text {
    ($name:ty) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let written = Value::deserialize(deserializer)?;
                let text = written.as_str().map_or_else(|| written.to_string(), str::to_owned);
                text.parse().map_err(Fault::into_serde)
            }
        }
    };
}

/// A simulator's site and application numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(with = "String")]
pub struct Application(pub u16, pub u16);

impl Application {
    pub(crate) fn of(id: theatrum_core::NetworkId) -> Self {
        Self(id.site, id.application)
    }

    pub(crate) fn numbering(self, entity: u16) -> theatrum_core::NetworkId {
        theatrum_core::NetworkId { site: self.0, application: self.1, entity }
    }
}

impl FromStr for Application {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let number =
            |word: &str| word.trim().parse().ok().filter(|number| (1..=65_533).contains(number));
        let numbers =
            text.split_once(':').and_then(|(site, app)| Some(Self(number(site)?, number(app)?)));
        numbers.ok_or_else(|| {
            let remedy = "write SITE:APPLICATION with numbers from 1 to 65533, such as \"1:20\"";
            Fault::new(format!("{text:?} is no site and application"), remedy)
        })
    }
}

impl std::fmt::Display for Application {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.0, self.1)
    }
}

impl Serialize for Application {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

read_as_text!(Application);

/// A host and a port. A name is looked up only when the connection is opened.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct Address(String, u16);

impl Address {
    pub(crate) fn resolve(&self) -> Result<SocketAddr, Fault> {
        let found = (&*self.0, self.1).to_socket_addrs().into_iter().flatten();
        found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| {
            Fault::new(format!("the host {:?} is not known", self.0), "write its IP address")
        })
    }
}

impl FromStr for Address {
    type Err = Fault;

    /// The host may be left out, for all of this machine's addresses, or the port, for the usual one.
    fn from_str(text: &str) -> Result<Self, Fault> {
        let (text, is_digit) = (text.trim(), |letter: char| letter.is_ascii_digit());
        let (host, port) = match text.rsplit_once(':') {
            _ if text.chars().all(is_digit) => ("", text.parse().ok()),
            Some((host, port)) if !host.contains(':') || host.ends_with(']') => {
                (host, port.parse().ok())
            }
            _ => (text, Some(USUAL_PORT)),
        };
        let host = if host.is_empty() { "0.0.0.0" } else { host.trim_matches(['[', ']']) };
        let is_name = host.contains(char::is_alphabetic)
            && host.chars().all(|letter| letter.is_alphanumeric() || "-._".contains(letter));
        let port = port.filter(|_| is_name || host.parse::<IpAddr>().is_ok());
        port.map(|port| Self(host.to_owned(), port)).ok_or_else(|| {
            let remedy = "write ADDRESS:PORT, such as 192.168.1.255:3000, with a port up to 65535";
            Fault::new(format!("{text:?} is no address"), remedy)
        })
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self(host, port) = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

read_as_text!(Address);

pub(crate) fn one_or_more<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let written = Value::deserialize(deserializer)?;
    let read = if written.is_array() {
        value::read(&written)
    } else {
        value::read(&written).map(|one| vec![one])
    };
    read.map_err(Fault::into_serde)
}

pub(crate) fn text_or_list(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": ["string", "array"], "items": { "type": "string" } })
}
