//! Many objects at once. Numbers go to NumPy as bytes, which it views without a copy and cannot write.

use std::sync::Mutex;

use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use theatrum::{Fault, Kinematics, Object, WorldView};

use crate::errors::Outcome;
use crate::fields::{Field, Gauge};
use crate::lock;
use crate::values::Handle;

/// Marks a slot whose object is not selected.
const NO_ROW: u32 = u32::MAX;

/// Some objects, in a fixed order.
#[pyclass(module = "theatrum._native", frozen, sequence)]
pub struct Selection {
    pub handles: Vec<theatrum::Handle>,
    rows: Mutex<Option<Rows>>,
}

/// Where each slot's object is in a selection, for as long as a world has the same objects.
struct Rows {
    /// The world's address and its roster's version.
    world: (usize, u64),
    by_slot: Vec<u32>,
    /// Those whose objects are gone, or are in an earlier row too.
    others: Vec<usize>,
}

#[pymethods]
impl Selection {
    #[new]
    fn of_handles(handles: Vec<Handle>) -> Self {
        Self::new(handles.into_iter().map(|handle| handle.0).collect())
    }

    fn __len__(&self) -> usize {
        self.handles.len()
    }

    fn handle(&self, row: usize) -> PyResult<Handle> {
        let handle = self.handles.get(row).copied().map(Handle);
        handle.ok_or_else(|| PyIndexError::new_err("there are not so many objects"))
    }

    fn has(&self, handle: Handle) -> bool {
        self.handles.contains(&handle.0)
    }

    fn take(&self, rows: Vec<usize>) -> PyResult<Self> {
        let handles = rows.into_iter().map(|row| Ok(self.handle(row)?.0));
        handles.collect::<PyResult<_>>().map(Self::new)
    }
}

impl Selection {
    pub fn new(handles: Vec<theatrum::Handle>) -> Self {
        Self { handles, rows: Mutex::new(None) }
    }

    pub fn of<'a>(objects: impl IntoIterator<Item = Object<'a>>) -> Self {
        Self::new(objects.into_iter().map(Object::handle).collect())
    }

    /// Writes a field of each object. One that is gone has NaN.
    pub fn write(&self, field: Field, world: &WorldView, out: &mut [u8]) {
        let gauge = Gauge::of(world);
        match field {
            Field::Position => self.write_each(world, out, |it| it.position.to_array()),
            Field::Velocity => self.write_each(world, out, |it| it.velocity.to_array()),
            Field::Orientation => self.write_each(world, out, |it| it.orientation.to_array()),
            _ => self.write_each(world, out, |it| [gauge.read(field, it)[0]]),
        }
    }

    fn write_each<const WIDTH: usize>(
        &self,
        world: &WorldView,
        out: &mut [u8],
        read: impl Fn(&Kinematics) -> [f64; WIDTH],
    ) {
        let out = out.as_chunks_mut::<8>().0.as_chunks_mut::<WIDTH>().0;
        let look_up = |row: usize| {
            let object = world.get(self.handles[row]);
            object.map_or([f64::NAN; WIDTH], |it| read(it.kinematics())).map(f64::to_ne_bytes)
        };
        if self.handles.len() < 1024.max(world.len() / 4) {
            return out.iter_mut().enumerate().for_each(|(row, out)| *out = look_up(row));
        }
        // The store is in spatial order, and reading it straight through is several times faster.
        let (mut rows, stamp) =
            (lock(&self.rows), (std::ptr::from_ref(world).addr(), world.roster_version()));
        rows.take_if(|rows| rows.world != stamp);
        let Rows { by_slot, others, .. } = rows.get_or_insert_with(|| self.rows_in(world, stamp));
        scatter(world, by_slot, out, &read);
        others.iter().for_each(|row| out[*row] = look_up(*row));
    }

    fn rows_in(&self, world: &WorldView, stamp: (usize, u64)) -> Rows {
        let mut rows = Rows { world: stamp, by_slot: Vec::new(), others: Vec::new() };
        for (row, handle) in self.handles.iter().enumerate() {
            let slot = world.get(*handle).map(|object| object.handle().slot());
            let room = rows.by_slot.len().max(slot.map_or(0, |slot| slot + 1));
            rows.by_slot.resize(room, NO_ROW);
            match slot.filter(|slot| rows.by_slot[*slot] == NO_ROW) {
                Some(slot) => rows.by_slot[slot] = row as u32,
                None => rows.others.push(row),
            }
        }
        rows
    }
}

/// Apart, so that the compiler knows that `out` overlaps nothing else, and keeps the loop short.
#[inline(never)]
fn scatter<const WIDTH: usize>(
    world: &WorldView,
    rows_by_slot: &[u32],
    out: &mut [[[u8; 8]; WIDTH]],
    read: &impl Fn(&Kinematics) -> [f64; WIDTH],
) {
    world.having::<Kinematics>().for_each(move |(object, kinematics)| {
        let row = rows_by_slot.get(object.handle().slot());
        if let Some(out) = row.and_then(|row| out.get_mut(*row as usize)) {
            *out = read(kinematics).map(f64::to_ne_bytes);
        }
    });
}

pub fn to_bytes<'py, T: Copy, const SIZE: usize>(
    py: Python<'py>,
    numbers: &[T],
    encode: impl Fn(T) -> [u8; SIZE],
) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, numbers.len() * SIZE, |out| {
        let places = out.as_chunks_mut().0.iter_mut();
        places.zip(numbers).for_each(|(out, number)| *out = encode(*number));
        Ok(())
    })
}

/// The finite numbers of an array of `float64`.
pub fn numbers_of(array: &Bound<'_, PyAny>, what: &str) -> Outcome<Vec<f64>> {
    let numbers = PyBuffer::<f64>::get(array)?.to_vec(array.py())?;
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(unfit) => {
            Err(Fault::new(format!("{unfit} is in the {what}"), "give finite numbers").into())
        }
        None => Ok(numbers),
    }
}
