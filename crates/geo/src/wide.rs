//! Running code in the widest registers that the processor has.
//!
//! The compiler never fuses or reorders floating-point operations, so the bits are those of one value
//! at a time, on any processor.

use std::ops::{Add, BitAnd, Mul, Sub};

#[cfg(target_arch = "x86_64")]
use pulp::cast;

/// The instructions that the processor in use has.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    #[cfg(target_arch = "x86_64")]
    avx2: Option<pulp::x86::V3>,
}

/// Numbers that fill a register, for the loops that the compiler does not vectorise by itself.
#[derive(Clone, Copy)]
pub struct Eight<T> {
    pub lanes: [T; 8],
    pub registers: Registers,
}

/// The first expression if there is AVX2, and otherwise the second.
macro_rules! either {
    ($registers:expr, |$avx2:ident| $wide:expr, $plain:expr) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some($avx2) = $registers.avx2 {
            return $wide;
        }
        $plain
    }};
}

impl Registers {
    #[inline(always)]
    pub fn eight<T>(self, lanes: [T; 8]) -> Eight<T> {
        Eight { lanes, registers: self }
    }

    #[inline(always)]
    pub fn all<T: Copy>(self, value: T) -> Eight<T> {
        self.eight([value; 8])
    }

    /// The first of each pair, and the second.
    #[inline(always)]
    pub fn unzip(self, pairs: [[f32; 2]; 8]) -> [Eight<f32>; 2] {
        either!(
            self,
            |avx2| {
                let [a, b, c, d, e, f, g, h]: [u64; 8] = cast(pairs);
                let (one, other) = (cast([a, b, e, f]), cast([c, d, g, h]));
                let first = avx2.avx._mm256_shuffle_ps::<0b10_00_10_00>(one, other);
                let second = avx2.avx._mm256_shuffle_ps::<0b11_01_11_01>(one, other);
                [self.eight(cast(first)), self.eight(cast(second))]
            },
            [0, 1].map(|side| self.eight(pairs.map(|pair| pair[side])))
        )
    }

    /// The same for short whole numbers.
    #[inline(always)]
    pub fn unzip_short(self, pairs: [[i16; 2]; 8]) -> [Eight<f32>; 2] {
        either!(
            self,
            |avx2| {
                let raised: Eight<i32> =
                    self.eight(cast(avx2.avx2._mm256_slli_epi32::<16>(cast(pairs))));
                [
                    raised.shifted::<16>().floats(),
                    self.eight::<i32>(cast(pairs)).shifted::<16>().floats(),
                ]
            },
            [0, 1].map(|side| self.eight(pairs.map(|pair| pair[side].into())))
        )
    }

    /// The columns of eight rows of four.
    #[inline(always)]
    pub fn columns(self, rows: [[f32; 4]; 8]) -> [Eight<f32>; 4] {
        either!(
            self,
            |avx2| {
                let (avx, [a, b, c, d, e, f, g, h]) = (avx2.avx, rows);
                let (a, b) =
                    (avx._mm256_set_m128(cast(e), cast(a)), avx._mm256_set_m128(cast(f), cast(b)));
                let (c, d) =
                    (avx._mm256_set_m128(cast(g), cast(c)), avx._mm256_set_m128(cast(h), cast(d)));
                let (low, lower) = (avx._mm256_unpacklo_ps(a, b), avx._mm256_unpacklo_ps(c, d));
                let (high, higher) = (avx._mm256_unpackhi_ps(a, b), avx._mm256_unpackhi_ps(c, d));
                [
                    self.eight(cast(avx._mm256_shuffle_ps::<0b01_00_01_00>(low, lower))),
                    self.eight(cast(avx._mm256_shuffle_ps::<0b11_10_11_10>(low, lower))),
                    self.eight(cast(avx._mm256_shuffle_ps::<0b01_00_01_00>(high, higher))),
                    self.eight(cast(avx._mm256_shuffle_ps::<0b11_10_11_10>(high, higher))),
                ]
            },
            [0, 1, 2, 3].map(|column| self.eight(rows.map(|row| row[column])))
        )
    }
}

/// An operation lane by lane. Its other operand may be one number for all.
macro_rules! operations {
    ($($type:ty, $trait:ident, $method:ident: $wide:ident, $plain:expr;)+) => {$(
        impl $trait for Eight<$type> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (registers, these, those) = (self.registers, self.lanes, other.lanes);
                either!(
                    registers,
                    |avx2| registers.eight(cast(avx2.$wide(cast(these), cast(those)))),
                    registers.eight(lanes(|lane| $plain(these[lane], those[lane])))
                )
            }
        }

        impl $trait<$type> for Eight<$type> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $type) -> Self {
                self.$method(self.registers.all(other))
            }
        }
    )+};
}

