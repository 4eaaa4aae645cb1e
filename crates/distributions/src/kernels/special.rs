//! Special functions of expressions.

use priory_graph::{Expr, Formula, Real, formula};
use priory_numerics::special::{self, Dual, digamma_excess};

use super::logs::Tails;

formula! { LogGamma "log_gamma" (a) => special::ln_gamma(a), |_| [special::digamma(a)] }
formula! {
    LogGammaExcess "log_gamma_excess" (a) => special::ln_gamma_excess(a), |_| [digamma_excess(a)]
}
formula! {
    LogBeta "log_beta" (a, b) => special::ln_beta(a, b), |_| {
        let shared = digamma_excess(a + b);
        [digamma_excess(a) - shared - (b / a).ln_1p(), digamma_excess(b) - shared - (a / b).ln_1p()]
    }
}
formula! {
    NormalLogCdf "normal_log_cdf" (a) => special::normal_ln_cdf(a), |_| [special::normal_hazard(-a)]
}
formula! {
    GammaTail "gamma_tail" (shape, x, upper) => T::of(gamma_tail(shape, x, upper).value), |_| {
        let [by_shape, by_x] = gamma_tail(shape, x, upper).slopes.map(T::of);
        [by_shape, by_x, T::ZERO]
    }
}
formula! {
    BetaTail "beta_tail" (a, b, log_odds, upper) => T::of(beta_tail(a, b, log_odds, upper).value),
    |_| {
        let [by_a, by_b, by_log_odds] = beta_tail(a, b, log_odds, upper).slopes.map(T::of);
        [by_a, by_b, by_log_odds, T::ZERO]
    }
}

fn gamma_tail<T: Real>(shape: T, x: T, upper: T) -> Dual<2> {
    special::gamma_tails(shape.to_f64(), x.to_f64())[usize::from(upper != T::ZERO)]
}

fn beta_tail<T: Real>(a: T, b: T, log_odds: T, upper: T) -> Dual<3> {
    special::beta_tails(a.to_f64(), b.to_f64(), log_odds.to_f64())[usize::from(upper != T::ZERO)]
}

pub fn log_gamma(a: impl Into<Expr>) -> Expr {
    LogGamma.of([&a.into()])
}

/// `log Γ(a) − a log a + a`.
pub fn log_gamma_excess(a: &Expr) -> Expr {
    LogGammaExcess.of([a])
}

/// `log n! − n log n + n`, which stays small however large `n` is.
pub fn log_factorial_excess(n: &Expr) -> Expr {
    n.equals(0).select(0, log_gamma_excess(n) + priory_functions::log(n))
}

pub fn log_beta(a: &Expr, b: &Expr) -> Expr {
    LogBeta.of([a, b])
}

pub fn normal_log_cdf(score: &Expr) -> Expr {
    NormalLogCdf.of([score])
}

pub fn normal_tails(score: &Expr) -> Tails {
    (normal_log_cdf(score), normal_log_cdf(&-score))
}

/// The tails of the gamma distribution with scale 1.
pub fn gamma_tails(shape: &Expr, x: &Expr) -> Tails {
    let tail = |upper: i32| GammaTail.of([shape, x, &upper.into()]);
    (tail(0), tail(1))
}

/// The tails of the beta distribution, at the point with these `log_odds`.
pub fn beta_tails(a: &Expr, b: &Expr, log_odds: &Expr) -> Tails {
    let tail = |upper: i32| BetaTail.of([a, b, log_odds, &upper.into()]);
    (tail(0), tail(1))
}
