//! The form that the passes share: a list of nodes, each after its operands.

use std::sync::Arc;

use priory_graph::{AnyFunction, Function, Range};

pub type Id = usize;

#[derive(Clone)]
pub struct Node {
    pub work: Work,
    pub ranges: Vec<Range>,
    pub shape: Vec<usize>,
    /// Whether it holds positions as bits, which must not be converted as numbers.
    pub positions: bool,
}

#[derive(Clone)]
pub enum Work {
    Constant(Arc<Vec<f64>>),
    Input(usize),
    Call(Call),
}

#[derive(Clone)]
pub struct Call {
    pub function: Arc<dyn AnyFunction>,
    pub operands: Vec<Operand>,
    /// The shape of one item of each operand, and of the result.
    pub shapes: Vec<Vec<usize>>,
    /// How many first axes of the node count its items.
    pub outer: usize,
    /// If set, the node is never stored: its sum, so weighted, is a term of the objective.
    pub weight: Option<Weight>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand {
    pub node: Id,
    /// Whether it has an item for each of the result's, rather than one for all.
    pub per_item: bool,
}

/// A number, times a scalar node if there is one.
#[derive(Clone, Copy)]
pub struct Weight {
    pub coefficient: f64,
    pub scalar: Option<Id>,
}

impl Node {
    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn call(&self) -> Option<&Call> {
        if let Work::Call(call) = &self.work { Some(call) } else { None }
    }

    /// Its call, if that is of an `F`.
    pub fn call_of<F: Function>(&self) -> Option<&Call> {
        self.call().filter(|call| call.function.is::<F>())
    }

    pub fn items(&self) -> usize {
        self.shape[..self.call().map_or(0, |call| call.outer)].iter().product()
    }

    pub fn is_term(&self) -> bool {
        self.call().is_some_and(|call| call.weight.is_some())
    }

    /// Everything that it reads: its operands, then the scalar of its weight.
    pub fn reads(&self) -> impl Iterator<Item = Operand> {
        self.call().into_iter().flat_map(|call| {
            let scalar = call.weight.and_then(|weight| weight.scalar);
            call.operands
                .iter()
                .copied()
                .chain(scalar.map(|node| Operand { node, per_item: false }))
        })
    }
}

/// How often each node is a root, or is read by a node that a root needs.
pub fn uses(nodes: &[Node], roots: impl IntoIterator<Item = Id>) -> Vec<usize> {
    let mut uses = vec![0; nodes.len()];
    roots.into_iter().for_each(|root| uses[root] += 1);
    for (id, node) in nodes.iter().enumerate().rev() {
        if uses[id] > 0 {
            node.reads().for_each(|operand| uses[operand.node] += 1);
        }
    }
    uses
}
