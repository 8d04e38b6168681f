//! Turning TOML into untyped values.

use theatrum_core::value::{self, MAX_DEPTH, Table, Value};
use theatrum_core::{Fault, PathStep};
use toml::de::{DeTable, DeValue};

use crate::report::MOST_FAULTS;

/// The table, with null for each impossible value, and the faults of those.
pub(super) fn parse(text: &str) -> Option<(Table, Vec<Fault>)> {
    let mut converter = Converter::default();
    let table = converter.table(DeTable::parse(text).ok()?.into_inner());
    Some((table, converter.faults))
}

/// One value, as it would stand after an equals sign.
pub(crate) fn parse_value(text: &str) -> Option<Result<Value, Fault>> {
    let mut converter = Converter::default();
    let value = converter.value(DeValue::parse(text).ok()?.into_inner());
    Some(converter.faults.into_iter().next().map_or(Ok(value), Err))
}

#[derive(Default)]
struct Converter {
    depth: usize,
    faults: Vec<Fault>,
}

impl Converter {
    fn table(&mut self, table: DeTable<'_>) -> Table {
        let mut converted = Table::with_capacity(table.len());
        for (key, value) in table {
            let key = key.into_inner().into_owned();
            let value = self.member(|| key.as_str().into(), value.into_inner());
            converted.insert(key, value);
        }
        converted
    }

    fn member(&mut self, step: impl Fn() -> PathStep, value: DeValue<'_>) -> Value {
        let known = self.faults.len();
        self.depth += 1;
        let value = self.value(value);
        self.depth -= 1;
        self.faults[known..].iter_mut().for_each(|fault| *fault = fault.clone().under(step()));
        value
    }

    fn value(&mut self, value: DeValue<'_>) -> Value {
        let impossible = |text: &str| {
            Fault::new(
                format!("{text} is not a possible number"),
                "write an ordinary, finite number",
            )
        };
        let converted = match value {
            DeValue::Array(_) | DeValue::Table(_) if self.depth > MAX_DEPTH => {
                Err(value::too_deep())
            }
            DeValue::String(text) => Ok(text.into_owned().into()),
            DeValue::Boolean(value) => Ok(value.into()),
            DeValue::Datetime(moment) => Ok(moment.to_string().into()),
            DeValue::Integer(number) => {
                let (digits, radix) = (number.as_str(), number.radix());
                let signed = |_| i64::from_str_radix(digits, radix).map(Value::from);
                let whole = u64::from_str_radix(digits, radix).map(Value::from).or_else(signed);
                whole.map_err(|_| impossible(digits))
            }
            DeValue::Float(number) => {
                let finite =
                    number.as_str().parse::<f64>().ok().filter(|number| number.is_finite());
                finite.map(Value::from).ok_or_else(|| impossible(number.as_str()))
            }
            DeValue::Array(items) => {
                let items = items.into_iter().enumerate();
                Ok(items
                    .map(|(index, item)| self.member(|| index.into(), item.into_inner()))
                    .collect())
            }
            DeValue::Table(table) => Ok(self.table(table).into()),
        };
        converted.unwrap_or_else(|fault| {
            if self.faults.len() <= MOST_FAULTS {
                self.faults.push(fault);
            }
            Value::Null
        })
    }
}
