//! Dense linear algebra on row-major slices. Nothing here allocates or starts a thread.

use std::mem::MaybeUninit;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Accum, MatMut, MatRef, Par};

use crate::{Real, matvec};

/// A row-major matrix, or the transpose of one.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a, T> {
    values: &'a [T],
    rows: usize,
    columns: usize,
    transposed: bool,
}

impl<'a, T> Matrix<'a, T> {
    /// Views `values` as `rows` rows of `columns` elements.
    pub fn new(values: &'a [T], rows: usize, columns: usize) -> Self {
        Self { values: &values[..rows * columns], rows, columns, transposed: false }
    }

    /// The transpose, without a copy.
    pub fn transpose(self) -> Self {
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }

    fn view(&self) -> MatRef<'a, T> {
        if self.transposed {
            MatRef::from_column_major_slice(self.values, self.rows, self.columns)
        } else {
            MatRef::from_row_major_slice(self.values, self.rows, self.columns)
        }
    }
}

/// `result = left * right`.
pub fn multiply<T: Real>(result: &mut [T], left: Matrix<T>, right: Matrix<T>) {
    if right.columns == 1 && !left.transposed {
        matvec::times_vector(result, left.values, right.values);
    } else {
        T::product(result, Accum::Replace, left, right);
    }
}

/// `result += left * right`.
pub fn add_product<T: Real>(result: &mut [T], left: Matrix<T>, right: Matrix<T>) {
    if right.columns == 1 && left.transposed {
        matvec::add_transposed_times_vector(result, left.values, right.values);
    } else {
        T::product(result, Accum::Add, left, right);
    }
}

/// Replaces a symmetric matrix, of which only the lower triangle is read, by its lower Cholesky
/// factor. Returns whether it was positive definite.
pub fn cholesky<T: Real>(matrix: &mut [T], size: usize) -> bool {
    let definite = T::factor(matrix, size);
    for row in 0..size {
        matrix[row * size..][row + 1..size].fill(T::ZERO);
    }
    definite
}

/// Replaces each row `b` of `rows` by the `x` that solves `triangle * x = b`.
///
/// `triangle` is a lower-triangular matrix or the transpose of one.
pub fn solve_triangular<T: Real>(triangle: Matrix<T>, rows: &mut [T]) {
    if !rows.is_empty() {
        T::solve(triangle, rows);
    }
}

/// The calls into faer. They are not generic, so that faer is compiled in this crate alone.
pub trait Dense: Sized {
    #[doc(hidden)]
    fn product(result: &mut [Self], mode: Accum, left: Matrix<Self>, right: Matrix<Self>);
    #[doc(hidden)]
    fn factor(matrix: &mut [Self], size: usize) -> bool;
    #[doc(hidden)]
    fn solve(triangle: Matrix<Self>, rows: &mut [Self]);
}

macro_rules! dense {
    ($float:ty) => {
        impl Dense for $float {
            fn product(result: &mut [Self], mode: Accum, left: Matrix<Self>, right: Matrix<Self>) {
                // faer is at its best on column-major results, so compute the transpose.
                let result = MatMut::from_column_major_slice_mut(result, right.columns, left.rows);
                let (left, right) = (right.transpose().view(), left.transpose().view());
                faer::linalg::matmul::matmul(result, mode, left, right, 1.0, Par::Seq);
            }

            fn factor(matrix: &mut [Self], size: usize) -> bool {
                let needed = cholesky_in_place_scratch::<Self>(size, Par::Seq, Default::default());
                let (mut small, mut large) = ([MaybeUninit::uninit(); 1 << 15], None);
                let stack = match MemStack::new(&mut small) {
                    stack if stack.can_hold(needed) => stack,
                    _ => MemStack::new(large.insert(MemBuffer::new(needed))),
                };
                let matrix = MatMut::from_row_major_slice_mut(matrix, size, size);
                cholesky_in_place(matrix, Default::default(), Par::Seq, stack, Default::default())
                    .is_ok()
            }

            fn solve(triangle: Matrix<Self>, rows: &mut [Self]) {
                let count = rows.len() / triangle.rows;
                let columns = MatMut::from_column_major_slice_mut(rows, triangle.rows, count);
                if triangle.transposed {
                    solve_upper_triangular_in_place(triangle.view(), columns, Par::Seq);
                } else {
                    solve_lower_triangular_in_place(triangle.view(), columns, Par::Seq);
                }
            }
        }
    };
}

dense!(f32);
dense!(f64);
