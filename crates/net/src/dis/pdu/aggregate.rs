//! Aggregate State.

use theatrum_core::NetworkId;
use theatrum_geo::DVec3;

use super::field::{Field, Reader, record, write_all};
use super::{Datum, DeadReckoning, EntityType, Flaw, Marking};

record! {
    /// The fixed part of an Aggregate State.
    AggregateHead {
        id: NetworkId,
        force: u8,
        /// 1 aggregated, 2 disaggregated, and so on.
        state: u8,
        aggregate_type: EntityType,
        formation: u32,
        marking: Marking<31>,
        dimensions: [f32; 3],
        orientation: [f32; 3],
        centre: DVec3,
        velocity: [f32; 3],
    }
}

/// Members of one type that are not published.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SilentMembers {
    pub count: u16,
    pub member_type: EntityType,
    /// Only entities have these.
    pub appearances: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aggregate {
    pub head: AggregateHead,
    pub aggregates: Vec<NetworkId>,
    pub entities: Vec<NetworkId>,
    pub silent_aggregates: Vec<SilentMembers>,
    pub silent_entities: Vec<SilentMembers>,
    pub datums: Vec<Datum>,
    /// Only HLA has this. It is not in the PDU.
    pub dead_reckoning: DeadReckoning,
}

impl Field for Aggregate {
    fn read(from: &mut Reader<'_>) -> Result<Self, Flaw> {
        let (head, counts): (_, [u16; 4]) = (from.get()?, from.get()?);
        let (aggregates, entities) = (from.list(counts[0])?, from.list(counts[1])?);
        from.skip((aggregates.len() + entities.len()) % 2 * 2);
        let mut silent = |types: u16, has_appearances: bool| {
            let read = |_| {
                let ([count, appearances], member_type): ([u16; 2], _) = (from.get()?, from.get()?);
                let appearances = from.list(if has_appearances { appearances } else { 0 })?;
                Ok(SilentMembers { count, member_type, appearances })
            };
            (0..types).map(read).collect::<Result<Vec<_>, Flaw>>()
        };
        let (silent_aggregates, silent_entities) =
            (silent(counts[2], false)?, silent(counts[3], true)?);
        // Real senders miscount here, and the unit is of use without its datums.
        let count = from.get().unwrap_or(0);
        let datums = Datum::read_list(*from, count).unwrap_or_else(|some| some);
        let dead_reckoning = DeadReckoning::default();
        Ok(Self {
            head,
            aggregates,
            entities,
            silent_aggregates,
            silent_entities,
            datums,
            dead_reckoning,
        })
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.head.write(out);
        let (named, silent) =
            ([&self.aggregates, &self.entities], [&self.silent_aggregates, &self.silent_entities]);
        named.map(|list| list.len() as u16).write(out);
        silent.map(|list| list.len() as u16).write(out);
        named.iter().for_each(|list| write_all(list, out));
        out.extend_from_slice(&[0; 2][..(named[0].len() + named[1].len()) % 2 * 2]);
        for members in silent.into_iter().flatten() {
            [members.count, members.appearances.len() as u16].write(out);
            members.member_type.write(out);
            write_all(&members.appearances, out);
        }
        (self.datums.len() as u32).write(out);
        self.datums.iter().for_each(|datum| datum.write(out));
    }
}