operations! {
    f32, Add, add: add_f32x8, f32::add;
    f32, Sub, sub: sub_f32x8, f32::sub;
    f32, Mul, mul: mul_f32x8, f32::mul;
    i32, Add, add: wrapping_add_i32x8, i32::wrapping_add;
    i32, Mul, mul: wrapping_mul_i32x8, i32::wrapping_mul;
    i32, BitAnd, bitand: and_i32x8, i32::bitand;
}

impl Eight<f32> {
    /// A bit for each that is less than its fellow.
    #[inline(always)]
    pub fn below(self, other: Self) -> u32 {
        either!(
            self.registers,
            |avx2| {
                let answers = avx2.cmp_lt_f32x8(cast(self.lanes), cast(other.lanes));
                avx2.avx._mm256_movemask_ps(cast(answers)) as u32
            },
            (0..8).map(|lane| u32::from(self.lanes[lane] < other.lanes[lane]) << lane).sum()
        )
    }

    /// Rounded towards zero. They must be in range.
    #[inline(always)]
    pub fn wholes(self) -> Eight<i32> {
        let Self { lanes, registers } = self;
        either!(
            registers,
            |avx2| registers.eight(cast(avx2.avx._mm256_cvttps_epi32(cast(lanes)))),
            registers.eight(lanes.map(|lane| lane as i32))
        )
    }
}

impl Eight<i32> {
    #[inline(always)]
    pub fn at_most(self, most: i32) -> Self {
        let Self { lanes, registers } = self;
        either!(
            registers,
            |avx2| registers.eight(cast(avx2.min_i32x8(cast(lanes), cast([most; 8])))),
            registers.eight(lanes.map(|lane| lane.min(most)))
        )
    }

    /// To the right.
    #[inline(always)]
    pub fn shifted<const BITS: i32>(self) -> Self {
        let Self { lanes, registers } = self;
        either!(
            registers,
            |avx2| registers.eight(cast(avx2.avx2._mm256_srai_epi32::<BITS>(cast(lanes)))),
            registers.eight(lanes.map(|lane| lane >> BITS))
        )
    }

    #[inline(always)]
    pub fn floats(self) -> Eight<f32> {
        let Self { lanes, registers } = self;
        either!(
            registers,
            |avx2| registers.eight(cast(avx2.avx._mm256_cvtepi32_ps(cast(lanes)))),
            registers.eight(lanes.map(|lane| lane as f32))
        )
    }
}

/// The nearest integer to a number of under 2 to the power of 51, in fewer steps than a cast takes.
#[inline(always)]
pub fn whole(number: f64) -> i64 {
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    (number + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

/// Only what is inlined into `work` gains, so it must itself be marked `#[inline(always)]`.
#[inline(always)]
pub fn widely<R>(work: impl FnOnce(Registers) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = pulp::x86::V3::try_new() {
        struct Call<F>(F, pulp::x86::V3);

        impl<R, F: FnOnce(Registers) -> R> pulp::NullaryFnOnce for Call<F> {
            type Output = R;

            #[inline(always)]
            fn call(self) -> R {
                self.0(Registers { avx2: Some(self.1) })
            }
        }
        return avx2.vectorize(Call(work, avx2));
    }
    work(Registers::default())
}

/// Like `std::array::from_fn`, which is not always inlined.
#[inline(always)]
pub fn lanes<T>(mut value: impl FnMut(usize) -> T) -> [T; 8] {
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_processor_gives_the_same() {
        let check = |registers: Registers| {
            let these =
                registers.eight([0.0, 1.0, -0.0, f32::NAN, -3.0, f32::INFINITY, 2.0, f32::MIN]);
            let those = registers.eight([1.0, 1.0, 0.0, 5.0, -2.0, f32::INFINITY, f32::NAN, 0.0]);
            assert_eq!(these.below(those), 0b1001_0001);
            let count = registers.eight(lanes(|lane| lane as i32));
            assert_eq!(
                (count.floats() * 1.5 - 2.0 + 0.25).wholes().lanes,
                [-1, 0, 1, 2, 4, 5, 7, 8]
            );
            assert_eq!(
                ((count * 5 + 1).shifted::<1>().at_most(14) & 13).lanes,
                [0, 1, 5, 8, 8, 13, 12, 12]
            );

            let cell = |row: usize, column: usize| 10 * row as i16 - 300 * column as i16;
            let columns = [0, 1, 2, 3].map(|column| lanes(|row| f32::from(cell(row, column))));
            let rows = lanes(|row| columns.map(|column| column[row]));
            assert_eq!(registers.columns(rows).map(|column| column.lanes), columns);
            let pairs = lanes(|row| [cell(row, 0), cell(row, 1)]);
            assert_eq!(registers.unzip_short(pairs).map(|column| column.lanes), columns[..2]);
            let pairs = pairs.map(|pair| pair.map(f32::from));
            assert_eq!(registers.unzip(pairs).map(|column| column.lanes), columns[..2]);
        };
        check(Registers::default());
        widely(check);
        assert_eq!([-3e15 / 2.0, -1.0, 0.0, 7.0].map(whole), [-1_500_000_000_000_000, -1, 0, 7]);
    }
}
