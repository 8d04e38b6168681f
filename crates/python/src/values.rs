//! Plain data, from Python to the engine and back.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple, PyType};
use serde::de::DeserializeOwned;
use theatrum_core::value::{self, MAX_DEPTH, Table, json};
use theatrum_core::{Fault, PathStep, Value};

use crate::errors::Outcome;

/// Stands for one object, in its simulation and in the forks of that.
#[pyclass(module = "theatrum._native", frozen, eq, ord, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub theatrum::Handle);

pub fn to_value(data: &Bound<'_, PyAny>) -> Outcome<Value> {
    Ok(convert(data, 0)?)
}

pub fn read<T: DeserializeOwned>(data: &Bound<'_, PyAny>) -> Outcome<T> {
    Ok(value::read(&to_value(data)?)?)
}

/// Refuses what the engine could not keep.
#[pyfunction]
pub fn check_data(data: &Bound<'_, PyAny>) -> Outcome {
    to_value(data).map(drop)
}

pub fn convert(data: &Bound<'_, PyAny>, depth: usize) -> Result<Value, Fault> {
    let unfit = |what: &str| {
        let remedy = "give None, bools, finite numbers, text, objects, and lists and dicts of them";
        Fault::new(format!("{what} is not plain data"), remedy)
    };
    let inner = |item: &Bound<'_, PyAny>, step: PathStep| {
        // The whole path to a cycle would only hide the cause.
        convert(item, depth + 1).map_err(|fault| if depth < 8 { fault.under(step) } else { fault })
    };
    let items = |items: &mut dyn Iterator<Item = Bound<'_, PyAny>>| {
        items.enumerate().map(|(index, item)| inner(&item, index.into())).collect()
    };
    let entries = |entries: Vec<(Bound<'_, PyAny>, Bound<'_, PyAny>)>| {
        let entry = |(key, item): (Bound<'_, PyAny>, _)| {
            let not_text = |_| Fault::new(format!("the key {key:?} is not text"), "use str keys");
            let key: String = key.extract().map_err(not_text)?;
            inner(&item, key.as_str().into()).map(|item| (key, item))
        };
        entries.into_iter().map(entry).collect::<Result<Table, _>>().map(Value::Object)
    };
    if depth > MAX_DEPTH {
        Err(value::too_deep())
    } else if data.is_none() {
        Ok(Value::Null)
    } else if let Ok(number) = data.cast::<PyFloat>() {
        let number = number.value();
        if number.is_finite() { Ok(number.into()) } else { Err(unfit(&number.to_string())) }
    } else if let Ok(text) = data.cast::<PyString>() {
        text.to_str().map(Value::from).map_err(|_| unfit("text that is not Unicode"))
    } else if let Ok(truth) = data.cast::<PyBool>() {
        Ok(truth.is_true().into())
    } else if data.is_instance_of::<PyInt>() {
        let whole = data.extract::<i64>().map(Value::from);
        whole
            .or_else(|_| data.extract::<u64>().map(Value::from))
            .map_err(|_| unfit("a whole number of more than 64 bits"))
    } else if let Ok(table) = data.cast::<PyDict>() {
        entries(table.iter().collect())
    } else if let Ok(list) = data.cast::<PyList>() {
        items(&mut list.iter())
    } else if let Ok(tuple) = data.cast::<PyTuple>() {
        items(&mut tuple.iter())
    } else if let Ok(handle) = data.cast::<Handle>() {
        Ok(json!(handle.get().0))
    } else if let Ok(handle) = data.getattr(pyo3::intern!(data.py(), "_handle")) {
        convert(&handle, depth + 1)
    } else if let Ok(plain) = data.call_method0(pyo3::intern!(data.py(), "tolist")) {
        // NumPy's arrays and numbers, and pandas' series.
        convert(&plain, depth + 1)
    } else if let Some(pairs) =
        data.cast::<PyMapping>().ok().and_then(|table| table.items().ok()?.extract().ok())
    {
        entries(pairs)
    } else {
        let name = data.get_type().name().map(|name| name.to_string()).unwrap_or_default();
        Err(unfit(&format!("a value of the type {name}")))
    }
}

/// How data is given to Python.
#[derive(Clone, Copy, Default)]
pub struct Form<'a, 'py> {
    /// Makes an object of a handle.
    pub wrap: Option<&'a Bound<'py, PyAny>>,
    /// Whether tables and lists refuse to be changed.
    pub is_frozen: bool,
}

impl<'py> Form<'_, 'py> {
    pub fn give(self, py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
        static FROZEN_DICT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        static FROZEN_LIST: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let freeze = |data: Bound<'py, PyAny>, class: &PyOnceLock<Py<PyType>>, name| {
            if !self.is_frozen {
                return Ok(data);
            }
            class.import(py, "theatrum._data", name)?.call1((data,))
        };
        match value {
            Value::Null => Ok(py.None().into_bound(py)),
            Value::Bool(truth) => truth.into_bound_py_any(py),
            Value::String(text) => text.into_bound_py_any(py),
            Value::Number(number) => match (number.as_i64(), number.as_u64()) {
                (Some(whole), _) => whole.into_bound_py_any(py),
                (_, Some(whole)) => whole.into_bound_py_any(py),
                _ => number.as_f64().into_bound_py_any(py),
            },
            Value::Array(items) => {
                let items: PyResult<Vec<_>> =
                    items.iter().map(|item| self.give(py, item)).collect();
                freeze(items?.into_bound_py_any(py)?, &FROZEN_LIST, "FrozenList")
            }
            Value::Object(table) => {
                if let Some(wrap) = self.wrap.filter(|_| table.len() == 1)
                    && table.contains_key("handle")
                    && let Ok(handle) = value::read(value)
                {
                    return wrap.call1((Handle(handle),));
                }
                let entries = PyDict::new(py);
                for (key, item) in table {
                    entries.set_item(key, self.give(py, item)?)?;
                }
                freeze(entries.into_any(), &FROZEN_DICT, "FrozenDict")
            }
        }
    }
}

pub fn plain<'py>(py: Python<'py>, value: &Value) -> Outcome<Bound<'py, PyAny>> {
    Ok(Form::default().give(py, value)?)
}

/// Data in which some values differ from row to row.
pub struct Rows {
    template: Value,
    /// Each with its JSON pointer into the template.
    columns: Vec<(String, Vec<Value>)>,
}

impl Rows {
    pub fn read(data: &Bound<'_, PyAny>) -> Outcome<Self> {
        let (template, columns): (Bound<'_, PyAny>, Vec<(String, Bound<'_, PyAny>)>) =
            data.extract()?;
        let column = |(pointer, values): (String, Bound<'_, PyAny>)| {
            let key = pointer.rsplit('/').next().unwrap_or_default();
            match convert(&values, 0).map_err(|fault| fault.under(key))? {
                Value::Array(values) => Ok((pointer, values)),
                _ => Ok((pointer, Vec::new())),
            }
        };
        let columns = columns.into_iter().map(column).collect::<Result<_, Fault>>()?;
        Ok(Self { template: to_value(&template)?, columns })
    }

    /// Each row can be taken once.
    pub fn take(&mut self, row: usize) -> &mut Value {
        for (pointer, values) in &mut self.columns {
            if let (Some(place), Some(value)) =
                (self.template.pointer_mut(pointer), values.get_mut(row))
            {
                *place = value.take();
            }
        }
        &mut self.template
    }
}
