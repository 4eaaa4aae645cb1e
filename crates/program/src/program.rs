//! A compiled program with its memory: the outer loop, over stages and lanes.

use std::sync::Arc;

use priory_graph::{Model, Precision, Sizes, Stream};
use priory_numerics::{slice, vectorize};
use rayon::prelude::*;

use crate::frame::{Frame, Output, Scene};
use crate::layout::{Lanes, Pass, Plan, lay_out};
use crate::lower::Lowering;
use crate::nodes::{Id, Weight};
use crate::terms::{self, Term};
use crate::{ProgramError, Source, fold};

/// An objective with its gradient, and arrays, as functions of an input vector.
///
/// Running it allocates nothing, and gives the same bits on any number of threads. A clone shares
/// the plan and the data, and has memory of its own, zeroed.
pub struct Program<T> {
    plan: Arc<Plan<T>>,
    frame: Frame<T>,
    /// The frames of each stage's lanes.
    lanes: Vec<Vec<Frame<T>>>,
    threaded: bool,
}

/// Which way a stage is run.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
    Both,
}

impl<T: Precision> Program<T> {
    /// Plans `source` for ranges of these `sizes`.
    pub fn compile(source: &Source, sizes: &Sizes) -> Result<Self, ProgramError> {
        let mut lowering = Lowering::new(source, sizes)?;
        let outputs: Vec<Id> = source.outputs.iter().map(|expr| lowering.whole(expr)).collect();
        let unit = Weight { coefficient: 1.0, scalar: None };
        let terms = (source.terms.iter().rev())
            .map(|expr| (lowering.view(expr).node, sizes.count(expr.ranges())))
            .filter(|&(_, count)| count > 0)
            .map(|(node, count)| Term::repeated(&lowering.nodes, node, count, unit))
            .collect();
        let terms = terms::split(&mut lowering, terms, &outputs);
        let roots: Vec<Id> = terms.iter().flat_map(Term::reads).chain(outputs.clone()).collect();
        fold::fold(&mut lowering.nodes, &roots)?;
        let (terms, constant) = terms::finish(&mut lowering, &terms, &outputs);
        let plan = Plan { constant, ..lay_out(&lowering.nodes, &terms, &outputs, source) };
        Ok(Self::new(Arc::new(plan), true))
    }

    fn new(plan: Arc<Plan<T>>, threaded: bool) -> Self {
        let frames = |lanes: &Lanes| {
            let count = lanes.tiling.rows.div_ceil(lanes.tiling.lane_rows);
            (0..count).map(|_| Frame::new(lanes.capacity)).collect()
        };
        let lanes = plan.passes.iter().map(|pass| pass.lanes.as_ref().map_or(Vec::new(), frames));
        Self { frame: Frame::new(plan.capacity), lanes: lanes.collect(), plan, threaded }
    }

    /// Sets whether lanes go to the thread pool, which is pointless if the caller keeps it busy.
    pub fn set_threaded(&mut self, threaded: bool) {
        self.threaded = threaded;
    }

    /// The input of the next run.
    pub fn input(&self) -> &[T] {
        &self.frame.values[..self.plan.inputs]
    }

    /// The input of the next run, to change.
    pub fn input_mut(&mut self) -> &mut [T] {
        self.input_and_gradient().0
    }

    /// The gradient of the last run's objective. It is empty unless the source asked for it.
    pub fn gradient(&self) -> &[T] {
        &self.frame.adjoints[..self.plan.inputs.min(self.frame.adjoints.len())]
    }

    /// Both at once, for an optimiser that steps in place.
    pub fn input_and_gradient(&mut self) -> (&mut [T], &mut [T]) {
        let (inputs, slopes) = (self.plan.inputs, self.gradient().len());
        (&mut self.frame.values[..inputs], &mut self.frame.adjoints[..slopes])
    }

    /// An output of the last run, in row-major order.
    pub fn output(&self, index: usize) -> &[T] {
        let scene = Scene::whole(&self.plan.constants, Stream::default());
        scene.read(&self.plan.outputs[index], &self.frame.values)
    }

    /// Computes everything at the current input, with random numbers from `stream`. Returns the
    /// objective.
    pub fn run(&mut self, stream: Stream) -> f64 {
        self.frame.total = self.plan.constant;
        self.frame.adjoints.fill(T::ZERO);
        let is_immediate = |pass: &Pass| pass.last && pass.lanes.is_some();
        for stage in 0..self.lanes.len() {
            let both = is_immediate(&self.plan.passes[stage]);
            self.run_stage(stage, if both { Direction::Both } else { Direction::Forward }, stream);
        }
        for stage in (0..self.lanes.len()).rev() {
            let pass = &self.plan.passes[stage];
            if !is_immediate(pass) && pass.steps.iter().any(|step| !step.slopes.is_empty()) {
                self.run_stage(stage, Direction::Backward, stream);
            }
        }
        self.frame.total
    }

