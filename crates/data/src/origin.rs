//! Where values came from, so that a message can point at them.

use std::fmt;
use std::sync::Arc;

use crate::error::shortened;

/// A column of a table, or a key of a file of arrays.
#[derive(Clone, Debug)]
pub struct Origin {
    pub file: String,
    pub key: String,
    /// Present for a column.
    pub lines: Option<Arc<Lines>>,
}

impl Origin {
    pub fn key(file: &str, key: &str) -> Self {
        Self { file: file.to_owned(), key: key.to_owned(), lines: None }
    }

    pub fn column(file: &str, key: &str, lines: Arc<Lines>) -> Self {
        Self { lines: Some(lines), ..Self::key(file, key.trim()) }
    }

    /// The place of the element at row-major `index` in an array of this `shape`.
    pub fn element(&self, mut index: usize, shape: &[usize]) -> String {
        if let Some(lines) = &self.lines {
            return format!("{}, line {}, column `{}`", self.file, lines.of(index), self.key);
        }
        let mut position = shape.to_vec();
        for size in position.iter_mut().rev() {
            (*size, index) = (index % (*size).max(1), index / (*size).max(1));
        }
        if shape.is_empty() { self.to_string() } else { format!("{self}, element {position:?}") }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let noun = if self.lines.is_some() { "column" } else { "key" };
        write!(f, "{}, {noun} `{}`", self.file, shortened(&self.key))
    }
}

/// The line of each row of a table. Only the rows that follow a gap take up memory.
#[derive(Clone, Debug, Default)]
pub struct Lines(Vec<(usize, u64)>);

impl Lines {
    /// Records the line of the next row.
    pub fn push(&mut self, row: usize, line: u64) {
        if self.0.last().is_none_or(|&(first, start)| start + (row - first) as u64 != line) {
            self.0.push((row, line));
        }
    }

    fn of(&self, row: usize) -> u64 {
        let runs = &self.0[..self.0.partition_point(|&(first, _)| first <= row)];
        runs.last().map_or(0, |&(first, start)| start + (row - first) as u64)
    }
}
