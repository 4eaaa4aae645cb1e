//! The generalised Pareto distribution, fitted to the tail of importance weights.

use crate::sums::max;

/// A weak prior pulls the shape towards this value...
const PRIOR_SHAPE: f64 = 0.5;
/// ...with the weight of this many observations.
const PRIOR_COUNT: f64 = 10.0;

/// A generalised Pareto distribution that starts at zero.
pub(crate) struct Pareto {
    pub shape: f64,
    scale: f64,
}

impl Pareto {
    /// Zhang and Stephens's estimate from two or more ascending values: the mean of
    /// `shape / scale` over a grid, weighted by its profile likelihood. `None` if that fails.
    pub fn fit(sorted: &[f64]) -> Option<Self> {
        let count = sorted.len() as f64;
        let (quartile, largest) = (sorted[(sorted.len() + 2) / 4 - 1], sorted[sorted.len() - 1]);
        let points = 30 + sorted.len().isqrt();
        let ratios: Vec<f64> = (0..points)
            .map(|point| (points as f64 / (point as f64 + 0.5)).sqrt() - 1.0)
            .map(|spread| spread / (3.0 * quartile) - 1.0 / largest)
            .collect();
        let profile: Vec<f64> = (ratios.iter())
            .map(|&ratio| {
                let shape = likeliest_shape(sorted, ratio);
                count * ((ratio / shape).ln() - shape - 1.0)
            })
            .collect();

        let peak = max(&profile);
        let (mut total, mut moment) = (0.0, 0.0);
        for (ratio, log_likelihood) in ratios.iter().zip(profile) {
            if log_likelihood.is_finite() {
                let weight = (log_likelihood - peak).exp();
                total += weight;
                moment += weight * ratio;
            }
        }
        let ratio = moment / total;
        let shape = likeliest_shape(sorted, ratio);
        let scale = shape / ratio;
        let shape = (count * shape + PRIOR_COUNT * PRIOR_SHAPE) / (count + PRIOR_COUNT);
        (shape.is_finite() && scale > 0.0).then_some(Self { shape, scale })
    }

    pub fn quantile(&self, probability: f64) -> f64 {
        let exponential = -(-probability).ln_1p();
        if self.shape.abs() < f64::EPSILON {
            self.scale * exponential
        } else {
            self.scale * (self.shape * exponential).exp_m1() / self.shape
        }
    }
}

/// The maximum-likelihood shape given `shape / scale`: the mean of `ln(1 + ratio * value)`.
fn likeliest_shape(values: &[f64], ratio: f64) -> f64 {
    // Logarithms dominate the fit, so a group shares one unless its product loses digits.
    let log_product = |group: &[f64]| {
        let product: f64 = group.iter().map(|value| 1.0 + ratio * value).product();
        if product.is_normal() && (product - 1.0).abs() > 0.01 {
            product.ln()
        } else {
            group.iter().map(|value| (ratio * value).ln_1p()).sum()
        }
    };
    values.chunks(16).map(log_product).sum::<f64>() / values.len() as f64
}
