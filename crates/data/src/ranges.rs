//! Gives each range its size and labels.

use std::collections::HashSet;
use std::sync::Arc;

use priory_graph::{Binding, Meaning, Range, Support, Var};

use crate::bind::Context;
use crate::input::{Input, sources};
use crate::join::check_complete;
use crate::{DataError, MAX_ELEMENTS, Result, labels};

/// A size, and what gives it.
struct Claim {
    size: usize,
    reason: String,
}

impl Claim {
    fn new(size: usize, reason: impl Into<String>) -> Self {
        Self { size, reason: reason.into() }
    }

    fn describe(&self) -> String {
        format!("size {} {}", self.size, self.reason)
    }
}

/// Sizes and labels every range, and aligns every joined input with its range.
pub fn settle(context: &Context, inputs: &mut [Input]) -> Result<Binding> {
    let mut settler =
        Settler { context, inputs, binding: Binding::default(), started: HashSet::new() };
    let data_ranges = sources(context.model).flat_map(|(var, _)| {
        var.ranges().iter().copied().chain(var.meaning().target()).collect::<Vec<_>>()
    });
    for range in data_ranges.chain(context.model.ranges()) {
        settler.settle(range)?;
    }
    (0..settler.inputs.len()).try_for_each(|input| settler.align(input))?;
    Ok(settler.binding)
}

/// The labels that a table joined to `range` is matched against: its own, or else its positions.
pub fn join_order(context: &Context, binding: &Binding, range: Range) -> Arc<Vec<String>> {
    let base = context.indices(range).next().map_or(0, |var| var.meaning().base() as usize);
    let positions = || (0..binding.sizes.of(range)).map(|at| (at + base).to_string()).collect();
    binding.labels.get(&range).cloned().unwrap_or_else(|| Arc::new(positions()))
}

struct Settler<'a> {
    context: &'a Context<'a>,
    inputs: &'a mut [Input],
    binding: Binding,
    started: HashSet<Range>,
}

