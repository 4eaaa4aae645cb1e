//! Expressions: immutable, shared, and aware of their ranges.

use std::fmt;
use std::sync::Arc;

use crate::ops::Gather;
use crate::range::align;
use crate::{AnyFunction, Function, Meaning, Range, ShapeError, Syntax, Var};

/// An array-valued expression. Cloning one is cheap.
///
/// Building an expression never fails. One whose ranges do not line up carries the error along,
/// and the statement that uses it returns that error.
#[derive(Clone)]
pub struct Expr(Arc<Node>);

#[derive(Clone)]
struct Node {
    kind: Kind,
    operands: Vec<Expr>,
    ranges: Vec<Range>,
    meaning: Meaning,
    syntax: Option<Syntax>,
    /// The depth and the number of nodes of the written form.
    extent: (u32, u32),
}

/// What an expression computes from its [operands](Expr::operands).
#[derive(Clone)]
pub enum Kind {
    /// A scalar constant.
    Number(f64),
    /// A row-major array of constants.
    Array(Arc<Vec<f64>>),
    /// The number of elements of a range.
    Size(Range),
    /// A variable of a model.
    Variable(Var),
    /// The elements of a program's input from this offset on.
    Input(usize),
    /// The operand with each of its axes moved to the given place, repeated along the others.
    View(Vec<usize>),
    /// A function of the operands, which consumes this many last axes of each.
    Apply(Arc<dyn AnyFunction>, Vec<usize>),
    /// The operand's value on the fitted data, which prediction reuses.
    Fitted,
    /// No value, for this reason.
    Invalid(ShapeError),
}

impl Expr {
    fn new(kind: Kind, operands: Vec<Expr>, ranges: Vec<Range>) -> Self {
        if let Some(invalid) = operands.iter().find(|operand| operand.error().is_some()) {
            return invalid.clone();
        }
        let extent = extent(operands.iter());
        let meaning = Meaning::Quantity;
        Self(Arc::new(Node { kind, operands, ranges, meaning, syntax: None, extent }))
    }

    fn edit(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// An expression that only carries `error`.
    pub fn invalid(error: ShapeError) -> Self {
        Self::new(Kind::Invalid(error), Vec::new(), Vec::new())
    }

    /// Constants over `ranges`, in row-major order.
    pub fn array(ranges: &[Range], values: impl Into<Arc<Vec<f64>>>) -> Self {
        Self::new(Kind::Array(values.into()), Vec::new(), ranges.to_vec())
    }

    /// The number of elements of `range`.
    pub fn size(range: Range) -> Self {
        Self::new(Kind::Size(range), Vec::new(), Vec::new())
    }

    /// An array over `ranges`, read from a program's input at `offset`.
    pub fn input(ranges: &[Range], offset: usize) -> Self {
        Self::new(Kind::Input(offset), Vec::new(), ranges.to_vec())
    }

    /// This statistic of the data, computed when fitting and kept for prediction.
    pub fn fitted(&self) -> Self {
        Self::new(Kind::Fitted, vec![self.clone()], self.ranges().to_vec())
    }

    /// `function` of `operands`, broadcast over the axes that it does not consume.
    pub fn apply(function: impl Function, operands: impl Into<Vec<Expr>>) -> Self {
        Self::try_apply(Arc::new(function), operands.into()).unwrap_or_else(Self::invalid)
    }

    fn try_apply(function: Arc<dyn AnyFunction>, operands: Vec<Expr>) -> Result<Self, ShapeError> {
        if let Some(error) = operands.iter().find_map(Expr::error) {
            return Err(error.clone());
        }
        let is_label = |operand: &Expr| matches!(operand.meaning(), Meaning::Label(_));
        if !function.is::<Gather>() && operands.iter().any(is_label) {
            let advice = "labels can index an array, but take no part in arithmetic";
            return Err(ShapeError::Other(advice.into()));
        }
        let ranges: Vec<&[Range]> = operands.iter().map(Expr::ranges).collect();
        let signature = function.signature(&ranges)?;
        if operands.len() != signature.consumes.len() || operands.len() > crate::MAX_OPERANDS {
            let name = function.name();
            return Err(ShapeError::Other(format!("`{name}` has the wrong number of operands")));
        }
        let parts = (ranges.iter().zip(&signature.consumes))
            .map(|(ranges, &core)| match ranges.len().checked_sub(core) {
                Some(outer) => Ok(ranges.split_at(outer)),
                None => Err(ShapeError::Needs("an operand with more axes", ranges.to_vec())),
            })
            .collect::<Result<Vec<_>, _>>()?;
        let outer = widest(parts.iter().map(|part| part.0))?;
        let operands = (operands.iter().zip(&parts))
            .map(|(operand, (own, core))| {
                let mut axes = align(own, outer).expect("the widest ranges include the others");
                axes.extend(outer.len()..outer.len() + core.len());
                operand.view(&[outer, core].concat(), axes)
            })
            .collect();
        let ranges = [outer, &signature.produces].concat();
        Ok(Self::new(Kind::Apply(function, signature.consumes), operands, ranges))
    }

    /// This expression repeated to fill `ranges`, which must include its own.
    pub fn broadcast(&self, ranges: &[Range]) -> Self {
        match align(self.ranges(), ranges) {
            Some(axes) => self.view(ranges, axes),
            None => Self::invalid(ShapeError::NotWithin(self.ranges().to_vec(), ranges.to_vec())),
        }
    }

    /// An array over `ranges` whose axis `axes[i]` is this one's axis `i`, repeated along the rest.
    ///
    /// An axis may change its range on the way, if the two have the same size.
    pub fn view(&self, ranges: &[Range], axes: Vec<usize>) -> Self {
        if self.ranges() == ranges && axes.is_sorted() {
            return self.clone();
        }
        Self::new(Kind::View(axes), vec![self.clone()], ranges.to_vec()).meant_as(self.meaning())
    }

    /// The same value, printed as `syntax`.
    pub fn written(self, syntax: Syntax) -> Self {
        let operands = syntax.operands();
        if let Some(invalid) = operands.iter().find(|operand| operand.error().is_some()) {
            return (*invalid).clone();
        }
        let extent = extent(operands.into_iter());
        self.edit(|node| (node.syntax, node.extent) = (Some(syntax), extent))
    }

    /// The same value, standing for something else.
    pub fn meant_as(self, meaning: Meaning) -> Self {
        if self.meaning() == meaning { self } else { self.edit(|node| node.meaning = meaning) }
    }

    /// The same operation on other operands of the same ranges.
    pub(crate) fn with_operands(&self, operands: Vec<Expr>) -> Self {
        Self::new(self.0.kind.clone(), operands, self.0.ranges.clone())
    }

    /// What it computes.
    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// What it is computed from.
    pub fn operands(&self) -> &[Expr] {
        &self.0.operands
    }

    /// Its axes.
    pub fn ranges(&self) -> &[Range] {
        &self.0.ranges
    }

    /// What its values stand for.
    pub fn meaning(&self) -> Meaning {
        self.0.meaning
    }

    /// Why it has no value, if it has none.
    pub fn error(&self) -> Option<&ShapeError> {
        if let Kind::Invalid(error) = self.kind() { Some(error) } else { None }
    }

    /// The expression under any views of it.
    pub fn unviewed(&self) -> &Expr {
        let mut expr = self;
        while let Kind::View(_) = expr.kind() {
            expr = &expr.operands()[0];
        }
        expr
    }

    /// Its value, if it is one number, however often repeated.
    pub fn as_number(&self) -> Option<f64> {
        if let Kind::Number(number) = self.unviewed().kind() { Some(*number) } else { None }
    }

    /// Whether it applies an `F`.
    pub fn applies<F: Function>(&self) -> bool {
        matches!(self.kind(), Kind::Apply(function, _) if function.is::<F>())
    }

    /// A number shared only with its clones, for as long as one of them lives.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn syntax(&self) -> Option<&Syntax> {
        self.0.syntax.as_ref()
    }

