//! Variables, and the handles that stand for them in expressions.

use std::hash::{Hash, Hasher};

use tinyvec::ArrayVec;

use crate::range::fresh_id;
use crate::{Expr, MAX_RANK, Range, Support};

/// A variable of a model. It is cheap to copy, and takes part in arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct Var {
    id: u64,
    ranges: ArrayVec<[Range; MAX_RANK]>,
    meaning: Meaning,
}

impl Var {
    pub(crate) fn new(ranges: &[Range], meaning: Meaning) -> Option<Self> {
        Some(Self { id: fresh_id(), ranges: ranges.try_into().ok()?, meaning })
    }

    /// The variable's axes.
    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    /// What its values stand for.
    pub fn meaning(&self) -> Meaning {
        self.meaning
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Var {}

impl Hash for Var {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// What values stand for, which decides whether they may index an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// Numbers that the model computes. As an index they count from 0.
    Quantity,
    /// Numbers from outside. They index nothing, since they might count from 0 or from 1.
    Measurement,
    /// Labels of a range's elements. They take no part in arithmetic.
    Label(Range),
    /// Positions in a range, counted from a base.
    Position(Range, u32),
}

impl Meaning {
    /// The range whose elements the values pick.
    pub fn target(self) -> Option<Range> {
        match self {
            Self::Label(range) | Self::Position(range, _) => Some(range),
            Self::Quantity | Self::Measurement => None,
        }
    }

    /// The value that picks a range's first element.
    pub fn base(self) -> u32 {
        if let Self::Position(_, base) = self { base } else { 0 }
    }
}

/// What a model knows of a variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its handle.
    pub var: Var,
    /// Its name.
    pub name: String,
    /// How it was declared.
    pub role: Role,
}

/// How a variable was declared.
#[derive(Clone, Debug)]
pub enum Role {
    /// An input, observed if a factor gives it a distribution.
    Data(Source),
    /// A point estimate, or a latent variable once it is given a prior.
    Param {
        /// Where its values lie.
        support: Support,
        /// Where fitting starts.
        start: Option<Expr>,
    },
    /// A latent variable, declared with its distribution.
    Random,
    /// A name for an expression.
    Deterministic,
}

/// Where the values of a data variable are found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// Columns or keys, with `*` as a wildcard. With none, the variable's own name serves.
    pub columns: Vec<String>,
    /// The column of labels on which a second table is joined to the variable's first range.
    pub join: Option<String>,
}
