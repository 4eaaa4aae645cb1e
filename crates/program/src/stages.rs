//! Groups nodes into stages, and cuts a stage's rows into lanes and tiles.
//!
//! Nothing here looks at the number of threads, which is why that number changes no bit.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use priory_graph::Range;
use priory_graph::ops::Gather;

use crate::nodes::{Id, Node};

/// A tile aims to fit the first-level cache, or failing that the second.
const NEAR_BYTES: usize = 24 << 10;
const FAR_BYTES: usize = 256 << 10;
/// With fewer rows than this, calling the operations costs a good share of running them.
const ENOUGH_ROWS: usize = 256;
/// With fewer rows than this, a matrix product is bound by reading its shared operand.
const PRODUCT_ROWS: usize = 64;
/// How many elements a lane must touch to be worth handing to a thread.
const LANE_WORK: usize = 100_000;
const MAX_LANES: usize = 64;
/// Tiles start on cache lines.
const ROW_MULTIPLE: usize = 16;

/// Nodes that run together.
pub struct Stage {
    pub nodes: Vec<Id>,
    /// Whether no later stage reads it, so that its backward pass can follow its forward pass at
    /// once.
    pub last: bool,
    /// Without one, the nodes run on whole arrays.
    pub tiling: Option<Tiling>,
}

#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub range: Range,
    pub rows: usize,
    /// A lane is a run of tiles with its own accumulators. It is the unit of work for a thread.
    pub lane_rows: usize,
    pub tile_rows: usize,
}

/// The range along which a node can be computed a few rows at a time.
fn rows_of(node: &Node) -> Option<Range> {
    node.call().filter(|call| call.outer > 0).map(|_| node.ranges[0])
}

/// The stages of the calls among the `live` nodes, in the order of the forward pass.
pub fn plan(nodes: &[Node], live: &[bool], element_bytes: usize, fuse: bool) -> Vec<Stage> {
    // A node's depth is the number of stage boundaries on its longest way to a root.
    let mut depths = vec![0_usize; nodes.len()];
    let mut groups: BTreeMap<_, Vec<Id>> = BTreeMap::new();
    for (id, node) in nodes.iter().enumerate().rev() {
        if !live[id] || node.call().is_none() {
            continue;
        }
        let rows = rows_of(node);
        for operand in node.reads() {
            let together =
                rows_of(&nodes[operand.node]) == rows && (operand.per_item || rows.is_none());
            depths[operand.node] = depths[operand.node].max(depths[id] + usize::from(!together));
        }
        groups.entry((Reverse(depths[id]), rows)).or_default().push(id);
    }
    let mut stages: Vec<Stage> = Vec::new();
    for ((Reverse(depth), rows), mut members) in groups {
        members.reverse();
        let last = depth == 0;
        let tiling =
            rows.filter(|_| fuse).and_then(|range| tile(nodes, &members, range, element_bytes));
        // Tiles of an earlier stage are computed again on the way back, which only threads repay.
        let tiling = tiling.filter(|tiling| last || tiling.lane_rows < tiling.rows);
        match stages.last_mut() {
            Some(before) if before.tiling.is_none() && tiling.is_none() => {
                before.nodes.append(&mut members);
            }
            _ => stages.push(Stage { nodes: members, last, tiling }),
        }
    }
    stages
}

fn tile(nodes: &[Node], members: &[Id], range: Range, element_bytes: usize) -> Option<Tiling> {
    let rows = nodes[members[0]].shape[0];
    let (mut work, mut by_rows, mut shared) = (0, 0, 0);
    for (node, call) in members.iter().filter_map(|&id| Some((&nodes[id], nodes[id].call()?))) {
        let touched = &call.shapes[usize::from(call.function.is::<Gather>())..];
        work += node.items()
            * touched.iter().map(|shape| shape.iter().product::<usize>()).sum::<usize>();
        by_rows += if node.is_term() { 0 } else { 2 * node.count() };
        for operand in
            call.operands.iter().filter(|operand| members.binary_search(&operand.node).is_err())
        {
            *if operand.per_item { &mut by_rows } else { &mut shared } +=
                nodes[operand.node].count();
        }
    }
    let row_bytes = (by_rows * element_bytes).div_ceil(rows.max(1)).max(1);
    let least = if shared * element_bytes > NEAR_BYTES { PRODUCT_ROWS } else { 1 };
    let wanted = (NEAR_BYTES / row_bytes).max((FAR_BYTES / row_bytes).clamp(least, ENOUGH_ROWS));
    // Each lane clears and merges its own copy of the shared gradients.
    let lanes = (work / LANE_WORK.max(32 * shared)).min((rows / wanted).max(2)).clamp(1, MAX_LANES);
    let even_share = |rows: usize, parts: usize| match rows.div_ceil(parts.max(1)) {
        few if few < ROW_MULTIPLE => few,
        many => many.next_multiple_of(ROW_MULTIPLE),
    };
    let lane_rows = even_share(rows, 1 << lanes.ilog2());
    let tile_rows = even_share(lane_rows, lane_rows.div_ceil(wanted));
    (tile_rows < rows).then_some(Tiling { range, rows, lane_rows, tile_rows })
}
