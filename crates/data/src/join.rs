//! Lines up the rows of a second table with the labels of a range.

use priory_graph::Var;

use crate::array::Array;
use crate::bind::Context;
use crate::{DataError, Result, labels};

/// The labels beside a joined variable's rows.
pub struct Join {
    pub keys: Array,
    /// For each element of the range, whether the table has a row for it. Known once aligned.
    pub present: Option<Vec<bool>>,
}

impl Join {
    pub fn new(keys: Array) -> Self {
        Self { keys, present: None }
    }

    /// Keeps the rows of `array` whose labels are in `order`, and in that order.
    pub fn align(&mut self, array: &mut Array, order: &[String]) -> Result<&[bool]> {
        let keys = &self.keys;
        if keys.values.len() != array.rows() {
            let (values, rows) = (array.origin(), array.rows());
            return Err(keys.misshapen(format!("must label the {rows} rows of {values}")));
        }
        keys.refuse(f64::is_nan, "cannot be joined on; give the row a label, or remove it")?;
        let (places, mut rows) = (labels::positions(keys, order), vec![None; order.len()]);
        for (row, &code) in keys.values.iter().enumerate() {
            if let Some(earlier) = places[code as usize].and_then(|at| rows[at].replace(row)) {
                let earlier = keys.place(earlier);
                let problem = format!("is also at {earlier}; a joined table has one row a label");
                return Err(keys.fault(row, problem));
            }
        }
        array.pick(rows.iter().flatten().copied().collect());
        Ok(self.present.insert(rows.iter().map(Option::is_some).collect()))
    }
}

/// Checks that each label in `order` is `present` in `table`, or has a fitted value of `var`.
pub fn check_complete(
    context: &Context,
    var: Var,
    order: &[String],
    present: &[bool],
    table: &str,
) -> Result<()> {
    let fitted = context.kept(var).and(context.fitted_size(var.ranges()[0])).unwrap_or(0);
    match order.iter().zip(present).skip(fitted).find(|(_, is_present)| !**is_present) {
        Some((label, _)) => Err(DataError::MissingLabel {
            variable: context.model.name(var).to_owned(),
            label: label.clone(),
            table: table.to_owned(),
        }),
        None => Ok(()),
    }
}

/// A row of `width` values for each element of a range: the next of `new` where it is `present`,
/// or else its row in `fitted`.
pub fn merge(present: &[bool], new: &[f64], fitted: &[f64], width: usize) -> Vec<f64> {
    let (mut new, mut fitted) = (new.chunks(width), fitted.chunks(width));
    let row = |&is_present: &bool| {
        let old = fitted.next();
        if is_present { new.next() } else { old }
    };
    present.iter().filter_map(row).flatten().copied().collect()
}
