//! Picking elements of an array by position.

use priory_numerics::{slice, vectorize};

use crate::{
    Expr, Formula, Function, Meaning, Range, Real, ShapeError, Signature, Syntax, Tile, Var,
    formula,
};

formula! {
    /// A whole number as the bits that [`Gather`] reads. Anything else is past every array's end.
    pub ToPosition "position" (a) => {
        let whole = a >= T::ZERO && a.floor() == a;
        T::from_position(if whole { a.to_f64() as u32 } else { u32::MAX })
    }
}

/// Picks along this many first axes of the first operand, taken as one, by the
/// [positions](ToPosition) in the second. A position past the end picks not-a-number.
#[derive(Clone, Copy, Debug)]
pub struct Gather(usize);

impl Function for Gather {
    fn name(&self) -> &str {
        "gather"
    }

    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError> {
        let produces = operands[0][self.0..].to_vec();
        Ok(Signature { consumes: vec![operands[0].len(), 0], produces })
    }

    fn is_differentiable(&self, operand: usize) -> bool {
        operand == 0
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        let (source, positions) = (tile.operands[0], tile.operands[1]);
        let width = result.len() / tile.items;
        if width == 1 {
            for (picked, position) in result.iter_mut().zip(positions) {
                *picked = source.get(position.to_position()).copied().unwrap_or(T::NAN);
            }
            return;
        }
        for (picked, position) in result.chunks_exact_mut(width).zip(positions) {
            let start = position.to_position() * width;
            match source.get(start..start + width) {
                Some(row) => picked.copy_from_slice(row),
                None => picked.fill(T::NAN),
            }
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
        let (gradient, positions) = (&mut *gradients[0], tile.operands[1]);
        let width = adjoint.len() / tile.items;
        if width == 1 {
            for (&adjoint, position) in adjoint.iter().zip(positions) {
                if let Some(target) = gradient.get_mut(position.to_position()) {
                    *target += adjoint;
                }
            }
            return;
        }
        vectorize(
            #[inline(always)]
            || {
                for (adjoint, position) in adjoint.chunks_exact(width).zip(positions) {
                    let start = position.to_position() * width;
                    if let Some(target) = gradient.get_mut(start..start + width) {
                        slice::add(target, adjoint);
                    }
                }
            },
        );
    }
}

impl Expr {
    /// `a[index]`: the elements along the first axis that `index` picks.
    pub fn at(&self, index: impl Into<Expr>) -> Expr {
        self.at_each([index.into()])
    }

    /// `a[g, h]`: picks along as many first axes as there are `indices`.
    pub fn at_each(&self, indices: impl Into<Vec<Expr>>) -> Expr {
        let indices = indices.into();
        let written = Syntax::Index([std::slice::from_ref(self), &indices].concat());
        gather(self, &indices).unwrap_or_else(Expr::invalid).written(written)
    }
}

impl Var {
    /// See [`Expr::at`].
    pub fn at(self, index: impl Into<Expr>) -> Expr {
        Expr::from(self).at(index)
    }

    /// See [`Expr::at_each`].
    pub fn at_each(self, indices: impl Into<Vec<Expr>>) -> Expr {
        Expr::from(self).at_each(indices)
    }
}

fn gather(source: &Expr, indices: &[Expr]) -> Result<Expr, ShapeError> {
    if let Some(error) = source.error() {
        return Err(error.clone());
    }
    let Some((picked, rest)) = source.ranges().split_at_checked(indices.len()) else {
        return Err(ShapeError::Needs(
            "an array with an axis for each index",
            source.ranges().into(),
        ));
    };
    let positions = (indices.iter().zip(picked))
        .map(|(index, &range)| from_zero(index, range))
        .collect::<Result<Vec<_>, _>>()?;
    let pick = |from, position: &Expr| Expr::apply(Gather(1), [from, ToPosition.of([position])]);
    let result = match positions.as_slice() {
        [] => source.clone(),
        [position] => pick(source.clone(), position),
        // The last axis goes first, so that a fixed column is taken before rows are repeated.
        [.., last] if last.ranges().is_empty() => {
            let moved = picked.len() - 1;
            let ranges = [&[picked[moved]], &picked[..moved], rest].concat();
            let axes = (1..=moved).chain([0]).chain(picked.len()..ranges.len()).collect();
            gather(&pick(source.view(&ranges, axes), last), &indices[..moved])?
        }
        [first, ..] if first.ranges().is_empty() => {
            gather(&pick(source.clone(), first), &indices[1..])?
        }
        _ => {
            let flat =
                positions.iter().zip(picked).fold(Expr::from(0), |flat, (position, &range)| {
                    let size = Expr::size(range);
                    let inside = position.at_least(0) * position.less_than(&size);
                    flat * size + inside.select(position, f64::NAN)
                });
            Expr::apply(Gather(picked.len()), [source.clone(), ToPosition.of([&flat])])
        }
    };
    Ok(result.meant_as(source.meaning()))
}

/// `index` as positions in `range`, counted from 0.
fn from_zero(index: &Expr, range: Range) -> Result<Expr, ShapeError> {
    let meaning = index.meaning();
    let foreign = |target: &Range| *target != range && !target.is_anonymous();
    if let Some(target) = meaning.target().filter(foreign).filter(|_| !range.is_anonymous()) {
        return Err(ShapeError::WrongIndex(target, range));
    }
    if meaning == Meaning::Measurement {
        let advice = "data can index an array only if declared `in` a range: \
            as labels (`in group`) or as positions (`in group base 1`)";
        return Err(ShapeError::Other(advice.into()));
    }
    let number = index.clone().meant_as(Meaning::Quantity);
    Ok(if meaning.base() == 0 { number } else { number - f64::from(meaning.base()) })
}
