//! Picking one element of each vector.

use priory_graph::{Expr, Function, Range, Real, ShapeError, Signature, Tile};

/// The element at `position` along the last axis of `vectors`, or not-a-number if there is none.
///
/// Unlike a gather, it pairs each position with a vector of its own.
pub fn pick(vectors: &Expr, position: &Expr) -> Expr {
    Expr::apply(Pick, [vectors.clone(), position.clone()])
}

struct Pick;

/// For each item, where its element lies in the first operand.
#[inline(always)]
fn places<T: Real>(tile: &Tile<T>) -> impl Iterator<Item = Option<usize>> {
    let (width, positions) = (tile.shapes[0][0], tile.operands[1]);
    let (vector_step, position_step) = (tile.span(0, 1).start, tile.span(1, 1).start);
    (0..tile.items).map(move |item| {
        let position = positions[item * position_step].to_f64();
        let index = position as u32 as usize;
        (position >= 0.0 && index < width).then_some(item * vector_step + index)
    })
}

impl Function for Pick {
    fn name(&self) -> &str {
        "pick"
    }

    fn signature(&self, _: &[&[Range]]) -> Result<Signature, ShapeError> {
        Ok(Signature { consumes: vec![1, 0], produces: Vec::new() })
    }

    fn is_differentiable(&self, operand: usize) -> bool {
        operand == 0
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        for (picked, place) in result.iter_mut().zip(places(tile)) {
            *picked = place.map_or(T::NAN, |place| tile.operands[0][place]);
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
        for (&adjoint, place) in adjoint.iter().zip(places(tile)) {
            if let Some(slope) = place.and_then(|place| gradients[0].get_mut(place)) {
                *slope += adjoint;
            }
        }
    }
}
