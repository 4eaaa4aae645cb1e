//! Functions of arrays: the operations that programs are made of.

use std::any::Any;

use crate::{Range, Real, ShapeError, Stream};

/// The most operands that a function may take.
pub const MAX_OPERANDS: usize = 6;

/// Which axes a function works on. The engine loops over, and broadcasts, the axes before them.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// How many last axes of each operand make one item.
    pub consumes: Vec<usize>,
    /// The axes of one item of the result.
    pub produces: Vec<Range>,
}

/// A run of items for a function to work on. All arrays are row-major.
#[derive(Clone, Copy, Debug)]
pub struct Tile<'a, T> {
    /// How many items the run has.
    pub items: usize,
    /// The position of its first item among all of them.
    pub first: usize,
    /// Each operand: `items` items, or a single one that they all share.
    pub operands: &'a [&'a [T]],
    /// The shape of one item of each operand, and last, of the result.
    pub shapes: &'a [Vec<usize>],
    /// The random numbers of this step.
    pub stream: Stream,
}

impl<'a, T> Tile<'a, T> {
    /// Where `item` lies in `operand`, and in its gradient.
    #[inline(always)]
    pub fn span(&self, operand: usize, item: usize) -> std::ops::Range<usize> {
        let width: usize = self.shapes[operand].iter().product();
        let start = if self.operands[operand].len() == width { 0 } else { item * width };
        start..start + width
    }

    /// One item of an operand.
    #[inline(always)]
    pub fn item(&self, operand: usize, item: usize) -> &'a [T] {
        &self.operands[operand][self.span(operand, item)]
    }
}

/// A function of arrays with its vector–Jacobian product, written once for both precisions.
///
/// For a function of scalars, implement [`Formula`](crate::Formula) instead. None of the methods
/// that take a [`Tile`] should allocate, and none is called with an empty result.
pub trait Function: Send + Sync + 'static {
    /// The name under which it is printed.
    fn name(&self) -> &str;

    /// Which axes it consumes and produces, given its operands' ranges.
    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError>;

    /// Writes the result for every item of `tile`.
    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], scratch: &mut [T]);

    /// Adds the vector–Jacobian product to `gradients`, given the `adjoint` of the `result`.
    ///
    /// Each gradient has the length of its operand, or is empty if it is not wanted.
    fn backward<T: Real>(
        &self,
        _tile: &Tile<T>,
        _result: &[T],
        _adjoint: &[T],
        _gradients: &mut [&mut [T]],
        _scratch: &mut [T],
    ) {
    }

    /// Whether `backward` reaches `operand`. Where it does not, the gradient is zero.
    fn is_differentiable(&self, operand: usize) -> bool;

    /// Whether the result depends on [`Tile::stream`].
    fn is_random(&self) -> bool {
        false
    }

    /// Whether each element of the result depends only on earlier elements of the first operand.
    /// A variable's distribution may depend on the variable itself through such a function.
    fn looks_back(&self) -> bool {
        false
    }

    /// How much scratch space a tile of `items` items of these [shapes](Tile::shapes) needs.
    fn scratch(&self, _items: usize, _shapes: &[Vec<usize>]) -> usize {
        0
    }

    /// Whether [`total`](Self::total) is implemented.
    fn has_total(&self) -> bool {
        false
    }

    /// Returns the sum of the result, and adds `weight` times its gradient to `gradients`.
    ///
    /// A term of a log density takes this path, where value and gradient can share their work.
    fn total<T: Real>(
        &self,
        _tile: &Tile<T>,
        _weight: T,
        _gradients: &mut [&mut [T]],
        _scratch: &mut [T],
    ) -> f64 {
        f64::NAN
    }
}

/// A [`Function`] in one precision.
pub trait Op<T>: Send + Sync {
    /// See [`Function::forward`].
    fn forward(&self, tile: &Tile<T>, result: &mut [T], scratch: &mut [T]);
    /// See [`Function::backward`].
    fn backward(
        &self,
        tile: &Tile<T>,
        result: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    );
    /// See [`Function::total`].
    fn total(
        &self,
        tile: &Tile<T>,
        weight: T,
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    ) -> f64;
}

impl<T: Real, F: Function> Op<T> for F {
    fn forward(&self, tile: &Tile<T>, result: &mut [T], scratch: &mut [T]) {
        Function::forward(self, tile, result, scratch);
    }

    fn backward(
        &self,
        tile: &Tile<T>,
        result: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    ) {
        Function::backward(self, tile, result, adjoint, gradients, scratch);
    }

    fn total(
        &self,
        tile: &Tile<T>,
        weight: T,
        gradients: &mut [&mut [T]],
        scratch: &mut [T],
    ) -> f64 {
        Function::total(self, tile, weight, gradients, scratch)
    }
}

/// Any [`Function`], as graphs and programs hold it. The methods are those of that trait.
#[allow(missing_docs)]
pub trait AnyFunction: Op<f32> + Op<f64> + Any {
    fn name(&self) -> &str;
    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError>;
    fn is_differentiable(&self, operand: usize) -> bool;
    fn is_random(&self) -> bool;
    fn looks_back(&self) -> bool;
    fn scratch(&self, items: usize, shapes: &[Vec<usize>]) -> usize;
    fn has_total(&self) -> bool;
}

impl<F: Function> AnyFunction for F {
    fn name(&self) -> &str {
        Function::name(self)
    }
    fn signature(&self, operands: &[&[Range]]) -> Result<Signature, ShapeError> {
        Function::signature(self, operands)
    }
    fn is_differentiable(&self, operand: usize) -> bool {
        Function::is_differentiable(self, operand)
    }
    fn is_random(&self) -> bool {
        Function::is_random(self)
    }
    fn looks_back(&self) -> bool {
        Function::looks_back(self)
    }
    fn scratch(&self, items: usize, shapes: &[Vec<usize>]) -> usize {
        Function::scratch(self, items, shapes)
    }
    fn has_total(&self) -> bool {
        Function::has_total(self)
    }
}

impl dyn AnyFunction {
    /// Whether this is an `F`.
    pub fn is<F: Function>(&self) -> bool {
        (self as &dyn Any).is::<F>()
    }
}

/// A precision in which programs run.
pub trait Precision: Real {
    /// `function` in this precision.
    fn op(function: &dyn AnyFunction) -> &dyn Op<Self>;
}

impl Precision for f32 {
    #[inline(always)]
    fn op(function: &dyn AnyFunction) -> &dyn Op<Self> {
        function
    }
}

impl Precision for f64 {
    #[inline(always)]
    fn op(function: &dyn AnyFunction) -> &dyn Op<Self> {
        function
    }
}
