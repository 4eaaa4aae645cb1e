//! Matrix products.

use priory_graph::{Expr, Function, Range, Real, ShapeError, Signature, Syntax, Tile};
use priory_numerics::linalg::{Matrix, add_product, multiply};

/// `a @ b`: contracts the last axis of `a` with the first axis of `b`.
pub fn dot(a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    let (a, b) = (a.into(), b.into());
    contract(&a, &b, b.ranges().len()).written(Syntax::call("@", [(&a).into(), (&b).into()]))
}

/// The last axis of `vectors` times the last two axes of `matrices`, broadcast over the others.
pub fn vector_times_matrix(vectors: &Expr, matrices: &Expr) -> Expr {
    contract(vectors, matrices, 2)
}

/// Contracts the last axis of `a` with the first of the `rank` last axes of `b`.
fn contract(a: &Expr, b: &Expr, rank: usize) -> Expr {
    let first = b.ranges().len().checked_sub(rank).filter(|_| rank > 0);
    let (Some(&left), Some(first)) = (a.ranges().last(), first) else {
        let scalar = Expr::invalid(ShapeError::Needs("an array on each side", Vec::new()));
        return [a, b].into_iter().find(|side| side.error().is_some()).map_or(scalar, Expr::clone);
    };
    let right = b.ranges()[first];
    if left != right && !left.is_anonymous() && !right.is_anonymous() {
        return Expr::invalid(ShapeError::Mismatch(vec![left], vec![right]));
    }
    let renamed = |side: &Expr, axis: usize| {
        let mut ranges = side.ranges().to_vec();
        ranges[axis] = if left.is_anonymous() { right } else { left };
        side.view(&ranges, (0..ranges.len()).collect())
    };
    Expr::apply(Product { rank }, [renamed(a, a.ranges().len() - 1), renamed(b, first)])
}

struct Product {
    rank: usize,
}

/// The product as a number of calls, each `rows` × `depth` by `depth` × `columns`.
struct Calls {
    count: usize,
    rows: usize,
    depth: usize,
    columns: usize,
}

impl Calls {
    /// One call serves all the items that share a right operand.
    fn new<T>(tile: &Tile<T>) -> Self {
        let (depth, columns) = (tile.shapes[0][0], tile.shapes[2].iter().product());
        let shared = tile.operands[1].len() == depth * columns;
        let (count, rows) = if shared { (1, tile.items) } else { (tile.items, 1) };
        Self { count, rows, depth, columns }
    }

    /// Where call `i` finds its left operand, its right operand and its result.
    fn spans<T>(&self, tile: &Tile<T>, i: usize) -> [std::ops::Range<usize>; 3] {
        let (left, size) = (tile.span(0, i).start, self.rows * self.columns);
        [left..left + self.rows * self.depth, tile.span(1, i), i * size..(i + 1) * size]
    }
}

impl Function for Product {
    fn name(&self) -> &str {
        "@"
    }

    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError> {
        let produces = operands[1][operands[1].len() + 1 - self.rank..].to_vec();
        Ok(Signature { consumes: vec![1, self.rank], produces })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        true
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        let calls @ Calls { rows, depth, columns, .. } = Calls::new(tile);
        for [left, right, product] in (0..calls.count).map(|i| calls.spans(tile, i)) {
            let left = Matrix::new(&tile.operands[0][left], rows, depth);
            let right = Matrix::new(&tile.operands[1][right], depth, columns);
            multiply(&mut result[product], left, right);
        }
    }

    fn backward<T: Real>(
        &self,
        tile: &Tile<T>,
        _: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        _: &mut [T],
    ) {
        let calls @ Calls { rows, depth, columns, .. } = Calls::new(tile);
        for [left, right, product] in (0..calls.count).map(|i| calls.spans(tile, i)) {
            let adjoint = Matrix::new(&adjoint[product], rows, columns);
            if let Some(gradient) = gradients[0].get_mut(left.clone()) {
                let right = Matrix::new(&tile.operands[1][right.clone()], depth, columns);
                add_product(gradient, adjoint, right.transpose());
            }
            if let Some(gradient) = gradients[1].get_mut(right) {
                let left = Matrix::new(&tile.operands[0][left], rows, depth);
                add_product(gradient, left.transpose(), adjoint);
            }
        }
    }
}
