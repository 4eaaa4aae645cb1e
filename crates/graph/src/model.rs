//! The graph of variables and factors, and the questions that can be asked of it.

use std::collections::HashMap;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Expr, Law, Range, Role, Support, Var, Variable};

/// A probabilistic model: a directed graph from variables, through factors, to variables.
///
/// Its [`Display`](std::fmt::Display) form is text that parses back to the same model.
///
/// ```
/// use priory_graph::{Model, Support};
///
/// let mut model = Model::new();
/// let row = model.range("row")?;
/// let x = model.data("x", [row])?;
/// let slope = model.param("slope", [], Support::Positive)?;
/// let line = model.define("line", 1 + slope * x)?;
/// assert_eq!(model.predecessors(line), [slope, x]);
/// assert_eq!(model.to_string(), "data x[row]\nparam slope: positive\nline = 1 + slope * x\n");
/// # Ok::<(), priory_graph::ModelError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(crate) ranges: Vec<Declared>,
    /// Nodes are in the order of their statements.
    pub(crate) graph: DiGraph<Node, ()>,
    pub(crate) nodes: HashMap<Var, NodeIndex>,
    pub(crate) names: HashMap<String, Var>,
}

#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub range: Range,
    pub name: String,
    pub size: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Variable(Variable),
    Factor(Factor),
}

/// A statement that ties variables together.
#[derive(Clone, Debug)]
pub enum Factor {
    /// `variable ~ law`, with the law [aligned](Law::aligned) to the variable.
    Distribution(Var, Law),
    /// `variable = expression`: a definition or, if the variable is data, an observed comparison.
    Definition(Var, Expr),
    /// `observe comparison`.
    Condition(Expr),
    /// `factor expression`, which is added to the log density.
    Potential(Expr),
}

impl Factor {
    /// The variable on its left.
    pub fn variable(&self) -> Option<Var> {
        match self {
            Self::Distribution(var, _) | Self::Definition(var, _) => Some(*var),
            Self::Condition(_) | Self::Potential(_) => None,
        }
    }

    /// The expressions on its right.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Distribution(_, law) => law.exprs().collect(),
            Self::Definition(_, expr) | Self::Condition(expr) | Self::Potential(expr) => vec![expr],
        }
    }

    /// The variables on its right, each once.
    pub fn inputs(&self) -> Vec<Var> {
        crate::walk::variables_in(self.exprs(), |_| true)
    }
}

impl Model {
    /// An empty model.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every named range, in the order of declaration.
    pub fn ranges(&self) -> impl Iterator<Item = Range> {
        self.ranges.iter().map(|declared| declared.range)
    }

    pub(crate) fn declared(&self, range: Range) -> Option<&Declared> {
        // Identities grow with each declaration.
        let place = self.ranges.binary_search_by_key(&range, |declared| declared.range);
        place.ok().map(|place| &self.ranges[place])
    }

    /// The range of this name.
    pub fn find_range(&self, name: &str) -> Option<Range> {
        self.ranges.iter().find(|declared| declared.name == name).map(|declared| declared.range)
    }

    /// The name of `range`.
    pub fn range_name(&self, range: Range) -> String {
        match (self.declared(range), range.length()) {
            (Some(declared), _) => declared.name.clone(),
            (None, Some(length)) => format!("list of {length}"),
            (None, None) => "?".to_owned(),
        }
    }

    /// The size of `range`, unless the data set it.
    pub fn fixed_size(&self, range: Range) -> Option<usize> {
        range.length().or_else(|| self.declared(range)?.size)
    }

    /// The ranges whose elements are the rows of the data, which new data replace.
    ///
    /// They are the first axes of observations and of indices, except those that have a fixed size
    /// or that an index points into. A model with neither takes the first axes of all its data.
    pub fn row_ranges(&self) -> Vec<Range> {
        let data = || self.variables().filter(|v| matches!(v.role, Role::Data(_))).map(|v| v.var);
        let targets: Vec<Range> = data().filter_map(|var| var.meaning().target()).collect();
        let rows_of = |var: Var| {
            let event = self.law(var).map_or(0, |law| law.distribution.event_rank());
            var.ranges().first().copied().filter(|_| var.ranges().len() > event)
        };
        let telling = |var: &Var| self.is_observed(*var) || var.meaning().target().is_some();
        let any_telling = data().any(|var| telling(&var));
        let first: Vec<Range> =
            data().filter(|var| !any_telling || telling(var)).filter_map(rows_of).collect();
        let renewed = |range: &Range| self.fixed_size(*range).is_none() && !targets.contains(range);
        self.ranges().filter(|range| first.contains(range) && renewed(range)).collect()
    }

