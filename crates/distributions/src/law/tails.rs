//! The probability that a distribution gives to intervals.

use priory_graph::{Expr, Formula, Law, Range, formula};

use super::{LawError, name};
use crate::bounds::Bounds;
use crate::kernels::logs::{Tails, log_between};

formula! { pub Floor "floor" (a) => a.floor() }

/// A law's distribution, before any constraint, for a variable over `ranges`.
pub struct Measure<'a> {
    pub law: &'a Law,
    pub is_discrete: bool,
    ranges: &'a [Range],
}

impl<'a> Measure<'a> {
    pub fn new(law: &'a Law, ranges: &'a [Range]) -> Self {
        Self { law, is_discrete: law.support().is_discrete(), ranges }
    }

    /// The tails at any `point`, inside the support or not.
    pub fn tails(&self, point: &Expr) -> Result<Tails, LawError> {
        let point = if self.is_discrete { Floor.of([point]) } else { point.clone() };
        let point = point.broadcast(self.ranges);
        let (lower, upper) = (self.law.distribution.log_tails(&point, &self.law.arguments))
            .ok_or_else(|| LawError::NoTails { distribution: name(self.law) })?;
        let (low, high) = Bounds::of(&self.law.support()).ends();
        let (before, after) = (point.at_most(self.before(&low)), point.at_least(high));
        let never = f64::NEG_INFINITY;
        Ok((
            before.select(never, after.select(0, lower)),
            before.select(0, after.select(never, upper)),
        ))
    }

    /// The point whose upper tail holds `low` and all that is above it.
    pub fn before(&self, low: &Expr) -> Expr {
        if self.is_discrete { -1 - Floor.of([&-low]) } else { low.clone() }
    }

    /// The log probability of lying within `bounds`.
    pub fn log_mass(&self, bounds: &Bounds) -> Result<Expr, LawError> {
        let start = bounds.low.as_ref().map(|low| self.tails(&self.before(low))).transpose()?;
        let end = bounds.high.as_ref().map(|high| self.tails(high)).transpose()?;
        Ok(match (start, end) {
            (Some(start), Some(end)) => log_between(&start, &end),
            (Some((_, tail)), None) | (None, Some((tail, _))) => tail,
            (None, None) => 0.into(),
        })
    }
}
