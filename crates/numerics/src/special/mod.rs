//! Special functions.
//!
//! Those that are generic over [`Real`] are free of branches, and vectorise. The incomplete gamma
//! and beta functions iterate until they converge, in double precision.

mod dual;
mod gamma;
mod incomplete;
mod normal;

pub use dual::Dual;
pub use gamma::{digamma, digamma_excess, ln_beta, ln_gamma, ln_gamma_excess};
pub use incomplete::{beta_tails, gamma_tails};
pub use normal::{LN_SQRT_TAU, normal_hazard, normal_ln_cdf, normal_quantile};

use crate::Real;

/// `ln(ratio)`, given also `excess = ratio − 1`, which holds more digits where `ratio` is near 1.
#[inline(always)]
pub fn ln_ratio<T: Real>(ratio: T, excess: T) -> T {
    let (near, rounded) = (excess.abs() < T::of(0.5), T::ONE + excess);
    let lost = if near { excess - (rounded - T::ONE) } else { T::ZERO };
    (if near { rounded } else { ratio }).ln() + lost
}

/// `ln(1 − eˣ)`: the log probability of the complement of an event.
#[inline(always)]
pub fn ln_complement<T: Real>(x: T) -> T {
    ln_ratio(-x.exp_m1(), -x.exp())
}
