//! Leave-one-out cross-validation, summed over the observations.

use crate::psis::LeaveOneOut;
use crate::sums::standard_error_of_sum;

/// How well a model predicts observations that it has not seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Loo {
    /// The expected log predictive density, summed over the observations. Higher is better.
    pub elpd: f64,
    /// The standard error of `elpd`.
    pub se: f64,
    /// The effective number of parameters.
    pub p_loo: f64,
    /// Each observation's term of `elpd`.
    pub pointwise: Vec<f64>,
    /// Each observation's [`LeaveOneOut::pareto_k`].
    pub pareto_k: Vec<f64>,
    /// The largest Pareto shape that is reliable with this many draws: 0.7 at most.
    pub good_k: f64,
}

impl Loo {
    /// Sums observations that were each scored with `draws` draws, counting all chains.
    pub fn new(points: &[LeaveOneOut], draws: usize) -> Self {
        let pointwise: Vec<f64> = points.iter().map(|point| point.elpd).collect();
        Self {
            elpd: pointwise.iter().sum(),
            se: standard_error_of_sum(&pointwise),
            p_loo: points.iter().map(|point| point.lppd - point.elpd).sum(),
            pointwise,
            pareto_k: points.iter().map(|point| point.pareto_k).collect(),
            good_k: (1.0 - 1.0 / (draws as f64).log10()).min(0.7),
        }
    }

    /// The number of observations whose Pareto shape exceeds `good_k` or is NaN.
    pub fn unreliable_points(&self) -> usize {
        self.pareto_k.iter().filter(|&&k| k > self.good_k || k.is_nan()).count()
    }
}
