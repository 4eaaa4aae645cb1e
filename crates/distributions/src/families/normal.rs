//! The normal distribution.

use priory_functions::{log, sqrt, square};
use priory_graph::{Distribution, Expr, Formula, Law, Noise, Parameter, Support, formula};
use priory_numerics::special::LN_SQRT_TAU;

use crate::kernels::logs::Tails;
use crate::kernels::special::normal_tails;

/// The normal distribution, by its mean and one measure of its spread.
#[derive(Clone, Copy, Debug)]
pub enum Normal {
    /// `Normal(mean, sd)`.
    Sd,
    /// `Normal(mean, variance)`.
    Variance,
    /// `Normal(mean, precision)`.
    Precision,
}

impl Normal {
    /// The law with this mean and standard deviation.
    pub fn mean_sd(mean: impl Into<Expr>, sd: impl Into<Expr>) -> Law {
        Law::new(Self::Sd, [mean.into(), sd.into()])
    }

    /// The law with this mean and variance.
    pub fn mean_variance(mean: impl Into<Expr>, variance: impl Into<Expr>) -> Law {
        Law::new(Self::Variance, [mean.into(), variance.into()])
    }

    /// The law with this mean and precision.
    pub fn mean_precision(mean: impl Into<Expr>, precision: impl Into<Expr>) -> Law {
        Law::new(Self::Precision, [mean.into(), precision.into()])
    }

    fn sd(self, spread: &Expr) -> Expr {
        match self {
            Self::Sd => spread.clone(),
            Self::Variance => sqrt(spread),
            Self::Precision => 1 / sqrt(spread),
        }
    }
}

formula! {
    SquaredScore "normal" (x, mean, inverse_sd) => {
        let score = (x - mean) * inverse_sd;
        score * score
    }, |_| {
        let twice = T::of(2.0) * (x - mean) * inverse_sd;
        [twice * inverse_sd, -twice * inverse_sd, twice * (x - mean)]
    }
}

impl Distribution for Normal {
    fn name(&self) -> &str {
        "Normal"
    }

    fn parameters(&self) -> Vec<Parameter> {
        let spread = match self {
            Self::Sd => Parameter::spread("sd", 1),
            Self::Variance => Parameter::spread("variance", 2),
            Self::Precision => Parameter::spread("precision", -2),
        };
        vec![Parameter::location("mean"), spread]
    }

    fn support(&self, _: &[Expr]) -> Support {
        Support::Real
    }

    fn log_density(&self, value: &Expr, arguments: &[Expr]) -> Expr {
        let (mean, sd) = (&arguments[0], self.sd(&arguments[1]));
        -0.5 * SquaredScore.of([value, mean, &(1 / &sd)]) - log(sd) - LN_SQRT_TAU
    }

    fn draw(&self, arguments: &[Expr], noise: &mut Noise) -> Option<Expr> {
        Some(&arguments[0] + self.sd(&arguments[1]) * noise.normal())
    }

    fn log_tails(&self, value: &Expr, arguments: &[Expr]) -> Option<Tails> {
        Some(normal_tails(&((value - &arguments[0]) * (1 / self.sd(&arguments[1])))))
    }

    fn moments(&self, arguments: &[Expr]) -> Option<(Expr, Expr)> {
        Some((arguments[0].clone(), square(self.sd(&arguments[1]))))
    }

    fn expected_log_density(
        &self,
        location: &Expr,
        scale: &Expr,
        arguments: &[Expr],
    ) -> Option<Expr> {
        let spread = square(scale) * (0.5 / square(self.sd(&arguments[1])));
        Some(self.log_density(location, arguments) - spread)
    }
}
