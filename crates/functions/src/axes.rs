//! Functions that make or rearrange axes.

use priory_graph::{Argument, Expr, Function, Range, Real, ShapeError, Signature, Syntax, Tile};

use crate::sum;

/// `a` repeated to fill `ranges`, which must include its own.
pub fn broadcast_to(a: impl Into<Expr>, ranges: impl AsRef<[Range]>) -> Expr {
    let (a, ranges) = (a.into(), ranges.as_ref());
    let arguments = [(&a).into(), Argument::Ranges(ranges.to_vec())];
    a.broadcast(ranges).written(Syntax::call("broadcast_to", arguments))
}

/// `a` with its last two axes swapped.
pub fn transpose(a: impl Into<Expr>) -> Expr {
    let a = a.into();
    let value = match *a.ranges() {
        [ref outer @ .., rows, columns] => {
            let axes = (0..outer.len()).chain([outer.len() + 1, outer.len()]).collect();
            a.view(&[outer, &[columns, rows]].concat(), axes)
        }
        _ => Expr::invalid(ShapeError::Needs("a matrix", a.ranges().to_vec())),
    };
    value.written(Syntax::call("transpose", [(&a).into()]))
}

/// 0, 1, 2 and so on along `range`.
pub fn positions(range: Range) -> Expr {
    Expr::apply(Positions, [Expr::from(0).broadcast(&[range])])
        .written(Syntax::call("positions", [range.into()]))
}

/// The identity matrix over `range`.
pub fn eye(range: Range) -> Expr {
    let along = |axis| positions(range).view(&[range, range], vec![axis]);
    along(0).equals(along(1)).written(Syntax::call("eye", [range.into()]))
}

/// The diagonal of a square matrix or, of anything else, the matrix with its last axis as diagonal.
pub fn diag(a: impl Into<Expr>) -> Expr {
    let a = a.into();
    let value = match *a.ranges() {
        [.., rows, columns] if rows == columns => sum(eye(rows).select(&a, 0), rows),
        [.., last] => eye(last)
            .select(a.view(&[a.ranges(), &[last]].concat(), (0..a.ranges().len()).collect()), 0),
        [] => Expr::invalid(ShapeError::Needs("a vector or a square matrix", Vec::new())),
    };
    value.written(Syntax::call("diag", [(&a).into()]))
}

/// Its operand only lends its range.
struct Positions;

impl Function for Positions {
    fn name(&self) -> &str {
        "positions"
    }

    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError> {
        Ok(Signature { consumes: vec![1], produces: operands[0].to_vec() })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        false
    }

    fn forward<T: Real>(&self, _: &Tile<T>, result: &mut [T], _: &mut [T]) {
        for (position, value) in result.iter_mut().enumerate() {
            *value = T::of(position as f64);
        }
    }
}
