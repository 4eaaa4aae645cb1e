//! The two floating-point types behind one trait.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};
use std::sync::Arc;

use crate::elementary;
use crate::linalg::Dense;

/// `f32` or `f64`, with functions that vectorise inside [`vectorize`](crate::vectorize).
pub trait Real:
    Bits
    + Dense
    + Debug
    + Default
    + PartialOrd
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + 'static
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// Positive infinity.
    const INFINITY: Self;
    /// Not a number.
    const NAN: Self;
    /// The gap between 1 and the next value.
    const EPSILON: Self;
    /// The least positive value with full precision.
    const MIN_POSITIVE: Self;
    /// Whether this is `f64`.
    const DOUBLE: bool;

    /// The nearest value to `value`.
    fn of(value: f64) -> Self;
    /// The same value in double precision.
    fn to_f64(self) -> f64;
    /// `values` in this precision, without a copy where they already are.
    fn share(values: Arc<Vec<f64>>) -> Arc<Vec<Self>>;
    /// Stores a position in the bits of a value, since `f32` cannot count past 2²⁴.
    fn from_position(position: u32) -> Self;
    /// The inverse of [`from_position`](Self::from_position).
    fn to_position(self) -> usize;
    /// `self * factor + term`, rounded once.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// The absolute value.
    fn abs(self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The greatest integer that is not above `self`.
    fn floor(self) -> Self;
    /// The magnitude of `self` with the sign of `sign`.
    fn copysign(self, sign: Self) -> Self;
    /// Whether this is not a number.
    fn is_nan(self) -> bool;

    /// 1 if `condition` holds, else 0.
    #[inline(always)]
    fn indicator(condition: bool) -> Self {
        if condition { Self::ONE } else { Self::ZERO }
    }

    /// `self`, raised to `low` if it is below. Not-a-number passes through.
    #[inline(always)]
    fn at_least(self, low: Self) -> Self {
        if self < low { low } else { self }
    }

    /// `self`, lowered to `high` if it is above. Not-a-number passes through.
    #[inline(always)]
    fn at_most(self, high: Self) -> Self {
        if self > high { high } else { self }
    }

    /// `self * other`, but 0 when `self` is 0, even if `other` is infinite or not a number.
    #[inline(always)]
    fn weigh(self, other: Self) -> Self {
        if self == Self::ZERO { Self::ZERO } else { self * other }
    }

    /// `eˣ`.
    #[inline(always)]
    fn exp(self) -> Self {
        elementary::exp(self)
    }

    /// `eˣ − 1`, accurate near 0.
    #[inline(always)]
    fn exp_m1(self) -> Self {
        elementary::exp_m1(self)
    }

    /// The natural logarithm.
    #[inline(always)]
    fn ln(self) -> Self {
        elementary::ln(self)
    }

    /// `ln(1 + x)`, accurate near 0.
    #[inline(always)]
    fn ln_1p(self) -> Self {
        elementary::ln_1p(self)
    }

    /// The hyperbolic tangent.
    #[inline(always)]
    fn tanh(self) -> Self {
        elementary::tanh(self)
    }

    /// `1 / (1 + e⁻ˣ)`.
    #[inline(always)]
    fn sigmoid(self) -> Self {
        elementary::sigmoid(self)
    }

    /// `ln(1 + eˣ)`.
    #[inline(always)]
    fn softplus(self) -> Self {
        elementary::softplus(self)
    }

    /// `sin(2πx)`, for `|x|` below 2²².
    #[inline(always)]
    fn sin_turns(self) -> Self {
        elementary::sin_turns(self)
    }

    /// The polynomial with these coefficients, lowest power first.
    #[inline(always)]
    fn polynomial(self, coefficients: &[f64]) -> Self {
        elementary::polynomial(self, coefficients)
    }
}

/// What the elementary functions need to know of a type's layout.
pub trait Bits: Copy {
    /// Adding this rounds to an integer, which is left in the low bits.
    const ROUNDER: Self;
    /// Two to the power of `self`, an integer within the normal exponents.
    fn exp2_integer(self) -> Self;
    /// The exponent and the significand in [√½, √2) of a positive, normal value.
    fn split(self) -> (Self, Self);
    /// A uniform value strictly between 0 and 1, from random bits.
    fn open_unit(bits: u64) -> Self;
}

macro_rules! real {
    ($float:ident, $bits:ident, $share:expr) => {
        impl Real for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = $float::INFINITY;
            const NAN: Self = $float::NAN;
            const EPSILON: Self = $float::EPSILON;
            const MIN_POSITIVE: Self = $float::MIN_POSITIVE;
            const DOUBLE: bool = $bits::BITS == 64;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $float
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self.into()
            }
            fn share(values: Arc<Vec<f64>>) -> Arc<Vec<Self>> {
                $share(values)
            }
            #[inline(always)]
            fn from_position(position: u32) -> Self {
                Self::from_bits(position.into())
            }
            #[inline(always)]
            fn to_position(self) -> usize {
                self.to_bits() as usize
            }
            #[inline(always)]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                self.mul_add(factor, term)
            }
            #[inline(always)]
            fn abs(self) -> Self {
                self.abs()
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                self.sqrt()
            }
            #[inline(always)]
            fn floor(self) -> Self {
                self.floor()
            }
            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                self.copysign(sign)
            }
            #[inline(always)]
            fn is_nan(self) -> bool {
                self.is_nan()
            }
        }

        impl Bits for $float {
            const ROUNDER: Self = 1.5 / $float::EPSILON;

            #[inline(always)]
            fn exp2_integer(self) -> Self {
                let biased = self + (Self::ROUNDER + ($float::MAX_EXP - 1) as $float);
                Self::from_bits(biased.to_bits() << ($float::MANTISSA_DIGITS - 1))
            }

            #[inline(always)]
            fn split(self) -> (Self, Self) {
                const SHIFT: u32 = $float::MANTISSA_DIGITS - 1;
                const LOW: $bits = std::$float::consts::FRAC_1_SQRT_2.to_bits();
                let moved = self.to_bits().wrapping_add($float::to_bits(1.0) - LOW);
                let biased = Self::from_bits(moved >> SHIFT | Self::ROUNDER.to_bits());
                let exponent = biased - (Self::ROUNDER + ($float::MAX_EXP - 1) as $float);
                (exponent, Self::from_bits((moved & ((1 << SHIFT) - 1)) + LOW))
            }

            #[inline(always)]
            fn open_unit(bits: u64) -> Self {
                let significand = (bits >> (65 - $float::MANTISSA_DIGITS)) as $bits;
                Self::from_bits(significand | $float::to_bits(1.0)) - (1.0 - $float::EPSILON / 2.0)
            }
        }
    };
}

real!(f64, u64, std::convert::identity);
real!(f32, u32, |values: Arc<Vec<f64>>| Arc::new(values.iter().map(|&x| x as f32).collect()));
