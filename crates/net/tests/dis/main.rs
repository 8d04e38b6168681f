//! The codecs of DIS and of the RPR FOM, and what their fields mean, against answers from elsewhere.

mod captures;
mod dissector;
mod mutation;
mod pose;
mod rpr;
mod samples;
#[path = "../support/mod.rs"]
mod support;
mod traps;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use theatrum_net::dis::pdu::{Flaw, Pdu, Timestamp, split};
use theatrum_net::dis::wire::Datagram;
use theatrum_net::dis::{Heights, Survey};

fn encoded(pdu: &Pdu, version: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdu.encode((version, 9), Timestamp::at(900.0), &mut bytes);
    bytes
}

fn decoded(datagram: &[u8]) -> Vec<Result<Option<Pdu>, Flaw>> {
    split(datagram).map(|framed| framed?.decode()).collect()
}

/// What `inspect` says of datagrams that come a tenth of a second apart.
fn surveyed(datagrams: &[Vec<u8>]) -> Value {
    let mut survey = Survey::default();
    for (bytes, tenths) in datagrams.iter().zip(0..) {
        survey.take(&Datagram { bytes, from: None, time: f64::from(tenths) / 10.0 });
    }
    survey.describe(Heights::Ellipsoid)
}

/// The rows of a table of right answers, by column.
fn rows(file: &Path) -> Vec<BTreeMap<String, String>> {
    let text = std::fs::read_to_string(file).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let columns = lines.next().unwrap();
    lines.map(|cells| columns.clone().zip(cells).collect()).collect()
}

/// The name and the bytes of each single PDU that another program wrote.
fn real_pdus() -> Option<Vec<(String, Vec<u8>)>> {
    let list = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let root = support::data()?.join("dis/pdus");
    let named = |file: &Path| file.strip_prefix(&root).unwrap().display().to_string();
    let mut pdus: Vec<_> = list(&root)
        .flat_map(|folder| list(&folder))
        .map(|file| (named(&file), std::fs::read(file).unwrap()))
        .collect();
    pdus.sort();
    assert!(pdus.len() >= 33);
    Some(pdus)
}
