//! Expressions to nodes. Broadcasts stay views for as long as they can, so scalars stay scalars.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use priory_graph::ops::{Gather, Identity, ToPosition};
use priory_graph::{AnyFunction, Expr, Kind, Pointwise, Range, Sizes, post_order};

use crate::expand::Expand;
use crate::nodes::{Call, Id, Node, Operand, Work};
use crate::{MAX_ELEMENTS, ProgramError, Source};

/// A node seen as an array with more axes: its axis `i` is the array's axis `axes[i]`.
#[derive(Clone)]
pub struct View {
    pub node: Id,
    axes: Vec<usize>,
}

/// What makes two nodes the same.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Number(u64),
    Input(usize),
    Expand(Id, Vec<usize>),
    /// A function without state is known by its type, any other by its address.
    Call(TypeId, usize, Vec<Operand>),
}

pub struct Lowering<'a> {
    pub nodes: Vec<Node>,
    sizes: &'a Sizes,
    views: HashMap<usize, View>,
    known: HashMap<(Key, Vec<Range>), Id>,
}

impl<'a> Lowering<'a> {
    pub fn new(source: &Source, sizes: &'a Sizes) -> Result<Self, ProgramError> {
        let mut lowering =
            Self { nodes: Vec::new(), sizes, views: HashMap::new(), known: HashMap::new() };
        for expr in post_order(source.terms.iter().chain(&source.outputs), |_| true) {
            let view = lowering.lower(expr, source.inputs)?;
            lowering.views.insert(expr.id(), view);
        }
        Ok(lowering)
    }

    pub fn view(&self, expr: &Expr) -> View {
        self.views[&expr.id()].clone()
    }

    /// A node that holds every element of `expr`.
    pub fn whole(&mut self, expr: &Expr) -> Id {
        let axes: Vec<usize> = (0..expr.ranges().len()).collect();
        self.write_out(&self.view(expr), &axes, expr.ranges())
    }

    fn lower(&mut self, expr: &Expr, inputs: usize) -> Result<View, ProgramError> {
        let (ranges, count) = (expr.ranges(), self.sizes.count(expr.ranges()));
        if count > MAX_ELEMENTS && !matches!(expr.kind(), Kind::View(_)) {
            return Err(ProgramError::TooLarge(ranges.to_vec()));
        }
        let node = match expr.kind() {
            Kind::Number(number) => self.number(*number),
            Kind::Size(range) => self.number(self.sizes.of(*range) as f64),
            Kind::Array(values) if values.len() == count => {
                self.push(Work::Constant(values.clone()), ranges)
            }
            &Kind::Input(offset) if offset + count <= inputs => {
                self.once(Key::Input(offset), Work::Input(offset), ranges)
            }
            Kind::Fitted => return Ok(self.view(&expr.operands()[0])),
            Kind::View(places) => return self.moved(&expr.operands()[0], places, ranges),
            Kind::Apply(function, cores) => return Ok(self.apply(expr, function, cores)),
            Kind::Invalid(error) => return Err(ProgramError::Shape(error.clone())),
            Kind::Array(_) | Kind::Input(_) | Kind::Variable(_) => {
                return Err(ProgramError::Unbound);
            }
        };
        Ok(View { node, axes: (0..ranges.len()).collect() })
    }

    fn moved(
        &self,
        operand: &Expr,
        places: &[usize],
        ranges: &[Range],
    ) -> Result<View, ProgramError> {
        for (&own, &place) in operand.ranges().iter().zip(places) {
            let (found, wanted) = (self.sizes.of(own), self.sizes.of(ranges[place]));
            if found != wanted {
                return Err(ProgramError::Size(found, ranges[place], wanted));
            }
        }
        let View { node, axes } = self.view(operand);
        Ok(View { node, axes: axes.into_iter().map(|axis| places[axis]).collect() })
    }

    fn apply(&mut self, expr: &Expr, function: &Arc<dyn AnyFunction>, cores: &[usize]) -> View {
        let views: Vec<View> = expr.operands().iter().map(|operand| self.view(operand)).collect();
        let outer = expr.operands().first().map_or(0, |first| first.ranges().len() - cores[0]);
        let varies = |axis: &usize| views.iter().any(|view| view.axes.contains(axis));
        let varying: Vec<usize> =
            (0..outer).filter(|axis| function.is_random() || varies(axis)).collect();
        let mut operands = Vec::new();
        let mut shapes = Vec::new();
        for (operand, view) in expr.operands().iter().zip(&views) {
            let per_item = view.axes.iter().any(|&axis| axis < outer);
            let mut axes = if per_item { varying.clone() } else { Vec::new() };
            axes.extend(outer..operand.ranges().len());
            operands
                .push(Operand { node: self.write_out(view, &axes, operand.ranges()), per_item });
            shapes.push(self.sizes.shape(&operand.ranges()[outer..]));
        }
        shapes.push(self.sizes.shape(&expr.ranges()[outer..]));
        let call = Call {
            function: function.clone(),
            operands,
            shapes,
            outer: varying.len(),
            weight: None,
        };
        let axes: Vec<usize> = varying.into_iter().chain(outer..expr.ranges().len()).collect();
        let ranges: Vec<Range> = axes.iter().map(|&axis| expr.ranges()[axis]).collect();
        let node = self.before_gather(&call, &ranges).unwrap_or_else(|| self.call(call, &ranges));
        View { node, axes }
    }

