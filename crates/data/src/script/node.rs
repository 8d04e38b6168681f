//! TOML's values, each with its place in the text and the way in which it is written.

use std::ops::Range;

use theatrum_core::Fault;
use theatrum_core::value::{Value, same_key};
use toml_edit::{Document, Item};

pub(super) struct Node {
    /// All of a value; the heading of a table that has one.
    pub span: Range<usize>,
    pub form: Form,
}

pub(super) enum Form {
    Scalar(Value),
    /// In square brackets.
    List(Vec<Node>),
    /// Each under a `[[heading]]`.
    Blocks(Vec<Node>),
    Table(Style, Vec<(String, Node)>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// The keys before the first heading.
    Top,
    Headed,
    Inline,
    /// The `a` of `a.b = 1`.
    Dotted,
    /// The `a` of `[a.b]`.
    Implied,
}

impl Node {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        crate::memory::require(crate::memory::to_parse(text))?;
        let document = Document::parse(text).map_err(|error| {
            let line = text[..error.span().unwrap_or_default().start].matches('\n').count() + 1;
            let cause = format!("line {line} is not TOML: {}", error.message());
            Fault::new(cause, "mend that line")
        })?;
        Ok(Self { span: 0..0, form: fields(Style::Top, document.as_table()) })
    }

    pub fn value(&self) -> Value {
        match &self.form {
            Form::Scalar(value) => value.clone(),
            Form::List(items) | Form::Blocks(items) => items.iter().map(Self::value).collect(),
            Form::Table(_, fields) => {
                fields.iter().map(|(key, node)| (key.clone(), node.value())).collect()
            }
        }
    }

    /// Whether it says the same. JSON from a browser cannot tell 1.0 from 1.
    pub fn means(&self, value: &Value) -> bool {
        match (&self.form, value) {
            (Form::Scalar(Value::Number(a)), Value::Number(b)) if a.is_f64() || b.is_f64() => {
                a.as_f64() == b.as_f64()
            }
            (Form::Scalar(own), _) => own == value,
            (Form::List(items) | Form::Blocks(items), Value::Array(values)) => {
                items.len() == values.len() && items.iter().zip(values).all(|(a, b)| a.means(b))
            }
            (Form::Table(_, fields), Value::Object(table)) => {
                let is_kept = |(key, node): &(String, Node)| {
                    table.get(key).is_some_and(|value| node.means(value))
                };
                fields.len() == table.len() && fields.iter().all(is_kept)
            }
            _ => false,
        }
    }

    pub fn field(&self, key: &str) -> Option<(&str, &Self)> {
        let Form::Table(_, fields) = &self.form else { return None };
        let found = fields.iter().find(|(written, _)| same_key(written, key));
        found.map(|(written, node)| (written.as_str(), node))
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.form {
            Form::Scalar(_) => Vec::new(),
            Form::List(items) | Form::Blocks(items) => items.iter().collect(),
            Form::Table(_, fields) => fields.iter().map(|(_, node)| node).collect(),
        }
    }

    /// Whether it stands after an equals sign.
    pub fn is_value(&self) -> bool {
        matches!(self.form, Form::Scalar(_) | Form::List(_) | Form::Table(Style::Inline, _))
    }

    /// Where its last key ends, leaving out those under headings of their own.
    pub fn own_end(&self) -> usize {
        if self.is_value() {
            return self.span.end;
        }
        let is_own =
            |node: &&Self| node.is_value() || matches!(node.form, Form::Table(Style::Dotted, _));
        self.children()
            .into_iter()
            .filter(is_own)
            .map(Self::own_end)
            .fold(self.span.end, usize::max)
    }

    /// Where the last thing in it ends.
    pub fn end(&self) -> usize {
        self.children().into_iter().map(Self::end).fold(self.span.end, usize::max)
    }
}

fn fields(style: Style, table: &toml_edit::Table) -> Form {
    let nodes = table.iter().filter_map(|(key, item)| {
        let node = match item {
            Item::None => return None,
            Item::Value(value) => of_value(value),
            Item::Table(table) => of_table(table),
            Item::ArrayOfTables(blocks) => {
                Node { span: 0..0, form: Form::Blocks(blocks.iter().map(of_table).collect()) }
            }
        };
        Some((key.to_owned(), node))
    });
    Form::Table(style, nodes.collect())
}

fn of_table(table: &toml_edit::Table) -> Node {
    let (style, span) = match table.span() {
        _ if table.is_dotted() => (Style::Dotted, 0..0),
        Some(span) if !table.is_implicit() => (Style::Headed, span.start..span.start + 1),
        _ => (Style::Implied, 0..0),
    };
    Node { span, form: fields(style, table) }
}

fn of_value(value: &toml_edit::Value) -> Node {
    use toml_edit::Value as Toml;
    let form = match value {
        Toml::String(text) => Form::Scalar(text.value().as_str().into()),
        Toml::Integer(number) => Form::Scalar((*number.value()).into()),
        Toml::Float(number) => Form::Scalar((*number.value()).into()),
        Toml::Boolean(flag) => Form::Scalar((*flag.value()).into()),
        Toml::Datetime(moment) => Form::Scalar(moment.value().to_string().into()),
        Toml::Array(items) => Form::List(items.iter().map(of_value).collect()),
        Toml::InlineTable(table) => Form::Table(
            if table.is_dotted() { Style::Dotted } else { Style::Inline },
            table.iter().map(|(key, value)| (key.to_owned(), of_value(value))).collect(),
        ),
    };
    Node { span: value.span().unwrap_or_default(), form }
}
