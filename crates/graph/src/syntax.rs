//! How an expression is written, where that differs from how it is computed.

use crate::{Expr, Range};

/// The written form of an expression.
#[derive(Clone, Debug)]
pub enum Syntax {
    /// `name(a, keyword=b)`, or `a name b` for an operator.
    Call(String, Vec<(Option<&'static str>, Argument)>),
    /// `a[g, 1]`: the array, then its subscripts.
    Index(Vec<Expr>),
    /// `[a, b]`.
    List(Vec<Expr>),
}

/// What a function of the text language can be given.
#[derive(Clone, Debug)]
pub enum Argument {
    /// A value.
    Expr(Expr),
    /// A range, as in `sum(a, row)`.
    Range(Range),
    /// A list of ranges, as in `broadcast_to(a, [row, k])`.
    Ranges(Vec<Range>),
}

impl From<&Expr> for Argument {
    fn from(expr: &Expr) -> Self {
        Self::Expr(expr.clone())
    }
}

impl From<Range> for Argument {
    fn from(range: Range) -> Self {
        Self::Range(range)
    }
}

impl Syntax {
    /// A call with positional arguments.
    pub fn call<const N: usize>(name: &str, arguments: [Argument; N]) -> Self {
        Self::Call(name.to_owned(), arguments.into_iter().map(|value| (None, value)).collect())
    }

    pub(crate) fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Index(items) | Self::List(items) => items.iter().collect(),
            Self::Call(_, arguments) => (arguments.iter())
                .filter_map(|(_, value)| if let Argument::Expr(e) = value { Some(e) } else { None })
                .collect(),
        }
    }
}
