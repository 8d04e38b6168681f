//! A world's connection to one HLA federation.

use theatrum_core::value::json;
use theatrum_core::{Connection, Fault, News, Outgoing, Value, World};

use super::federate::Counts;
use super::rpr::classes;
use super::{Courier, Delivery, Dispatch, Settings};
use crate::dis::{Gate, Participant, Portion, tenths};

/// Seconds after which a federation that shows nothing is worth a hint.
const PATIENCE: f64 = 6.0;

/// Publishes a world's objects in a federation, and brings in those of the other federates.
pub struct HlaConnection {
    us: Participant,
    courier: Box<dyn Courier>,
    settings: Settings,
    counts: Vec<Counts>,
    /// Why the RTI has gone, if it has.
    loss: Option<String>,
}

impl HlaConnection {
    /// With a `portion`, the world is one part of a scenario that other engines have loaded too.
    /// With a `gate`, what other connections hear is passed on.
    pub fn new(
        settings: Settings,
        courier: impl Courier,
        world: &World,
        portion: Option<Portion>,
        gate: Option<Gate>,
    ) -> Self {
        let us = Participant::new(settings.for_participant(), world, true, (portion, gate));
        Self { us, courier: Box::new(courier), settings, counts: Vec::new(), loss: None }
    }

    fn post(&mut self) {
        let (stamp, reports) = self.us.take_reports();
        if !reports.is_empty() && self.loss.is_none() {
            self.courier.post(Dispatch { stamp, has_mark: self.us.settings.extras, reports });
        }
    }

    fn note_counts(&mut self, counts: Vec<Counts>) {
        for (tallied, counted) in self.us.tally.types.iter_mut().zip(&counts) {
            [tallied[0].total, tallied[1].total] = counted.messages;
        }
        if !counts.is_empty() {
            self.counts = counts;
        }
    }

    fn describe_classes(&self) -> Value {
        let rows = classes().iter().zip(&self.counts).zip(self.us.tally.types.iter());
        let seen =
            rows.filter(|((_, counts), _)| counts.objects != [0; 2] || counts.messages != [0; 2]);
        seen.map(|((class, counts), [received, sent])| {
            let [remote, published] =
                counts.objects.map(|count| (!class.is_interaction).then_some(count));
            json!({
                "name": class.name, "remote": remote, "published": published,
                "received": received.total, "rate": tenths(received.rate),
                "sent": sent.total, "sent_rate": tenths(sent.rate),
            })
        })
        .collect()
    }

    fn hint(&self) -> Option<String> {
        let total = |of: fn(&Counts) -> u64| self.counts.iter().map(of).sum::<u64>();
        let (discovered, heard) =
            (total(|class| class.objects[0]), total(|class| class.messages[0]));
        match &self.loss {
            Some(loss) => Some(format!(
                "The RTI has gone ({loss}). To join again, start it and then this run."
            )),
            None if self.settings.only_sends => None,
            None if !self.us.has_been_open_for(PATIENCE) || self.us.has_remote_objects() => None,
            None if discovered > 0 => Some(format!(
                "{discovered} objects are discovered, but none has given its type and position. Check that their federate provides values on request."
            )),
            None if heard + total(|class| class.objects[1]) == 0 => Some(format!(
                "Nobody in the federation {:?} has published an object. Check that the others use this name and this RTI.",
                self.settings.federation
            )),
            None => None,
        }
    }
}

impl Connection for HlaConnection {
    fn receive(&mut self, world: &World, news: &mut Vec<News>) -> Result<(), Fault> {
        let delivery =
            if self.loss.is_none() { self.courier.collect() } else { Delivery::default() };
        let Delivery { mut reports, wanted, rejections, warnings, counts, loss } = delivery;
        self.us.before_frame(Some(self.courier.now()), world);
        self.note_counts(counts);
        wanted.into_iter().for_each(|id| self.us.repeat(id, world));
        rejections
            .into_iter()
            .for_each(|(cause, count)| self.us.tally.reject_many(cause, None, count));
        warnings.into_iter().for_each(|warning| self.us.warn(warning, news));
        if let Some(loss) = loss {
            news.push(News::Warning(format!(
                "the RTI has gone ({loss}), so its objects are removed and the run goes on without HLA"
            )));
            self.counts.iter_mut().for_each(|counts| counts.objects = [0; 2]);
            self.us.go_on_alone();
            self.loss = Some(loss);
        }
        if self.loss.is_some() || self.settings.only_sends {
            reports.clear();
        }
        self.us.hear(reports, world, news);
        Ok(())
    }

    fn send(&mut self, frame: &Outgoing<'_>) -> Result<(), Fault> {
        self.us.after_frame(Some(self.courier.now()), frame);
        if self.loss.is_none() {
            self.us.tell(frame);
            self.post();
        }
        Ok(())
    }

    /// Our objects go when the courier is dropped, and resigns.
    fn close(&mut self, world: &World) {
        self.us.set_clock(Some(self.courier.now()), world);
        self.us.bid_farewell(world);
        self.post();
    }

    fn followed_components(&self) -> &[&str] {
        Participant::FOLLOWED
    }

    fn holds_start(&self) -> bool {
        self.us.holds_start()
    }

    fn status(&self) -> Option<Value> {
        let (settings, us) = (&self.settings, self.us.application);
        let status = json!({
            "protocol": "HLA", "api": self.courier.api().to_string(),
            "rti": Some(&settings.rti).filter(|address| !address.is_empty()),
            "federation": settings.federation, "federate": settings.federate_name((us.0, us.1)),
            "is_joined": self.loss.is_none(), "classes": self.describe_classes(),
        });
        Some(self.us.describe(status, Vec::from_iter(self.hint())))
    }
}
