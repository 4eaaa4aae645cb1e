//! Functions of a few scalars, and the vectorised loops that apply them to tiles.

use priory_numerics::{slice, vectorize};

use crate::{Expr, Function, Range, Real, ShapeError, Signature, Tile};

/// A function of `N` scalars with its partial derivatives. [`formula!`](crate::formula) writes one.
///
/// Both methods must be `#[inline(always)]`. They vectorise if all that they call does; an `if`
/// between two computed values is fine.
pub trait Formula<const N: usize>: Send + Sync + 'static {
    /// The name under which it is printed.
    const NAME: &'static str;
    /// Whether it has derivatives at all.
    const DIFFERENTIABLE: bool = true;

    /// The value at `operands`.
    fn value<T: Real>(&self, operands: [T; N]) -> T;

    /// The partial derivatives at `operands`, where the value is `value`.
    fn partials<T: Real>(&self, operands: [T; N], value: T) -> [T; N];

    /// The formula applied to each element of `operands`, broadcast by range.
    fn of(self, operands: [&Expr; N]) -> Expr
    where
        Self: Sized,
    {
        Expr::apply(Pointwise(self), operands.map(Expr::clone))
    }
}

/// Defines a [`Formula`] from its value and its partial derivatives, both generic over `T: Real`.
///
/// ```
/// use priory_graph::{Expr, Formula, formula};
///
/// formula! {
///     /// The length of a vector in the plane.
///     pub Hypot "hypot" (a, b) => (a * a + b * b).sqrt(), |length| [a / length, b / length]
/// }
///
/// assert_eq!(Hypot.value([3.0, 4.0]), 5.0);
/// let length: Expr = Hypot.of([&3.into(), &4.into()]);
/// ```
///
/// Leave out the derivatives of a formula that is flat wherever it is continuous.
#[macro_export]
macro_rules! formula {
    ($(#[$doc:meta])* $vis:vis $type:ident $name:literal ($($operand:ident),+) => $value:expr) => {
        $crate::formula!(@ false, $(#[$doc])* $vis $type $name ($($operand),+) => $value,
            |_value| [$($operand),+].map(|_| T::ZERO));
    };
    ($(#[$doc:meta])* $vis:vis $type:ident $name:literal ($($operand:ident),+) => $value:expr,
        |$result:pat_param| $partials:expr) => {
        $crate::formula!(@ true, $(#[$doc])* $vis $type $name ($($operand),+) => $value,
            |$result| $partials);
    };
    (@ $differentiable:literal, $(#[$doc:meta])* $vis:vis $type:ident $name:literal
        ($($operand:ident),+) => $value:expr, |$result:pat_param| $partials:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        $vis struct $type;

        const _: () = {
            const N: usize = [$(stringify!($operand)),+].len();

            impl $crate::Formula<N> for $type {
                const NAME: &'static str = $name;
                const DIFFERENTIABLE: bool = $differentiable;

                #[inline(always)]
                fn value<T: $crate::Real>(&self, [$($operand),+]: [T; N]) -> T {
                    $value
                }

                #[inline(always)]
                #[allow(unused_variables)]
                fn partials<T: $crate::Real>(&self, [$($operand),+]: [T; N], $result: T) -> [T; N] {
                    $partials
                }
            }
        };
    };
}

/// A [`Formula`] as a [`Function`].
#[derive(Clone, Copy, Debug)]
pub struct Pointwise<F, const N: usize>(pub F);

/// How many elements are worked on at once. A shared operand is repeated to fill such a block, so
/// that one loop serves every mix of scalars and slices.
const BLOCK: usize = 128;

/// Calls `work` with each block's start, length and operands.
#[inline(always)]
fn for_each_block<T: Real, const N: usize>(
    tile: &Tile<T>,
    scratch: &mut [T],
    mut work: impl FnMut(usize, usize, [&[T]; N]),
) {
    let operands: &[&[T]; N] = tile.operands.try_into().expect("the signature was checked");
    for (i, operand) in operands.iter().enumerate() {
        if operand.len() < tile.items {
            scratch[i * BLOCK..][..tile.items.min(BLOCK)].fill(operand[0]);
        }
    }
    let mut start = 0;
    while start < tile.items {
        let length = BLOCK.min(tile.items - start);
        let mut block = *operands;
        for i in 0..N {
            let shared = operands[i].len() < tile.items;
            let from = if shared { &scratch[i * BLOCK..] } else { &operands[i][start..] };
            block[i] = &from[..length];
        }
        work(start, length, block);
        start += length;
    }
}

#[inline(always)]
fn element<T: Real, const N: usize>(operands: &[&[T]; N], at: usize) -> [T; N] {
    let mut values = [T::ZERO; N];
    for i in 0..N {
        values[i] = operands[i][at];
    }
    values
}

impl<F: Formula<N>, const N: usize> Pointwise<F, N> {
    /// A loop for each operand lets the compiler drop the other derivatives.
    #[inline(always)]
    fn backward_to<T: Real, const I: usize>(
        &self,
        tile: &Tile<T>,
        result: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    ) {
        if I >= N || !F::DIFFERENTIABLE || gradients[I].is_empty() {
            return;
        }
        let gradient = &mut *gradients[I];
        let shared = gradient.len() < tile.items;
        let (sums, scratch) = scratch.split_at_mut(BLOCK);
        let sums = &mut sums[..if shared { tile.items.min(BLOCK) } else { 0 }];
        sums.fill(T::ZERO);
        for_each_block(
            tile,
            scratch,
            #[inline(always)]
            |start, length, operands: [&[T]; N]| {
                let target = if shared { &mut sums[..] } else { &mut gradient[start..] };
                let target = &mut target[..length];
                let (result, adjoint) = (&result[start..][..length], &adjoint[start..][..length]);
                for at in 0..length {
                    // An element that counts for nothing may hold anything, as under `where`.
                    target[at] +=
                        adjoint[at].weigh(self.0.partials(element(&operands, at), result[at])[I]);
                }
            },
        );
        if shared {
            gradient[0] += slice::sum(sums);
        }
    }
}

impl<F: Formula<N>, const N: usize> Function for Pointwise<F, N> {
    fn name(&self) -> &str {
        F::NAME
    }

    fn signature(&self, _: &[&[Range]]) -> Result<Signature, ShapeError> {
        Ok(Signature { consumes: vec![0; N], produces: Vec::new() })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        F::DIFFERENTIABLE
    }

    fn scratch(&self, _: usize, _: &[Vec<usize>]) -> usize {
        (2 * N + 1) * BLOCK
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], scratch: &mut [T]) {
        vectorize(
            #[inline(always)]
            || {
                for_each_block(
                    tile,
                    scratch,
                    #[inline(always)]
                    |start, length, operands: [&[T]; N]| {
                        let result = &mut result[start..][..length];
                        #[allow(clippy::needless_range_loop)] // One counter vectorises best.
                        for at in 0..length {
                            result[at] = self.0.value(element(&operands, at));
                        }
                    },
                );
            },
        );
    }

    fn backward<T: Real>(
        &self,
        tile: &Tile<T>,
        result: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    ) {
        const { assert!(N <= crate::MAX_OPERANDS) };
        vectorize(
            #[inline(always)]
            || {
                self.backward_to::<T, 0>(tile, result, adjoint, gradients, scratch);
                self.backward_to::<T, 1>(tile, result, adjoint, gradients, scratch);
                self.backward_to::<T, 2>(tile, result, adjoint, gradients, scratch);
                self.backward_to::<T, 3>(tile, result, adjoint, gradients, scratch);
                self.backward_to::<T, 4>(tile, result, adjoint, gradients, scratch);
                self.backward_to::<T, 5>(tile, result, adjoint, gradients, scratch);
            },
        );
    }

    fn has_total(&self) -> bool {
        true
    }

    fn total<T: Real>(
        &self,
        tile: &Tile<T>,
        weight: T,
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    ) -> f64 {
        let (blocks, scratch) = scratch.split_at_mut((N + 1) * BLOCK);
        let (values, partials) = blocks.as_chunks_mut::<BLOCK>().0.split_at_mut(1);
        let values = &mut values[0];
        let partials: &mut [[T; BLOCK]; N] = partials.try_into().expect("a block an operand");
        let mut total = 0.0;
        vectorize(
            #[inline(always)]
            || {
                for_each_block(
                    tile,
                    scratch,
                    #[inline(always)]
                    |start, length, operands: [&[T]; N]| {
                        for at in 0..length {
                            let operands = element(&operands, at);
                            values[at] = self.0.value(operands);
                            let slopes = self.0.partials(operands, values[at]);
                            for i in 0..N {
                                partials[i][at] = slopes[i];
                            }
                        }
                        total += slice::sum(&values[..length]).to_f64();
                        for (gradient, partials) in gradients.iter_mut().zip(&*partials) {
                            let partials = &partials[..length];
                            if gradient.len() == tile.items {
                                slice::add_scaled(&mut gradient[start..], weight, partials);
                            } else if let Some(shared) = gradient.first_mut() {
                                *shared += weight * slice::sum(partials);
                            }
                        }
                    },
                );
            },
        );
        total
    }
}
