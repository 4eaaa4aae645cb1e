//! The standard normal distribution function, in forms that hold far into its tails.

use super::ln_ratio;
use crate::Real;

/// `ln √(2π)`.
pub const LN_SQRT_TAU: f64 = 0.918_938_533_204_672_8;
const INVERSE_SQRT_TAU: f64 = 0.398_942_280_401_432_7;

/// Chebyshev interpolants of [`scaled_tail`]` / u` in powers of `1 − 2u`, for `u = 5 / (x + 5)`.
const SCALED_TAIL_DOUBLE: [f64; 24] = [
    0.15383860995001258,
    -0.13307650057801138,
    0.09906112319399613,
    -0.06270663133425718,
    0.03300407323403794,
    -0.013823727741391342,
    0.004159013360663894,
    -0.000598675352069527,
    -0.0001595738856857572,
    0.00010897979548908755,
    -1.1875117032688554e-05,
    -9.952472935016374e-06,
    3.3361687039292388e-06,
    7.958914361612263e-07,
    -5.537723266768362e-07,
    -6.674120702183422e-08,
    8.669122039235463e-08,
    7.75066185090812e-09,
    -1.3480322361765569e-08,
    -1.413609135256706e-09,
    1.8537318083853351e-09,
    2.6442059443026665e-10,
    -1.5685592745898398e-10,
    -2.838384412865698e-11,
];
const SCALED_TAIL_SINGLE: [f64; 10] = [
    0.15383859942836048,
    -0.13307651659190647,
    0.09906165365418733,
    -0.06270582936148426,
    0.03299964494649121,
    -0.01383019730086796,
    0.004172586135432686,
    -0.0005802235156212274,
    -0.00017824933333095456,
    8.700963853139304e-05,
];

/// `Φ(−x) exp(x² / 2)`, for `x ≥ 0`.
#[inline(always)]
fn scaled_tail<T: Real>(x: T) -> T {
    let u = T::of(5.0) / (x + T::of(5.0));
    let coefficients: &[f64] = if T::DOUBLE { &SCALED_TAIL_DOUBLE } else { &SCALED_TAIL_SINGLE };
    u * u.mul_add(T::of(-2.0), T::ONE).polynomial(coefficients)
}

/// `ln Φ(x)`.
#[inline(always)]
pub fn normal_ln_cdf<T: Real>(x: T) -> T {
    let (scaled, exponent) = (scaled_tail(x.abs()), T::of(-0.5) * x * x);
    let tail = scaled * exponent.exp();
    let (ratio, excess, rest) =
        if x < T::ZERO { (scaled, -T::ONE, exponent) } else { (T::ONE - tail, -tail, T::ZERO) };
    ln_ratio(ratio, excess) + rest
}

/// `φ(x) / Φ(−x)`. The derivative of [`normal_ln_cdf`] at `x` is the hazard at `−x`.
#[inline(always)]
pub fn normal_hazard<T: Real>(x: T) -> T {
    let (scaled, bell) = (scaled_tail(x.abs()), (T::of(-0.5) * x * x).exp());
    let (density, tail) =
        if x > T::ZERO { (T::ONE, scaled) } else { (bell, T::ONE - scaled * bell) };
    T::of(INVERSE_SQRT_TAU) * density / tail
}

/// The `x` with `Φ(x) = p`.
#[inline(always)]
pub fn normal_quantile<T: Real>(p: T) -> T {
    let ln_tail = p.at_most(T::ONE - p).ln();
    // A start within 0.003 (Hastings, 1955), then Halley's method on the logarithm of the tail.
    let root = (T::of(-2.0) * ln_tail).sqrt();
    let start =
        root - root.polynomial(&[2.30753, 0.27061]) / root.polynomial(&[1.0, 0.99229, 0.04481]);
    let depth = halley_step(halley_step(start, ln_tail), ln_tail);
    (if root == T::INFINITY { root } else { depth }).copysign(p - T::of(0.5))
}

#[inline(always)]
fn halley_step<T: Real>(x: T, ln_tail: T) -> T {
    let (miss, hazard) = (normal_ln_cdf(-x) - ln_tail, normal_hazard(x));
    x + miss / (T::of(0.5) * miss).mul_add(hazard - x, hazard)
}
