//! The Cholesky factorisation, and solving with its factor.

use priory_graph::{Expr, Function, Range, Real, ShapeError, Signature, Tile};
use priory_numerics::linalg::{self, Matrix, multiply, solve_triangular};
use priory_numerics::slice;

/// The lower-triangular `L` with `L @ transpose(L) = a`, over the last two axes.
///
/// It is not-a-number throughout unless `a` is symmetric and positive definite.
pub fn cholesky(a: impl Into<Expr>) -> Expr {
    Expr::apply(Cholesky, [a.into()])
}

/// The `x` with `lower @ x = b`, for each vector along the last axis of `b`.
pub fn solve_lower(lower: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    Expr::apply(SolveLower, [lower.into(), b.into()])
}

fn side_of_square(ranges: &[Range]) -> Result<Range, ShapeError> {
    match *ranges {
        [.., rows, columns] if rows == columns => Ok(rows),
        _ => Err(ShapeError::Needs("a square matrix, with one range twice", ranges.to_vec())),
    }
}

/// Each position `(row, column)` of a lower triangle, diagonal included.
fn lower_triangle(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|row| (0..=row).map(move |column| (row, column)))
}

struct Cholesky;

impl Function for Cholesky {
    fn name(&self) -> &str {
        "cholesky"
    }

    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError> {
        Ok(Signature { consumes: vec![2], produces: vec![side_of_square(operands[0])?; 2] })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        true
    }

    fn scratch(&self, _: usize, shapes: &[Vec<usize>]) -> usize {
        shapes[0][0].pow(2)
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        let size = tile.shapes[0][0];
        for (item, factor) in result.chunks_exact_mut(size * size).enumerate() {
            let (matrix, mut symmetric) = (tile.item(0, item), true);
            for (i, j) in lower_triangle(size) {
                let (below, above) = (matrix[i * size + j], matrix[j * size + i]);
                // The slack lets through rounding, and the steps of finite differences.
                let slack = T::of(1e-8) * matrix[i * size + i] * matrix[j * size + j];
                symmetric &= (below - above) * (below - above) <= slack;
                factor[i * size + j] = (below + above) * T::of(0.5);
            }
            if !(symmetric && linalg::cholesky(factor, size)) {
                factor.fill(T::NAN);
            }
        }
    }

    /// The gradient is `L⁻ᵀ S L⁻¹`, where `S` is symmetric with half the lower triangle of `Lᵀ L̄`
    /// (Murray, 2016).
    fn backward<T: Real>(
        &self,
        tile: &Tile<T>,
        result: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    ) {
        let size = tile.shapes[0][0];
        let work = &mut scratch[..size * size];
        for span in (0..tile.items).map(|item| tile.span(0, item)) {
            if adjoint[span.clone()].iter().all(|&slope| slope == T::ZERO) {
                continue;
            }
            let upper = Matrix::new(&result[span.clone()], size, size).transpose();
            multiply(work, upper, Matrix::new(&adjoint[span.clone()], size, size));
            for (i, j) in lower_triangle(size) {
                work[i * size + j] *= T::of(0.5);
                work[j * size + i] = work[i * size + j];
            }
            solve_triangular(upper, work);
            lower_triangle(size).for_each(|(i, j)| work.swap(i * size + j, j * size + i));
            solve_triangular(upper, work);
            slice::add(&mut gradients[0][span], work);
        }
    }
}

struct SolveLower;

/// The size of the system, and how many right-hand sides in a row share one matrix.
fn size_and_run<T>(tile: &Tile<T>) -> (usize, usize) {
    let size = tile.shapes[1][0];
    (size, if tile.operands[0].len() == size * size { tile.items } else { 1 })
}

impl Function for SolveLower {
    fn name(&self) -> &str {
        "solve_lower"
    }

    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError> {
        let side = side_of_square(operands[0])?;
        if operands[1].last() != Some(&side) {
            return Err(ShapeError::Mismatch(operands[0].to_vec(), operands[1].to_vec()));
        }
        Ok(Signature { consumes: vec![2, 1], produces: vec![side] })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        true
    }

    fn scratch(&self, items: usize, shapes: &[Vec<usize>]) -> usize {
        (items + shapes[1][0]) * shapes[1][0]
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        let (size, run) = size_and_run(tile);
        for (item, solution) in result.chunks_exact_mut(size).enumerate() {
            solution.copy_from_slice(tile.item(1, item));
        }
        for (i, solutions) in result.chunks_exact_mut(run * size).enumerate() {
            solve_triangular(Matrix::new(tile.item(0, i), size, size), solutions);
        }
    }

    fn backward<T: Real>(
        &self,
        tile: &Tile<T>,
        result: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    ) {
        let (size, run) = size_and_run(tile);
        let (outer, slopes) = scratch[..(size + run) * size].split_at_mut(size * size);
        let runs = adjoint.chunks_exact(run * size).zip(result.chunks_exact(run * size));
        for (i, (adjoint, solutions)) in runs.enumerate() {
            slopes.copy_from_slice(adjoint);
            solve_triangular(Matrix::new(tile.item(0, i), size, size).transpose(), slopes);
            for (item, slope) in slopes.chunks_exact(size).enumerate() {
                if let Some(gradient) = gradients[1].get_mut(tile.span(1, i * run + item)) {
                    slice::add(gradient, slope);
                }
            }
            if let Some(gradient) = gradients[0].get_mut(tile.span(0, i)) {
                let slopes = Matrix::new(slopes, run, size).transpose();
                multiply(outer, slopes, Matrix::new(solutions, run, size));
                lower_triangle(size)
                    .for_each(|(i, j)| gradient[i * size + j] -= outer[i * size + j]);
            }
        }
    }
}
