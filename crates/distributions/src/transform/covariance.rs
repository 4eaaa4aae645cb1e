//! Positive definite matrices, by their Cholesky factor with the logarithm of its diagonal.

use std::f64::consts::LN_2;

use priory_functions::{cholesky, diag, exp, eye, log, positions};
use priory_graph::Expr;

use super::triangle::Triangle;
use crate::kernels::matrix::gram;

pub fn constrain(triangle: &Triangle, free: &Expr) -> (Expr, Expr) {
    let lower = triangle.unpack(free);
    let factor = eye(triangle.side).select(exp(&lower), &lower);
    let powers = triangle.size as f64 + 1.0 - positions(triangle.side);
    (gram(&factor), diag(lower) * powers + LN_2)
}

pub fn unconstrain(triangle: &Triangle, value: &Expr) -> Expr {
    let factor = cholesky(value);
    triangle.pack(&eye(triangle.side).select(log(&factor), &factor))
}
