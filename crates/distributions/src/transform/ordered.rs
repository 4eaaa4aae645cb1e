//! Increasing vectors, by the logarithms of their steps. Bounds must not vary along the vector.

use priory_functions::{cumsum, exp, lag, log, positions};
use priory_graph::Expr;

use super::interval;
use crate::bounds::{Bounds, number};
use crate::kernels::axes::last;

/// A fixed lower bound, with no upper one, from which the first element is a step like the others.
fn floor(bounds: &Bounds) -> Option<f64> {
    number(&bounds.low).filter(|_| bounds.high.is_none())
}

pub fn constrain(bounds: &Bounds, free: &Expr) -> (Expr, Expr) {
    let side = last(free);
    if let Some(floor) = floor(bounds) {
        return (floor + cumsum(exp(free), side), free.clone());
    }
    let is_step = positions(side);
    let (ordered, jacobian) =
        (cumsum(is_step.select(exp(free), free), side), is_step.select(free, 0));
    if bounds.is_open() {
        return (ordered, jacobian);
    }
    let (value, squeeze) = interval::constrain(bounds, &ordered);
    (value, jacobian + squeeze)
}

pub fn unconstrain(bounds: &Bounds, value: &Expr) -> Expr {
    let side = last(value);
    if let Some(floor) = floor(bounds) {
        return log(value - lag(value, side, 1, floor));
    }
    let ordered = interval::unconstrain(bounds, value);
    positions(side).select(log(&ordered - lag(&ordered, side, 1, 0)), ordered)
}
