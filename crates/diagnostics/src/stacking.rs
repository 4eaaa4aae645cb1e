//! The mixture of models that maximises the leave-one-out log score.

use crate::sums::{dot, mean};

/// The search ends when the mean log density can rise by no more than this.
const TOLERANCE: f64 = 1e-10;
/// Only nearly redundant models converge so slowly, and the score hardly depends on their shares.
const MAX_STEPS: usize = 10_000;

/// The weight of each model, given its log density for each of the same observations.
///
/// The score is concave, so it is enough to keep moving weight from the model with the least
/// gradient to the one with the greatest. A useless model ends at exactly zero.
pub(crate) fn weights(log_densities: &[&[f64]]) -> Vec<f64> {
    let models = log_densities.len();
    let mut weights = vec![1.0 / models as f64; models];
    if models < 2 {
        return weights;
    }
    let densities = relative_densities(log_densities);
    let observations = densities[0].len();
    for _ in 0..MAX_STEPS {
        let mixture = |point: usize| -> f64 {
            weights.iter().zip(&densities).map(|(weight, model)| weight * model[point]).sum()
        };
        let inverse_mixture: Vec<f64> = (0..observations).map(mixture).map(f64::recip).collect();
        let gradient: Vec<f64> = densities.iter().map(|own| dot(own, &inverse_mixture)).collect();
        let by_gradient =
            |&left: &usize, &right: &usize| gradient[left].total_cmp(&gradient[right]);
        let donor = (0..models).filter(|&model| weights[model] > 0.0).min_by(by_gradient);
        let (Some(from), Some(to)) = (donor, (0..models).max_by(by_gradient)) else { break };

        let gains: Vec<f64> = (0..observations)
            .map(|point| (densities[to][point] - densities[from][point]) * inverse_mixture[point])
            .collect();
        let Some(step) = uphill_step(&gains) else { break };
        let step = step.min(weights[from]);
        weights[from] -= step;
        weights[to] += step;
    }
    weights
}

/// Densities over the best model's for the same observation, so that they cannot all underflow.
fn relative_densities(log_densities: &[&[f64]]) -> Vec<Vec<f64>> {
    let best: Vec<f64> = (0..log_densities[0].len())
        .map(|point| log_densities.iter().map(|model| model[point]).fold(f64::MIN, f64::max))
        .collect();
    let relative =
        |model: &&[f64]| model.iter().zip(&best).map(|(own, best)| (own - best).exp()).collect();
    log_densities.iter().map(relative).collect()
}

/// Newton's step for the sum of `ln(1 + step * gain)`, damped so that it never overshoots.
/// `None` at the top.
fn uphill_step(gains: &[f64]) -> Option<f64> {
    let slope = mean(gains);
    let curvature = dot(gains, gains) / gains.len() as f64;
    let worst_loss = -gains.iter().copied().fold(0.0, f64::min);
    (slope > TOLERANCE).then(|| slope / (curvature + slope * worst_loss))
}
