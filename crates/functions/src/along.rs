//! What the functions that work along one range have in common.

use priory_graph::{Function, Range, Real, ShapeError, Signature, Tile};
use priory_numerics::vectorize;

/// An operation on the slabs that lie along one axis of an array.
///
/// A slab is the `width` elements that share a position on that axis. Both methods must be
/// `#[inline(always)]`.
pub trait Sweep: Send + Sync + 'static {
    const NAME: &'static str;
    /// Whether the result is a single slab, rather than one for each position.
    const REDUCES: bool;
    const DIFFERENTIABLE: bool = true;
    const LOOKS_BACK: bool = false;

    fn forward<T: Real>(&self, width: usize, slabs: &[T], result: &mut [T]);

    fn backward<T: Real>(&self, _width: usize, _slabs: &[T], _adjoint: &[T], _gradient: &mut [T]) {}
}

/// A [`Sweep`] along one axis of the operand.
pub struct Along<S> {
    pub sweep: S,
    pub axis: usize,
}

/// The number of elements in a slab, and in all the slabs of an item.
#[inline(always)]
fn widths<T>(tile: &Tile<T>) -> (usize, usize) {
    let width: usize = tile.shapes[0][1..].iter().product();
    (width, width * tile.shapes[0][0])
}

impl<S: Sweep> Function for Along<S> {
    fn name(&self) -> &str {
        S::NAME
    }

    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError> {
        let core = &operands[0][self.axis..];
        let produces = core[usize::from(S::REDUCES)..].to_vec();
        Ok(Signature { consumes: vec![core.len()], produces })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        S::DIFFERENTIABLE
    }

    fn looks_back(&self) -> bool {
        S::LOOKS_BACK
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        let (width, all) = widths(tile);
        let results = result.chunks_exact_mut(if S::REDUCES { width } else { all });
        vectorize(
            #[inline(always)]
            || {
                for (item, result) in results.enumerate() {
                    self.sweep.forward(width, &tile.operands[0][item * all..][..all], result);
                }
            },
        );
    }

    fn backward<T: Real>(
        &self,
        tile: &Tile<T>,
        _: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        _: &mut [T],
    ) {
        let (width, all) = widths(tile);
        let adjoints = adjoint.chunks_exact(if S::REDUCES { width } else { all });
        vectorize(
            #[inline(always)]
            || {
                for (item, adjoint) in adjoints.enumerate() {
                    let span = item * all..(item + 1) * all;
                    let slabs = &tile.operands[0][span.clone()];
                    self.sweep.backward(width, slabs, adjoint, &mut gradients[0][span]);
                }
            },
        );
    }
}
