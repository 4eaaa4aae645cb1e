//! The simplex, by the isometric log-ratio transform: the softmax of a vector that sums to 0.
//!
//! A reflection maps the free coordinates to that vector, so that distances are kept.

use priory_functions::{cumsum, exp, lag, log, logsumexp, mean, positions};
use priory_graph::{Expr, Range};
use priory_numerics::special::ln_gamma;

use crate::kernels::axes::{spread, sum_last};
use crate::kernels::pick::pick;
use crate::kernels::place::place;

#[derive(Clone, Debug)]
pub struct Simplex {
    pub side: Range,
    pub size: usize,
}

impl Simplex {
    fn freedom(&self) -> usize {
        self.size.saturating_sub(1)
    }

    pub fn free(&self) -> Range {
        Range::anonymous(self.freedom())
    }

    fn root(&self) -> f64 {
        (self.size.max(1) as f64).sqrt()
    }

    /// The elements that the two axes have in common, over `range`.
    fn resize(&self, a: &Expr, range: Range) -> Expr {
        place(a, 1, &[range], (0..self.freedom()).map(|at| (at, at)))
    }

    pub fn constrain(&self, free: &Expr) -> (Expr, Expr) {
        let (padded, root) = (self.resize(free, self.side), self.root());
        let is_last = positions(self.side).equals(self.freedom() as f64);
        // The softmax ignores a shift, so only the last element need feel the reflection.
        let last = spread(&(sum_last(free.clone()) / -(root + 1.0)), padded.ranges());
        let logits = is_last.select(last, padded);
        let logs = &logits - spread(&logsumexp(&logits, self.side), logits.ranges());
        (exp(&logs), sum_last(logs) + root.ln())
    }

    pub fn unconstrain(&self, value: &Expr) -> Expr {
        let logs = log(value);
        let centred = &logs - spread(&mean(&logs, self.side), logs.ranges());
        let shift = pick(&centred, &(self.freedom() as f64).into()) / (self.root() + 1.0);
        self.resize(&(&centred - spread(&shift, logs.ranges())), self.free())
    }

    /// How many elements of an increasing vector each of its steps raises.
    fn raised(&self) -> Expr {
        self.size as f64 - positions(self.side)
    }

    /// An increasing simplex. Its steps, each times the elements that it raises, are a simplex too.
    pub fn constrain_ordered(&self, free: &Expr) -> (Expr, Expr) {
        let (shares, jacobian) = self.constrain(free);
        (cumsum(shares / self.raised(), self.side), jacobian - ln_gamma(self.size as f64 + 1.0))
    }

    pub fn unconstrain_ordered(&self, value: &Expr) -> Expr {
        self.unconstrain(&((value - lag(value, self.side, 1, 0)) * self.raised()))
    }
}