    pub(crate) fn extent(&self) -> (u32, u32) {
        self.0.extent
    }
}

fn extent<'a>(operands: impl Iterator<Item = &'a Expr>) -> (u32, u32) {
    operands.map(Expr::extent).fold((1, 1), |(depth, nodes), (below, more)| {
        (depth.max(below.saturating_add(1)), nodes.saturating_add(more))
    })
}

/// The ranges that include all of the others.
pub(crate) fn widest<'a>(
    all: impl DoubleEndedIterator<Item = &'a [Range]> + Clone,
) -> Result<&'a [Range], ShapeError> {
    let named = |ranges: &[Range]| ranges.iter().filter(|range| !range.is_anonymous()).count();
    let widest = all.clone().rev().max_by_key(|ranges| (ranges.len(), named(ranges)));
    let widest = widest.unwrap_or_default();
    match all.into_iter().find(|ranges| align(ranges, widest).is_none()) {
        Some(other) => Err(ShapeError::Mismatch(widest.to_vec(), other.to_vec())),
        None => Ok(widest),
    }
}

/// Frees a long chain of expressions in a loop, where recursion would overflow the stack.
impl Drop for Node {
    fn drop(&mut self) {
        self.syntax = None;
        let mut orphans = std::mem::take(&mut self.operands);
        while let Some(Expr(node)) = orphans.pop() {
            if let Some(mut node) = Arc::into_inner(node) {
                orphans.extend(node.syntax.iter().flat_map(Syntax::operands).cloned());
                orphans.append(&mut node.operands);
            }
        }
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&crate::Model::new().show(self))
    }
}

impl From<f64> for Expr {
    fn from(number: f64) -> Self {
        Self::new(Kind::Number(number), Vec::new(), Vec::new())
    }
}

impl From<i32> for Expr {
    fn from(number: i32) -> Self {
        f64::from(number).into()
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Self::new(Kind::Variable(var), Vec::new(), var.ranges().to_vec()).meant_as(var.meaning())
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl<const N: usize> From<[f64; N]> for Expr {
    fn from(numbers: [f64; N]) -> Self {
        Self::list(numbers)
    }
}
