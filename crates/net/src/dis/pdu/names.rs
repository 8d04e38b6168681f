//! What each type of PDU is called.

const NAMES: &str = "Other,Entity State,Fire,Detonation,Collision,Service Request,Resupply Offer,\
    Resupply Received,Resupply Cancel,Repair Complete,Repair Response,Create Entity,Remove Entity,\
    Start/Resume,Stop/Freeze,Acknowledge,Action Request,Action Response,Data Query,Set Data,Data,\
    Event Report,Comment,Electromagnetic Emission,Designator,Transmitter,Signal,Receiver,IFF,\
    Underwater Acoustic,Supplemental Emission,Intercom Signal,Intercom Control,Aggregate State,\
    IsGroupOf,Transfer Ownership,IsPartOf,Minefield State,Minefield Query,Minefield Data,\
    Minefield Response NACK,Environmental Process,Gridded Data,Point Object State,\
    Linear Object State,Areal Object State,TSPI,Appearance,Articulated Parts,LE Fire,LE Detonation,\
    Create Entity-R,Remove Entity-R,Start/Resume-R,Stop/Freeze-R,Acknowledge-R,Action Request-R,\
    Action Response-R,Data Query-R,Set Data-R,Data-R,Event Report-R,Comment-R,Record-R,Set Record-R,\
    Record Query-R,Collision-Elastic,Entity State Update,Directed Energy Fire,Entity Damage Status,\
    Information Operations Action,Information Operations Report,Attribute";

/// The standard's name, or else the number.
pub fn pdu_name(pdu_type: u8) -> String {
    NAMES.split(',').nth(pdu_type.into()).map_or_else(|| format!("Type {pdu_type}"), str::to_owned)
}
