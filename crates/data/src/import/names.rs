//! Giving every object a name of its own.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::ObjectKind;

use super::content::Item;

/// Names the nameless and numbers the repeats, whose places it gives. The first to bear a name in
/// the source keeps it, even if it looks like a numbered one. `taken` names are in lower case.
pub(super) fn make_unique(items: &mut [Item], mut taken: BTreeSet<String>) -> Vec<usize> {
    let mut is_settled =
        |item: &Item| !item.name.is_empty() && taken.insert(item.name.to_lowercase());
    let unsettled: Vec<usize> = (0..items.len()).filter(|at| !is_settled(&items[*at])).collect();

    // Each name's count goes on from where it was, so no number is tried twice.
    let mut counts: BTreeMap<(bool, String), usize> = BTreeMap::new();
    let mut repeats = Vec::new();
    for index in unsettled {
        let item = &mut items[index];
        let is_repeat = !item.name.is_empty();
        let stem = if is_repeat { &item.name } else { default_name(item.kind()) };
        let count = counts.entry((is_repeat, stem.to_lowercase())).or_insert(is_repeat.into());
        item.name = loop {
            *count += 1;
            let name =
                if is_repeat { format!("{stem} ({count})") } else { format!("{stem} {count}") };
            if taken.insert(name.to_lowercase()) {
                break name;
            }
        };
        repeats.extend(is_repeat.then_some(index));
    }
    repeats
}

fn default_name(kind: ObjectKind) -> &'static str {
    match kind {
        ObjectKind::Waypoint => "Waypoint",
        ObjectKind::Route => "Route",
        ObjectKind::Area => "Area",
        ObjectKind::Unit => "Unit",
        _ => "Entity",
    }
}
