//! Sorting along the last axis.

use priory_graph::{Expr, Function, Range, Real, ShapeError, Signature, Tile};

pub fn sort(a: Expr) -> Expr {
    Expr::apply(Sort, [a])
}

struct Sort;

impl Function for Sort {
    fn name(&self) -> &str {
        "sort"
    }

    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError> {
        Ok(Signature { consumes: vec![1], produces: Vec::from_iter(operands[0].last().copied()) })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        true
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        for (item, sorted) in result.chunks_exact_mut(tile.shapes[0][0]).enumerate() {
            sorted.copy_from_slice(tile.item(0, item));
            sorted.sort_unstable_by(|a, b| a.to_f64().total_cmp(&b.to_f64()));
        }
    }

    fn backward<T: Real>(
        &self,
        tile: &Tile<T>,
        result: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        _: &mut [T],
    ) {
        for span in (0..tile.items).map(|item| tile.span(0, item)) {
            let (sorted, adjoint) = (&result[span.clone()], &adjoint[span.clone()]);
            for at in span {
                let rank = sorted.partition_point(|&other| other < tile.operands[0][at]);
                gradients[0][at] += adjoint.get(rank).copied().unwrap_or(T::NAN);
            }
        }
    }
}
