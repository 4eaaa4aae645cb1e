//! An increasing map to an interval: a sigmoid between two finite bounds, an exponential from one.
//!
//! Data may make a bound infinite in some elements only, so each element chooses for itself.

use priory_functions::log;
use priory_graph::{Expr, Formula, Real, formula};

use crate::bounds::Bounds;

/// The one of `[both, low only, high only, neither]` that names the finite bounds.
#[inline(always)]
fn by_bounds<T: Real>(low: T, high: T, [both, above, below, neither]: [T; 4]) -> T {
    let (with_low, without) = if high == T::INFINITY { (above, neither) } else { (both, below) };
    if low == -T::INFINITY { without } else { with_low }
}

/// The distance from the finite bound, if there is only one.
#[inline(always)]
fn distance<T: Real>(free: T, low: T) -> T {
    (if low == -T::INFINITY { -free } else { free }).exp()
}

formula! {
    Bounded "bounded" (free, low, high) => {
        // Measuring from the nearer bound keeps rounding from crossing it.
        let margin = (high - low) * (-free.abs()).sigmoid();
        let both = if free < T::ZERO { low + margin } else { high - margin };
        let distance = distance(free, low);
        by_bounds(low, high, [both, low + distance, high - distance, free])
    }, |_| {
        let (share, rest, distance) = (free.sigmoid(), (-free).sigmoid(), distance(free, low));
        [
            by_bounds(low, high, [(high - low) * share * rest, distance, distance, T::ONE]),
            by_bounds(low, high, [rest, T::ONE, T::ZERO, T::ZERO]),
            by_bounds(low, high, [share, T::ZERO, T::ONE, T::ZERO]),
        ]
    }
}

formula! {
    LogSlope "bounded_jacobian" (free, low, high) => {
        let both = (high - low).ln() - free.softplus() - (-free).softplus();
        by_bounds(low, high, [both, free, -free, T::ZERO])
    }, |_| {
        let (both, by_width) = ((-free).sigmoid() - free.sigmoid(), T::ONE / (high - low));
        [by_bounds(low, high, [both, T::ONE, -T::ONE, T::ZERO]), -by_width, by_width]
    }
}

pub fn constrain(bounds: &Bounds, free: &Expr) -> (Expr, Expr) {
    let (low, high) = bounds.ends();
    (Bounded.of([free, &low, &high]), LogSlope.of([free, &low, &high]))
}

pub fn unconstrain(bounds: &Bounds, value: &Expr) -> Expr {
    let (low, high) = bounds.ends();
    let (no_low, no_high) = (low.equals(f64::NEG_INFINITY), high.equals(f64::INFINITY));
    let free = no_low.select(0, log(value - low)) - no_high.select(0, log(high - value));
    no_low.select(no_high.select(value, &free), free)
}
