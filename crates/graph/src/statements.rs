//! The calls that build a model. Each checks its statement, and changes nothing if it fails.

use petgraph::algo::has_path_connecting;

use crate::model::{Declared, Node};
use crate::walk::variables_in;
use crate::{
    Expr, Factor, Kind, Law, MAX_RANK, Meaning, Model, ModelError, Range, Role, ShapeError, Source,
    Support, Var, Variable, post_order,
};

/// The deepest expression that a statement may hold, and the one with the most nodes.
const MAX_EXTENT: (u32, u32) = (2_000, 1_000_000);

type Result<T> = std::result::Result<T, ModelError>;

impl Model {
    /// `data x[name]`: declares a range that the data will size.
    pub fn range(&mut self, name: &str) -> Result<Range> {
        self.declare_range(name, None)
    }

    /// `range name = size`.
    pub fn fixed_range(&mut self, name: &str, size: usize) -> Result<Range> {
        self.declare_range(name, Some(size))
    }

    /// `data name[ranges]`: an input of numbers.
    pub fn data(&mut self, name: &str, ranges: impl AsRef<[Range]>) -> Result<Var> {
        self.declare(name, ranges.as_ref(), Meaning::Measurement, Role::Data(Source::default()))
    }

    /// `data name[ranges] in target`: an input of labels, which make up the range `target`.
    pub fn labels(
        &mut self,
        name: &str,
        ranges: impl AsRef<[Range]>,
        target: Range,
    ) -> Result<Var> {
        self.declare(name, ranges.as_ref(), Meaning::Label(target), Role::Data(Source::default()))
    }

    /// `data name[ranges] in target base 1`: an input of positions in `target`.
    pub fn positions(
        &mut self,
        name: &str,
        ranges: impl AsRef<[Range]>,
        target: Range,
        base: u32,
    ) -> Result<Var> {
        if base > 1 {
            return Err(ModelError::misuse(name, "must count from base 0 or base 1"));
        }
        let meaning = Meaning::Position(target, base);
        self.declare(name, ranges.as_ref(), meaning, Role::Data(Source::default()))
    }

