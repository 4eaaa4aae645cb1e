//! Ranking models by how well they predict the same observations.

use crate::loo::Loo;
use crate::stacking;
use crate::sums::standard_error_of_sum;

/// One model's standing in a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranking {
    /// The model's index among those given to [`compare`].
    pub model: usize,
    /// How far its `elpd` falls short of the best model's: zero or more.
    pub elpd_diff: f64,
    /// The standard error of `elpd_diff`.
    pub dse: f64,
    /// Its share of the mixture of the models that predicts best (its stacking weight).
    pub weight: f64,
}

/// Ranks models of the same observations, best first.
///
/// A model whose `elpd` is not finite comes last and takes no part, and all its figures are NaN.
/// So are everyone's if the models differ in their number of observations.
pub fn compare(models: &[&Loo]) -> Vec<Ranking> {
    let is_comparable = models.iter().all(|loo| loo.pointwise.len() == models[0].pointwise.len());
    let (mut ranked, unranked): (Vec<usize>, Vec<usize>) =
        (0..models.len()).partition(|&model| is_comparable && models[model].elpd.is_finite());
    ranked.sort_by(|&left, &right| models[right].elpd.total_cmp(&models[left].elpd));

    let pointwise: Vec<&[f64]> = ranked.iter().map(|&model| &*models[model].pointwise).collect();
    let ranked = ranked.iter().zip(stacking::weights(&pointwise)).map(|(&model, weight)| {
        let pairs = pointwise[0].iter().zip(&models[model].pointwise);
        let shortfalls: Vec<f64> = pairs.map(|(best, own)| best - own).collect();
        let dse = standard_error_of_sum(&shortfalls);
        Ranking { model, elpd_diff: shortfalls.iter().sum(), dse, weight }
    });
    let undefined = |model| Ranking { model, elpd_diff: f64::NAN, dse: f64::NAN, weight: f64::NAN };
    ranked.chain(unranked.into_iter().map(undefined)).collect()
}
