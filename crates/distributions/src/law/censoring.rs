//! Observations that only bound the true value.

use priory_graph::{Censoring, Expr, Law};

use super::LawError;
use super::tails::Measure;
use crate::bounds::{Bounds, max, min};

/// `density`, but where `value` is censored, the log probability of the values that it stands for.
pub fn log_density(
    measure: &Measure,
    truncation: &Bounds,
    value: &Expr,
    density: Expr,
) -> Result<Expr, LawError> {
    measure.law.censoring.iter().try_fold(density, |density, (kind, given)| {
        let (is_censored, bounds) = match kind {
            Censoring::Above => (value.at_least(given), Bounds::from_low(given.clone())),
            Censoring::Below => (value.at_most(given), Bounds::up_to(given.clone())),
            Censoring::Right if measure.is_discrete => (given.clone(), Bounds::from_low(value + 1)),
            Censoring::Right => (given.clone(), Bounds::from_low(value.clone())),
            Censoring::Left => (given.clone(), Bounds::up_to(value.clone())),
        };
        Ok(is_censored.select(measure.log_mass(&bounds.intersect(truncation))?, density))
    })
}

pub fn is_limit(kind: Censoring) -> bool {
    matches!(kind, Censoring::Above | Censoring::Below)
}

/// The censoring that is by a limit, rather than by a flag.
pub fn limits(law: &Law) -> impl Iterator<Item = &(Censoring, Expr)> {
    law.censoring.iter().filter(|(kind, _)| is_limit(*kind))
}

/// `draw` as it would be recorded.
pub fn clip(law: &Law, draw: Expr) -> Expr {
    limits(law).fold(draw, |draw, (kind, limit)| match kind {
        Censoring::Above => min(&draw, limit),
        _ => max(&draw, limit),
    })
}