    /// Every variable, in the order of declaration.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        (self.graph.node_weights())
            .filter_map(|node| if let Node::Variable(v) = node { Some(v) } else { None })
    }

    /// Every factor, in the order of declaration.
    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        (self.graph.node_weights())
            .filter_map(|node| if let Node::Factor(f) = node { Some(f) } else { None })
    }

    /// Every variable, each after all that it depends on.
    pub fn ancestral_order(&self) -> Vec<Var> {
        let order = toposort(&self.graph, None).expect("statements refuse cycles");
        order.into_iter().filter_map(|node| self.var_at(node)).collect()
    }

    /// The variable of this name.
    pub fn find(&self, name: &str) -> Option<Var> {
        self.names.get(name).copied()
    }

    /// What the model knows of `var`, unless it belongs to another model.
    pub fn variable(&self, var: Var) -> Option<&Variable> {
        let node = &self.graph[*self.nodes.get(&var)?];
        if let Node::Variable(variable) = node { Some(variable) } else { None }
    }

    /// The name of `var`.
    pub fn name(&self, var: Var) -> &str {
        self.variable(var).map_or("?", |variable| &variable.name)
    }

    /// The factor that has `var` on its left.
    pub fn factor_of(&self, var: Var) -> Option<&Factor> {
        self.factors_beside(var, Incoming).next()
    }

    /// The factors that have `var` on their right, other than its own.
    pub fn readers(&self, var: Var) -> impl Iterator<Item = &Factor> {
        self.factors_beside(var, Outgoing)
    }

    /// The law of `var`, if it is random or observed.
    pub fn law(&self, var: Var) -> Option<&Law> {
        if let Factor::Distribution(_, law) = self.factor_of(var)? { Some(law) } else { None }
    }

    /// Whether `var` is data.
    pub fn is_data(&self, var: Var) -> bool {
        self.variable(var).is_some_and(|variable| matches!(variable.role, Role::Data(_)))
    }

    /// Whether `var` is data that the model explains.
    pub fn is_observed(&self, var: Var) -> bool {
        self.is_data(var) && self.factor_of(var).is_some()
    }

    /// Whether `var` has a distribution and is not data.
    pub fn is_latent(&self, var: Var) -> bool {
        !self.is_data(var) && self.law(var).is_some()
    }

    /// Whether `var` is a point estimate.
    pub fn is_param(&self, var: Var) -> bool {
        let declared = self.variable(var).is_some_and(|v| matches!(v.role, Role::Param { .. }));
        declared && self.law(var).is_none()
    }

    /// Where an observation's values lie, before any constraint.
    pub fn observed_support(&self, var: Var) -> Option<Support> {
        match self.factor_of(var).filter(|_| self.is_data(var))? {
            Factor::Distribution(_, law) => Some(law.support()),
            _ => Some(Support::Binary),
        }
    }

    /// The variables that `var` depends on directly, in the order in which they are mentioned.
    pub fn predecessors(&self, var: Var) -> Vec<Var> {
        self.factor_of(var).map(Factor::inputs).unwrap_or_default()
    }

    /// The variables that depend directly on `var`, in the order of their factors.
    pub fn successors(&self, var: Var) -> Vec<Var> {
        let mut successors: Vec<Var> = self.readers(var).filter_map(Factor::variable).collect();
        successors.reverse();
        successors
    }

    fn var_at(&self, node: NodeIndex) -> Option<Var> {
        if let Node::Variable(variable) = &self.graph[node] { Some(variable.var) } else { None }
    }

    fn factors_beside(&self, var: Var, side: Direction) -> impl Iterator<Item = &Factor> {
        (self.nodes.get(&var).into_iter())
            .flat_map(move |&node| self.graph.neighbors_directed(node, side))
            .filter_map(|node| if let Node::Factor(f) = &self.graph[node] { Some(f) } else { None })
    }
}
