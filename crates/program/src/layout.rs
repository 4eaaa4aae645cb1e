//! Gives every value and adjoint a fixed place, and turns nodes into steps.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use priory_graph::ops::Add;
use priory_graph::{Pointwise, Precision};

use crate::Source;
use crate::frame::{ADJOINT, CACHE_LINE, Capacity, Output, Place, Slot, Step};
use crate::nodes::{Id, Node, Operand, Work, uses};
use crate::stages::{self, Stage, Tiling};

/// All that is fixed about a program.
pub struct Plan<T> {
    pub constants: Vec<Arc<Vec<T>>>,
    pub passes: Vec<Pass>,
    pub capacity: Capacity,
    pub inputs: usize,
    pub outputs: Vec<Place>,
    /// The sum of the terms that depend on data alone.
    pub constant: f64,
}

/// A stage, ready to run.
pub struct Pass {
    pub steps: Vec<Step>,
    pub last: bool,
    pub lanes: Option<Lanes>,
}

/// How a tiled stage uses its lanes' frames. Each pair is a slot there and one in the program's.
pub struct Lanes {
    pub tiling: Tiling,
    pub capacity: Capacity,
    /// Values that later stages read.
    pub exports: Vec<(Slot, Slot)>,
    /// The adjoints of those values.
    pub seeds: Vec<(Slot, Slot)>,
    /// Gradients with respect to earlier stages' values.
    pub gradients: Vec<(Slot, Slot)>,
    /// Where the adjoints start that are cleared for each tile. Those before are a whole lane's.
    pub tile_adjoints: usize,
}

/// The slots of one frame.
#[derive(Default)]
struct Slots {
    values: HashMap<Id, Slot>,
    adjoints: HashMap<Id, Slot>,
    capacity: Capacity,
}

/// Takes room for `rows` rows of `slot` from the end of a buffer.
fn reserve<T>(end: &mut usize, slot: Slot, rows: usize) -> Slot {
    let (length, line) = (slot.fixed + rows * slot.width, CACHE_LINE / size_of::<T>());
    let offset = if length < line { *end } else { end.next_multiple_of(line) };
    *end = offset + length;
    Slot { offset, ..slot }
}

struct Layout<'a, T> {
    nodes: &'a [Node],
    uses: Vec<usize>,
    /// Whether a node's adjoint is needed.
    active: Vec<bool>,
    /// Whether a node is read outside its stage.
    shared: Vec<bool>,
    own: Slots,
    constants: Vec<Arc<Vec<T>>>,
    constant_of: HashMap<Id, usize>,
}

pub fn lay_out<T: Precision>(
    nodes: &[Node],
    terms: &[Id],
    outputs: &[Id],
    source: &Source,
) -> Plan<T> {
    let uses = uses(nodes, terms.iter().chain(outputs).copied());
    let live: Vec<bool> = uses.iter().map(|&uses| uses > 0).collect();
    let stages = stages::plan(nodes, &live, size_of::<T>(), !source.unfused);
    let adjoints = if source.gradient { source.inputs } else { 0 };
    let capacity = Capacity { values: source.inputs, adjoints, scratch: 0 };
    let mut layout = Layout {
        nodes,
        uses,
        active: active(nodes, if source.gradient { terms } else { &[] }),
        shared: shared(nodes, &stages, outputs),
        own: Slots { capacity, ..Slots::default() },
        constants: Vec::new(),
        constant_of: HashMap::new(),
    };
    (0..nodes.len()).filter(|&id| live[id]).for_each(|id| layout.place_leaf(id));
    let passes = stages.iter().map(|stage| layout.pass(stage)).collect();
    let whole = |&node: &Id| layout.place(Operand { node, per_item: false }, None);
    let outputs = outputs.iter().map(whole).collect();
    let Layout { constants, own: Slots { capacity, .. }, .. } = layout;
    Plan { constants, passes, capacity, inputs: source.inputs, outputs, constant: 0.0 }
}

/// What a node reads and is differentiable in.
fn smooth_reads(node: &Node) -> impl Iterator<Item = Id> {
    let is_smooth =
        |i| node.call().is_some_and(|c| i == c.operands.len() || c.function.is_differentiable(i));
    node.reads().enumerate().filter(move |&(i, _)| is_smooth(i)).map(|(_, operand)| operand.node)
}

/// The nodes on a differentiable path from the input to a term.
fn active(nodes: &[Node], terms: &[Id]) -> Vec<bool> {
    let mut varies = vec![false; nodes.len()];
    for (id, node) in nodes.iter().enumerate() {
        varies[id] =
            matches!(node.work, Work::Input(_)) || smooth_reads(node).any(|read| varies[read]);
    }
    let mut active = vec![false; nodes.len()];
    terms.iter().for_each(|&term| active[term] = varies[term]);
    for (id, node) in nodes.iter().enumerate().rev() {
        if active[id] {
            smooth_reads(node).for_each(|read| active[read] = varies[read]);
        }
    }
    active
}

