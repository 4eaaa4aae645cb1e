//! Visiting and rewriting expressions without recursion, so that their depth is no limit.

use std::collections::{HashMap, HashSet};

use crate::{Expr, Kind, Var};

/// Each distinct expression under `roots`, after its operands. Those for which `enter` is false
/// are left out, along with whatever is only reached through them.
pub fn post_order<'a>(
    roots: impl IntoIterator<Item = &'a Expr>,
    mut enter: impl FnMut(&Expr) -> bool,
) -> Vec<&'a Expr> {
    let mut pending: Vec<_> = roots.into_iter().map(|root| (root, false)).collect();
    pending.reverse();
    let (mut seen, mut order) = (HashSet::new(), Vec::new());
    while let Some((expr, entered)) = pending.pop() {
        if entered {
            order.push(expr);
        } else if seen.insert(expr.id()) && enter(expr) {
            pending.push((expr, true));
            pending.extend(expr.operands().iter().rev().map(|operand| (operand, false)));
        }
    }
    order
}

impl Expr {
    /// The variables that it mentions, each once.
    pub fn variables(&self) -> Vec<Var> {
        variables_in([self], |_| true)
    }
}

pub(crate) fn variables_in<'a>(
    roots: impl IntoIterator<Item = &'a Expr>,
    enter: impl FnMut(&Expr) -> bool,
) -> Vec<Var> {
    let mut seen = HashSet::new();
    (post_order(roots, enter).into_iter())
        .filter_map(|expr| if let Kind::Variable(var) = expr.kind() { Some(*var) } else { None })
        .filter(|&var| seen.insert(var))
        .collect()
}

/// Replaces parts of expressions. What the originals share, the results share.
#[derive(Clone, Default)]
pub struct Rewriter {
    /// By identity: each original, kept alive so that its identity stays its own, and its result.
    done: HashMap<usize, (Expr, Expr)>,
}

impl Rewriter {
    /// `root`, with each part for which `replace` gives a value of the same ranges replaced by it.
    pub fn rewrite(&mut self, root: &Expr, mut replace: impl FnMut(&Expr) -> Option<Expr>) -> Expr {
        let enter = |expr: &Expr| {
            if self.done.contains_key(&expr.id()) {
                return false;
            }
            let Some(replacement) = replace(expr) else { return true };
            self.done.insert(expr.id(), (expr.clone(), replacement));
            false
        };
        for expr in post_order([root], enter) {
            let operands: Vec<Expr> =
                expr.operands().iter().map(|operand| self.done[&operand.id()].1.clone()).collect();
            let unchanged = operands.iter().map(Expr::id).eq(expr.operands().iter().map(Expr::id));
            let result = if unchanged { expr.clone() } else { expr.with_operands(operands) };
            self.done.insert(expr.id(), (expr.clone(), result));
        }
        self.done[&root.id()].1.clone()
    }
}
