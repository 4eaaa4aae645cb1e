//! Writing out a broadcast or a transposition, where an operation needs real elements.

use priory_graph::{Function, Range, Real, ShapeError, Signature, Tile};
use priory_numerics::{slice, vectorize};

/// Copies an item into a larger shape.
pub struct Expand {
    /// For each axis of the result: its size, and how far a step along it moves in the operand.
    axes: Vec<(usize, usize)>,
}

impl Expand {
    /// The operand's axis `i` becomes the result's axis `places[i]`.
    pub fn new(shape: &[usize], places: &[usize]) -> Self {
        let mut strides = vec![0; shape.len()];
        places.iter().rev().fold(1, |stride, &place| {
            strides[place] = stride;
            stride * shape[place]
        });
        let mut axes = vec![(1, 0)];
        for (&size, stride) in shape.iter().zip(strides) {
            match axes.last_mut() {
                Some(last) if last.0 == 1 || last.1 == size * stride => {
                    *last = (last.0 * size, stride)
                }
                _ => axes.push((size, stride)),
            }
        }
        Self { axes }
    }

    /// Calls `visit` with the start of each innermost run in the result and in the operand.
    #[inline(always)]
    fn for_each_run<T>(&self, tile: &Tile<T>, mut visit: impl FnMut(usize, usize)) {
        let (&(length, _), outer) = self.axes.split_last().expect("there is always an axis");
        let runs: usize = outer.iter().map(|(size, _)| size).product();
        let item_stride = tile.span(0, 1).start;
        for run in 0..runs {
            let place =
                |(rest, start), &(size, stride)| (rest / size, start + rest % size * stride);
            let (_, start) = outer.iter().rev().fold((run, 0), place);
            for item in 0..tile.items {
                visit((item * runs + run) * length, item * item_stride + start);
            }
        }
    }
}

impl Function for Expand {
    fn name(&self) -> &str {
        "expand"
    }

    fn signature(&self, _: &[&[Range]]) -> Result<Signature, ShapeError> {
        Err(ShapeError::Other("only the planner expands".into()))
    }

    fn is_differentiable(&self, _: usize) -> bool {
        true
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        let (source, (length, stride)) = (tile.operands[0], self.axes[self.axes.len() - 1]);
        vectorize(
            #[inline(always)]
            || {
                self.for_each_run(
                    tile,
                    #[inline(always)]
                    |to, from| {
                        let run = &mut result[to..][..length];
                        match stride {
                            0 => run.fill(source[from]),
                            1 => run.copy_from_slice(&source[from..][..length]),
                            _ => (0..length).for_each(|i| run[i] = source[from + i * stride]),
                        }
                    },
                );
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
        let (gradient, (length, stride)) = (&mut *gradients[0], self.axes[self.axes.len() - 1]);
        vectorize(
            #[inline(always)]
            || {
                self.for_each_run(
                    tile,
                    #[inline(always)]
                    |from, to| {
                        let run = &adjoint[from..][..length];
                        match stride {
                            0 => gradient[to] += slice::sum(run),
                            1 => slice::add(&mut gradient[to..], run),
                            _ => (0..length).for_each(|i| gradient[to + i * stride] += run[i]),
                        }
                    },
                );
            },
        );
    }
}
