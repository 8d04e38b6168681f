//! The least changes to a text that make it say something else. All other bytes stay as they are.

use std::ops::Range;

use theatrum_core::value::{Table, Value};

use super::fresh;
use super::node::{Form, Node, Style};

/// Among more changed items than this, none is looked for in another place.
const MOST_REORDERED: usize = 500;

type Splice = (Range<usize>, String);

#[derive(Clone, Copy)]
pub(super) struct Splicer<'a>(pub &'a str);

impl Splicer<'_> {
    /// The whole text, made to say `new`. A null removes a key or an item.
    pub fn rewrite(self, top: &Node, new: &Value) -> String {
        self.apply(0..self.0.len(), self.change(top, new, "").expect("the top takes any key"))
    }

    fn apply(self, range: Range<usize>, mut splices: Vec<Splice>) -> String {
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut done) = (String::new(), range.start);
        for (Range { start, end }, new) in splices {
            text += &self.0[done..start.max(done)];
            text += &self.with_its_line_ends(&new);
            done = end.max(done);
        }
        text + &self.0[done..range.end]
    }

    pub fn with_its_line_ends(self, new: &str) -> String {
        let is_crlf = self.0[..self.line_end(0)].ends_with("\r\n");
        if is_crlf { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new.to_owned() }
    }

    /// Gives nothing if the node cannot be changed where it stands, and its table must write it anew.
    fn change(self, node: &Node, new: &Value, prefix: &str) -> Option<Vec<Splice>> {
        let whole = |text: String| Some(vec![(node.span.clone(), text)]);
        match (&node.form, new) {
            _ if node.means(new) => Some(Vec::new()),
            (Form::Table(Style::Inline, fields), Value::Object(new)) => {
                self.same_keys(fields, new).or_else(|| whole(self.inline_table(node, new)))
            }
            (Form::Table(style, fields), Value::Object(new)) => {
                self.lines_of_table(node, (*style, fields), new, prefix)
            }
            (Form::List(items), Value::Array(new)) => Some(self.list(node, items, new)),
            (Form::Blocks(blocks), Value::Array(new)) => self.blocks(blocks, new),
            _ if node.is_value() => whole(fresh::value(new, self.indent(node))),
            _ => None,
        }
    }

    fn changed_text(self, node: &Node, new: &Value) -> String {
        match node.is_value().then(|| self.change(node, new, "")).flatten() {
            Some(splices) => self.apply(node.span.clone(), splices),
            None => fresh::value(new, ""),
        }
    }

    /// The changes within braces, if only values change.
    fn same_keys(self, fields: &[(String, Node)], new: &Table) -> Option<Vec<Splice>> {
        let mut splices = Vec::new();
        for (key, node) in fields {
            let new = new.get(key).filter(|value| !value.is_null())?;
            splices.extend(match &node.form {
                Form::Table(Style::Dotted, fields) => self.same_keys(fields, new.as_object()?)?,
                _ => self.change(node, new, "")?,
            });
        }
        (fields.len() == new.len()).then_some(splices)
    }

    fn inline_table(self, old: &Node, new: &Table) -> String {
        fresh::inline_table(fresh::present(new).map(|(key, value)| match old.field(key) {
            Some((_, node)) => (key, self.changed_text(node, value)),
            None => (key, fresh::value(value, self.indent(old))),
        }))
    }

    fn lines_of_table(
        self,
        table: &Node,
        (style, fields): (Style, &[(String, Node)]),
        new: &Table,
        prefix: &str,
    ) -> Option<Vec<Splice>> {
        let prefix = if style == Style::Dotted { prefix } else { "" };
        let (mut splices, mut added) = (Vec::new(), String::new());
        for (key, node) in fields {
            let value = new.get(key).filter(|value| !value.is_null());
            let inner = format!("{prefix}{}.", fresh::key(key));
            match value.and_then(|value| self.change(node, value, &inner)) {
                Some(changes) => splices.extend(changes),
                None => {
                    self.remove(node, &mut splices);
                    added.extend(value.map(|value| fresh::line(prefix, key, value)));
                }
            }
        }
        let is_new = |(key, _): &(&String, _)| fields.iter().all(|(old, _)| old != *key);
        let news = fresh::present(new).filter(is_new);
        added.extend(news.map(|(key, value)| fresh::line(prefix, key, value)));
        if !added.is_empty() {
            splices.push((style != Style::Implied).then(|| self.after(table.own_end(), added))?);
        }
        Some(splices)
    }

    fn blocks(self, blocks: &[Node], new: &[Value]) -> Option<Vec<Splice>> {
        new.iter().any(Value::is_object).then_some(())?;
        let (mut splices, mut last) = (Vec::new(), None::<&Node>);
        let start = blocks[0].span.start;
        let heading = &self.0[start..start + self.0[start..].find("]]")? + 2];
        for pair in align(blocks, new) {
            match pair {
                (Some(old), None | Some(Value::Null)) => self.remove(old, &mut splices),
                (Some(old), Some(value)) => splices.extend(self.change(old, value, "")?),
                (None, value) => {
                    let block = fresh::block(heading, value?.as_object()?);
                    let first = self.line_start(start);
                    splices.push(match last {
                        Some(last) => self.after(last.end(), block),
                        None => (first..first, format!("{}\n", block.trim_start())),
                    });
                }
            }
            last = pair.0.or(last);
        }
        Some(splices)
    }

    /// An item takes its comments with it, wherever it goes.
    fn list(self, list: &Node, items: &[Node], new: &[Value]) -> Vec<Splice> {
        let sources = sources(items, new);
        let stays = |(index, source): (usize, &Option<usize>)| {
            *source == Some(index) && !new[index].is_null()
        };
        if items.len() == new.len() && sources.iter().enumerate().all(stays) {
            let changes = items.iter().zip(new).filter_map(|(old, new)| self.change(old, new, ""));
            return changes.flatten().collect();
        }

        let Range { start, end } = list.span;
        // What stands before an item: the rest of a line, and then whole lines.
        let gap = |index: usize| {
            let from = index.checked_sub(1).map_or(start + 1, |before| items[before].span.end);
            let text = &self.0[from..items.get(index).map_or(end - 1, |item| item.span.start)];
            text.split_once('\n').unwrap_or((text, ""))
        };
        let comment = |line: &str| Some(line[line.find('#')?..].trim_end().to_owned());
        let beside =
            |index| comment(gap(index).0).map(|text| format!(" {text}")).unwrap_or_default();
        let outer = self.indent(list);
        let own_line = items.first().filter(|first| self.line_start(first.span.start) > start);
        let indent = own_line.map_or(format!("{outer}  "), |first| self.indent(first).to_owned());
        let above = |index| -> String {
            gap(index)
                .1
                .lines()
                .filter_map(comment)
                .map(|text| format!("{indent}{text}\n"))
                .collect()
        };

        let kept = sources.iter().zip(new).filter(|(_, value)| !value.is_null());
        let texts = kept.map(|(source, value)| match *source {
            Some(index) => {
                (above(index), self.changed_text(&items[index], value), beside(index + 1))
            }
            None => (String::new(), fresh::value(value, &indent), String::new()),
        });
        let text = if self.0[start..end].contains('\n') || fresh::is_tall(new) {
            let lines: String = texts
                .map(|(above, text, beside)| format!("{above}{indent}{text},{beside}\n"))
                .collect();
            format!("[{}\n{lines}{}{outer}]", beside(0), above(items.len()))
        } else {
            format!("[{}]", texts.map(|(_, text, _)| text).collect::<Vec<_>>().join(", "))
        };
        vec![(start..end, text)]
    }

    /// Takes out a node's lines. Comments above a heading may be about more than it, and stay.
    fn remove(self, node: &Node, splices: &mut Vec<Splice>) {
        let is_headed = matches!(node.form, Form::Table(Style::Headed, _));
        if is_headed || node.is_value() {
            let mut start = self.line_start(node.span.start);
            let above = self.line_start(start.saturating_sub(1));
            if is_headed && self.0[above..start].trim().is_empty() {
                start = above;
            }
            splices.push((start..self.line_end(node.own_end()), String::new()));
        }
        if !node.is_value() {
            node.children().into_iter().for_each(|child| self.remove(child, splices));
        }
    }

    /// Puts lines after the one that has this byte.
    fn after(self, at: usize, lines: String) -> Splice {
        let end = self.line_end(at);
        (end..end, if self.0[..end].ends_with('\n') { lines } else { format!("\n{lines}") })
    }

    fn line_start(self, at: usize) -> usize {
        self.0.as_bytes()[..at].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1)
    }

    pub fn line_end(self, at: usize) -> usize {
        self.0[at..].find('\n').map_or(self.0.len(), |length| at + length + 1)
    }
}

