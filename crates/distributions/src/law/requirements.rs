//! The conditions under which a density means something.

use priory_functions::{cholesky, diag, lag, square, transpose};
use priory_graph::{Expr, Law, Parameter, Support};

use super::{censoring, is_constrained};
use crate::bounds::Bounds;
use crate::kernels::axes::{last, leading, sum_last, to_rank};
use crate::kernels::matrix::below_diagonal;
use crate::kernels::penalties::{inside, whole, within};

/// How far a sum may be from 1: enough for a few numbers rounded to three decimals.
const TOLERANCE: f64 = 2e-3;

/// A condition on an argument or on the value.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// The keyword of the argument, or `None` for the value.
    pub parameter: Option<&'static str>,
    /// The condition in words, to follow "must be".
    pub must_be: &'static str,
    /// For each draw, 0 if the condition holds, else minus infinity. It has no gradient.
    pub penalty: Expr,
}

/// The conditions on the arguments of `law`, and then those on `value`.
pub fn requirements(law: &Law, value: &Expr) -> Vec<Requirement> {
    let rank = leading(value.ranges(), law.distribution.event_rank()).len();
    let mut all = Vec::new();
    let mut require = |parameter, must_be, penalty: Option<Expr>| {
        let penalty = penalty.map(|penalty| to_rank(penalty, value.ranges(), rank));
        all.extend(penalty.map(|penalty| Requirement { parameter, must_be, penalty }));
    };
    let support = law.support();
    for (parameter, argument) in law.distribution.parameters().iter().zip(&law.arguments) {
        require(Some(parameter.name), describe(parameter), outside_domain(parameter, argument));
        if let Support::Interval(low, high) = &support {
            let penalty = (high.id() == argument.id()).then(|| inside(high, low, f64::INFINITY));
            require(Some(parameter.name), "above the lower bound", penalty);
        }
    }
    for (kind, flag) in law.censoring.iter().filter(|(kind, _)| !censoring::is_limit(*kind)) {
        require(Some(kind.keyword()), Support::Binary.describe(), outside(&Support::Binary, flag));
    }
    require(None, support.describe(), outside(&support, value));
    if is_constrained(law) {
        require(None, law.constraint.describe(), outside(&law.constraint, value));
    }
    all
}

fn describe(parameter: &Parameter) -> &'static str {
    match parameter.domain {
        Support::Positive if !parameter.strict => "0 or more",
        ref domain => domain.describe(),
    }
}

fn outside_domain(parameter: &Parameter, argument: &Expr) -> Option<Expr> {
    match parameter.domain {
        Support::Positive | Support::Unit | Support::Interval(..) if parameter.strict => {
            let (low, high) = Bounds::of(&parameter.domain).ends();
            Some(inside(argument, low, high))
        }
        ref domain => outside(domain, argument),
    }
}

/// 0 where `value` lies in `support`, else minus infinity, over the axes that the support does not
/// tie together. [`Support::Real`] has no such penalty.
pub fn outside(support: &Support, value: &Expr) -> Option<Expr> {
    let ((low, high), infinity) = (Bounds::of(support).ends(), f64::INFINITY);
    let sums_to_one = |parts| within(&sum_last(parts), 1.0 - TOLERANCE, 1.0 + TOLERANCE);
    Some(match support {
        Support::Real => return None,
        Support::Positive | Support::Unit | Support::Interval(..) => within(value, low, high),
        Support::Binary | Support::Count | Support::UpTo(_) | Support::Category(_) => {
            whole(value, &high)
        }
        Support::Ordered => sum_last(within(value, lag(value, last(value), 1, low), high)),
        Support::Simplex => sum_last(within(value, 0, infinity)) + sums_to_one(value.clone()),
        Support::Counts(total) => {
            sum_last(whole(value, &high)) + within(&sum_last(value.clone()), total, total)
        }
        // A density needs the same factor, so it is computed once.
        Support::PositiveDefinite => sum_last(inside(&diag(cholesky(value)), 0, infinity)),
        Support::CorrelationCholesky => {
            let upper = transpose(below_diagonal(last(value))).select(value, 0);
            let rows = sum_last(within(&upper, 0, 0)) + sums_to_one(square(value));
            sum_last(rows + within(&diag(value), 0, infinity))
        }
    })
}
