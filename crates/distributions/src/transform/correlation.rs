//! Cholesky factors of correlation matrices, by the inverse tanh of their partial correlations.
//!
//! Each element of a row takes that share of the length which the earlier ones left.

use std::f64::consts::LN_2;

use priory_functions::{cumsum, exp, eye, log1p, softplus, sqrt, square, tanh};
use priory_graph::Expr;

use super::triangle::Triangle;
use crate::kernels::matrix::below_diagonal;

pub fn constrain(triangle: &Triangle, free: &Expr) -> (Expr, Expr) {
    let (side, lower) = (triangle.side, triangle.unpack(free));
    let log_sech = LN_2 + &lower - softplus(2 * &lower);
    let log_left = cumsum(&log_sech, side) - &log_sech;
    let factor = (tanh(lower) + eye(side)) * exp(&log_left);
    (factor, below_diagonal(side).select(2 * log_sech + log_left, 0))
}

pub fn unconstrain(triangle: &Triangle, value: &Expr) -> Expr {
    let squares = square(value);
    let left = sqrt(1 - (cumsum(&squares, triangle.side) - squares));
    let shares = triangle.pack(&(value / left));
    0.5 * (log1p(&shares) - log1p(-shares))
}
