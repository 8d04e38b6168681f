//! Changes to a script, which are made to its values and then written into its text.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use theatrum_core::value::{self, Table, Value, same_key};
use theatrum_core::{Fault, PathStep};

use super::node::{Form, Node};
use super::references::{rename_in, rename_in_measures};
use super::splices::Splicer;
use super::{Listing, Script, fresh};
use crate::document::find_part;

/// A script that is being changed. Nothing here checks that the result is a sound scenario.
pub struct Draft<'a> {
    script: &'a Script,
    /// The parts that have been parsed, by number.
    pieces: BTreeMap<usize, Piece>,
    /// New objects, each with the heading of its list.
    additions: Vec<(String, Table)>,
}

struct Piece {
    range: Range<usize>,
    written: Node,
    /// What it is to say.
    value: Value,
}

impl<'a> Draft<'a> {
    /// Starts with no changes.
    pub fn of(script: &'a Script) -> Self {
        Self { script, pieces: BTreeMap::new(), additions: Vec::new() }
    }

    fn range(&self, part: usize) -> Range<usize> {
        self.script.parts.get(part).map_or(0..self.script.text.len(), |part| part.range.clone())
    }

    fn piece(&mut self, part: usize) -> Result<&mut Piece, Fault> {
        let range = self.range(part);
        Ok(match self.pieces.entry(part) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let written = Node::parse(&self.script.text[range.clone()])?;
                place.insert(Piece { range, value: written.value(), written })
            }
        })
    }

    /// The part that has a member of a list, and the member's number within that part.
    fn locate(&self, list: &str, index: usize) -> (usize, usize) {
        let found = find_part(&self.script.parts, &[list.into(), index.into()]);
        match found.as_ref().map(|(part, path)| (*part, &path[..])) {
            Some((part, [_, PathStep::Index(index)])) => (part, *index),
            _ => (0, index),
        }
    }

    fn member(&mut self, listing: Listing) -> Result<&mut Value, Fault> {
        let (part, index) = self.locate(listing.list, listing.index);
        let list = slot(&mut self.piece(part)?.value, listing.list);
        list.and_then(|list| list.get_mut(index)).ok_or_else(not_in_text)
    }

    /// An object's keys as they are written, to read or to change. A null removes a key.
    pub fn keys(&mut self, listing: Listing) -> Result<&mut Table, Fault> {
        self.member(listing)?.as_object_mut().ok_or_else(not_in_text)
    }

    /// The table that has, or would have, one of the scenario's own keys, such as `terrain`.
    pub fn top(&mut self, key: &str) -> Result<&mut Table, Fault> {
        let part = self.locate(key, 0).0;
        Ok(self.piece(part)?.value.as_object_mut().expect("a document is a table"))
    }

    /// Takes an object out.
    pub fn remove(&mut self, listing: Listing) -> Result<(), Fault> {
        self.member(listing).map(|member| *member = Value::Null)
    }

    /// Adds an object to a list such as `entity`, at the end of the text.
    pub fn add(&mut self, list: &str, keys: Table) -> Result<(), Fault> {
        let piece = self.piece(self.locate(list, 0).0)?;
        let heading = match piece.written.field(list) {
            Some((_, Node { form: Form::List(_), .. })) => {
                let members = slot(&mut piece.value, list).and_then(Value::as_array_mut);
                members.expect("it was read as a list").push(keys.into());
                return Ok(());
            }
            Some((spelling, _)) => spelling,
            None => list,
        };
        let heading = format!("[[{heading}]]");
        self.additions.push((heading, keys));
        Ok(())
    }

    /// The objects whose text may have one of these names in it.
    pub fn mentioning(&self, names: &[String]) -> Vec<Listing> {
        let names: Vec<_> = names.iter().map(|name| name.to_lowercase()).collect();
        let may_mention = |part: usize| {
            let text = self.script.text[self.range(part)].to_lowercase();
            // A name may be written with escapes, or come from a parameter.
            names.len() > 100
                || text.contains(['\\', '$'])
                || names.iter().any(|name| text.contains(name))
        };
        let parts: Vec<bool> = (0..self.script.parts.len().max(1)).map(may_mention).collect();
        let listings = self.script.listings.iter().copied();
        listings.filter(|listing| parts[self.locate(listing.list, listing.index).0]).collect()
    }

    /// Rewrites the links, places, plans, triggers and measures that have one of these names. `renamed` gives
    /// the new name of whatever a name stands for, if it has one.
    pub fn rename_references(
        &mut self,
        names: &[String],
        renamed: &dyn Fn(&str) -> Option<String>,
    ) -> Result<(), Fault> {
        let parameters = value::entry(self.top("parameters")?, "parameters").cloned();
        let mut through_parameters = Vec::new();
        let mut as_written = |written: &str| {
            let Some(Value::Object(parameters)) = &parameters else { return renamed(written) };
            let parameter = written.strip_prefix('$').map(|rest| rest.trim_matches(['{', '}']));
            match parameter.and_then(|key| Some((key, value::entry(parameters, key)?))) {
                Some((key, value)) => {
                    through_parameters.push((key.to_owned(), renamed(value.as_str()?)?));
                    None
                }
                None => Some(renamed(&written.replace("$$", "$"))?.replace('$', "$$")),
            }
        };
        for listing in self.mentioning(names) {
            self.keys(listing).into_iter().for_each(|keys| rename_in(keys, &mut as_written));
        }
        rename_in_measures(self.top("measures")?, &mut as_written);
        for (key, name) in through_parameters {
            let top = self.top("parameters")?;
            let parameters = top.iter_mut().find(|(key, _)| same_key(key, "parameters"));
            let value = parameters.and_then(|(_, parameters)| slot(parameters, &key));
            value.into_iter().for_each(|value| *value = name.as_str().into());
        }
        Ok(())
    }

    /// A name as this scenario must write it: where there are parameters, a dollar sign is doubled.
    pub fn literal(&mut self, name: &str) -> Result<Value, Fault> {
        let has_parameters = value::entry(self.top("parameters")?, "parameters").is_some();
        Ok(if has_parameters { name.replace('$', "$$").into() } else { name.into() })
    }

    fn span(&mut self, listing: Listing) -> Result<(Range<usize>, bool), Fault> {
        let (script, (part, index)) = (self.script, self.locate(listing.list, listing.index));
        let Piece { range, written, .. } = self.piece(part)?;
        let members = written.field(listing.list).map(|(_, list)| list.children());
        let node = *members.unwrap_or_default().get(index).ok_or_else(not_in_text)?;
        let (start, mut end) = (range.start + node.span.start, range.start + node.end());
        if !node.is_value() {
            end = script.text[..Splicer(&script.text).line_end(end)].trim_end().len();
        }
        Ok((start..end, node.is_value()))
    }

    /// An object's own text, from its heading to its last key.
    pub fn text_of(&mut self, listing: Listing) -> Result<&'a str, Fault> {
        Ok(&self.script.text[self.span(listing)?.0])
    }

    /// The script's text with other text in place of one object's, and the keys that this gives it.
    pub fn with_text_of(&mut self, listing: Listing, text: &str) -> Result<(String, Table), Fault> {
        let (list, (span, is_inline)) = (listing.list, self.span(listing)?);
        let alone = if is_inline { format!("{list} = [{text}]") } else { text.to_owned() };
        let read = Node::parse(&alone)?;
        let members = read.field(list).map(|(_, members)| members.value());
        let keys = match members.as_ref().and_then(Value::as_array).map(Vec::as_slice) {
            Some([Value::Object(keys)]) if read.children().len() == 1 => keys.clone(),
            _ => {
                let remedy =
                    format!("keep the one [[{list}]] heading, and change the keys under it");
                return Err(Fault::new(format!("this text is not one {list}"), remedy));
            }
        };
        let mut whole = self.script.text.to_string();
        whole.replace_range(span, &Splicer(&self.script.text).with_its_line_ends(text.trim()));
        Ok((whole, keys))
    }

    /// The changed text.
    pub fn finish(self) -> String {
        let (old, mut text, mut done) = (&*self.script.text, String::new(), 0);
        for Piece { range, written, value } in self.pieces.into_values() {
            text += &old[done..range.start];
            text += &Splicer(&old[range.clone()]).rewrite(&written, &value);
            done = range.end;
        }
        text += &old[done..];
        for (heading, keys) in &self.additions {
            let gap = if text.ends_with('\n') { "" } else { "\n" };
            let block = format!("{gap}{}", fresh::block(heading, keys));
            text += &Splicer(old).with_its_line_ends(&block);
        }
        text
    }
}

fn slot<'a>(table: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    let found = table.as_object_mut()?.iter_mut().find(|(written, _)| same_key(written, key));
    found.map(|(_, value)| value)
}

fn not_in_text() -> Fault {
    Fault::new("this object comes from --set, and is not in the text", "change it there")
}
