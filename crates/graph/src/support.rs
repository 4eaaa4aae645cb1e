//! The sets in which values lie.

use crate::{Expr, Range};

/// A set of values, boundary included: a distribution's support, or a constraint on a variable.
#[derive(Clone, Debug, Default)]
pub enum Support {
    /// Any real number.
    #[default]
    Real,
    /// Zero and above.
    Positive,
    /// From 0 to 1.
    Unit,
    /// Between two bounds, of which either may be infinite.
    Interval(Expr, Expr),
    /// Increasing along the last axis.
    Ordered,
    /// Non-negative, and summing to 1 along the last axis.
    Simplex,
    /// Symmetric and positive definite over the last two axes.
    PositiveDefinite,
    /// The lower Cholesky factor of a correlation matrix, over the last two axes.
    CorrelationCholesky,
    /// 0 or 1.
    Binary,
    /// 0, 1, 2 and so on.
    Count,
    /// A count that is at most the given one.
    UpTo(Expr),
    /// A position in a range, counted from 0.
    Category(Range),
    /// Counts that add up, along the last axis, to the given total.
    Counts(Expr),
}

impl Support {
    /// The values from `low` to `high`.
    pub fn interval(low: impl Into<Expr>, high: impl Into<Expr>) -> Self {
        Self::Interval(low.into(), high.into())
    }

    /// Whether the set holds only whole numbers.
    pub fn is_discrete(&self) -> bool {
        use Support::*;
        matches!(self, Binary | Count | UpTo(_) | Category(_) | Counts(_))
    }

    /// How many last axes the set ties together.
    pub fn rank(&self) -> usize {
        match self {
            Self::Ordered | Self::Simplex | Self::Counts(_) => 1,
            Self::PositiveDefinite | Self::CorrelationCholesky => 2,
            _ => 0,
        }
    }

    /// The constraints that are a single word in the text form.
    pub fn keywords() -> [(&'static str, Self); 6] {
        [
            ("positive", Self::Positive),
            ("unit", Self::Unit),
            ("ordered", Self::Ordered),
            ("simplex", Self::Simplex),
            ("positive_definite", Self::PositiveDefinite),
            ("correlation_cholesky", Self::CorrelationCholesky),
        ]
    }

    /// The set in words, to follow "must be".
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Real => "a finite number",
            Self::Positive => "positive",
            Self::Unit => "between 0 and 1",
            Self::Interval(..) => "within its bounds",
            Self::Ordered => "in increasing order",
            Self::Simplex => "non-negative with a sum of 1",
            Self::PositiveDefinite => "symmetric and positive definite",
            Self::CorrelationCholesky => "the Cholesky factor of a correlation matrix",
            Self::Binary => "0 or 1",
            Self::Count => "a whole number, 0 or more",
            Self::UpTo(_) => "a whole number from 0 to the number of trials",
            Self::Category(_) => "the position of a category",
            Self::Counts(_) => "whole numbers that add up to the number of trials",
        }
    }

    /// The expressions on which the set depends.
    pub fn bounds(&self) -> Vec<&Expr> {
        match self {
            Self::Interval(low, high) => vec![low, high],
            Self::UpTo(total) | Self::Counts(total) => vec![total],
            _ => Vec::new(),
        }
    }

    /// The same set with `change` applied to its bounds.
    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        match self {
            Self::Interval(low, high) => Self::Interval(change(low), change(high)),
            Self::UpTo(total) => Self::UpTo(change(total)),
            Self::Counts(total) => Self::Counts(change(total)),
            other => other.clone(),
        }
    }
}
