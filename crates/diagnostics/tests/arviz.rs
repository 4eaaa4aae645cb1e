//! Agreement with the values that `reference/generate.py` recorded from ArviZ 0.21.

mod common;

use common::draws;
use priory_diagnostics::{Chains, Diagnostics, Loo, compare, leave_one_out};

/// Each row's label and numbers.
fn rows<const N: usize>(table: &str) -> impl Iterator<Item = (&str, [f64; N])> {
    table.lines().skip(1).map(|line| {
        let (label, cells) = line.split_once(' ').unwrap();
        let numbers: Vec<f64> = cells.split(' ').map(|cell| cell.parse().unwrap()).collect();
        (label, numbers.try_into().unwrap())
    })
}

#[track_caller]
fn assert_close<const N: usize>(actual: [f64; N], expected: [f64; N], case: &str) {
    let is_close = |(actual, expected): (f64, f64)| {
        actual == expected
            || (actual.is_nan() && expected.is_nan())
            || (actual / expected - 1.0).abs() < 1e-9
    };
    assert!(actual.into_iter().zip(expected).all(is_close), "{case}: {actual:?} != {expected:?}");
}

#[test]
fn convergence_diagnostics_agree() {
    for (kind, row) in rows::<8>(include_str!("reference/convergence.txt")) {
        let [chains, length, expected @ ..] = row;
        let draws = draws(kind, chains as usize, length as usize);
        let shape = Chains::new(chains as usize, length as usize);
        let Diagnostics { rhat, ess_bulk, ess_tail, mcse_mean, mcse_sd } = shape.diagnose(&draws);
        let efficiency = shape.relative_efficiency(&draws);
        let actual = [rhat, ess_bulk, ess_tail, mcse_mean, mcse_sd, efficiency];
        assert_close(actual, expected, &format!("{kind}, {chains} x {length}"));
    }
}

#[test]
fn single_observations_agree() {
    for (kind, row) in rows::<6>(include_str!("reference/leave_one_out.txt")) {
        let [count, scale, efficiency, expected @ ..] = row;
        let log_likelihood: Vec<f64> =
            draws(kind, 1, count as usize).iter().map(|x| -scale * (x * x)).collect();
        let point = leave_one_out(&log_likelihood, efficiency);
        assert_close(
            [point.elpd, point.lppd, point.pareto_k],
            expected,
            &format!("{kind}, {count}"),
        );
    }
}

/// A normal model whose mean is uncertain about `offset`, with ArviZ's default efficiency.
fn normal_model(offset: f64) -> Loo {
    let means: Vec<f64> = draws("correlated", 4, 250).iter().map(|x| 0.3 * x).collect();
    let efficiency = Chains::new(4, 250).relative_efficiency(&means);
    let score = |observation: f64| {
        let residuals = means.iter().map(|mean| observation - (mean + offset));
        leave_one_out(&residuals.map(|x| -0.5 * x * x).collect::<Vec<_>>(), efficiency)
    };
    let points: Vec<_> = draws("correlated", 1, 30).into_iter().map(score).collect();
    Loo::new(&points, means.len())
}

#[test]
fn comparisons_agree() {
    let best_first: Vec<_> = rows::<9>(include_str!("reference/comparison.txt")).collect();
    let mut by_model = best_first.clone();
    by_model.sort_by_key(|&(model, _)| model);
    let models: Vec<Loo> = by_model.iter().map(|&(_, [offset, ..])| normal_model(offset)).collect();
    let rankings = compare(&models.iter().collect::<Vec<_>>());

    assert_eq!(rankings.len(), best_first.len());
    for (ranking, (model, [_, expected @ .., weight])) in rankings.iter().zip(best_first) {
        assert_eq!(ranking.model.to_string(), model);
        let loo = &models[ranking.model];
        let unreliable = loo.unreliable_points() as f64;
        let actual =
            [loo.elpd, loo.se, loo.p_loo, loo.good_k, unreliable, ranking.elpd_diff, ranking.dse];
        assert_close(actual, expected, model);
        // ArviZ's optimiser stops early.
        assert!((ranking.weight - weight).abs() < 1e-3, "{ranking:?} != {weight}");
    }
}
