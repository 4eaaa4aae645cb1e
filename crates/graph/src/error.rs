//! What can be wrong with a model.

use thiserror::Error;

use crate::Range;

/// Why an expression has no shape. A model turns this into a [`ModelError`] with the ranges' names.
#[derive(Clone, Debug, PartialEq)]
pub enum ShapeError {
    /// Neither operand's ranges include the other's.
    Mismatch(Vec<Range>, Vec<Range>),
    /// A value over the first ranges cannot be repeated to fill the second.
    NotWithin(Vec<Range>, Vec<Range>),
    /// An operation names a range that its operand lacks.
    Lacks(Vec<Range>, Range),
    /// An operand over these ranges is not what the text says is needed.
    Needs(&'static str, Vec<Range>),
    /// An index into the first range is used on the second.
    WrongIndex(Range, Range),
    /// Anything else, in words.
    Other(String),
}

/// A statement that a model cannot take.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ModelError {
    /// Ranges that do not line up.
    #[error("{0}")]
    Shape(String),
    /// A name that is taken.
    #[error("`{0}` is already declared")]
    Duplicate(String),
    /// A name that the text form could not hold.
    #[error("`{0}` is not a name: use letters, digits and `_`, and start with a letter")]
    BadName(String),
    /// A handle made by another model.
    #[error("a variable or range belongs to another model")]
    Foreign,
    /// A variable that would be its own ancestor.
    #[error("`{0}` would depend on itself; only `lag` may look back at a variable's own values")]
    Cycle(String),
    /// A variable of the wrong kind for the statement.
    #[error("`{name}` {problem}")]
    Misuse {
        /// The variable, or the part of the statement at fault.
        name: String,
        /// What is wrong, as the rest of a sentence.
        problem: String,
    },
    /// An expression past the limits on depth and size.
    #[error("the expression is too large: give its parts names of their own")]
    TooLarge,
}

impl ModelError {
    pub(crate) fn misuse(name: &str, problem: impl Into<String>) -> Self {
        Self::Misuse { name: name.to_owned(), problem: problem.into() }
    }
}