    /// Computes `f(a[g])` as `f(a)[g]`, where `a` is the smaller.
    fn before_gather(&mut self, call: &Call, ranges: &[Range]) -> Option<Id> {
        let is_pointwise = call.shapes.iter().all(Vec::is_empty) && !call.function.is_random();
        if !is_pointwise || call.function.is::<Pointwise<ToPosition, 1>>() {
            return None;
        }
        let first = call.operands.iter().find(|operand| operand.per_item)?;
        let mut gather = self.nodes[first.node].call_of::<Gather>()?.clone();
        let source = self.nodes[gather.operands[0].node].ranges.clone();
        let mut early = Call { outer: source.len(), ..call.clone() };
        for operand in early.operands.iter_mut().filter(|operand| operand.per_item) {
            let other = self.nodes[operand.node].call_of::<Gather>()?;
            operand.node = other.operands[0].node;
            if other.operands[1] != gather.operands[1] || self.nodes[operand.node].ranges != source
            {
                return None;
            }
        }
        if 2 * self.sizes.count(&source) > self.sizes.count(ranges) {
            return None;
        }
        gather.operands[0].node = self.call(early, &source);
        Some(self.call(gather, ranges))
    }

    /// A node whose axes are exactly `axes` of the array, over `ranges`, that `view` shows.
    fn write_out(&mut self, view: &View, axes: &[usize], ranges: &[Range]) -> Id {
        if view.axes == axes {
            return view.node;
        }
        let ranges: Vec<Range> = axes.iter().map(|&axis| ranges[axis]).collect();
        let place = |own| axes.iter().position(|axis| axis == own).expect("a view only gains axes");
        let places: Vec<usize> = view.axes.iter().map(place).collect();
        // Rows can be expanded one by one, unless the first axis comes from further in.
        let per_item = places.first() == Some(&0);
        let outer = usize::from(per_item || !places.contains(&0));
        let shape = self.sizes.shape(&ranges[outer..]);
        let inner: Vec<usize> =
            places.iter().filter_map(|place| place.checked_sub(outer)).collect();
        let call = Call {
            function: Arc::new(Expand::new(&shape, &inner)),
            operands: vec![Operand { node: view.node, per_item }],
            shapes: vec![inner.iter().map(|&place| shape[place]).collect(), shape],
            outer,
            weight: None,
        };
        let node = self.once(Key::Expand(view.node, places), Work::Call(call), &ranges);
        self.nodes[node].positions = self.nodes[view.node].positions;
        node
    }

    /// A formula of nodes that are scalars or have the ranges of the first.
    pub fn pointwise(&self, function: Arc<dyn AnyFunction>, nodes: &[Id]) -> Call {
        let operand = |&node: &Id| Operand { node, per_item: !self.nodes[node].shape.is_empty() };
        let (shapes, outer) = (vec![Vec::new(); nodes.len() + 1], self.nodes[nodes[0]].shape.len());
        Call {
            function,
            operands: nodes.iter().map(operand).collect(),
            shapes,
            outer,
            weight: None,
        }
    }

    pub fn call(&mut self, mut call: Call, ranges: &[Range]) -> Id {
        let function: &dyn Any = &*call.function;
        let address =
            if size_of_val(function) == 0 { 0 } else { Arc::as_ptr(&call.function).addr() };
        let key = Key::Call(function.type_id(), address, call.operands.clone());
        // Each operand needs a gradient buffer of its own, so a repeated one is copied.
        for i in 1..call.operands.len() {
            let node = call.operands[i].node;
            if call.operands[..i].iter().any(|earlier| earlier.node == node) {
                let copy = self.pointwise(Arc::new(Pointwise(Identity)), &[node]);
                call.operands[i].node =
                    self.push(Work::Call(copy), &self.nodes[node].ranges.clone());
            }
        }
        let positions = call.function.is::<Pointwise<ToPosition, 1>>();
        let node = self.once(key, Work::Call(call), ranges);
        self.nodes[node].positions = positions;
        node
    }

    fn number(&mut self, number: f64) -> Id {
        self.once(Key::Number(number.to_bits()), Work::Constant(Arc::new(vec![number])), &[])
    }

    fn once(&mut self, key: Key, work: Work, ranges: &[Range]) -> Id {
        let next = self.nodes.len();
        match *self.known.entry((key, ranges.to_vec())).or_insert(next) {
            fresh if fresh == next => self.push(work, ranges),
            known => known,
        }
    }

    pub fn push(&mut self, work: Work, ranges: &[Range]) -> Id {
        let shape = self.sizes.shape(ranges);
        self.nodes.push(Node { work, ranges: ranges.to_vec(), shape, positions: false });
        self.nodes.len() - 1
    }
}
