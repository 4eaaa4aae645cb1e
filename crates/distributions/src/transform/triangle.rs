//! The lower triangle of a matrix, as a vector of its rows.

use priory_graph::{Expr, Range};

use crate::kernels::place::place;

#[derive(Clone, Debug)]
pub struct Triangle {
    pub side: Range,
    pub size: usize,
    /// How many elements of the diagonal each row has.
    diagonal: usize,
}

impl Triangle {
    pub fn with_diagonal(side: Range, size: usize) -> Self {
        Self { side, size, diagonal: 1 }
    }

    pub fn without_diagonal(side: Range, size: usize) -> Self {
        Self { side, size, diagonal: 0 }
    }

    pub fn free(&self) -> Range {
        let below = self.size.saturating_mul(self.size.saturating_sub(1)) / 2;
        Range::anonymous(below + self.diagonal * self.size)
    }

    /// Each element's position in the vector and in the matrix.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let Self { size, diagonal, .. } = *self;
        (0..size).flat_map(move |row| row * size..row * size + row + diagonal).enumerate()
    }

    pub fn unpack(&self, vector: &Expr) -> Expr {
        place(vector, 1, &[self.side; 2], self.places())
    }

    pub fn pack(&self, matrix: &Expr) -> Expr {
        place(matrix, 2, &[self.free()], self.places().map(|(packed, full)| (full, packed)))
    }
}