    /// `from "a", "b"`: names the columns or keys that hold `data`.
    pub fn read_from(
        &mut self,
        data: Var,
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<()> {
        self.source(data)?.columns = columns.into_iter().map(Into::into).collect();
        Ok(())
    }

    /// `by "column"`: joins the table that holds `data` on the labels in `column`.
    pub fn join_by(&mut self, data: Var, column: &str) -> Result<()> {
        if data.ranges().is_empty() {
            return Err(ModelError::misuse(self.name(data), "has no range to join on"));
        }
        self.source(data)?.join = Some(column.to_owned());
        Ok(())
    }

    /// `param name[ranges]: support`: a point estimate.
    pub fn param(
        &mut self,
        name: &str,
        ranges: impl AsRef<[Range]>,
        support: Support,
    ) -> Result<Var> {
        let ranges = ranges.as_ref();
        let support = support.map(|bound| bound.broadcast(ranges));
        self.check_constraint(name, ranges, &support)?;
        let inputs = variables_in(support.bounds(), |_| true);
        let param =
            self.declare(name, ranges, Meaning::Quantity, Role::Param { support, start: None })?;
        for input in inputs {
            self.graph.add_edge(self.nodes[&input], self.nodes[&param], ());
        }
        Ok(param)
    }

    /// `param name = value`: sets where fitting starts, from numbers and earlier data.
    pub fn start_at(&mut self, param: Var, value: impl Into<Expr>) -> Result<()> {
        let (value, node) = (value.into().broadcast(param.ranges()), self.node(param)?);
        self.check(&value)?;
        let is_known = |var: &Var| self.is_fixed_by_data(*var) && self.nodes[var] < node;
        let known = value.variables().iter().all(is_known);
        match &mut self.graph[node] {
            Node::Variable(Variable { role: Role::Param { start, .. }, .. }) if known => {
                *start = Some(value);
                Ok(())
            }
            _ => Err(ModelError::misuse(
                self.name(param),
                "must be a `param` that starts from numbers or earlier data",
            )),
        }
    }

    /// `name[ranges] ~ law`: a latent variable.
    pub fn random(&mut self, name: &str, ranges: impl AsRef<[Range]>, law: Law) -> Result<Var> {
        let law = self.checked_law(name, ranges.as_ref(), law, false)?;
        let meaning = match law.support() {
            Support::Category(range) => Meaning::Position(range, 0),
            _ => Meaning::Quantity,
        };
        let var = self.declare(name, ranges.as_ref(), meaning, Role::Random)?;
        self.add(Factor::Distribution(var, law))?;
        Ok(var)
    }

    /// `param ~ law`: makes a `param` latent, with its prior truncated to its constraint.
    pub fn set_prior(&mut self, param: Var, mut law: Law) -> Result<()> {
        let Variable { name, role, .. } = self.variable(param).ok_or(ModelError::Foreign)?;
        let Role::Param { support, .. } = role else {
            return Err(ModelError::misuse(name, "is not a `param`, so it cannot take a prior"));
        };
        match (support, &law.constraint) {
            (Support::Real, _) => {}
            (_, Support::Real) => law.constraint = support.clone(),
            _ => return Err(ModelError::misuse(name, "already has a constraint")),
        }
        let law = self.checked_law(name, param.ranges(), law, false)?;
        self.add(Factor::Distribution(param, law))
    }

    /// `data ~ law`: an observation.
    pub fn observe(&mut self, data: Var, law: Law) -> Result<()> {
        self.source(data)?;
        let name = self.name(data);
        let law = self.checked_law(name, data.ranges(), law, true)?;
        match (data.meaning().target(), law.support()) {
            (Some(own), Support::Category(range)) if own != range && !range.is_anonymous() => {
                return Err(self.explain(&ShapeError::WrongIndex(own, range)));
            }
            (Some(_), Support::Category(_)) | (None, _) => {}
            (Some(_), _) => {
                return Err(ModelError::misuse(name, "picks from a range, so it needs categories"));
            }
        }
        self.add(Factor::Distribution(data, law))
    }

    /// `data = a > b`: an observed comparison.
    pub fn observe_comparison(&mut self, data: Var, comparison: Expr) -> Result<()> {
        self.source(data)?;
        let aligned = comparison.broadcast(data.ranges());
        self.check(&aligned)?;
        if !comparison.is_comparison() {
            let problem = "is data, so it can equal only a comparison; `~` gives it a distribution";
            return Err(ModelError::misuse(self.name(data), problem));
        }
        self.add(Factor::Definition(data, aligned))
    }

    /// `observe a > b`: a comparison that holds in every element.
    pub fn require(&mut self, comparison: Expr) -> Result<()> {
        self.check(&comparison)?;
        if !comparison.is_comparison() {
            return Err(ModelError::misuse("observe", "needs a comparison, such as `a > b`"));
        }
        self.add(Factor::Condition(comparison))
    }

    /// `factor term`: adds the sum of `term` to the log density.
    pub fn factor(&mut self, term: impl Into<Expr>) -> Result<()> {
        let term = term.into();
        self.check(&term)?;
        self.add(Factor::Potential(term))
    }

    /// `name = value`: a deterministic variable.
    pub fn define(&mut self, name: &str, value: impl Into<Expr>) -> Result<Var> {
        let value = value.into();
        self.check(&value)?;
        let var = self.declare(name, value.ranges(), value.meaning(), Role::Deterministic)?;
        self.add(Factor::Definition(var, value))?;
        Ok(var)
    }

    /// Whether `expr` has a shape, is within the limits and mentions only this model's variables.
    pub fn check(&self, expr: &Expr) -> Result<()> {
        self.check_shape(expr)?;
        for part in post_order([expr], |_| true) {
            self.check_ranges(part.ranges())?;
            match part.kind() {
                Kind::Variable(var) => _ = self.node(*var)?,
                Kind::Fitted => {
                    let mut inputs = part.variables().into_iter();
                    if let Some(var) = inputs.find(|&var| !self.is_fixed_by_data(var)) {
                        let problem = "is not data, so it has no statistics to standardize by";
                        return Err(ModelError::misuse(self.name(var), problem));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The part of [`check`](Self::check) that takes constant time.
    pub fn check_shape(&self, expr: &Expr) -> Result<()> {
        let (depth, nodes) = expr.extent();
        match expr.error() {
            Some(error) => Err(self.explain(error)),
            None if depth > MAX_EXTENT.0 || nodes > MAX_EXTENT.1 => Err(ModelError::TooLarge),
            None => Ok(()),
        }
    }

    /// Whether `var` is data, or is defined from data alone.
    fn is_fixed_by_data(&self, var: Var) -> bool {
        let (mut pending, mut seen) = (vec![var], std::collections::HashSet::new());
        while let Some(var) = pending.pop() {
            match self.variable(var).map(|variable| &variable.role) {
                Some(Role::Data(_)) => {}
                Some(Role::Deterministic) => {
                    pending.extend(self.predecessors(var).into_iter().filter(|&v| seen.insert(v)));
                }
                _ => return false,
            }
        }
        true
    }

    fn node(&self, var: Var) -> Result<petgraph::graph::NodeIndex> {
        self.nodes.get(&var).copied().ok_or(ModelError::Foreign)
    }

    fn source(&mut self, data: Var) -> Result<&mut Source> {
        let node = self.node(data)?;
        match &mut self.graph[node] {
            Node::Variable(Variable { role: Role::Data(source), .. }) => Ok(source),
            Node::Variable(variable) => Err(ModelError::misuse(&variable.name, "is not data")),
            Node::Factor(_) => Err(ModelError::Foreign),
        }
    }

    fn check_ranges(&self, ranges: &[Range]) -> Result<()> {
        let is_own = |range: &Range| range.is_anonymous() || self.declared(*range).is_some();
        if ranges.iter().all(is_own) { Ok(()) } else { Err(ModelError::Foreign) }
    }

    fn check_constraint(&self, name: &str, ranges: &[Range], support: &Support) -> Result<()> {
        support.bounds().into_iter().try_for_each(|bound| self.check(bound))?;
        let problem = match (support.rank(), ranges) {
            _ if support.is_discrete() => "cannot be constrained to whole numbers",
            (1, []) => "needs an axis for its constraint",
            (2, [.., a, b]) if a == b => return Ok(()),
            (2, _) => "must be a square matrix, with the same range twice",
            _ => return Ok(()),
        };
        Err(ModelError::misuse(name, problem))
    }

    fn checked_law(&self, name: &str, ranges: &[Range], law: Law, observed: bool) -> Result<Law> {
        law.exprs().try_for_each(|expr| self.check(expr))?;
        let law = law.aligned(ranges).map_err(|error| {
            ModelError::Shape(format!("in the distribution of `{name}`, {}", self.explain(&error)))
        })?;
        self.check_constraint(name, ranges, &law.constraint)?;
        if law.distribution.event_rank() == 2 {
            self.check_constraint(name, ranges, &Support::PositiveDefinite)?;
        }
        if !observed && !law.censoring.is_empty() {
            return Err(ModelError::misuse(name, "is not data, so it cannot be censored"));
        }
        Ok(law)
    }

    fn declare_range(&mut self, name: &str, size: Option<usize>) -> Result<Range> {
        check_name(name, self.find_range(name).is_some())?;
        let range = Range::named();
        self.ranges.push(Declared { range, name: name.to_owned(), size });
        Ok(range)
    }

    fn declare(
        &mut self,
        name: &str,
        ranges: &[Range],
        meaning: Meaning,
        role: Role,
    ) -> Result<Var> {
        check_name(name, self.names.contains_key(name))?;
        self.check_ranges(ranges)?;
        self.check_ranges(meaning.target().as_slice())?;
        let var = Var::new(ranges, meaning)
            .ok_or_else(|| ModelError::misuse(name, format!("has more than {MAX_RANK} axes")))?;
        let node = self.graph.add_node(Node::Variable(Variable { var, name: name.into(), role }));
        self.nodes.insert(var, node);
        self.names.insert(name.to_owned(), var);
        Ok(var)
    }

    fn add(&mut self, factor: Factor) -> Result<()> {
        let (output, mut inputs) = (factor.variable(), factor.inputs());
        if let Some(var) = output {
            if self.factor_of(var).is_some() {
                return Err(ModelError::misuse(self.name(var), "already has a distribution"));
            }
            let looks_back = |e: &Expr| matches!(e.kind(), Kind::Apply(f, _) if f.looks_back());
            let direct = variables_in(factor.exprs(), |expr| !looks_back(expr));
            inputs.retain(|input| *input != var || direct.contains(&var));
            let reaches = |input| has_path_connecting(&self.graph, self.nodes[&var], input, None);
            let is_read = self.graph.neighbors(self.nodes[&var]).next().is_some();
            if inputs.iter().any(|input| *input == var || is_read && reaches(self.nodes[input])) {
                return Err(ModelError::Cycle(self.name(var).to_owned()));
            }
        }
        let node = self.graph.add_node(Node::Factor(factor));
        let edges = inputs.iter().map(|input| (self.nodes[input], node));
        for (from, to) in edges.chain(output.map(|output| (node, self.nodes[&output]))) {
            self.graph.add_edge(from, to, ());
        }
        Ok(())
    }
}

fn check_name(name: &str, taken: bool) -> Result<()> {
    let starts_well = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let goes_on_well = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
    if !starts_well || !goes_on_well || name == "inf" || name == "nan" {
        return Err(ModelError::BadName(name.to_owned()));
    }
    if taken { Err(ModelError::Duplicate(name.to_owned())) } else { Ok(()) }
}
