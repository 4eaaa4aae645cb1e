//! Square matrices over the last two axes.

use priory_functions::{abs, diag, log, positions, solve_lower, transpose, vector_times_matrix};
use priory_graph::{Expr, Range};

use super::axes::{last, leading, sum_last};

/// 1 below the diagonal, else 0.
pub fn below_diagonal(side: Range) -> Expr {
    let along = |axis| positions(side).view(&[side, side], vec![axis]);
    along(0).greater_than(along(1))
}

/// The matrix, repeated for each row of another.
fn for_each_row(matrix: &Expr) -> Expr {
    let outer = leading(matrix.ranges(), 2).len();
    let ranges = [matrix.ranges(), &[last(matrix)]].concat();
    matrix.view(&ranges, (0..outer).chain([outer + 1, outer + 2]).collect())
}

pub fn product(a: &Expr, b: &Expr) -> Expr {
    vector_times_matrix(a, &for_each_row(b))
}

/// `a aᵀ`.
pub fn gram(a: &Expr) -> Expr {
    product(a, &transpose(a))
}

/// `rows lower⁻ᵀ`: the solution for each row.
pub fn solve_rows(lower: &Expr, rows: &Expr) -> Expr {
    solve_lower(for_each_row(lower), rows)
}

/// The logarithm of the magnitude of a triangular matrix's determinant.
pub fn log_determinant(triangle: &Expr) -> Expr {
    sum_last(log(abs(diag(triangle))))
}
