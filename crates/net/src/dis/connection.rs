//! A world's connection to one DIS exercise.

use theatrum_core::{Connection, Fault, News, Outgoing, Value, World};

use super::incoming::Other;
use super::pdu::split;
use super::rejection::Rejection;
use super::sharing::Portion;
use super::wire::Wire;
use super::{Gate, Participant, Settings};

/// Publishes a world's objects on a wire, and brings in those of the exercise there.
pub struct DisConnection {
    pub(super) us: Participant,
    pub(super) wire: Box<dyn Wire>,
    has_warned_of_exercise: bool,
}

impl DisConnection {
    /// With a `portion`, the world is one part of a scenario that other engines have loaded too.
    /// With a `gate`, what other connections hear is passed on.
    pub fn new(
        settings: Settings,
        wire: impl Wire,
        world: &World,
        portion: Option<Portion>,
        gate: Option<Gate>,
    ) -> Self {
        let us = Participant::new(settings, world, wire.can_send(), (portion, gate));
        Self { us, wire: Box::new(wire), has_warned_of_exercise: false }
    }

    /// Puts what has arrived into the roll, and returns the rest.
    fn drain_wire(&mut self) -> Vec<Other> {
        let Participant { intake, tally, settings, now, .. } = &mut self.us;
        let mut others = Vec::new();
        let overflow = self.wire.receive(*now, &mut |datagram| {
            tally.datagrams[0] += 1;
            for framed in split(datagram.bytes) {
                match framed {
                    Ok(framed) if framed.header.exercise == settings.exercise => {
                        others.extend(intake.take(&framed, &datagram, tally))
                    }
                    Ok(framed) => tally.count_other_exercise(
                        framed.header.exercise,
                        datagram.from,
                        datagram.time,
                    ),
                    Err(flaw) => tally.reject(flaw.into(), datagram.from),
                }
            }
        });
        tally.reject_many(Rejection::Flood, None, overflow);
        others
    }

    fn flush(&mut self, is_leisurely: bool) {
        self.us.outbox.flush(&mut *self.wire, &mut self.us.tally, is_leisurely);
    }
}

impl Connection for DisConnection {
    fn receive(&mut self, world: &World, news: &mut Vec<News>) -> Result<(), Fault> {
        self.us.before_frame(self.wire.now(), world);
        let others = self.drain_wire();
        self.us.digest(others, world, news);
        if !self.has_warned_of_exercise
            && self.us.has_been_open_for(2.0)
            && let Some(warning) = self.wrong_exercise()
        {
            self.has_warned_of_exercise = true;
            self.us.warn(warning, news);
        }
        Ok(())
    }

    fn send(&mut self, frame: &Outgoing<'_>) -> Result<(), Fault> {
        self.us.after_frame(self.wire.now(), frame);
        if self.wire.can_send() {
            self.us.tell(frame);
            self.flush(false);
        } else {
            self.us.keep_silent();
        }
        Ok(())
    }

    fn close(&mut self, world: &World) {
        if self.wire.can_send() {
            self.us.set_clock(self.wire.now(), world);
            self.us.bid_farewell(world);
            self.flush(true);
            self.us.withdraw_all(world);
            self.flush(true);
        }
    }

    fn followed_components(&self) -> &[&str] {
        if self.wire.can_send() { Participant::FOLLOWED } else { &[] }
    }

    fn holds_start(&self) -> bool {
        self.us.holds_start()
    }

    fn status(&self) -> Option<Value> {
        Some(self.describe())
    }
}
