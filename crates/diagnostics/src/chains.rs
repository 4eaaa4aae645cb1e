//! The convergence diagnostics of one scalar.

use crate::autocovariance::Autocovariance;
use crate::mixing::Mixing;
use crate::ranks::{self, Draw, NormalScores};
use crate::sums::{mean, scatter};

/// Each half of a chain needs two draws to have a variance.
const MIN_DRAWS_PER_CHAIN: usize = 4;

/// How far the draws of one scalar can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Diagnostics {
    /// Rank-normalised split R-hat: the larger of the bulk and the folded one.
    ///
    /// A single chain, for which ArviZ gives none, has its two halves compared.
    pub rhat: f64,
    /// The effective sample size of the rank-normalised draws.
    pub ess_bulk: f64,
    /// The smaller of the effective sample sizes of the 5% and 95% quantiles.
    pub ess_tail: f64,
    /// The Monte Carlo standard error of the mean.
    pub mcse_mean: f64,
    /// The Monte Carlo standard error of the standard deviation.
    pub mcse_sd: f64,
}

impl Diagnostics {
    const UNDEFINED: Self = Self {
        rhat: f64::NAN,
        ess_bulk: f64::NAN,
        ess_tail: f64::NAN,
        mcse_mean: f64::NAN,
        mcse_sd: f64::NAN,
    };
}

/// The shape of a fit, with the tables that all its scalars share. Make it once, and use it from
/// any number of threads.
pub struct Chains {
    chains: usize,
    draws_per_chain: usize,
    scores: NormalScores,
    autocovariance: Autocovariance,
}

impl Chains {
    /// Prepares for `chains` chains of `draws_per_chain` draws each.
    pub fn new(chains: usize, draws_per_chain: usize) -> Self {
        let half = draws_per_chain / 2;
        let scores = NormalScores::new(2 * chains * half);
        Self { chains, draws_per_chain, scores, autocovariance: Autocovariance::new(half) }
    }

    /// Diagnoses one scalar's draws, laid out chain after chain.
    ///
    /// Everything is NaN if a draw is NaN, a chain has fewer than four draws, or `draws` has the
    /// wrong length. Constant draws count as independent, and their `rhat` and `mcse_sd` are NaN.
    pub fn diagnose(&self, draws: &[f64]) -> Diagnostics {
        let Some(draws) = self.split(draws) else { return Diagnostics::UNDEFINED };
        let count = draws.len() as f64;

        let mut sorted = ranks::sort(&draws);
        let [lower_tail, upper_tail] = [0.05, 0.95].map(|probability| {
            let threshold = tail_threshold(&sorted, probability);
            self.effective_size(&draws, |draw| f64::from(draw <= threshold))
        });

        sorted.retain(|draw| draw.index < self.draws_in_halves());
        let bulk = Mixing::new(self.scores.of(&sorted), self.half());
        let folded = Mixing::new(self.scores.of(&ranks::fold(&sorted)), self.half());

        let centre = mean(&draws);
        let squares: Vec<f64> = draws.iter().map(|draw| (draw - centre).powi(2)).collect();
        let variance = mean(&squares);
        let ess_mean = self.effective_size(&draws, |draw| draw);
        let ess_variance = self.effective_size(&squares, |square| square);
        let variance_of_variance = scatter(&squares) / count / ess_variance;

        Diagnostics {
            rhat: bulk.rhat().max(folded.rhat()),
            ess_bulk: bulk.effective_size(&self.autocovariance),
            ess_tail: lower_tail.min(upper_tail),
            mcse_mean: (variance * count / (count - 1.0) / ess_mean).sqrt(),
            // The delta method, from the variance to its root.
            mcse_sd: (variance_of_variance / (4.0 * variance)).sqrt(),
        }
    }

    /// The effective sample size of the mean over the number of draws, which
    /// [`leave_one_out`](crate::leave_one_out) takes. NaN if a draw is not finite, or the shape
    /// does not suit [`diagnose`](Self::diagnose).
    pub fn relative_efficiency(&self, draws: &[f64]) -> f64 {
        self.split(draws)
            .map_or(f64::NAN, |draws| self.effective_size(&draws, |draw| draw) / draws.len() as f64)
    }

    fn half(&self) -> usize {
        self.draws_per_chain / 2
    }

    fn draws_in_halves(&self) -> usize {
        2 * self.chains * self.half()
    }

    /// Both halves of every chain, then the middle draws of odd chains, which count only towards
    /// moments and quantiles. `None` if the draws cannot be diagnosed.
    fn split(&self, draws: &[f64]) -> Option<Vec<f64>> {
        let is_usable = self.chains > 0
            && self.draws_per_chain >= MIN_DRAWS_PER_CHAIN
            && draws.len() == self.chains * self.draws_per_chain
            && !draws.iter().any(|draw| draw.is_nan());
        is_usable.then(|| {
            let (first_end, second_start) = (self.half(), self.draws_per_chain - self.half());
            let chains = draws.chunks(self.draws_per_chain);
            let halves =
                chains.clone().flat_map(|chain| [&chain[..first_end], &chain[second_start..]]);
            let middles = chains.map(|chain| &chain[first_end..second_start]);
            halves.chain(middles).collect::<Vec<_>>().concat()
        })
    }

    /// The effective sample size for the mean of a function of the split draws.
    fn effective_size(&self, split: &[f64], function: impl Fn(f64) -> f64) -> f64 {
        let values = split[..self.draws_in_halves()].iter().map(|&draw| function(draw)).collect();
        Mixing::new(values, self.half()).effective_size(&self.autocovariance)
    }
}

/// [`quantile`](crate::quantile), but rounded as ArviZ rounds it: the last bit decides on which
/// side tied draws fall.
fn tail_threshold(sorted: &[Draw], probability: f64) -> f64 {
    let rank = sorted.len() as f64 * probability + (1.0 - probability);
    let (above, fraction) = (rank as usize, rank.fract());
    (1.0 - fraction) * sorted[above - 1].value + fraction * sorted[above].value
}