fn shared(nodes: &[Node], stages: &[Stage], outputs: &[Id]) -> Vec<bool> {
    let mut stage_of = vec![usize::MAX; nodes.len()];
    let mut shared = vec![false; nodes.len()];
    outputs.iter().for_each(|&output| shared[output] = true);
    for (i, stage) in stages.iter().enumerate() {
        for &id in &stage.nodes {
            stage_of[id] = i;
            nodes[id].reads().for_each(|read| shared[read.node] |= stage_of[read.node] != i);
        }
    }
    shared
}

impl<T: Precision> Layout<'_, T> {
    fn whole(&self, id: Id) -> Slot {
        Slot { fixed: self.nodes[id].count(), ..Slot::default() }
    }

    /// `slot`, which holds all of a node, as it is read by rows.
    fn by_rows(&self, id: Id, slot: Slot) -> Slot {
        let width = self.nodes[id].shape[1..].iter().product();
        Slot { offset: slot.offset, stride: width, fixed: 0, width }
    }

    fn place_leaf(&mut self, id: Id) {
        match &self.nodes[id].work {
            Work::Constant(values) => {
                let recast =
                    |bits: &f64| T::from_position(priory_graph::Real::to_position(*bits) as u32);
                self.constant_of.insert(id, self.constants.len());
                self.constants.push(match self.nodes[id].positions {
                    true => Arc::new(values.iter().map(recast).collect()),
                    false => T::share(values.clone()),
                });
            }
            &Work::Input(offset) => {
                let slot = Slot { offset, ..self.whole(id) };
                self.own.values.insert(id, slot);
                self.own.adjoints.insert(id, slot);
            }
            Work::Call(_) => {}
        }
    }

    /// The operands of sums whose adjoint can simply be that of the sum, each with its sum.
    fn aliases(&self, stage: &Stage) -> BTreeMap<Id, Id> {
        let sums = stage.nodes.iter().filter(|&&id| {
            let node = &self.nodes[id];
            self.active[id] && !node.is_term() && node.call_of::<Pointwise<Add, 2>>().is_some()
        });
        sums.flat_map(|&sum| self.nodes[sum].reads().map(move |operand| (operand.node, sum)))
            .filter(|&(id, sum)| {
                let is_private = self.uses[id] == 1 && !self.shared[id];
                is_private && self.active[id] && self.nodes[id].shape == self.nodes[sum].shape
            })
            .collect()
    }

    fn pass(&mut self, stage: &Stage) -> Pass {
        let aliases = self.aliases(stage);
        let stored = || stage.nodes.iter().copied().filter(|&id| !self.nodes[id].is_term());
        for id in stored().filter(|&id| stage.tiling.is_none() || self.shared[id]) {
            let (whole, own) = (self.whole(id), &mut self.own);
            own.values.insert(id, reserve::<T>(&mut own.capacity.values, whole, 0));
            if self.active[id] && !aliases.contains_key(&id) {
                own.adjoints.insert(id, reserve::<T>(&mut own.capacity.adjoints, whole, 0));
            }
        }
        let mut lane = stage.tiling.map(|tiling| self.lanes(stage, tiling, &aliases));
        let frame = lane.as_mut().map_or(&mut self.own, |(_, slots)| slots);
        let rows = |rows: usize| stage.tiling.map_or(rows, |t| rows / t.rows * t.tile_rows);
        for (&id, sum) in aliases.iter().rev() {
            frame.adjoints.insert(id, frame.adjoints[sum]);
        }
        for node in stage.nodes.iter().map(|&id| &self.nodes[id]) {
            let scratch = node.call().map(|c| c.function.scratch(rows(node.items()), &c.shapes));
            frame.capacity.scratch = frame.capacity.scratch.max(scratch.unwrap_or(0));
        }
        let frame = lane.as_ref().map(|(lanes, slots)| (lanes.tiling.rows, slots));
        let steps = stage.nodes.iter().filter_map(|&id| self.step(id, frame, &aliases)).collect();
        let lanes = lane.map(|(lanes, slots)| Lanes { capacity: slots.capacity, ..lanes });
        Pass { steps, last: stage.last, lanes }
    }

    fn lanes(&self, stage: &Stage, tiling: Tiling, aliases: &BTreeMap<Id, Id>) -> (Lanes, Slots) {
        let Slots { mut values, mut adjoints, mut capacity } = Slots::default();
        let (mut exports, mut seeds, mut gradients) = (Vec::new(), Vec::new(), Vec::new());
        let reads = stage.nodes.iter().flat_map(|&id| self.nodes[id].reads());
        for Operand { node: id, per_item } in reads {
            if self.active[id] && stage.nodes.binary_search(&id).is_err() {
                let outside = self.own.adjoints[&id];
                let outside = if per_item { self.by_rows(id, outside) } else { outside };
                adjoints.entry(self.key(id, per_item)).or_insert_with(|| {
                    let slot = reserve::<T>(&mut capacity.adjoints, outside, tiling.lane_rows);
                    gradients.push((slot, outside));
                    slot
                });
            }
        }
        let stored = || stage.nodes.iter().copied().filter(|&id| !self.nodes[id].is_term());
        let in_tile = |id| Slot { stride: 0, ..self.by_rows(id, Slot::default()) };
        for id in stored() {
            if !self.shared[id] {
                values
                    .insert(id, reserve::<T>(&mut capacity.values, in_tile(id), tiling.tile_rows));
                continue;
            }
            let outside = self.by_rows(id, self.own.values[&id]);
            values.insert(id, reserve::<T>(&mut capacity.values, outside, tiling.lane_rows));
            exports.push((values[&id], outside));
            if self.active[id] {
                let outside = self.by_rows(id, self.own.adjoints[&id]);
                adjoints
                    .insert(id, reserve::<T>(&mut capacity.adjoints, outside, tiling.lane_rows));
                seeds.push((adjoints[&id], outside));
            }
        }
        let tile_adjoints = capacity.adjoints;
        for id in
            stored().filter(|id| self.active[*id] && !self.shared[*id] && !aliases.contains_key(id))
        {
            adjoints
                .insert(id, reserve::<T>(&mut capacity.adjoints, in_tile(id), tiling.tile_rows));
        }
        let lanes = Lanes { tiling, capacity, exports, seeds, gradients, tile_adjoints };
        (lanes, Slots { values, adjoints, capacity })
    }

    /// A lane keeps apart the gradients of one node read by rows and read whole.
    fn key(&self, id: Id, per_item: bool) -> Id {
        if per_item { id } else { id + self.nodes.len() }
    }

    fn place(&self, Operand { node: id, per_item }: Operand, lane: Option<&Slots>) -> Place {
        let seen = |slot| if lane.is_some() && per_item { self.by_rows(id, slot) } else { slot };
        match (self.constant_of.get(&id), lane) {
            (Some(&constant), _) => Place::Constant(constant, seen(self.whole(id))),
            (None, None) => Place::Own(self.own.values[&id]),
            (None, Some(lane)) => match lane.values.get(&id) {
                Some(&slot) => Place::Own(slot),
                None => Place::Outside(seen(self.own.values[&id])),
            },
        }
    }

    /// `lane` has the number of rows and the slots of a tiled stage.
    fn step(
        &self,
        id: Id,
        lane: Option<(usize, &Slots)>,
        aliases: &BTreeMap<Id, Id>,
    ) -> Option<Step> {
        let node = &self.nodes[id];
        let call = node.call().filter(|_| node.count() > 0)?;
        let (rows, lane) = (lane.map_or(1, |(rows, _)| rows), lane.map(|(_, slots)| slots));
        let frame = lane.unwrap_or(&self.own);
        let slope = |Operand { node: read, per_item }| {
            let wanted = self.active[id] && self.active[read] && !aliases.contains_key(&read);
            wanted.then(|| frame.adjoints[&self.key(read, per_item || lane.is_none())])
        };
        let mut slopes: Vec<(usize, Slot)> = (call.operands.iter().enumerate())
            .filter(|&(i, operand)| {
                call.function.is_differentiable(i) && self.nodes[operand.node].count() > 0
            })
            .filter_map(|(i, &operand)| Some((i, slope(operand)?)))
            .collect();
        let output = match call.weight {
            None => {
                if !slopes.is_empty() {
                    slopes.push((ADJOINT, frame.adjoints[&id]));
                }
                Output::Value(frame.values[&id])
            }
            Some(weight) => {
                let scalar = weight.scalar.map(|node| Operand { node, per_item: false });
                Output::Term {
                    coefficient: weight.coefficient,
                    scalar: scalar.map(|scalar| self.place(scalar, lane)),
                    scalar_slope: scalar.and_then(slope),
                }
            }
        };
        slopes.sort_by_key(|(_, slot)| slot.offset);
        Some(Step {
            function: call.function.clone(),
            shapes: call.shapes.clone(),
            items_per_row: node.items() / rows,
            operands: call.operands.iter().map(|&operand| self.place(operand, lane)).collect(),
            slopes,
            output,
        })
    }
}
