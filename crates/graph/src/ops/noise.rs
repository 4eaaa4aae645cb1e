//! The randomness that draws are made from.

use crate::{Expr, Function, Range, Real, ShapeError, Signature, Stream, Tile};

/// A source of independent random arrays, all keyed by the step's stream and their own name.
#[derive(Clone, Debug)]
pub struct Noise {
    names: Stream,
    ranges: Vec<Range>,
}

impl Noise {
    /// Noise over `ranges`. Sources with different `names` are independent.
    pub fn new(names: Stream, ranges: &[Range]) -> Self {
        Self { names, ranges: ranges.to_vec() }
    }

    /// The ranges of the variable to be drawn.
    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    /// A fresh name. A [random function](Function::is_random) that holds one draws item `i` from
    /// `tile.stream.child(name).child(tile.first + i)`.
    pub fn name(&mut self) -> u64 {
        self.names = self.names.child(0);
        self.names.bits(1)
    }

    /// An independent source over other ranges.
    pub fn over(&mut self, ranges: &[Range]) -> Self {
        Self::new(Stream::new(self.name()), ranges)
    }

    /// Standard normal draws.
    pub fn normal(&mut self) -> Expr {
        self.draws(true)
    }

    /// Uniform draws, strictly between 0 and 1.
    pub fn uniform(&mut self) -> Expr {
        self.draws(false)
    }

    fn draws(&mut self, normal: bool) -> Expr {
        Expr::apply(Draws { name: self.name(), normal }, [Expr::from(0).broadcast(&self.ranges)])
    }
}

/// Its operand only lends its ranges.
struct Draws {
    name: u64,
    normal: bool,
}

impl Function for Draws {
    fn name(&self) -> &str {
        "noise"
    }

    fn signature(&self, _: &[&[Range]]) -> Result<Signature, ShapeError> {
        Ok(Signature { consumes: vec![0], produces: Vec::new() })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        false
    }

    fn is_random(&self) -> bool {
        true
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        let fill = if self.normal { Stream::fill_normal } else { Stream::fill_uniform };
        fill(tile.stream.child(self.name), tile.first, result);
    }
}
