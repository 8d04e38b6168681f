//! Joining DIS exercises and HLA federations.

use std::path::PathBuf;

use theatrum_core::value::{self, Table};
use theatrum_core::{ConnectionId, Error, Fault, Value};
use theatrum_net::dis::wire::{Udp, Wire};
use theatrum_net::dis::{DisConnection, Gate};
use theatrum_net::hla::rti::Adapter;
use theatrum_net::hla::{Courier, HlaConnection, Settings, Thread};

use crate::{Simulation, SimulationBuilder};

/// All that a simulation needs in order to join a federation.
#[derive(Clone, Default)]
pub(crate) struct Hla {
    pub settings: Settings,
    adapter: Option<PathBuf>,
    /// Its side of a gateway to DIS.
    gate: Gate,
}

impl Hla {
    pub fn read(table: &Value) -> Result<Self, Fault> {
        if value::read::<Table>(table).is_ok_and(|table| value::entry(&table, "adapter").is_some())
        {
            let cause = "an adapter is code that is run, so no scenario can name one";
            return Err(Fault::new(cause, "give it with --hla-adapter").under("adapter"));
        }
        Ok(Self { settings: value::read(table).and_then(Settings::check)?, ..Self::default() })
    }

    pub fn with_adapter_of(self, builder: &SimulationBuilder) -> Self {
        Self { adapter: builder.hla_adapter.clone(), ..self }
    }

    pub fn is_wanted(&self) -> bool {
        self.adapter.is_some()
    }

    fn gate(&self) -> Option<Gate> {
        (self.is_wanted() && self.settings.gateway).then(|| self.gate.clone())
    }
}

impl Simulation {
    /// Joins the DIS exercise that the scenario's `[dis]` table names. Loading alone opens no socket.
    pub fn connect_dis(&mut self) -> Result<ConnectionId, Error> {
        let (hears, sends) = (self.dis.listen.is_some(), !self.dis.send.is_empty());
        if self.awaits_dis_peers() && !(hears && sends) {
            let cause = "engines that share a scenario must both hear and send";
            let remedy = "give both --dis-listen and --dis-send, or --hla-adapter";
            return Err(Fault::new(cause, remedy).into());
        } else if !hears && !sends {
            return Err(Fault::new("no DIS exercise is named", "set dis.listen or dis.send").into());
        }
        Ok(self.connect_dis_over(Udp::open(&self.dis)?))
    }

    /// The same over something other than UDP.
    #[doc(hidden)]
    pub fn connect_dis_over(&mut self, wire: impl Wire) -> ConnectionId {
        // Two networks could not both say who leads, so with HLA a scenario is shared there.
        let portion = self.portion.clone().filter(|_| !self.hla.is_wanted());
        let (wire, gate) = (self.tap.on(wire), self.hla.gate().map(|gate| gate.opposite()));
        let connection = DisConnection::new(self.dis.clone(), wire, &self.world, portion, gate);
        self.world.connect(connection)
    }

    /// Joins the federation that the scenario's `[hla]` table names, through the builder's
    /// [adapter](SimulationBuilder::hla_adapter). It is created if it does not exist.
    pub fn connect_hla(&mut self) -> Result<ConnectionId, Error> {
        let adapter = self.hla.adapter.clone().ok_or_else(|| {
            Fault::new("no HLA adapter is named", "give one as `hla_adapter` when loading")
        })?;
        let mut settings = self.hla.settings.clone();
        settings.fom.iter_mut().for_each(|file| *file = self.folder.join(&file));
        let open = move || Ok(Box::new(Adapter::load(&adapter)?) as _);
        let courier = Thread::join(open, &settings, self.dis_app())?;
        Ok(self.connect_hla_over(courier))
    }

    /// The same through a federate that has joined.
    #[doc(hidden)]
    pub fn connect_hla_over(&mut self, courier: impl Courier) -> ConnectionId {
        let (settings, portion) = (self.hla.settings.clone(), self.portion.clone());
        let connection =
            HlaConnection::new(settings, courier, &self.world, portion, self.hla.gate());
        self.world.connect(connection)
    }

    pub(crate) fn wants_network(&self) -> bool {
        self.hla.is_wanted() || self.dis.is_wanted()
    }

    /// Opens each connection that has been asked for, or else none.
    pub(crate) fn connect_as_asked(&mut self) -> Result<(), Error> {
        let wants_dis = self.dis.is_wanted() || self.awaits_dis_peers();
        let dis = wants_dis.then(|| self.connect_dis()).transpose()?;
        let hla = self.hla.is_wanted().then(|| self.connect_hla()).transpose();
        hla.map(drop).inspect_err(|_| dis.into_iter().for_each(|dis| self.disconnect(dis)))
    }

    fn awaits_dis_peers(&self) -> bool {
        !self.hla.is_wanted() && self.portion.as_ref().is_some_and(|portion| portion.peers > 0)
    }
}
