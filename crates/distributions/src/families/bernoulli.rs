//! The Bernoulli distribution.

use priory_functions::{exp, log, log1p, sigmoid};
use priory_graph::{Distribution, Expr, Formula, Law, Noise, Parameter, Real, Support, formula};
use priory_numerics::special::{normal_hazard, normal_ln_cdf};

use crate::kernels::logs::Tails;

/// The distribution of 0 or 1, by the probability of 1 on one of three scales.
#[derive(Clone, Copy, Debug)]
pub enum Bernoulli {
    /// `Bernoulli(p)`.
    P,
    /// `Bernoulli(logit)`.
    Logit,
    /// `Bernoulli(probit)`.
    Probit,
}

impl Bernoulli {
    /// The law that gives 1 with probability `p`.
    pub fn p(p: impl Into<Expr>) -> Law {
        Law::new(Self::P, [p.into()])
    }

    /// The law that gives 1 with probability `sigmoid(logit)`.
    pub fn logit(logit: impl Into<Expr>) -> Law {
        Law::new(Self::Logit, [logit.into()])
    }

    /// The law that gives 1 with probability `Φ(probit)`.
    pub fn probit(probit: impl Into<Expr>) -> Law {
        Law::new(Self::Probit, [probit.into()])
    }

    /// The probabilities of 0 and of 1, each accurate where it is tiny.
    pub(super) fn chances(self, given: &Expr) -> (Expr, Expr) {
        let chance = |outcome: i32| exp(OfProbit.of([&outcome.into(), given]));
        match self {
            Self::P => (1 - given, given.clone()),
            Self::Logit => (sigmoid(-given), sigmoid(given)),
            Self::Probit => (chance(0), chance(1)),
        }
    }
}

/// `a` for an outcome of 0, and `−a` for 1.
#[inline(always)]
fn against<T: Real>(outcome: T, a: T) -> T {
    if outcome == T::ZERO { a } else { -a }
}

formula! {
    OfLogit "bernoulli_logit" (outcome, logit) => -against(outcome, logit).softplus(),
    |_| [T::ZERO, -against(outcome, against(outcome, logit).sigmoid())]
}

formula! {
    OfProbit "bernoulli_probit" (outcome, probit) => normal_ln_cdf(-against(outcome, probit)),
    |_| [T::ZERO, -against(outcome, normal_hazard(against(outcome, probit)))]
}

impl Distribution for Bernoulli {
    fn name(&self) -> &str {
        "Bernoulli"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![match self {
            Self::P => Parameter::new("p", Support::Unit),
            Self::Logit => Parameter::real("logit"),
            Self::Probit => Parameter::real("probit"),
        }]
    }

    fn support(&self, _: &[Expr]) -> Support {
        Support::Binary
    }

    fn log_density(&self, value: &Expr, arguments: &[Expr]) -> Expr {
        let given = &arguments[0];
        match self {
            Self::P => value.select(log(given), log1p(-given)),
            Self::Logit => OfLogit.of([value, given]),
            Self::Probit => OfProbit.of([value, given]),
        }
    }

    fn draw(&self, arguments: &[Expr], noise: &mut Noise) -> Option<Expr> {
        Some(noise.uniform().less_than(self.chances(&arguments[0]).1))
    }

    fn log_tails(&self, value: &Expr, arguments: &[Expr]) -> Option<Tails> {
        let of = |outcome: i32| self.log_density(&outcome.into(), arguments);
        Some((value.select(0, of(0)), value.select(f64::NEG_INFINITY, of(1))))
    }

    fn moments(&self, arguments: &[Expr]) -> Option<(Expr, Expr)> {
        let (failure, success) = self.chances(&arguments[0]);
        Some((success.clone(), success * failure))
    }
}
