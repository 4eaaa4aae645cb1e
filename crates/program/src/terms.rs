//! Splits the objective into terms, each the weighted sum of one operation.
//!
//! Such a term needs no stored result and no stored adjoint, and its value and its gradient can
//! share their work.

use std::sync::Arc;

use priory_graph::Pointwise;
use priory_graph::ops::{Add, Identity, Mul, Neg, Sub};
use priory_numerics::slice;

use crate::expand::Expand;
use crate::lower::Lowering;
use crate::nodes::{Id, Node, Weight, Work, uses};

/// `weight` times the sum of a node's elements.
#[derive(Clone, Copy)]
pub struct Term {
    pub node: Id,
    pub weight: Weight,
}

impl Term {
    pub fn reads(&self) -> impl Iterator<Item = Id> + use<> {
        [self.node].into_iter().chain(self.weight.scalar)
    }

    /// The share of `node`, which stands repeated for `repeats` elements in all.
    pub fn repeated(nodes: &[Node], node: Id, repeats: usize, weight: Weight) -> Self {
        let coefficient = weight.coefficient * repeats as f64 / nodes[node].count() as f64;
        Self { node, weight: Weight { coefficient, ..weight } }
    }
}

/// Pushes sums through additions and scalar factors that nothing else needs.
pub fn split(lowering: &mut Lowering, mut pending: Vec<Term>, outputs: &[Id]) -> Vec<Term> {
    let uses = uses(&lowering.nodes, pending.iter().map(|term| term.node).chain(outputs.to_vec()));
    let mut terms = Vec::new();
    while let Some(term @ Term { node, weight }) = pending.pop() {
        let count = lowering.nodes[node].count();
        let Some(call) = lowering.nodes[node].call().filter(|_| uses[node] == 1).cloned() else {
            terms.push(term);
            continue;
        };
        let negated = Weight { coefficient: -weight.coefficient, ..weight };
        let function = &call.function;
        let scalar = call.operands.iter().position(|operand| !operand.per_item);
        let shares = match scalar {
            _ if function.is::<Pointwise<Add, 2>>() => vec![(0, weight), (1, weight)],
            _ if function.is::<Pointwise<Sub, 2>>() => vec![(0, weight), (1, negated)],
            _ if function.is::<Pointwise<Neg, 1>>() => vec![(0, negated)],
            _ if function.is::<Expand>() => vec![(0, weight)],
            Some(i) if function.is::<Pointwise<Mul, 2>>() => {
                vec![(1 - i, scaled(lowering, weight, call.operands[i].node))]
            }
            _ => Vec::new(),
        };
        if shares.is_empty() {
            terms.push(term);
        }
        let share = |(i, weight): (usize, _)| {
            Term::repeated(&lowering.nodes, call.operands[i].node, count, weight)
        };
        pending.extend(shares.into_iter().map(share));
    }
    terms
}

fn scaled(lowering: &mut Lowering, weight: Weight, by: Id) -> Weight {
    let scalar = weight.scalar.map_or(by, |scalar| {
        lowering.call(lowering.pointwise(Arc::new(Pointwise(Mul)), &[scalar, by]), &[])
    });
    Weight { scalar: Some(scalar), ..weight }
}

/// Makes a node of each term that is not constant, once constants are folded. Returns those nodes
/// and the sum of the rest.
pub fn finish(lowering: &mut Lowering, terms: &[Term], outputs: &[Id]) -> (Vec<Id>, f64) {
    let uses = uses(&lowering.nodes, terms.iter().flat_map(Term::reads).chain(outputs.to_vec()));
    let (mut nodes, mut constant) = (Vec::new(), 0.0);
    for term in terms {
        let (mut coefficient, mut varying) = (term.weight.coefficient, Vec::new());
        for node in term.reads() {
            match &lowering.nodes[node].work {
                Work::Constant(values) => coefficient *= slice::sum(values),
                _ => varying.push(node),
            }
        }
        let Some(&node) = varying.first() else {
            constant += coefficient;
            continue;
        };
        let own =
            lowering.nodes[node].call().filter(|call| call.function.has_total() && uses[node] == 1);
        let copied = || lowering.pointwise(Arc::new(Pointwise(Identity)), &[node]);
        let mut call = own.cloned().unwrap_or_else(copied);
        call.weight = Some(Weight { coefficient, scalar: varying.get(1).copied() });
        nodes.push(lowering.push(Work::Call(call), &lowering.nodes[node].ranges.clone()));
    }
    (nodes, constant)
}
