//! R-hat and effective sample size, from the variance within and between chains.

use crate::autocovariance::Autocovariance;
use crate::sums::{dot, mean, scatter};

/// Values closer together than this count as constant, as in ArviZ.
const RESOLUTION: f64 = 1e-15;

/// Two or more chains of two or more draws, with their variance taken apart.
pub(crate) struct Mixing {
    /// Each chain less its own mean.
    centred: Vec<f64>,
    length: usize,
    is_constant: bool,
    /// The mean of the chains' variances.
    within: f64,
    /// The variance of the target, estimated from within and between the chains.
    pooled: f64,
}

impl Mixing {
    /// Takes chains of `length` draws, one after another.
    pub fn new(mut values: Vec<f64>, length: usize) -> Self {
        let is_constant = values.iter().all(|value| (value - values[0]).abs() < RESOLUTION);
        let means: Vec<f64> = values.chunks_mut(length).map(centre).collect();
        let squares = dot(&values, &values);
        let within = squares / (values.len() - means.len()) as f64;
        let pooled = squares / values.len() as f64 + scatter(&means) / (means.len() - 1) as f64;
        Self { centred: values, length, is_constant, within, pooled }
    }

    pub fn rhat(&self) -> f64 {
        (self.pooled / self.within).sqrt()
    }

    pub fn effective_size(&self, autocovariance: &Autocovariance) -> f64 {
        let size = self.centred.len() as f64;
        if self.is_constant {
            return size;
        }
        if !self.pooled.is_finite() {
            return f64::NAN;
        }
        // The floor keeps antithetic chains from claiming an unbounded size.
        size / self.autocorrelation_time(autocovariance).max(size.log10().recip())
    }

    /// Geyer's initial monotone sequence: sums autocorrelations in pairs while those are positive,
    /// and lets no pair exceed the one before.
    fn autocorrelation_time(&self, autocovariance: &Autocovariance) -> f64 {
        let mut covariance = autocovariance.by_lag(&self.centred);
        let mut correlation = |lag| 1.0 - (self.within - covariance(lag)) / self.pooled;
        let (mut even, mut odd) = (1.0, correlation(1));
        let (mut sum, mut pair) = (0.0, f64::INFINITY);
        for lag in (2..self.length - 2).step_by(2) {
            if even + odd <= 0.0 {
                break;
            }
            pair = pair.min(even + odd);
            sum += pair;
            (even, odd) = (correlation(lag), correlation(lag + 1));
        }
        // Counting the next even lag once steadies the estimate for antithetic chains.
        let last = if even + odd >= 0.0 { even } else { even.max(0.0) };
        2.0 * sum - 1.0 + last
    }
}

/// Subtracts the mean, and returns it.
fn centre(chain: &mut [f64]) -> f64 {
    let mean = mean(chain);
    chain.iter_mut().for_each(|value| *value -= mean);
    mean
}
