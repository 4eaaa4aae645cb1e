//! Known answers, and input that has no good answer.

mod common;

use common::draws;
use priory_diagnostics::{Chains, LeaveOneOut, Loo, compare, leave_one_out, quantile};

fn model(pointwise: &[f64]) -> Loo {
    let point = |&elpd| LeaveOneOut { elpd, lppd: elpd, pareto_k: 0.0 };
    Loo::new(&pointwise.iter().map(point).collect::<Vec<_>>(), 1000)
}

fn weights(models: &[&Loo]) -> Vec<f64> {
    compare(models).iter().map(|ranking| ranking.weight).collect()
}

#[test]
fn quantiles_interpolate() {
    let quantiles = [0.0, 0.25, 0.5, 1.0].map(|at| quantile(&[1.0, 2.0, 4.0, 8.0], at));
    assert_eq!(quantiles, [1.0, 1.75, 3.0, 8.0]);
    assert_eq!(quantile(&[3.0], 0.4), 3.0);
    assert_eq!(quantile(&[0.0, f64::INFINITY], 0.0), 0.0);
    assert_eq!(quantile(&[f64::NEG_INFINITY, 0.0], 0.5), f64::NEG_INFINITY);
    assert!(quantile(&[], 0.5).is_nan());
    assert!([-0.1, 1.1, f64::NAN].iter().all(|&at| quantile(&[1.0, 2.0], at).is_nan()));
}

#[test]
fn chains_can_be_shared_between_threads() {
    fn assert_shareable(_: impl Send + Sync) {}
    assert_shareable(Chains::new(4, 10));
}

#[test]
fn unusable_shapes_give_nan() {
    for (chains, length, given) in [(0, 0, 0), (0, 10, 0), (2, 0, 0), (1, 1, 1), (2, 10, 19)] {
        let (shape, draws) = (Chains::new(chains, length), draws("independent", 1, given));
        assert!(shape.diagnose(&draws).ess_bulk.is_nan());
        assert!(shape.relative_efficiency(&draws).is_nan());
    }
}

#[test]
fn chains_stuck_apart_have_a_huge_rhat() {
    let draws = [[1.0; 100], [2.0; 100]].concat();
    assert!(Chains::new(2, 100).diagnose(&draws).rhat > 1e6);
}

#[test]
fn extreme_values_do_not_panic() {
    let extremes = [0.0, -0.0, 5e-324, 1e150, -1.0, f64::MAX, f64::MIN, f64::NAN];
    let extremes = [&extremes[..], &[f64::INFINITY, f64::NEG_INFINITY]].concat();
    for length in [0, 1, 4, 5, 101] {
        let (shape, base) = (Chains::new(2, length), draws("sticky", 2, length));
        for &low in &extremes {
            for &high in &extremes {
                let replaced = base.iter().map(|&x| if x < 0.0 { low } else { high }).collect();
                let scaled = base.iter().map(|x| x * low + high).collect();
                for values in [replaced, scaled] as [Vec<f64>; 2] {
                    shape.diagnose(&values);
                    leave_one_out(&values, shape.relative_efficiency(&values));
                    leave_one_out(&values, low);
                    quantile(&values, low);
                    compare(&[&model(&values), &model(&base)]);
                }
            }
        }
    }
}

#[test]
fn an_impossible_observation_is_unreliable() {
    let point = leave_one_out(&[0.0, f64::NEG_INFINITY], 1.0);
    assert!(point.elpd.is_nan());
    assert_eq!(point.lppd, 0.5_f64.ln());
    assert_eq!(Loo::new(&[point], 1000).unreliable_points(), 1);
}

#[test]
fn stacking_weights_are_the_shares_of_observations_explained() {
    // Low enough that every density underflows.
    let (hit, miss) = (-1000.0, -3000.0);
    let models =
        [model(&[hit, hit, hit, miss]), model(&[miss, miss, miss, hit]), model(&[miss; 4])];
    let weights = weights(&models.each_ref());
    assert!((weights[0] - 0.75).abs() < 1e-9 && (weights[1] - 0.25).abs() < 1e-9);
    assert_eq!(weights[2], 0.0);
}

#[test]
fn equal_models_share_their_weight() {
    let loo = model(&[-1.0, -2.0]);
    assert_eq!(weights(&[]), []);
    assert_eq!(weights(&[&loo]), [1.0]);
    assert_eq!(weights(&[&loo, &loo]), [0.5, 0.5]);
}

#[test]
fn incomparable_models_get_no_weight() {
    let loo = model(&[-1.0, -2.0]);
    let rankings = compare(&[&model(&[-1.0, f64::NAN]), &loo]);
    assert_eq!((rankings[0].model, rankings[0].weight), (1, 1.0));
    assert!(rankings[1].weight.is_nan());
    assert!(weights(&[&loo, &model(&[-1.0])]).iter().all(|weight| weight.is_nan()));
}
