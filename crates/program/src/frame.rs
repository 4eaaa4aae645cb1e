//! The inner loop: runs a stage's steps on one tile.

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use priory_graph::{AnyFunction, MAX_OPERANDS, Precision, Real, Stream, Tile};

/// A place in a buffer, which may move with the tile and grow with it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub offset: usize,
    /// How far it moves for each row before the tile.
    pub stride: usize,
    /// Its length is `fixed + width * rows`.
    pub fixed: usize,
    pub width: usize,
}

impl Slot {
    #[inline(always)]
    pub fn span(&self, first: usize, rows: usize) -> Range<usize> {
        let start = self.offset + first * self.stride;
        start..start + self.fixed + rows * self.width
    }
}

/// Where a value is read.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Constant(usize, Slot),
    /// In the program's own frame, seen from a lane.
    Outside(Slot),
    Own(Slot),
}

pub struct Step {
    pub function: Arc<dyn AnyFunction>,
    pub shapes: Vec<Vec<usize>>,
    pub items_per_row: usize,
    pub operands: Vec<Place>,
    /// The gradients wanted, by operand, and the adjoint as operand [`ADJOINT`]. They are sorted by
    /// offset, so that they can be split off one buffer in turn. Empty if there is no backward step.
    pub slopes: Vec<(usize, Slot)>,
    pub output: Output,
}

pub const ADJOINT: usize = MAX_OPERANDS;

pub enum Output {
    Value(Slot),
    Term { coefficient: f64, scalar: Option<Place>, scalar_slope: Option<Slot> },
}

/// Zeroed elements that start on a cache line.
pub struct Buffer<T> {
    storage: Vec<T>,
    span: Range<usize>,
}

pub const CACHE_LINE: usize = 64;

impl<T: Real> Buffer<T> {
    pub fn new(length: usize) -> Self {
        let slack = CACHE_LINE / size_of::<T>();
        let storage = vec![T::ZERO; length + slack];
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(slack);
        Self { storage, span: start..start + length }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.storage[self.span.clone()]
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.span.clone()]
    }
}

/// The lengths of a frame's buffers.
#[derive(Clone, Copy, Default)]
pub struct Capacity {
    pub values: usize,
    pub adjoints: usize,
    pub scratch: usize,
}

/// The memory that steps write: a program's own, or a lane's.
pub struct Frame<T> {
    pub values: Buffer<T>,
    pub adjoints: Buffer<T>,
    scratch: Buffer<T>,
    /// The sum of the terms so far.
    pub total: f64,
}

/// What steps read but do not own, and which rows they work on.
#[derive(Clone, Copy)]
pub struct Scene<'a, T> {
    pub constants: &'a [Arc<Vec<T>>],
    pub outside: &'a [T],
    pub stream: Stream,
    /// The first row of the tile, among all rows and within its lane.
    pub first: usize,
    pub first_in_lane: usize,
    pub rows: usize,
}

impl<'a, T> Scene<'a, T> {
    /// Whole arrays are a single row.
    pub fn whole(constants: &'a [Arc<Vec<T>>], stream: Stream) -> Self {
        Self { constants, outside: &[], stream, first: 0, first_in_lane: 0, rows: 1 }
    }

    #[inline(always)]
    fn own(&self, slot: &Slot) -> Range<usize> {
        slot.span(self.first_in_lane, self.rows)
    }

    #[inline(always)]
    pub fn read(&self, place: &Place, own: &'a [T]) -> &'a [T] {
        match place {
            Place::Constant(i, slot) => &self.constants[*i][slot.span(self.first, self.rows)],
            Place::Outside(slot) => &self.outside[slot.span(self.first, self.rows)],
            Place::Own(slot) => &own[self.own(slot)],
        }
    }

    #[inline(always)]
    fn with_tile<R>(&self, step: &Step, own: &'a [T], work: impl FnOnce(&Tile<T>) -> R) -> R {
        let mut operands: [&[T]; MAX_OPERANDS] = [&[]; MAX_OPERANDS];
        for (operand, place) in operands.iter_mut().zip(&step.operands) {
            *operand = self.read(place, own);
        }
        work(&Tile {
            items: self.rows * step.items_per_row,
            first: self.first * step.items_per_row,
            operands: &operands[..step.operands.len()],
            shapes: &step.shapes,
            stream: self.stream,
        })
    }

    #[inline(always)]
    fn slopes<'b>(&self, step: &Step, mut rest: &'b mut [T]) -> [&'b mut [T]; ADJOINT + 1] {
        let (mut slopes, mut passed): ([&mut [T]; ADJOINT + 1], _) = Default::default();
        for (operand, slot) in &step.slopes {
            let span = self.own(slot);
            (slopes[*operand], rest) = rest[span.start - passed..].split_at_mut(span.len());
            passed = span.end;
        }
        slopes
    }
}

impl<T: Precision> Frame<T> {
    pub fn new(Capacity { values, adjoints, scratch }: Capacity) -> Self {
        let [values, adjoints, scratch] = [values, adjoints, scratch].map(Buffer::new);
        Self { values, adjoints, scratch, total: 0.0 }
    }

    /// Computes the values, and the terms with their gradients.
    pub fn forward(&mut self, steps: &[Step], scene: &Scene<T>) {
        let (values, adjoints) = (&mut *self.values, &mut *self.adjoints);
        let scratch = &mut *self.scratch;
        for step in steps {
            let op = T::op(&*step.function);
            match &step.output {
                Output::Value(slot) => {
                    // Values lie in the order in which they are computed.
                    let span = scene.own(slot);
                    let (earlier, rest) = values.split_at_mut(span.start);
                    let result = &mut rest[..span.len()];
                    scene.with_tile(step, earlier, |tile| op.forward(tile, result, scratch));
                }
                Output::Term { coefficient, scalar, scalar_slope } => {
                    let scalar = scalar.map_or(1.0, |place| scene.read(&place, values)[0].to_f64());
                    let weight = coefficient * scalar;
                    let gradients = &mut scene.slopes(step, adjoints)[..step.operands.len()];
                    let sum = scene.with_tile(step, values, |tile| {
                        op.total(tile, T::of(weight), gradients, scratch)
                    });
                    self.total += weight * sum;
                    if let Some(slot) = scalar_slope {
                        adjoints[slot.offset] += T::of(coefficient * sum);
                    }
                }
            }
        }
    }

    /// Carries the adjoints of the values back to their operands.
    pub fn backward(&mut self, steps: &[Step], scene: &Scene<T>) {
        let (values, adjoints) = (&*self.values, &mut *self.adjoints);
        let scratch = &mut *self.scratch;
        for step in steps.iter().rev().filter(|step| !step.slopes.is_empty()) {
            let Output::Value(slot) = &step.output else { continue };
            let [gradients @ .., adjoint] = &mut scene.slopes(step, adjoints);
            let (result, gradients) =
                (&values[scene.own(slot)], &mut gradients[..step.operands.len()]);
            let op = T::op(&*step.function);
            scene.with_tile(step, values, |tile| {
                op.backward(tile, result, adjoint, gradients, scratch)
            });
        }
    }
}
