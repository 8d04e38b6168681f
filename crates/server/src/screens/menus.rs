//! The menus, which are the user's `menus.toml` and a host program's entries.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use theatrum_core::Fault;
use theatrum_core::value::{self, Table, Value, json};
use utoipa::ToSchema;

use super::LANE;
use crate::commands::Order;
use crate::failure::Failure;
use crate::site::Hall;
use crate::user_files::{FileFault, Loaded, UserFile};

pub(super) const FILE: UserFile =
    UserFile { name: "menus.toml", shipped: include_str!("menus.toml") };

/// An entry that runs the `call` command with its label.
pub struct HostEntry {
    /// The menu that lists it, or `main` if there is none of this name.
    pub menu: String,
    /// Its text.
    pub label: String,
    /// A line under that.
    pub description: String,
}

/// All the menus.
#[derive(Serialize, ToSchema)]
pub(super) struct Menus {
    /// By name, with at least `main` and `pause`.
    menus: BTreeMap<String, Menu>,
    /// The user's file.
    file: Option<String>,
    /// Why the shipped menus stand in for it.
    faults: Vec<FileFault>,
}

#[derive(Deserialize, Serialize, ToSchema)]
struct Menu {
    title: Option<String>,
    #[serde(rename(deserialize = "entry"))]
    #[schema(rename = "entries")]
    entries: Vec<MenuEntry>,
}

/// It has one of `run`, `menu`, `page` and `action`.
#[derive(Default, Deserialize, Serialize, ToSchema)]
struct MenuEntry {
    label: String,
    description: Option<String>,
    when: Option<When>,
    /// A list of commands.
    #[schema(value_type = Option<Vec<Object>>)]
    run: Option<Value>,
    menu: Option<String>,
    page: Option<Page>,
    action: Option<MenuAction>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum When {
    Scenario,
    Live,
    Replay,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Page {
    Scenarios,
    Recordings,
    Join,
    Settings,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum MenuAction {
    Back,
    TakeOver,
    HandBack,
    Debrief,
}

fn folded(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

fn parse(table: &Table) -> Result<BTreeMap<String, Menu>, Fault> {
    let names: Vec<String> = table.keys().map(|name| folded(name)).collect();
    let mut menus = BTreeMap::new();
    for (name, written) in table {
        let menu = parse_menu(written, &names).map_err(|fault| fault.under(name.as_str()))?;
        if menus.insert(folded(name), menu).is_some() {
            let fault = Fault::new(format!("there are two menus named {name:?}"), "rename one");
            return Err(fault.under(name.as_str()));
        }
    }
    match ["main", "pause"].into_iter().find(|name| !menus.contains_key(*name)) {
        Some(name) => Err(Fault::missing(name, format!("add a [[{name}.entry]]"))),
        None => Ok(menus),
    }
}

fn parse_menu(written: &Value, names: &[String]) -> Result<Menu, Fault> {
    let mut menu: Menu = value::read(written)?;
    if menu.entries.is_empty() {
        return Err(Fault::new("this menu is empty", "give it an entry").under("entry"));
    }
    for (index, entry) in menu.entries.iter_mut().enumerate() {
        entry.settle(names).map_err(|fault| fault.under(index).under("entry"))?;
    }
    Ok(menu)
}

impl MenuEntry {
    /// Checks it, and puts it in the one form that viewers read.
    fn settle(&mut self, menus: &[String]) -> Result<(), Fault> {
        let deeds =
            [self.run.is_some(), self.menu.is_some(), self.page.is_some(), self.action.is_some()];
        let remedy = "give it one of `run`, `menu`, `page` and `action`";
        match deeds.into_iter().filter(|is_given| *is_given).count() {
            _ if self.label.trim().is_empty() => {
                return Err(Fault::new("the label is blank", "name the entry").under("label"));
            }
            0 => return Err(Fault::new("this entry does nothing", remedy)),
            1 => {}
            _ => return Err(Fault::new("this entry does several things", remedy)),
        }
        if let Some(name) = &mut self.menu {
            if !menus.contains(&folded(name)) {
                return Err(Fault::unknown("menu", name, menus).under("menu"));
            }
            *name = folded(name);
        }
        let commands = match self.run.take() {
            None => return Ok(()),
            Some(Value::Array(list)) if list.is_empty() => {
                Err(Fault::new("this list is empty", "give it a command"))
            }
            Some(Value::Array(list)) => (list.into_iter().enumerate())
                .map(|(index, one)| checked(one).map_err(|fault| fault.under(index)))
                .collect(),
            Some(one) => checked(one).map(|one| vec![one]),
        };
        self.run = Some(commands.map_err(|fault| fault.under("run"))?.into());
        Ok(())
    }
}

fn checked(command: Value) -> Result<Value, Fault> {
    Order::read(&command)?;
    let Value::Object(mut keys) = command else { return Ok(command) };
    // The viewer looks at the name, to know what becomes of the clock.
    if let Some(Value::String(name)) = value::take(&mut keys, "command") {
        keys.insert("command".into(), folded(&name).into());
    }
    Ok(keys.into())
}

/// Each goes before its menu's last entry, which is usually the way out, unless the user has placed it.
fn add_hosts(menus: &mut BTreeMap<String, Menu>, hosts: &[HostEntry]) {
    for HostEntry { menu, label, description } in hosts {
        let run = Some(json!([{ "command": "call", "name": label }]));
        let name = Some(folded(menu)).filter(|name| menus.contains_key(name));
        let Some(Menu { entries, .. }) = menus.get_mut(name.as_deref().unwrap_or("main")) else {
            continue;
        };
        if entries.iter().all(|entry| entry.run != run) {
            let (label, description) = (label.clone(), Some(description.clone()));
            let entry = MenuEntry { label, description, run, ..MenuEntry::default() };
            entries.insert(entries.len() - 1, entry);
        }
    }
}

/// Gives the menus. The user's file is read each time, and written first if it is missing.
#[utoipa::path(
    get,
    path = "/api/v1/menus",
    operation_id = "getMenus",
    tag = "screens",
    responses((status = OK, description = "The user's, or else the shipped ones and why.", body = Menus))
)]
pub(super) async fn read(State(hall): State<Arc<Hall>>) -> Result<Json<Menus>, Failure> {
    let Loaded { value: mut menus, faults } = LANE.run(|| FILE.load(parse)).await?;
    add_hosts(&mut menus, &hall.offers.entries);
    Ok(Json(Menus { menus, file: FILE.path().map(|file| file.display().to_string()), faults }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hosts_entries_go_before_the_way_out() {
        let mut menus = theatrum_data::read_settings("menus", FILE.shipped, parse).unwrap();
        let hosts =
            [("Pause", "A"), ("pause", "B"), ("pause", "A"), ("none", "C")].map(|(menu, label)| {
                HostEntry { menu: menu.into(), label: label.into(), description: String::new() }
            });
        add_hosts(&mut menus, &hosts);
        let last = |name: &str, count| -> Vec<&str> {
            menus[name].entries.iter().rev().take(count).map(|entry| &*entry.label).collect()
        };
        assert_eq!(last("pause", 4), ["Quit", "B", "A", "Leave to the main menu"]);
        assert_eq!(last("main", 2), ["Quit", "C"]);
    }
}
