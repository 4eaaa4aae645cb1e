//! Computes, once and in double precision, what depends on data alone.

use std::sync::Arc;

use priory_graph::ops::Gather;
use priory_graph::{Precision, Real, Stream, Tile};

use crate::ProgramError;
use crate::expand::Expand;
use crate::nodes::{Call, Id, Node, Work, uses};

/// Turns into constants all the nodes under `roots` that can be.
pub fn fold(nodes: &mut [Node], roots: &[Id]) -> Result<(), ProgramError> {
    let mut readers = uses(nodes, roots.iter().copied());
    let mut values: Vec<Option<Arc<Vec<f64>>>> = vec![None; nodes.len()];
    for id in 0..nodes.len() {
        let call = match &nodes[id].work {
            Work::Constant(constant) => {
                values[id] = Some(constant.clone());
                continue;
            }
            Work::Call(call) if readers[id] > 0 => call,
            _ => continue,
        };
        if call.function.is::<Gather>() {
            check_positions(nodes, call, values[call.operands[1].node].as_deref())?;
        }
        let operands =
            call.operands.iter().map(|operand| Some(&values[operand.node].as_ref()?[..]));
        let Some(operands) = operands.collect::<Option<Vec<_>>>() else { continue };
        if call.function.is_random() {
            continue;
        }
        values[id] = Some(Arc::new(compute(&nodes[id], call, &operands)));
        // Repeating a tile when it is needed is cheaper than reading a repeated array from memory.
        if call.function.is::<Expand>() && nodes[id].count() > nodes[call.operands[0].node].count()
        {
            continue;
        }
        for operand in &call.operands {
            readers[operand.node] -= 1;
            if readers[operand.node] == 0 {
                values[operand.node] = None;
            }
        }
    }
    for (id, value) in values.into_iter().enumerate() {
        let repeats = |call: &Call| nodes[id].count() > nodes[call.operands[0].node].count();
        if let Some(value) = value.filter(|_| !nodes[id].call_of::<Expand>().is_some_and(repeats)) {
            nodes[id].work = Work::Constant(value);
        }
    }
    Ok(())
}

fn compute(node: &Node, call: &Call, operands: &[&[f64]]) -> Vec<f64> {
    let (items, shapes) = (node.items(), &call.shapes[..]);
    let mut result = vec![0.0; node.count()];
    if !result.is_empty() {
        let tile = Tile { items, first: 0, operands, shapes, stream: Stream::default() };
        let mut scratch = vec![0.0; call.function.scratch(items, shapes)];
        f64::op(&*call.function).forward(&tile, &mut result, &mut scratch);
    }
    result
}

fn check_positions(
    nodes: &[Node],
    gather: &Call,
    positions: Option<&Vec<f64>>,
) -> Result<(), ProgramError> {
    let source = &nodes[gather.operands[0].node];
    let picked = source.shape.len() - gather.shapes[2].len();
    let size: usize = source.shape[..picked].iter().product();
    if positions.into_iter().flatten().any(|position| position.to_position() >= size) {
        return Err(ProgramError::Index(source.ranges[0], source.shape[0]));
    }
    Ok(())
}
