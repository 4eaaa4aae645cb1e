//! The half-normal distribution.

use std::f64::consts::{FRAC_2_PI, LN_2};

use priory_functions::{abs, exp, log, square};
use priory_graph::{Distribution, Expr, Law, Noise, Parameter, Support};

use super::Normal;
use crate::kernels::logs::{Tails, from_smaller_tail, log_complement};
use crate::kernels::special::normal_log_cdf;

/// The magnitude of a normal variable with mean 0.
#[derive(Clone, Copy, Debug)]
pub struct HalfNormal;

impl HalfNormal {
    /// The law of the magnitude of a normal variable with this standard deviation.
    pub fn sd(sd: impl Into<Expr>) -> Law {
        Law::new(Self, [sd.into()])
    }
}

impl Distribution for HalfNormal {
    fn name(&self) -> &str {
        "HalfNormal"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::spread("sd", 1)]
    }

    fn support(&self, _: &[Expr]) -> Support {
        Support::Positive
    }

    fn log_density(&self, value: &Expr, arguments: &[Expr]) -> Expr {
        Normal::Sd.log_density(value, &[0.into(), arguments[0].clone()]) + LN_2
    }

    fn draw(&self, arguments: &[Expr], noise: &mut Noise) -> Option<Expr> {
        Some(&arguments[0] * abs(noise.normal()))
    }

    fn log_tails(&self, value: &Expr, arguments: &[Expr]) -> Option<Tails> {
        let score = value * (1 / &arguments[0]);
        let upper = normal_log_cdf(&-&score) + LN_2;
        // Near 0 the upper tail holds too few digits of the lower one, and a series takes over.
        let squared = square(&score);
        let series = log(FRAC_2_PI.sqrt() * &score) + (&squared / 15 - 1) * squared / 6;
        let is_near = score.less_than(0.01);
        let lower = is_near.select(series, log_complement(&upper));
        Some(from_smaller_tail(lower, upper))
    }

    fn moments(&self, arguments: &[Expr]) -> Option<(Expr, Expr)> {
        let sd = &arguments[0];
        Some((FRAC_2_PI.sqrt() * sd, (1.0 - FRAC_2_PI) * square(sd)))
    }

    fn expected_log_density(
        &self,
        location: &Expr,
        scale: &Expr,
        arguments: &[Expr],
    ) -> Option<Expr> {
        let root_mean_square = exp(location + square(scale));
        Some(self.log_density(&root_mean_square, arguments))
    }
}
