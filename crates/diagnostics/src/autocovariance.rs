//! Autocovariances of centred chains, averaged over the chains.

use std::sync::Arc;

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use crate::sums::dot;

/// Well-mixed chains need only a few lags. This many dot products cost about as much as the
/// transform that gives every lag, which keeps badly mixed chains from taking quadratic time.
const DIRECT_LAGS: usize = 24;

/// Computes autocovariances for chains of one length.
pub(crate) struct Autocovariance {
    length: usize,
    forward: Arc<dyn RealToComplex<f64>>,
    inverse: Arc<dyn ComplexToReal<f64>>,
}

impl Autocovariance {
    pub fn new(length: usize) -> Self {
        // Padding keeps the end of a chain from wrapping round to its start.
        let padded = 2 * length.next_power_of_two();
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) =
            (planner.plan_fft_forward(padded), planner.plan_fft_inverse(padded));
        Self { length, forward, inverse }
    }

    /// The autocovariance as a function of the lag, which computes little more than is asked.
    pub fn by_lag(&self, centred: &[f64]) -> impl FnMut(usize) -> f64 {
        let mut all_lags = None;
        move |lag| {
            if lag < DIRECT_LAGS {
                let chains = centred.chunks(self.length);
                chains.map(|chain| dot(chain, &chain[lag..])).sum::<f64>() / centred.len() as f64
            } else {
                all_lags.get_or_insert_with(|| self.all_lags(centred))[lag]
            }
        }
    }

    fn all_lags(&self, centred: &[f64]) -> Vec<f64> {
        let mut signal = self.forward.make_input_vec();
        let mut spectrum = self.forward.make_output_vec();
        let mut power = self.inverse.make_input_vec();
        let scale = 1.0 / (signal.len() as f64 * centred.len() as f64);
        for chain in centred.chunks(self.length) {
            signal[..self.length].copy_from_slice(chain);
            signal[self.length..].fill(0.0);
            self.forward.process(&mut signal, &mut spectrum).expect("the plan made the buffers");
            for (power, amplitude) in power.iter_mut().zip(&spectrum) {
                power.re += scale * amplitude.norm_sqr();
            }
        }
        self.inverse.process(&mut power, &mut signal).expect("a power spectrum is real");
        signal
    }
}
