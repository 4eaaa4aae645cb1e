//! The Poisson distribution.
//!
//! Its density is measured from that at a rate equal to the count, so huge counts do not cancel.

use priory_functions::exp;
use priory_graph::{Distribution, Expr, Formula, Law, Noise, Parameter, Support, Unit, formula};
use priory_numerics::special::ln_ratio;

use crate::kernels::counts::poisson_draw;
use crate::kernels::logs::{Tails, log_or_zero};
use crate::kernels::special::{gamma_tails, log_factorial_excess};

/// The Poisson distribution, by its rate or the logarithm of that.
#[derive(Clone, Copy, Debug)]
pub enum Poisson {
    /// `Poisson(rate)`.
    Rate,
    /// `Poisson(log_rate)`.
    LogRate,
}

impl Poisson {
    /// The law with mean `rate`.
    pub fn rate(rate: impl Into<Expr>) -> Law {
        Law::new(Self::Rate, [rate.into()])
    }

    /// The law with mean `exp(log_rate)`.
    pub fn log_rate(log_rate: impl Into<Expr>) -> Law {
        Law::new(Self::LogRate, [log_rate.into()])
    }

    fn mean(self, arguments: &[Expr]) -> Expr {
        match self {
            Self::Rate => arguments[0].clone(),
            Self::LogRate => exp(&arguments[0]),
        }
    }
}

formula! {
    OfRate "poisson" (count, inverse_count, rate) => {
        let gap = rate - count;
        count.weigh(ln_ratio(rate * inverse_count, gap * inverse_count)) - gap
    }, |_| [T::ZERO, T::ZERO, if count == T::ZERO { -T::ONE } else { (count - rate) / rate }]
}

formula! {
    OfLogRate "poisson_log" (count, log_count, log_rate) => {
        let gap = log_rate - log_count;
        let ratio = gap.exp();
        let series = gap * gap * gap.polynomial(&[1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0]);
        let is_near = gap.abs() < T::of(if T::DOUBLE { 1.0 / 256.0 } else { 1.0 / 8.0 });
        let bend = if is_near { series } else { ratio - T::ONE - gap };
        -(if count == T::ZERO { ratio } else { count * bend })
    }, |_| {
        let ratio = (log_rate - log_count).exp();
        [T::ZERO, T::ZERO, (-ratio).mul_add(count.at_least(T::ONE), count)]
    }
}

impl Distribution for Poisson {
    fn name(&self) -> &str {
        "Poisson"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![match self {
            Self::Rate => {
                Parameter { unit: Unit::Location, ..Parameter::new("rate", Support::Positive) }
            }
            Self::LogRate => Parameter::real("log_rate"),
        }]
    }

    fn support(&self, _: &[Expr]) -> Support {
        Support::Count
    }

    fn log_density(&self, value: &Expr, arguments: &[Expr]) -> Expr {
        let kernel = match self {
            Self::Rate => OfRate.of([value, &(1 / value), &arguments[0]]),
            Self::LogRate => OfLogRate.of([value, &log_or_zero(value), &arguments[0]]),
        };
        kernel - log_factorial_excess(value)
    }

    fn draw(&self, arguments: &[Expr], noise: &mut Noise) -> Option<Expr> {
        Some(poisson_draw(&self.mean(arguments), noise))
    }

    fn log_tails(&self, value: &Expr, arguments: &[Expr]) -> Option<Tails> {
        let (more, at_most) = gamma_tails(&(value + 1), &self.mean(arguments));
        Some((at_most, more))
    }

    fn moments(&self, arguments: &[Expr]) -> Option<(Expr, Expr)> {
        let mean = self.mean(arguments);
        Some((mean.clone(), mean))
    }
}
