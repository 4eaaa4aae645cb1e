//! The quantiles of a truncated distribution, by bisection on its tails.

use priory_functions::{exp, log, log1p};
use priory_graph::{Expr, Formula, Real, formula};

use super::LawError;
use super::tails::{Floor, Measure};
use crate::bounds::Bounds;
use crate::kernels::logs::{Tails, log_add, log_between};

/// Each step settles a bit of the answer: its sign, then its exponent, then its significand.
const STEPS: usize = 64;

formula! { Middle "middle" (low, high) => middle(low, high) }
formula! { Held "held" (a) => a }
formula! {
    /// A `root` of an increasing function, which moves so that the function's value stays `miss`.
    Root "root" (root, miss, slope) => {
        let _ = (miss, slope);
        root
    }, |_| [T::ZERO, -T::ONE / slope, T::ZERO]
}

/// A value with about as many floating-point numbers down to `low` as up to `high`.
#[inline(always)]
fn middle<T: Real>(low: T, high: T) -> T {
    let magnitude = |a: T| a.abs().at_least(T::MIN_POSITIVE).at_most(T::ONE / T::MIN_POSITIVE);
    let (a, b) = (magnitude(low), magnitude(high));
    let is_close = (a <= b + b) & (b <= a + a);
    let size = if is_close { (a + b) * T::of(0.5) } else { a.sqrt() * b.sqrt() };
    let straddles = (low < T::ZERO) & (high > T::ZERO);
    if straddles { T::ZERO } else { size.copysign(low + high) }
}

/// The least value at which the distribution, truncated to `bounds`, has this `share` behind it.
pub fn quantile(measure: &Measure, bounds: &Bounds, share: &Expr) -> Result<Expr, LawError> {
    let (low, mut high) = bounds.intersect(&Bounds::of(&measure.law.support())).ends();
    let mut low = measure.before(&low);
    let (start, end) = (measure.tails(&low)?, measure.tails(&high)?);
    let mass = log_between(&start, &end);
    let below = log_add(&start.0, &(log(share) + &mass));
    let above = log_add(&end.1, &(log1p(-share) + &mass));
    // The smaller tail keeps its digits. The upper one is negated, so that both increase.
    let is_low = below.less_than(&above);
    let increasing = |(lower, upper): Tails| is_low.select(lower, -upper);
    let (tail, target) = (is_low.select(&below, &above), increasing((below, above)));
    for _ in 0..STEPS {
        let middle = Middle.of([&low, &high]);
        let is_short = increasing(measure.tails(&middle)?).less_than(&target);
        (low, high) = (is_short.select(&middle, low), is_short.select(high, middle));
    }
    if measure.is_discrete {
        return Ok(Floor.of([&high]));
    }
    let (law, root) = (measure.law, Held.of([&high]));
    let slope = exp(law.distribution.log_density(&root, &law.arguments) - tail);
    let miss = increasing(measure.tails(&root)?) - target;
    Ok(Root.of([&root, &miss, &Held.of([&slope])]))
}
