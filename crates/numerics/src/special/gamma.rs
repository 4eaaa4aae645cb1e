//! The gamma function and its relatives, for positive arguments, by Stirling's series.

use super::LN_SQRT_TAU;
use crate::Real;

/// `B₂ₖ / 2k`, where `B` are the Bernoulli numbers.
const DIGAMMA_SERIES: [f64; 9] = [
    1.0 / 12.0,
    -1.0 / 120.0,
    1.0 / 252.0,
    -1.0 / 240.0,
    1.0 / 132.0,
    -691.0 / 32760.0,
    1.0 / 12.0,
    -3617.0 / 8160.0,
    43867.0 / 14364.0,
];

/// `B₂ₖ / (2k (2k − 1))`.
const LN_GAMMA_SERIES: [f64; 9] = {
    let (mut series, mut k) = (DIGAMMA_SERIES, 0);
    while k < series.len() {
        series[k] /= (2 * k + 1) as f64;
        k += 1;
    }
    series
};

/// An argument, raised by whole steps to where the series are accurate.
struct Raised<T> {
    z: T,
    steps: T,
    /// `Γ(z) / Γ(x)`, and its derivative.
    product: T,
    product_slope: T,
}

impl<T: Real> Raised<T> {
    const STEPS: usize = if T::DOUBLE { 8 } else { 4 };
    const TERMS: usize = if T::DOUBLE { 9 } else { 4 };

    #[inline(always)]
    fn new(x: T) -> Self {
        let (mut product, mut slope) = (x, T::ONE);
        for step in 1..Self::STEPS {
            let factor = x + T::of(step as f64);
            (product, slope) = (product * factor, slope.mul_add(factor, product));
        }
        let small = x < T::of(Self::STEPS as f64);
        let steps = if small { T::of(Self::STEPS as f64) } else { T::ZERO };
        Self {
            z: if x < T::ZERO { T::NAN } else { x + steps },
            steps,
            product: if small { product } else { T::ONE },
            product_slope: if small { slope } else { T::ZERO },
        }
    }

    /// `ln Γ(z) − (z − ½) ln z + z`.
    #[inline(always)]
    fn ln_gamma_series(&self) -> T {
        let inverse = T::ONE / self.z;
        let series = (inverse * inverse).polynomial(&LN_GAMMA_SERIES[..Self::TERMS]);
        inverse.mul_add(series, T::of(LN_SQRT_TAU))
    }

    /// `ln z − ψ(x)`.
    #[inline(always)]
    fn digamma_shortfall(&self) -> T {
        let inverse = T::ONE / self.z;
        let series = (inverse * inverse).polynomial(&DIGAMMA_SERIES[..Self::TERMS]);
        inverse * inverse.mul_add(series, T::of(0.5)) + self.product_slope / self.product
    }
}

/// `ln Γ(x)`, for `x ≥ 0`. Near its zeros, at 1 and 2, the error is small only in absolute terms.
#[inline(always)]
pub fn ln_gamma<T: Real>(x: T) -> T {
    let raised = Raised::new(x);
    let leading = (raised.z - T::of(0.5)).mul_add(raised.z.ln() - T::ONE, T::of(-0.5));
    let value = leading - raised.product.ln() + raised.ln_gamma_series();
    if (x == T::ONE) | (x == T::of(2.0)) { T::ZERO } else { value }
}

/// `ψ(x)`, the derivative of [`ln_gamma`].
#[inline(always)]
pub fn digamma<T: Real>(x: T) -> T {
    let raised = Raised::new(x);
    raised.z.ln() - raised.digamma_shortfall()
}

/// `ln Γ(x) − x ln x + x`, for `x > 0`. It stays small, so its differences keep their digits.
#[inline(always)]
pub fn ln_gamma_excess<T: Real>(x: T) -> T {
    let raised @ Raised { z, steps, product, .. } = Raised::new(x);
    let fourth = (z * z) * (z * z);
    let power = if T::DOUBLE { fourth * fourth } else { fourth };
    let power = if steps == T::ZERO { T::ONE } else { power };
    x.mul_add((z / x).ln(), -steps) + (power / (product * z.sqrt())).ln() + raised.ln_gamma_series()
}

/// `ψ(x) − ln x`, the derivative of [`ln_gamma_excess`].
#[inline(always)]
pub fn digamma_excess<T: Real>(x: T) -> T {
    let raised = Raised::new(x);
    (raised.z / x).ln() - raised.digamma_shortfall()
}

/// `ln B(a, b)`, accurate even where one argument dwarfs the other.
#[inline(always)]
pub fn ln_beta<T: Real>(a: T, b: T) -> T {
    let excess = ln_gamma_excess(a) + ln_gamma_excess(b) - ln_gamma_excess(a + b);
    excess - a * (b / a).ln_1p() - b * (a / b).ln_1p()
}
