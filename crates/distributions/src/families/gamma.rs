//! The gamma distribution.

use priory_functions::{exp, log, square};
use priory_graph::{Distribution, Expr, Law, Noise, Parameter, Support};

use crate::kernels::gamma_draws::gamma_draw;
use crate::kernels::logs::{Tails, weigh};
use crate::kernels::special::{gamma_tails, log_gamma};

/// The gamma distribution, by its shape and either its rate or its scale.
#[derive(Clone, Copy, Debug)]
pub enum Gamma {
    /// `Gamma(shape, rate)`.
    Rate,
    /// `Gamma(shape, scale)`.
    Scale,
}

impl Gamma {
    /// The law with mean `shape / rate`.
    pub fn shape_rate(shape: impl Into<Expr>, rate: impl Into<Expr>) -> Law {
        Law::new(Self::Rate, [shape.into(), rate.into()])
    }

    /// The law with mean `shape * scale`.
    pub fn shape_scale(shape: impl Into<Expr>, scale: impl Into<Expr>) -> Law {
        Law::new(Self::Scale, [shape.into(), scale.into()])
    }

    fn rate(self, arguments: &[Expr]) -> Expr {
        match self {
            Self::Rate => arguments[1].clone(),
            Self::Scale => 1 / &arguments[1],
        }
    }

    /// The log density, which is linear in the value and in its logarithm.
    fn linear(self, value: &Expr, log_value: &Expr, arguments: &[Expr]) -> Expr {
        let (shape, rate) = (&arguments[0], self.rate(arguments));
        weigh(&(shape - 1), log_value) - &rate * value + (shape * log(rate) - log_gamma(shape))
    }
}

impl Distribution for Gamma {
    fn name(&self) -> &str {
        "Gamma"
    }

    fn parameters(&self) -> Vec<Parameter> {
        let size = match self {
            Self::Rate => Parameter::spread("rate", -1),
            Self::Scale => Parameter::spread("scale", 1),
        };
        vec![Parameter::positive("shape"), size]
    }

    fn support(&self, _: &[Expr]) -> Support {
        Support::Positive
    }

    fn log_density(&self, value: &Expr, arguments: &[Expr]) -> Expr {
        self.linear(value, &log(value), arguments)
    }

    fn draw(&self, arguments: &[Expr], noise: &mut Noise) -> Option<Expr> {
        Some(gamma_draw(&arguments[0], noise) / self.rate(arguments))
    }

    fn log_tails(&self, value: &Expr, arguments: &[Expr]) -> Option<Tails> {
        Some(gamma_tails(&arguments[0], &(value * self.rate(arguments))))
    }

    fn moments(&self, arguments: &[Expr]) -> Option<(Expr, Expr)> {
        let (shape, rate) = (&arguments[0], self.rate(arguments));
        Some((shape / &rate, shape / square(rate)))
    }

    fn expected_log_density(
        &self,
        location: &Expr,
        scale: &Expr,
        arguments: &[Expr],
    ) -> Option<Expr> {
        Some(self.linear(&exp(location + 0.5 * square(scale)), location, arguments))
    }
}