impl<'a> Splicer<'a> {
    fn indent(self, node: &Node) -> &'a str {
        let line = &self.0[self.line_start(node.span.start)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
}

/// Pairs old items with new ones in their order, from both ends.
fn align<'a>(old: &'a [Node], new: &'a [Value]) -> Vec<(Option<&'a Node>, Option<&'a Value>)> {
    let pairs = old.iter().rev().zip(new.iter().rev());
    let tail = pairs.take_while(|(old, new)| old.means(new)).count();
    let ((old, old_tail), (new, new_tail)) =
        (old.split_at(old.len() - tail), new.split_at(new.len() - tail));
    let head = (0..old.len().max(new.len())).map(|index| (old.get(index), new.get(index)));
    head.chain(old_tail.iter().map(Some).zip(new_tail.iter().map(Some))).collect()
}

/// For each new item, the old one that it is or that it takes the place of.
fn sources(old: &[Node], new: &[Value]) -> Vec<Option<usize>> {
    let (mut sources, mut spare, mut index) = (Vec::new(), Vec::new(), 0);
    for (node, value) in align(old, new) {
        let is_same = node.zip(value).is_some_and(|(node, value)| node.means(value));
        sources.extend(value.map(|_| is_same.then_some(index)));
        spare.extend(node.filter(|_| !is_same).map(|_| index));
        index += usize::from(node.is_some());
    }
    if spare.len() <= MOST_REORDERED {
        for (source, value) in sources.iter_mut().zip(new).filter(|(source, _)| source.is_none()) {
            let moved = spare.iter().position(|index| old[*index].means(value));
            *source = moved.map(|place| spare.remove(place));
        }
    }
    let changed = sources.iter_mut().filter(|source| source.is_none());
    changed.zip(spare).for_each(|(source, index)| *source = Some(index));
    sources
}