    fn run_stage(&mut self, stage: usize, direction: Direction, stream: Stream) {
        let (pass, frame) = (&self.plan.passes[stage], &mut self.frame);
        let scene = Scene::whole(&self.plan.constants, stream);
        let Some(lanes) = &pass.lanes else {
            let run =
                if direction == Direction::Forward { Frame::forward } else { Frame::backward };
            return run(frame, &pass.steps, &scene);
        };
        let (frames, tiling) = (&mut self.lanes[stage], lanes.tiling);
        let rows_of = |lane: usize| {
            let first = lane * tiling.lane_rows;
            (first, tiling.lane_rows.min(tiling.rows - first))
        };
        let (outside, adjoints) = (&*frame.values, &*frame.adjoints);
        let run = |(lane, own): (usize, &mut Frame<T>)| {
            let (first, rows) = rows_of(lane);
            run_lane(
                own,
                pass,
                lanes,
                direction,
                Scene { outside, first, rows, ..scene },
                adjoints,
            );
        };
        if self.threaded && frames.len() > 1 {
            frames.par_iter_mut().enumerate().for_each(run);
        } else {
            frames.iter_mut().enumerate().for_each(run);
        }
        for (lane, own) in frames.iter().enumerate() {
            let (first, rows) = rows_of(lane);
            if direction != Direction::Backward {
                frame.total += own.total;
                for (inner, outer) in &lanes.exports {
                    frame.values[outer.span(first, rows)]
                        .copy_from_slice(&own.values[inner.span(0, rows)]);
                }
            }
            for (inner, outer) in lanes.gradients.iter().filter(|_| direction != Direction::Forward)
            {
                let (sum, share) = (
                    &mut frame.adjoints[outer.span(first, rows)],
                    &own.adjoints[inner.span(0, rows)],
                );
                vectorize(
                    #[inline(always)]
                    || slice::add(sum, share),
                );
            }
        }
    }

    /// A line for each stage, with the ranges' names from `model`.
    pub fn describe(&self, model: &Model) -> Vec<String> {
        let describe = |(pass, frames): (&Pass, &Vec<Frame<T>>)| {
            let how = pass.lanes.as_ref().map_or(
                "whole arrays".to_owned(),
                |Lanes { tiling, .. }| {
                    let (range, lanes) = (model.range_name(tiling.range), frames.len());
                    format!(
                        "`{range}` in {lanes} × {} rows, fused in tiles of {}",
                        tiling.lane_rows, tiling.tile_rows
                    )
                },
            );
            let steps = pass.steps.iter().map(|step| match step.output {
                Output::Value(_) => step.function.name().to_owned(),
                Output::Term { .. } => format!("Σ {}", step.function.name()),
            });
            format!("{how}: {}", steps.collect::<Vec<_>>().join(", "))
        };
        self.plan.passes.iter().zip(&self.lanes).map(describe).collect()
    }
}

/// Runs the rows of `lane` tile by tile. `adjoints` are those of the program's own frame.
fn run_lane<T: Precision>(
    frame: &mut Frame<T>,
    pass: &Pass,
    lanes: &Lanes,
    direction: Direction,
    lane: Scene<T>,
    adjoints: &[T],
) {
    frame.total = 0.0;
    if direction != Direction::Forward {
        frame.adjoints[..lanes.tile_adjoints].fill(T::ZERO);
        for (inner, outer) in &lanes.seeds {
            frame.adjoints[inner.span(0, lane.rows)]
                .copy_from_slice(&adjoints[outer.span(lane.first, lane.rows)]);
        }
    }
    let tile_rows = lanes.tiling.tile_rows;
    for first_in_lane in (0..lane.rows).step_by(tile_rows) {
        let rows = tile_rows.min(lane.rows - first_in_lane);
        let tile = Scene { first: lane.first + first_in_lane, first_in_lane, rows, ..lane };
        if direction != Direction::Forward {
            frame.adjoints[lanes.tile_adjoints..].fill(T::ZERO);
        }
        // A lane of one tile still holds its values from the way forward.
        if direction != Direction::Backward || lane.rows > tile_rows {
            frame.forward(&pass.steps, &tile);
        }
        if direction != Direction::Forward {
            frame.backward(&pass.steps, &tile);
        }
    }
}

impl<T: Precision> Clone for Program<T> {
    fn clone(&self) -> Self {
        Self::new(self.plan.clone(), self.threaded)
    }
}
