//! Leaving one observation out, by Pareto-smoothed importance sampling.

use crate::pareto::Pareto;
use crate::sums::{log_sum_exp, max};

/// The fewest weights that a Pareto distribution is fitted to.
const MIN_TAIL_LENGTH: usize = 5;

/// How well a model predicts one observation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeaveOneOut {
    /// The log predictive density of the observation, given all the others.
    pub elpd: f64,
    /// The log predictive density of the observation, given all the data.
    pub lppd: f64,
    /// The shape of the importance weights' tail: the larger, the less reliable `elpd` is.
    ///
    /// Infinite if no tail could be fitted, as with 20 draws or fewer or a constant likelihood.
    pub pareto_k: f64,
}

/// Scores one observation from its log likelihood under each posterior draw, in any order.
///
/// `relative_efficiency` sets only how many weights are smoothed: of `n` draws,
/// `3 * sqrt(n / relative_efficiency)` and at most a fifth. ArviZ's default is 1 for a single
/// chain, and otherwise the mean of
/// [`Chains::relative_efficiency`](crate::Chains::relative_efficiency) over every scalar of the
/// posterior.
///
/// `elpd` is NaN if there are no draws or a log likelihood is not finite.
pub fn leave_one_out(log_likelihood: &[f64], relative_efficiency: f64) -> LeaveOneOut {
    let lppd = log_sum_exp(log_likelihood) - (log_likelihood.len() as f64).ln();
    if log_likelihood.is_empty() || !log_likelihood.iter().all(|value| value.is_finite()) {
        return LeaveOneOut { elpd: f64::NAN, lppd, pareto_k: f64::INFINITY };
    }

    // A weight is the reciprocal of the likelihood, scaled so that the largest is one.
    let mut log_weights: Vec<f64> = log_likelihood.iter().map(|value| -value).collect();
    let log_scale = max(&log_weights);
    log_weights.iter_mut().for_each(|log_weight| *log_weight -= log_scale);

    let (log_cutoff, tail_start) = move_tail_last(&mut log_weights, relative_efficiency);
    let (body, tail) = log_weights.split_at(tail_start);
    let (pareto_k, smoothed) =
        smooth(tail, log_cutoff.exp()).unwrap_or_else(|| (f64::INFINITY, tail.to_vec()));

    // A raw weight cancels its likelihood, so each draw of the body contributes exactly one.
    let mut log_terms: Vec<f64> = smoothed.iter().zip(tail).map(|(new, raw)| new - raw).collect();
    log_terms.push((body.len() as f64).ln());
    let total_weight: f64 = body.iter().chain(&smoothed).map(|log_weight| log_weight.exp()).sum();
    LeaveOneOut { elpd: log_sum_exp(&log_terms) - total_weight.ln() - log_scale, lppd, pareto_k }
}

/// Moves the largest weights to the end, in ascending order. Returns the cutoff that they all
/// exceed, and where they start.
fn move_tail_last(log_weights: &mut [f64], relative_efficiency: f64) -> (f64, usize) {
    let count = log_weights.len();
    let longest = (count as f64 / 5.0).min(3.0 * (count as f64 / relative_efficiency).sqrt());
    let cutoff_index = (count - 1).saturating_sub(longest.ceil() as usize);
    let (_, cutoff, largest) = log_weights.select_nth_unstable_by(cutoff_index, f64::total_cmp);
    largest.sort_unstable_by(f64::total_cmp);
    let cutoff = cutoff.max(f64::MIN_POSITIVE.ln());
    (cutoff, cutoff_index + 1 + largest.partition_point(|&log_weight| log_weight <= cutoff))
}

/// The shape of the Pareto distribution fitted to a tail of log weights, and the log weights that
/// it expects in their place.
fn smooth(tail: &[f64], cutoff: f64) -> Option<(f64, Vec<f64>)> {
    if tail.len() < MIN_TAIL_LENGTH {
        return None;
    }
    let excesses: Vec<f64> = tail.iter().map(|log_weight| log_weight.exp() - cutoff).collect();
    let pareto = Pareto::fit(&excesses)?;
    let smoothed = (0..tail.len())
        .map(|rank| cutoff + pareto.quantile((rank as f64 + 0.5) / tail.len() as f64))
        // No weight may exceed the largest raw one.
        .map(|weight| weight.min(1.0).ln());
    Some((pareto.shape, smoothed.collect()))
}
