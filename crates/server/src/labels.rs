//! The type's name and the symbol under which an object is shown.

use theatrum_core::{Force, Identity, WorldView};

pub(crate) const UNKNOWN_SYMBOL: &str = "SUZP-----------";
const BUNDLED: &str = "sim:";

fn is_bundled(identity: &Identity) -> bool {
    identity.definition().path().starts_with(BUNDLED)
}

fn has_definitions_type(identity: &Identity) -> bool {
    identity.definition().object_type() == Some(identity.object_type())
}

/// Bundled definitions are notional, so they never take a real model's name.
pub(crate) fn type_name(identity: &Identity) -> String {
    let object_type = identity.object_type();
    if !(is_bundled(identity) && has_definitions_type(identity)) {
        return theatrum_net::type_name(object_type);
    }
    // SISO has no word for several bundled statics, such as a taxiway.
    match identity.definition().path()[BUNDLED.len()..].split_once('.') {
        Some(("statics" | "stores", name)) => {
            let mut words = name.replace('-', " ");
            if let Some(first) = words.get_mut(..1) {
                first.make_ascii_uppercase();
            }
            words
        }
        _ => theatrum_net::category_name(object_type),
    }
}

/// Whether the definition's symbol is that of a bundled one that only matched the type by pattern.
/// One that an override gave is the author's choice.
pub(crate) fn has_stand_in_symbol(identity: &Identity, world: &WorldView) -> bool {
    let definition = identity.definition();
    is_bundled(identity)
        && !has_definitions_type(identity)
        && world
            .definition(definition.path())
            .is_some_and(|base| base.symbol() == definition.symbol())
}

/// The definition's symbol or the type's, with the side in its second letter or its fourth digit.
pub(crate) fn symbol(identity: &Identity, has_stand_in_symbol: bool) -> String {
    let mut code = if has_stand_in_symbol {
        theatrum_net::type_symbol(identity.object_type())
    } else {
        identity.definition().symbol().unwrap_or(UNKNOWN_SYMBOL).to_owned()
    };
    let (letter, digit) = match identity.force() {
        Force::Friendly => ("F", "3"),
        Force::Opposing => ("H", "6"),
        Force::Neutral => ("N", "4"),
        Force::Other => ("U", "1"),
    };
    let (place, side) = if code.len() > 15 { (3, digit) } else { (1, letter) };
    code.replace_range(place..=place, side);
    code
}
