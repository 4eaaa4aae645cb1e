//! Values that have been read, and that remember where from.

use std::fmt::Display;
use std::sync::Arc;

use crate::origin::Origin;
use crate::{DataError, Result};

/// A row-major array with at least one element. A missing one is not-a-number.
#[derive(Debug)]
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Arc<Vec<f64>>,
    /// If there are labels, each value is a position among them. A label may occur twice.
    pub labels: Option<Vec<String>>,
    /// One for the whole array, or one for each column.
    origins: Vec<Origin>,
    /// The shape in the file.
    stored: Vec<usize>,
    /// The row in the file of each row, once some were picked.
    picked: Option<Vec<usize>>,
}

impl Array {
    pub fn new(shape: Vec<usize>, values: Arc<Vec<f64>>, origins: Vec<Origin>) -> Result<Self> {
        let stored = shape.clone();
        let array = Self { shape, values, labels: None, origins, stored, picked: None };
        let count = array.shape.iter().try_fold(1, |count: usize, &size| count.checked_mul(size));
        match array.values.len() {
            length if Some(length) != count => {
                Err(array.misshapen(format!("holds {length} values")))
            }
            0 => Err(DataError::Empty(array.origin().to_string())),
            _ => Ok(array),
        }
    }

    /// The columns of one or more `parts`, side by side.
    pub fn beside(mut parts: Vec<Self>) -> Result<Self> {
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let rows = parts[0].rows();
        let is_uneven = |part: &&Self| part.rows() != rows || part.width() != part.origins.len();
        if let Some(part) = parts.iter().find(is_uneven) {
            return Err(part.misshapen(format!("must be one column of {rows} among several")));
        }
        let origins: Vec<Origin> = parts.iter().flat_map(|part| part.origins.clone()).collect();
        let mut labels: Option<Vec<String>> = None;
        for part in &mut parts {
            if let Some(own) = part.labels.take() {
                let all = labels.get_or_insert_default();
                part.update(|code| code + all.len() as f64);
                all.extend(own);
            }
        }
        let mut values = Vec::with_capacity(rows * origins.len());
        for row in 0..rows {
            parts.iter().for_each(|part| values.extend_from_slice(part.row(row)));
        }
        Ok(Self { labels, ..Self::new(vec![rows, origins.len()], Arc::new(values), origins)? })
    }

    /// Where the array, or its first column, is from.
    pub fn origin(&self) -> &Origin {
        &self.origins[0]
    }

    pub fn rows(&self) -> usize {
        self.shape.first().copied().unwrap_or(1)
    }

    /// The number of elements in a row.
    pub fn width(&self) -> usize {
        self.shape.iter().skip(1).product()
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width()..][..self.width()]
    }

    /// Keeps only `rows`, which may leave nothing.
    pub fn pick(&mut self, rows: Vec<usize>) {
        self.values = Arc::new(rows.iter().flat_map(|&row| self.row(row)).copied().collect());
        self.shape[0] = rows.len();
        self.picked = Some(rows);
    }

    /// Applies `change` to each value that is not missing.
    pub fn update(&mut self, mut change: impl FnMut(f64) -> f64) {
        let values = Arc::make_mut(&mut self.values).iter_mut();
        values.filter(|value| !value.is_nan()).for_each(|value| *value = change(*value));
    }

    /// Drops axes of size 1, or adds one, to reach `rank`. Returns whether that is enough.
    pub fn fit_rank(&mut self, rank: usize) -> bool {
        while self.shape.len() > rank {
            let Some(axis) = self.shape.iter().rposition(|&size| size == 1) else { return false };
            self.shape.remove(axis);
        }
        if self.shape.len() < rank.min(2) {
            self.shape.push(1);
        }
        self.shape.len() == rank
    }

    /// Where the element at `index` is in its file.
    pub fn place(&self, index: usize) -> String {
        let width = self.width();
        let index = (self.picked.as_ref())
            .map_or(index, |rows| rows[index / width] * width + index % width);
        match self.origins.len() {
            1 => self.origin().element(index, &self.stored),
            count => self.origins[index % count].element(index / count, &self.stored[..1]),
        }
    }

    /// An error about the element at `index`.
    pub fn fault(&self, index: usize, problem: impl Display) -> DataError {
        let value = match (self.values[index], &self.labels) {
            (value, _) if value.is_nan() => String::new(),
            (code, Some(labels)) => labels[code as usize].clone(),
            (value, None) if (1e-6..1e16).contains(&value.abs()) || value == 0.0 => {
                value.to_string()
            }
            (value, None) => format!("{value:e}"),
        };
        DataError::Value { place: self.place(index), value, problem: problem.to_string() }
    }

    /// Fails at the first element that `is_wrong`.
    pub fn refuse(&self, is_wrong: impl Fn(f64) -> bool, problem: impl Display) -> Result<()> {
        let index = self.values.iter().position(|&value| is_wrong(value));
        index.map_or(Ok(()), |index| Err(self.fault(index, problem)))
    }

    /// An error about the shape, with what was `expected` to follow "but".
    pub fn misshapen(&self, expected: String) -> DataError {
        DataError::Shape { place: self.origin().to_string(), found: self.stored.clone(), expected }
    }
}
