//! Data, in the form that a model reads it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{Range, Sizes, Var};

/// The sizes and labels of a model's ranges, and the values of its data.
#[derive(Clone, Debug, Default)]
pub struct Binding {
    /// The size of each range.
    pub sizes: Sizes,
    /// The labels of each range that has them, in the order of its elements.
    pub labels: HashMap<Range, Arc<Vec<String>>>,
    /// The row-major values of each data variable that was given.
    ///
    /// An unobserved cell is not-a-number. A label is its position in its range. A position is as
    /// the user wrote it, counted from its base.
    pub arrays: HashMap<Var, Arc<Vec<f64>>>,
}
