//! Arithmetic on logarithms that may be infinite.

use priory_functions::log;
use priory_graph::{Expr, Formula, formula};
use priory_numerics::special::ln_complement;

formula! { Weigh "weigh" (weight, a) => weight.weigh(a), |_| [a, weight] }
formula! { LogComplement "log_complement" (a) => ln_complement(a), |_| [-T::ONE / (-a).exp_m1()] }
formula! {
    LogAdd "log_add" (a, b) => a.at_least(b) + (-(a - b).abs()).softplus(),
    |_| [(a - b).sigmoid(), (b - a).sigmoid()]
}

/// `weight * a`, but 0 where the weight is, even if `a` is infinite.
pub fn weigh(weight: &Expr, a: &Expr) -> Expr {
    Weigh.of([weight, a])
}

/// `log(1 − exp(a))`.
pub fn log_complement(a: &Expr) -> Expr {
    LogComplement.of([a])
}

/// `log(exp(a) + exp(b))`.
pub fn log_add(a: &Expr, b: &Expr) -> Expr {
    LogAdd.of([a, b])
}

/// `log(a)`, but 0 at 0, for where another term decides the limit.
pub fn log_or_zero(a: &Expr) -> Expr {
    log(a.equals(0).select(1, a))
}

/// The log tails at a point: the probabilities of being at most it, and above it.
pub type Tails = (Expr, Expr);

/// Both tails, from expressions that need only be accurate where they are the smaller.
pub fn from_smaller_tail(lower: Expr, upper: Expr) -> Tails {
    let is_low = lower.less_than(&upper);
    let larger = log_complement(&is_low.select(&lower, &upper));
    (is_low.select(lower, &larger), is_low.select(larger, upper))
}

/// The log probability between two points, from whichever tails are the smaller.
pub fn log_between((below_start, above_start): &Tails, (below_end, above_end): &Tails) -> Expr {
    let is_low = below_end.less_than(above_start);
    let (whole, cut) =
        (is_low.select(below_end, above_start), is_low.select(below_start, above_end));
    cut.at_least(&whole).select(f64::NEG_INFINITY, log_complement(&(&cut - &whole)) + &whole)
}
