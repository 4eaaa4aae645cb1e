//! Formulas that are 0 where a condition holds, and minus infinity elsewhere.

use priory_graph::{Expr, Formula, Real, formula};

/// No support holds an infinite value, or not-a-number.
#[inline(always)]
fn penalty<T: Real>(a: T, holds: bool) -> T {
    if holds & (a.abs() < T::INFINITY) { T::ZERO } else { -T::INFINITY }
}

formula! { Within "within" (a, low, high) => penalty(a, (low <= a) & (a <= high)) }
formula! { Inside "inside" (a, low, high) => penalty(a, (low < a) & (a < high)) }
formula! { Whole "whole" (a, most) => penalty(a, (a.floor() == a) & (T::ZERO <= a) & (a <= most)) }

/// For `low ≤ a ≤ high`.
pub fn within(a: &Expr, low: impl Into<Expr>, high: impl Into<Expr>) -> Expr {
    Within.of([a, &low.into(), &high.into()])
}

/// For `low < a < high`.
pub fn inside(a: &Expr, low: impl Into<Expr>, high: impl Into<Expr>) -> Expr {
    Inside.of([a, &low.into(), &high.into()])
}

/// For a whole number from 0 to `most`.
pub fn whole(a: &Expr, most: &Expr) -> Expr {
    Whole.of([a, most])
}
