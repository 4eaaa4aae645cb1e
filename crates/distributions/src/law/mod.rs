//! What engines ask of a [`Law`]: its distribution's formulas, under its constraint and censoring.
//!
//! Every law here must be [aligned](Law::aligned) with the ranges of its variable.

mod censoring;
mod error;
mod inversion;
mod requirements;
mod tails;

pub use error::LawError;
use priory_graph::{Expr, Law, Noise, Support};
pub use requirements::{Requirement, outside, requirements};
use tails::Measure;

use crate::bounds::Bounds;
use crate::kernels::sort::sort;

/// The log density of each draw in `value`, over the ranges that are not those of a joint draw.
///
/// Where one of the [`requirements`] fails, it may be anything.
pub fn log_density(law: &Law, value: &Expr) -> Result<Expr, LawError> {
    let (measure, truncation) = (Measure::new(law, value.ranges()), truncation(law)?);
    let density = law.distribution.log_density(value, &law.arguments);
    let density = censoring::log_density(&measure, &truncation, value, density)?;
    Ok(if truncation.is_open() { density } else { density - measure.log_mass(&truncation)? })
}

/// A draw over the ranges of `noise`, differentiable in the arguments if it is continuous.
///
/// An ordered draw is a sorted one. Censoring by a limit clips it, and censoring by a flag does not.
pub fn draw(law: &Law, noise: &mut Noise) -> Result<Expr, LawError> {
    let (ranges, truncation) = (noise.ranges().to_vec(), truncation(law)?);
    let draw = if truncation.is_open() {
        let draw = law.distribution.draw(&law.arguments, noise);
        draw.ok_or_else(|| LawError::NoDraws { distribution: name(law) })?
    } else {
        inversion::quantile(&Measure::new(law, &ranges), &truncation, &noise.uniform())?
    };
    let draw = if matches!(law.constraint, Support::Ordered) { sort(draw) } else { draw };
    Ok(censoring::clip(law, draw))
}

/// The mean and variance of each element of a [`draw`], where they have a closed form.
pub fn moments(law: &Law) -> Option<(Expr, Expr)> {
    let applies = !is_constrained(law) && censoring::limits(law).next().is_none();
    law.distribution.moments(&law.arguments).filter(|_| applies)
}

/// The expected [`log_density`], where it has a closed form, of a value that is normal with this
/// `location` and `scale`, or log-normal if the support is positive.
pub fn expected_log_density(law: &Law, location: &Expr, scale: &Expr) -> Option<Expr> {
    let applies = !is_constrained(law) && law.censoring.is_empty();
    law.distribution.expected_log_density(location, scale, &law.arguments).filter(|_| applies)
}

fn name(law: &Law) -> String {
    law.distribution.name().to_owned()
}

/// The bounds of the constraint that may cut into the support.
fn cuts(law: &Law) -> Bounds {
    Bounds::of(&law.constraint).cutting(&Bounds::of(&law.support()))
}

/// Whether the constraint may exclude part of the support.
fn is_constrained(law: &Law) -> bool {
    use std::mem::discriminant;
    match law.constraint.rank() {
        0 => !cuts(law).is_open(),
        _ => discriminant(&law.constraint) != discriminant(&law.support()),
    }
}

/// The bounds within which the density is renormalised.
fn truncation(law: &Law) -> Result<Bounds, LawError> {
    match law.constraint {
        _ if !law.distribution.is_proper() || !is_constrained(law) => Ok(Bounds::default()),
        Support::Ordered => Ok(Bounds::default()),
        Support::Positive | Support::Unit | Support::Interval(..) => Ok(cuts(law)),
        _ => Err(LawError::Constraint {
            distribution: name(law),
            must_be: law.constraint.describe(),
        }),
    }
}
