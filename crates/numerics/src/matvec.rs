//! Products of a row-major matrix and a vector, the inner loop of every regression.
//!
//! faer's kernels pay a fixed cost for each row, which dominates when rows are a few columns wide.
//! These take several rows at a time. The columns left over after the whole vectors are covered by
//! one more vector that ends with the row and overlaps the one before it.

use std::array;

use crate::{Real, vectorize};

const ROWS: usize = 4;

/// Calls a kernel with the widest vector that fits both a register and a row.
macro_rules! widest {
    ($kernel:ident, $columns:expr, $($argument:expr),*) => {
        vectorize(
            #[inline(always)]
            || match $columns {
                0 => {}
                1 => $kernel::<T, 1>($($argument),*),
                2 | 3 => $kernel::<T, 2>($($argument),*),
                8.. if !T::DOUBLE => $kernel::<T, 8>($($argument),*),
                _ => $kernel::<T, 4>($($argument),*),
            },
        )
    };
}

/// `result = matrix * vector`.
pub fn times_vector<T: Real>(result: &mut [T], matrix: &[T], vector: &[T]) {
    result.fill(T::ZERO);
    widest!(row_products, vector.len(), result, matrix, vector);
}

/// `result += matrixᵀ * vector`.
pub fn add_transposed_times_vector<T: Real>(result: &mut [T], matrix: &[T], vector: &[T]) {
    widest!(column_products, result.len(), result, matrix, vector);
}

#[inline(always)]
fn last<T: Copy, const L: usize>(row: &[T]) -> &[T; L] {
    row.last_chunk().expect("a row holds a whole vector")
}

#[inline(always)]
fn add_product<T: Real, const L: usize>(sum: &mut [T; L], left: &[T; L], right: &[T; L]) {
    for i in 0..L {
        sum[i] = left[i].mul_add(right[i], sum[i]);
    }
}

#[inline(always)]
fn row_products<T: Real, const L: usize>(result: &mut [T], matrix: &[T], vector: &[T]) {
    let columns = vector.len();
    let (chunks, rest) = vector.as_chunks::<L>();
    let mut tail = [T::ZERO; L];
    tail[L - rest.len()..].copy_from_slice(rest);
    // Finishing the sums in a loop of their own lets both loops use full vectors.
    let mut sums = [[T::ZERO; L]; 16 * ROWS];
    for (result, matrix) in result.chunks_mut(sums.len()).zip(matrix.chunks(sums.len() * columns)) {
        let row = |r: usize| &matrix[r.min(result.len() - 1) * columns..][..columns];
        let groups = sums.as_chunks_mut::<ROWS>().0.iter_mut().take(result.len().div_ceil(ROWS));
        for (group, stored) in groups.enumerate() {
            let rows: [&[T]; ROWS] = array::from_fn(|r| row(group * ROWS + r));
            let mut running = [[T::ZERO; L]; ROWS];
            for (c, chunk) in chunks.iter().enumerate() {
                for r in 0..ROWS {
                    add_product(&mut running[r], &rows[r].as_chunks().0[c], chunk);
                }
            }
            if !rest.is_empty() {
                for r in 0..ROWS {
                    add_product(&mut running[r], last(rows[r]), &tail);
                }
            }
            *stored = running;
        }
        for (result, lanes) in result.iter_mut().zip(&sums) {
            *result = lanes[1..].iter().fold(lanes[0], |sum, &lane| sum + lane);
        }
    }
}

#[inline(always)]
fn column_products<T: Real, const L: usize>(result: &mut [T], matrix: &[T], vector: &[T]) {
    let columns = result.len();
    let (chunks, rest) = result.as_chunks_mut::<L>();
    let mut tail = [T::ZERO; L];
    let (groups, remainder) = vector.as_chunks::<ROWS>();
    let (grouped, ungrouped) = matrix.split_at(groups.len() * ROWS * columns);
    for (weights, rows) in groups.iter().zip(grouped.chunks_exact(ROWS * columns)) {
        add_rows(chunks, &mut tail, weights, rows, columns);
    }
    for (&weight, row) in remainder.iter().zip(ungrouped.chunks_exact(columns)) {
        add_rows(chunks, &mut tail, &[weight], row, columns);
    }
    let overlap = L - rest.len();
    crate::slice::add(rest, &std::hint::black_box(tail)[overlap..]);
}

#[inline(always)]
fn add_rows<T: Real, const L: usize, const R: usize>(
    chunks: &mut [[T; L]],
    tail: &mut [T; L],
    weights: &[T; R],
    rows: &[T],
    columns: usize,
) {
    let rows: [&[T]; R] = array::from_fn(|r| &rows[r * columns..][..columns]);
    let weights = weights.map(|weight| [weight; L]);
    for (c, chunk) in chunks.iter_mut().enumerate() {
        let mut sum = *chunk;
        for r in 0..R {
            add_product(&mut sum, &rows[r].as_chunks().0[c], &weights[r]);
        }
        *chunk = sum;
    }
    for r in 0..R {
        add_product(tail, last(rows[r]), &weights[r]);
    }
}
