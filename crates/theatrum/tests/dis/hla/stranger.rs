//! Another product's federate, which a test plays call by call.

use theatrum::Simulation;
use theatrum_net::dis::pdu::{Pdu, Timestamp};
use theatrum_net::hla::rpr::{Class, Fields, Values, class_of, classes};
use theatrum_net::hla::rti::{Api, Callback, Declaration, Instance, Membership, Rti, Value};

use super::federate;
use super::memory::{Ambassador, Federation};
use crate::ether::field;

/// With one engine, 1:1, on flat ground.
pub struct Stranger {
    pub federation: Federation,
    pub engine: Simulation,
    pub rti: Ambassador,
    pub log: Vec<String>,
    /// Seconds by which its timestamps are behind.
    pub lag: f64,
}

/// One of its objects.
pub struct Theirs {
    pub instance: Instance,
    pub name: String,
    pub class: &'static Class,
    pub values: Values,
}

pub fn values_of(pdu: Pdu) -> Values {
    Fields::Pdu(pdu).into()
}

/// The members that are named, or with `*` all.
fn encode(class: &Class, values: &mut Values, members: &str) -> Vec<Value> {
    let is_named = |member: &str| members == "*" || members.split(' ').any(|name| name == member);
    let named = class.members.iter().enumerate().filter(|(_, member)| is_named(member));
    let value = |(place, member): (usize, &&str)| {
        let mut bytes = Vec::new();
        values.encode(member, &mut bytes);
        (place, bytes)
    };
    named.map(value).collect()
}

impl Stranger {
    pub fn new(scenario: &str) -> Self {
        let federation = Federation::new();
        let mut rti = federation.ambassador(Api::Evolved);
        rti.join(&Membership::default()).unwrap();
        for Class { number, is_interaction, path, members, .. } in classes() {
            rti.declare(&Declaration {
                class: *number,
                is_interaction: *is_interaction,
                name: path,
                members,
            })
            .unwrap();
        }
        let engine = federation.join(field(federate(1), scenario));
        let mut stranger = Self { federation, engine, rti, log: Vec::new(), lag: 0.0 };
        stranger.run(0.1);
        stranger
    }

    pub fn run(&mut self, seconds: f64) {
        self.log.extend(self.federation.ether.run(&mut [&mut self.engine], seconds).concat());
    }

    fn tag(&self) -> String {
        format!("{:08X}", Timestamp::at(self.federation.ether.state().now - self.lag).0)
    }

    /// Registers an object, gives these of its attributes, and runs a frame.
    pub fn add(&mut self, values: Values, members: &str) -> Theirs {
        let class = class_of(&values.fields).unwrap();
        let (instance, name) = self.rti.register(class.number).unwrap();
        let mut object = Theirs { instance, name, class, values };
        self.update(&mut object, members);
        object
    }

    pub fn update(&mut self, object: &mut Theirs, members: &str) {
        let values = encode(object.class, &mut object.values, members);
        self.rti.update(object.instance, &values, &self.tag()).unwrap();
        self.run(0.1);
    }

    pub fn delete(&mut self, object: &Theirs) {
        self.rti.delete(object.instance).unwrap();
        self.run(0.1);
    }

    pub fn send(&mut self, mut values: Values) {
        let class = class_of(&values.fields).unwrap();
        self.rti.send(class.number, &encode(class, &mut values, "*"), &self.tag()).unwrap();
        self.run(0.1);
    }

    pub fn take_callbacks(&mut self) -> Vec<Callback> {
        std::iter::from_fn(|| self.rti.next_callback().unwrap()).collect()
    }
}
