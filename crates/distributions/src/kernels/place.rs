//! Moving elements between last axes of different shapes.

use priory_graph::{Expr, Function, Range, Real, ShapeError, Signature, Tile};

/// Replaces the last `rank` axes of `a` by `ranges`. Each move copies an element from one row-major
/// position to another, and the rest of the result is 0.
pub fn place(
    a: &Expr,
    rank: usize,
    ranges: &[Range],
    moves: impl IntoIterator<Item = (usize, usize)>,
) -> Expr {
    let signature = Signature { consumes: vec![rank], produces: ranges.to_vec() };
    Expr::apply(Place { signature, moves: moves.into_iter().collect() }, [a.clone()])
}

struct Place {
    signature: Signature,
    moves: Vec<(usize, usize)>,
}

impl Function for Place {
    fn name(&self) -> &str {
        "place"
    }

    fn signature(&self, _: &[&[Range]]) -> Result<Signature, ShapeError> {
        Ok(self.signature.clone())
    }

    fn is_differentiable(&self, _: usize) -> bool {
        true
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        result.fill(T::ZERO);
        let width = result.len() / tile.items;
        for (item, result) in result.chunks_exact_mut(width).enumerate() {
            let source = tile.item(0, item);
            self.moves.iter().for_each(|&(from, to)| result[to] = source[from]);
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
        for (item, adjoint) in adjoint.chunks_exact(adjoint.len() / tile.items).enumerate() {
            let gradient = &mut gradients[0][tile.span(0, item)];
            self.moves.iter().for_each(|&(from, to)| gradient[from] += adjoint[to]);
        }
    }
}
