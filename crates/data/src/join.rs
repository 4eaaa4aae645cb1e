//! Lines up the rows of a second table with the labels of a range.

use crate::array::Array;
use crate::{Result, labels};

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
    pub fn align(&mut self, array: &mut Array, order: &[String]) -> Result<()> {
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
        self.present = Some(rows.iter().map(Option::is_some).collect());
        array.pick(rows.into_iter().flatten().collect());
        Ok(())
    }
}

/// A row of `width` values for each element of a range: the next of `new` where it is `present`,
/// or else its row in `fitted`. The error is the first element that has neither.
pub fn merge(
    present: &[bool],
    new: &[f64],
    fitted: &[f64],
    width: usize,
) -> Result<Vec<f64>, usize> {
    let (mut new, mut fitted) = (new.chunks(width.max(1)), fitted.chunks(width.max(1)));
    let mut merged = Vec::new();
    for (element, &is_present) in present.iter().enumerate() {
        let old = fitted.next();
        merged.extend_from_slice(if is_present { new.next() } else { old }.ok_or(element)?);
    }
    Ok(merged)
}
