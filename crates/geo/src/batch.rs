//! Working on several rows at once in the processor's [wide registers](crate::wide).

use std::marker::PhantomData;

use crate::wide::widely;
use crate::{DQuat, DVec3, LatLon, Length, Spot};

/// Rows that go through the short loops together. Their working values stay in the first cache.
pub const BATCH: usize = 32;
/// The rows that the widest registers hold.
const LANES: usize = 4;

/// A value that can be taken apart into numbers.
pub trait Numbers: Copy + Default {
    fn each(&mut self, visit: &mut impl FnMut(&mut f64));
}

/// Implements [`Numbers`] by these fields. In a batch, any others have their defaults.
#[doc(hidden)]
#[macro_export]
macro_rules! numbers {
    ($type:ty: $($field:tt),+) => {
        impl $crate::batch::Numbers for $type {
            #[inline(always)]
            fn each(&mut self, visit: &mut impl FnMut(&mut f64)) {
                $($crate::batch::Numbers::each(&mut self.$field, visit);)+
            }
        }
    };
}

/// [`Batch::fill`] with a closure that is sure to be inlined.
#[doc(hidden)]
#[macro_export]
macro_rules! fill {
    ($batch:expr, $count:expr, |$row:ident| $work:expr) => {
        $batch.fill(
            $count,
            #[inline(always)]
            |$row| $work,
        )
    };
}

macro_rules! one_number {
    ($type:ty: $to:expr, $from:expr) => {
        impl Numbers for $type {
            #[inline(always)]
            fn each(&mut self, visit: &mut impl FnMut(&mut f64)) {
                let mut number = $to(*self);
                visit(&mut number);
                *self = $from(number);
            }
        }
    };
}

one_number!(f64: f64::from, f64::from);
one_number!(f32: f64::from, |number| number as f32);
one_number!(u64: f64::from_bits, f64::to_bits);
one_number!(bool: f64::from, |number| number > 0.0);
numbers!((f64, f64): 0, 1);
numbers!((f64, bool): 0, 1);
numbers!(glam::DVec2: x, y);
numbers!(DVec3: x, y, z);
numbers!(DQuat: x, y, z, w);
numbers!(LatLon: lat, lon);
numbers!(Length: 0);
numbers!(Spot: height, slope_east, slope_north);
numbers!((DVec3, f64, bool): 0, 1, 2);

/// Values of at most `WIDTH` numbers, with a column for each number.
pub struct Batch<T, const WIDTH: usize, const ROWS: usize = BATCH>(
    [[f64; ROWS]; WIDTH],
    PhantomData<T>,
);

impl<T, const WIDTH: usize, const ROWS: usize> Default for Batch<T, WIDTH, ROWS> {
    #[inline(always)]
    fn default() -> Self {
        Self([[0.0; ROWS]; WIDTH], PhantomData)
    }
}

impl<T: Numbers, const WIDTH: usize, const ROWS: usize> Batch<T, WIDTH, ROWS> {
    #[inline(always)]
    pub fn get(&self, row: usize) -> T {
        let (mut value, mut column) = (T::default(), 0);
        value.each(&mut |number| (*number, column) = (self.0[column][row], column + 1));
        value
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, mut value: T) {
        let mut column = 0;
        value.each(&mut |number| (self.0[column][row], column) = (*number, column + 1));
    }

    /// Sets the first `count` rows, and perhaps a few more. They go several at a time if `work` is
    /// inlined whole and makes no call. A long chain of roots and divisions is quicker in several
    /// fills, since the processor then overlaps the rows.
    #[inline(always)]
    pub fn fill(&mut self, count: usize, work: impl Fn(usize) -> T) {
        widely(
            #[inline(always)]
            move |_| self.fill_in_place(count, work),
        );
    }

    // As an argument, the batch is known not to overlap what `work` reads.
    #[inline(always)]
    fn fill_in_place(&mut self, count: usize, work: impl Fn(usize) -> T) {
        for row in 0..count.next_multiple_of(LANES).min(ROWS) {
            self.set(row, work(row));
        }
    }
}
