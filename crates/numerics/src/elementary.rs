//! Elementary functions without branches or tables, so that loops over them vectorise.
//!
//! Each reduces its argument to a short interval and sums a Taylor series there.

use std::f64::consts::{LN_2, LOG2_E, TAU};

use crate::Real;

/// ln 2 in two parts. The first is short enough that its product with an exponent is exact.
const LN_2_HIGH: f64 = 0.693359375;
const LN_2_LOW: f64 = -2.1219444005469057e-4;

/// `(eʳ − 1 − r) / r²`.
const EXP_SERIES: [f64; 12] = {
    let (mut series, mut k) = ([0.5; 12], 1);
    while k < 12 {
        series[k] = series[k - 1] / (k + 2) as f64;
        k += 1;
    }
    series
};

/// `(2 atanh(s) − 2s) / s³`, in powers of `s²`.
const ATANH_SERIES: [f64; 10] = {
    let (mut series, mut k) = ([0.0; 10], 0);
    while k < 10 {
        series[k] = 2.0 / (2 * k + 3) as f64;
        k += 1;
    }
    series
};

/// `sin(2πx) / x`, in powers of `x²`.
const SIN_SERIES: [f64; 11] = {
    let (mut series, mut k) = ([TAU; 11], 1);
    while k < 11 {
        series[k] = -series[k - 1] * TAU * TAU / (2 * k * (2 * k + 1)) as f64;
        k += 1;
    }
    series
};

/// Even and odd powers are summed apart: two short chains keep more of the processor busy.
#[inline(always)]
pub fn polynomial<T: Real>(x: T, coefficients: &[f64]) -> T {
    let square = x * x;
    let chain = |first: usize| {
        let mut k = first + (coefficients.len() - 1 - first) / 2 * 2;
        let mut sum = T::of(coefficients[k]);
        while k >= 2 {
            k -= 2;
            sum = sum.mul_add(square, T::of(coefficients[k]));
        }
        sum
    };
    chain(1).mul_add(x, chain(0))
}

/// The part of a series that the precision of `T` calls for.
#[inline(always)]
fn terms<T: Real>(series: &[f64], single: usize, double: usize) -> &[f64] {
    &series[..if T::DOUBLE { double } else { single }]
}

#[inline(always)]
fn nearest_integer<T: Real>(x: T) -> T {
    (x + T::ROUNDER) - T::ROUNDER
}

/// `n` and `m` such that `eˣ = 2ⁿ (1 + m)`.
#[inline(always)]
fn reduce_exp<T: Real>(x: T) -> (T, T) {
    let n = x.mul_add(T::of(LOG2_E), T::ROUNDER) - T::ROUNDER;
    let r = n.mul_add(T::of(-LN_2_LOW), n.mul_add(T::of(-LN_2_HIGH), x));
    (n, polynomial(r, terms::<T>(&EXP_SERIES, 6, 12)).mul_add(r * r, r))
}

#[inline(always)]
pub fn exp<T: Real>(x: T) -> T {
    let limit = T::of(if T::DOUBLE { 1400.0 } else { 170.0 });
    let (n, m) = reduce_exp(x.at_least(-limit).at_most(limit));
    // Scaling in two steps overflows and underflows just as the true value does.
    let half = n.mul_add(T::of(0.5), T::ROUNDER) - T::ROUNDER;
    let first = half.exp2_integer();
    m.mul_add(first, first) * (n - half).exp2_integer()
}

/// Past this magnitude, 1 is lost beside `eˣ`, or `eˣ` beside 1.
#[inline(always)]
fn saturation<T: Real>() -> T {
    T::of(if T::DOUBLE { 40.0 } else { 20.0 })
}

/// `eˣ − 1` for `|x|` up to [`saturation`].
#[inline(always)]
fn moderate_exp_m1<T: Real>(x: T) -> T {
    let (n, m) = reduce_exp(x);
    let scale = n.exp2_integer();
    m.mul_add(scale, scale - T::ONE)
}

#[inline(always)]
pub fn exp_m1<T: Real>(x: T) -> T {
    let (moderate, large) = (moderate_exp_m1(x.at_least(-saturation::<T>())), exp(x));
    if x > saturation() { large } else { moderate }
}

#[inline(always)]
pub fn tanh<T: Real>(x: T) -> T {
    let grown = moderate_exp_m1((x + x).abs().at_most(saturation()));
    (grown / (grown + T::of(2.0))).copysign(x)
}

/// `ln(1 + f)` for `1 + f` in [√½, √2].
#[inline(always)]
fn reduced_ln_1p<T: Real>(f: T) -> T {
    let s = f / (f + T::of(2.0));
    let square = s * s;
    s.mul_add(square.mul_add(polynomial(square, terms::<T>(&ATANH_SERIES, 4, 10)), -f), f)
}

#[inline(always)]
pub fn ln<T: Real>(x: T) -> T {
    let subnormal = x < T::MIN_POSITIVE;
    let (exponent, significand) =
        if subnormal { x * T::of((1u64 << 60) as f64) } else { x }.split();
    let exponent = if subnormal { exponent - T::of(60.0) } else { exponent };
    let low = exponent.mul_add(T::of(LN_2_LOW), reduced_ln_1p(significand - T::ONE));
    let ordinary = exponent.mul_add(T::of(LN_2_HIGH), low);
    let from_zero = if x == T::ZERO { -T::INFINITY } else { T::NAN };
    let positive = if x == T::INFINITY { x } else { ordinary };
    if x > T::ZERO { positive } else { from_zero }
}

#[inline(always)]
pub fn ln_1p<T: Real>(x: T) -> T {
    let rounded = T::ONE + x;
    let lost = (x - (rounded - T::ONE)) / rounded;
    ln(rounded) + if lost.is_nan() { T::ZERO } else { lost }
}

#[inline(always)]
pub fn sigmoid<T: Real>(x: T) -> T {
    let small = exp(-x.abs());
    (if x < T::ZERO { small } else { T::ONE }) / (T::ONE + small)
}

#[inline(always)]
pub fn softplus<T: Real>(x: T) -> T {
    // 1 + small lies in [1, 2], so one halving at most reduces it, and no digit of `small` is lost.
    let small = exp(-x.abs());
    let halve = small > T::of(std::f64::consts::SQRT_2 - 1.0);
    let reduced = if halve { small.mul_add(T::of(0.5), T::of(-0.5)) } else { small };
    x.at_least(T::ZERO) + (reduced_ln_1p(reduced) + if halve { T::of(LN_2) } else { T::ZERO })
}

#[inline(always)]
pub fn sin_turns<T: Real>(x: T) -> T {
    let half_turn = x - nearest_integer(x);
    let quarter = half_turn.abs().at_most(T::of(0.5) - half_turn.abs()).copysign(half_turn);
    quarter * polynomial(quarter * quarter, terms::<T>(&SIN_SERIES, 7, 11))
}
