//! From data to a binding: read, size, check, and fill in from the fit.

use std::sync::Arc;

use priory_graph::{Binding, Model, Range, Support, Var};

use crate::input::{self, Input, sources};
use crate::{Data, DataError, Purpose, Result, check, join, ranges};

/// A model, and what its purpose lets data leave out or change.
pub struct Context<'a> {
    pub model: &'a Model,
    pub fitted: Option<&'a Binding>,
    needs_observations: bool,
    rows: Vec<Range>,
}

impl<'a> Context<'a> {
    fn new(model: &'a Model, purpose: Purpose<'a>) -> Self {
        let fitted = if let Purpose::Predict(fitted) = purpose { Some(fitted) } else { None };
        let needs_observations = matches!(purpose, Purpose::Fit);
        Self { model, fitted, needs_observations, rows: model.row_ranges() }
    }

    pub fn is_over_rows(&self, var: Var) -> bool {
        var.ranges().iter().any(|range| self.rows.contains(range))
    }

    pub fn may_lack(&self, var: Var) -> bool {
        self.kept(var).is_some() || !self.needs_observations && self.model.is_observed(var)
    }

    /// The fitted values of `var`, if they outlive the fitted rows.
    pub fn kept(&self, var: Var) -> Option<&'a Arc<Vec<f64>>> {
        self.fitted?.arrays.get(&var).filter(|_| !self.is_over_rows(var))
    }

    pub fn fitted_size(&self, range: Range) -> Option<usize> {
        self.fitted?.sizes.get(range).filter(|_| !self.rows.contains(&range))
    }

    pub fn fitted_labels(&self, range: Range) -> Option<&'a [String]> {
        self.fitted_size(range)?;
        self.fitted?.labels.get(&range).map(|labels| &labels[..])
    }

    /// The data variables that hold labels of, or positions in, `range`.
    pub fn indices(&self, range: Range) -> impl Iterator<Item = Var> {
        let data = sources(self.model).map(|(var, _)| var);
        data.filter(move |var| var.meaning().target() == Some(range))
    }

    /// Whether new data may add elements to `range`.
    pub fn can_grow(&self, range: Range) -> bool {
        let is_category = |var: Var| match self.model.observed_support(var) {
            Some(Support::Category(own)) => own == range || var.meaning().target() == Some(range),
            _ => false,
        };
        self.model.fixed_size(range).is_none()
            && !sources(self.model).any(|(var, _)| is_category(var))
    }
}

pub fn bind(data: &Data, model: &Model, purpose: Purpose) -> Result<Binding> {
    let context = Context::new(model, purpose);
    let mut inputs = input::read(data, &context)?;
    let mut binding = ranges::settle(&context, &mut inputs)?;
    for Input { var, mut array, join, .. } in inputs {
        check::prepare(model, &binding, var, &mut array)?;
        let values = match join.and_then(|join| join.present) {
            Some(present) => {
                let fitted = context.kept(var).filter(|_| present.contains(&false));
                fitted.map_or(Ok(()), |_| check_unchanged(&context, &binding, var, 1))?;
                let fitted = fitted.map_or(&[][..], |values| values);
                Arc::new(join::merge(&present, &array.values, fitted, array.width()))
            }
            None => array.values,
        };
        binding.arrays.insert(var, values);
    }
    for (var, source) in sources(model) {
        let Some(kept) = context.kept(var).filter(|_| !binding.arrays.contains_key(&var)) else {
            continue;
        };
        if let Some(labels) = &source.join {
            let order = ranges::join_order(&context, &binding, var.ranges()[0]);
            let table = format!("a second table, with its labels in `{labels}`");
            join::check_complete(&context, var, &order, &vec![false; order.len()], &table)?;
        }
        check_unchanged(&context, &binding, var, 0)?;
        binding.arrays.insert(var, kept.clone());
    }
    Ok(binding)
}

/// Checks that the fitted values of `var` still fill its ranges, from axis `first` on.
fn check_unchanged(context: &Context, binding: &Binding, var: Var, first: usize) -> Result<()> {
    for &range in &var.ranges()[first..] {
        let (old, new) = (context.fitted_size(range).unwrap_or(0), binding.sizes.of(range));
        if old != new {
            let name = context.model.name(var);
            return Err(DataError::Size {
                range: context.model.range_name(range),
                first: format!("size {new} in the new data"),
                second: format!("size {old} in the fitted `{name}`; give all of `{name}` anew"),
            });
        }
    }
    Ok(())
}
