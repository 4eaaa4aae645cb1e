//! Bijections from unconstrained space to each continuous support.

mod correlation;
mod covariance;
mod interval;
mod ordered;
mod simplex;
mod triangle;

use priory_functions::{exp, log};
use priory_graph::{Expr, Law, Range, Sizes, Support};

use crate::bounds::{Bounds, number};
use crate::kernels::axes::leading;
use simplex::Simplex;
use triangle::Triangle;

/// A smooth bijection from free coordinates to the values of a variable.
///
/// Coordinates of 0 give a central value: 1, the midpoint, the uniform simplex, the identity matrix.
#[derive(Clone, Debug)]
pub struct Transform {
    ranges: Vec<Range>,
    map: Map,
}

#[derive(Clone, Debug)]
enum Map {
    Identity,
    Exp,
    Interval(Bounds),
    Ordered(Bounds),
    Simplex(Simplex),
    OrderedSimplex(Simplex),
    Covariance(Triangle),
    Correlation(Triangle),
}

impl Transform {
    /// The transform to `support`, for a variable over `ranges`. There is none if the support is
    /// discrete, or needs more axes.
    pub fn of(support: &Support, ranges: &[Range], sizes: &Sizes) -> Option<Self> {
        Self::to_both(support, &Support::Real, ranges, sizes)
    }

    /// The transform to the values that both the distribution and the constraint of `law` allow.
    pub fn of_law(law: &Law, ranges: &[Range], sizes: &Sizes) -> Option<Self> {
        Self::to_both(&law.support(), &law.constraint, ranges, sizes)
    }

    fn to_both(a: &Support, b: &Support, ranges: &[Range], sizes: &Sizes) -> Option<Self> {
        use Support::{CorrelationCholesky, Ordered, PositiveDefinite};
        if a.is_discrete() || b.is_discrete() || ranges.len() < a.rank().max(b.rank()) {
            return None;
        }
        let bounds = Bounds::of(a).intersect(&Bounds::of(b));
        let side = ranges.last().copied().unwrap_or_default();
        let size = sizes.of(side);
        let map = match (a, b) {
            (PositiveDefinite, _) | (_, PositiveDefinite) => {
                Map::Covariance(Triangle::with_diagonal(side, size))
            }
            (CorrelationCholesky, _) | (_, CorrelationCholesky) => {
                Map::Correlation(Triangle::without_diagonal(side, size))
            }
            (Support::Simplex, Ordered) => Map::OrderedSimplex(Simplex { side, size }),
            (Support::Simplex, _) | (_, Support::Simplex) => Map::Simplex(Simplex { side, size }),
            (Ordered, _) | (_, Ordered) => Map::Ordered(bounds),
            _ if bounds.is_open() => Map::Identity,
            _ if bounds.high.is_none() && number(&bounds.low) == Some(0.0) => Map::Exp,
            _ => Map::Interval(bounds),
        };
        Some(Self { ranges: ranges.to_vec(), map })
    }

    /// The ranges of the free coordinates. Axes that the support ties together may become a single
    /// anonymous one.
    pub fn free_ranges(&self) -> Vec<Range> {
        let (rank, free) = match &self.map {
            Map::Simplex(simplex) | Map::OrderedSimplex(simplex) => (1, simplex.free()),
            Map::Covariance(triangle) | Map::Correlation(triangle) => (2, triangle.free()),
            _ => return self.ranges.clone(),
        };
        [leading(&self.ranges, rank), &[free]].concat()
    }

    /// The value at `free`, and an array whose elements sum to the log Jacobian determinant.
    ///
    /// That array has all the axes that the support does not tie together, and perhaps more.
    pub fn constrain(&self, free: &Expr) -> (Expr, Expr) {
        let free = &free.broadcast(&self.free_ranges());
        match &self.map {
            Map::Identity => (free.clone(), Expr::from(0).broadcast(&self.ranges)),
            Map::Exp => (exp(free), free.clone()),
            Map::Interval(bounds) => interval::constrain(bounds, free),
            Map::Ordered(bounds) => ordered::constrain(bounds, free),
            Map::Simplex(simplex) => simplex.constrain(free),
            Map::OrderedSimplex(simplex) => simplex.constrain_ordered(free),
            Map::Covariance(triangle) => covariance::constrain(triangle, free),
            Map::Correlation(triangle) => correlation::constrain(triangle, free),
        }
    }

    /// The free coordinates of `value`. They are not finite on the boundary of the support.
    pub fn unconstrain(&self, value: &Expr) -> Expr {
        let value = &value.broadcast(&self.ranges);
        match &self.map {
            Map::Identity => value.clone(),
            Map::Exp => log(value),
            Map::Interval(bounds) => interval::unconstrain(bounds, value),
            Map::Ordered(bounds) => ordered::unconstrain(bounds, value),
            Map::Simplex(simplex) => simplex.unconstrain(value),
            Map::OrderedSimplex(simplex) => simplex.unconstrain_ordered(value),
            Map::Covariance(triangle) => covariance::unconstrain(triangle, value),
            Map::Correlation(triangle) => correlation::unconstrain(triangle, value),
        }
    }

    /// Whether the values are their own coordinates.
    pub fn is_identity(&self) -> bool {
        matches!(self.map, Map::Identity)
    }

    /// Whether each value is the exponential of its coordinate.
    pub fn is_exp(&self) -> bool {
        matches!(self.map, Map::Exp)
    }
}
