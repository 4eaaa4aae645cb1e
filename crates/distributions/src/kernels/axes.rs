//! Axes by position. Names would not do, since a range may occur twice.

use priory_functions::sum;
use priory_graph::{Expr, Range};

/// The last axis. An expression without one is in error, and stays so.
pub fn last(a: &Expr) -> Range {
    a.ranges().last().copied().unwrap_or_default()
}

/// All the axes but the last `rank`.
pub fn leading(ranges: &[Range], rank: usize) -> &[Range] {
    &ranges[..ranges.len().saturating_sub(rank)]
}

pub fn sum_last(a: Expr) -> Expr {
    sum(&a, last(&a))
}

/// `a`, whose axes are the first of `ranges`, repeated along the rest.
pub fn spread(a: &Expr, ranges: &[Range]) -> Expr {
    a.view(ranges, (0..a.ranges().len()).collect())
}

/// `a` over the first `rank` of `ranges`: summed over its later axes, or repeated along them.
pub fn to_rank(mut a: Expr, ranges: &[Range], rank: usize) -> Expr {
    for _ in rank..a.ranges().len() {
        a = sum_last(a);
    }
    spread(&a, &ranges[..rank])
}