impl Settler<'_> {
    fn settle(&mut self, range: Range) -> Result<()> {
        if !self.started.insert(range) {
            return Ok(());
        }
        // The rows that a join drops must add no labels or positions here.
        for input in 0..self.inputs.len() {
            if self.inputs[input].var.meaning().target() == Some(range) {
                self.align(input)?;
            }
        }
        let name = self.context.model.range_name(range);
        let labels = self.labels(range)?;
        let mut claims = self.claims(range, labels.as_deref())?;
        if claims.is_empty() {
            claims.extend(self.reach(range, 0)?);
        }
        let first = claims.first().ok_or_else(|| DataError::Unsized(name.clone()))?;
        if let Some(second) = claims.iter().find(|claim| claim.size != first.size) {
            let (first, second) = (first.describe(), second.describe());
            return Err(DataError::Size { range: name, first, second });
        }
        if first.size > MAX_ELEMENTS {
            return Err(DataError::TooLarge(format!("the range `{name}`")));
        }
        self.binding.sizes.set(range, first.size);
        let labels = labels.or_else(|| self.column_names(range));
        self.binding.labels.extend(labels.map(|labels| (range, Arc::new(labels))));
        Ok(())
    }

    /// Aligns a joined input, unless its range is waiting on it.
    fn align(&mut self, input: usize) -> Result<()> {
        let Input { var, join: Some(_), .. } = self.inputs[input] else { return Ok(()) };
        let range = var.ranges()[0];
        self.settle(range)?;
        match &mut self.inputs[input] {
            Input { array, join: Some(join), .. }
                if join.present.is_none() && self.binding.sizes.get(range).is_some() =>
            {
                let order = join_order(self.context, &self.binding, range);
                let present = join.align(array, &order)?;
                check_complete(self.context, var, &order, present, &array.origin().file)
            }
            _ => Ok(()),
        }
    }

    fn indices(&self, range: Range) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(move |input| input.var.meaning().target() == Some(range))
    }

    /// The labels of `range`, if it is made of labels.
    fn labels(&self, range: Range) -> Result<Option<Vec<String>>> {
        let (context, fitted) = (self.context, self.context.fitted_labels(range));
        let is_label = |var: Var| var.meaning() == Meaning::Label(range);
        if !context.indices(range).any(is_label) {
            // Where nothing points into the range, a joined table's own labels make it up.
            let over = self.inputs.iter().filter(|i| i.var.ranges().first() == Some(&range));
            let keys = over.filter_map(|input| input.join.as_ref()).map(|join| &join.keys);
            let is_free = context.indices(range).next().is_none() && fitted.is_none();
            let labels = if is_free { labels::met(keys, &[]) } else { Vec::new() };
            return Ok(Some(labels).filter(|labels| !labels.is_empty()));
        }
        let known = fitted.unwrap_or_default();
        let arrays = || self.indices(range).filter(|i| is_label(i.var)).map(|i| &i.array);
        if fitted.is_some() && !context.can_grow(range) {
            let name = context.model.range_name(range);
            for array in arrays() {
                let places = labels::positions(array, known);
                let is_new = |code: f64| !code.is_nan() && places[code as usize].is_none();
                array
                    .refuse(is_new, format!("was not met in fitting, and `{name}` cannot grow"))?;
            }
        }
        let labels = [known, &labels::met(arrays(), known)].concat();
        Ok(Some(labels).filter(|labels| !labels.is_empty()))
    }

    fn column_names(&self, range: Range) -> Option<Vec<String>> {
        if self.context.fitted_size(range).is_some() {
            return self.context.fitted_labels(range).map(<[String]>::to_vec);
        }
        let over = self.inputs.iter().filter(|input| input.var.ranges().last() == Some(&range));
        let names = over.filter_map(|input| input.columns.clone()).next();
        names.filter(|_| self.context.indices(range).next().is_none())
    }

    /// Everything that sizes `range`, short of its largest position.
    fn claims(&self, range: Range, labels: Option<&[String]>) -> Result<Vec<Claim>> {
        let (context, model) = (self.context, self.context.model);
        let mut claims =
            Vec::from_iter(model.fixed_size(range).map(|n| Claim::new(n, "in the model")));
        for var in context.indices(range) {
            if let Some(Support::Category(list)) = model.observed_support(var) {
                let reason = format!("in the distribution of `{}`", model.name(var));
                claims.extend(list.length().map(|size| Claim::new(size, reason)));
            }
        }
        if let Some(labels) = labels {
            let names = context.indices(range).map(|var| format!(" of `{}`", model.name(var)));
            let names = names.collect::<Vec<_>>().join(" and");
            claims.push(Claim::new(labels.len(), format!("by the labels{names}")));
        } else if let Some(size) = context.fitted_size(range) {
            let grown = if context.can_grow(range) { self.reach(range, size)? } else { None };
            claims.push(grown.unwrap_or_else(|| Claim::new(size, "in the fit")));
        }
        let needs_join = labels.is_some_and(|labels| !labels::are_consecutive(labels));
        for Input { var, array, join, .. } in self.inputs.iter() {
            let axes = var.ranges().iter().zip(&array.shape).skip(usize::from(join.is_some()));
            for (_, &size) in axes.filter(|&(&axis, _)| axis == range) {
                let variable = model.name(*var).to_owned();
                if needs_join {
                    return Err(DataError::NeedsJoin { variable, range: model.range_name(range) });
                }
                claims.push(Claim::new(size, format!("in `{variable}` ({})", array.origin())));
            }
        }
        Ok(claims)
    }

    /// The size that the positions in `range` call for, if it is more than `least`.
    fn reach(&self, range: Range, least: usize) -> Result<Option<Claim>> {
        let mut reach: Option<Claim> = None;
        for Input { var, array, .. } in self.indices(range) {
            let Meaning::Position(_, base) = var.meaning() else { continue };
            let size_for = |position: f64| position + 1.0 - f64::from(base);
            // Past this, the numbers are identifiers, and the range would be nearly all gaps.
            let limit = (least + 1_000_000 + 100 * array.values.len()) as f64;
            let name = self.context.model.range_name(range);
            let problem = format!(
                "would size `{name}` far past the data; drop `base {base}` to read labels, or fix \
                 the size with `range {name} = N`"
            );
            array.refuse(|position| size_for(position) > limit, problem)?;
            let size = size_for(array.values.iter().fold(f64::from(base), |a, &b| a.max(b)));
            if size as usize > reach.as_ref().map_or(least, |claim| claim.size) {
                let reason = format!("by the positions in `{}`", self.context.model.name(*var));
                reach = Some(Claim::new(size as usize, reason));
            }
        }
        Ok(reach)
    }
}
