//! The syntax tree. It borrows the text.

use crate::error::Span;

#[derive(Clone)]
pub struct Name<'t> {
    pub text: &'t str,
    pub span: Span,
}

pub struct Term<'t> {
    pub form: Form<'t>,
    pub span: Span,
    pub depth: usize,
}

pub enum Form<'t> {
    Number(f64),
    Name(&'t str),
    List(Vec<Term<'t>>),
    /// The array, then its subscripts.
    Index(Vec<Term<'t>>),
    /// A prefix or infix operator with its operands.
    Operator(&'t str, Vec<Term<'t>>),
    Call(Name<'t>, Vec<(Option<Name<'t>>, Term<'t>)>),
}

/// `name[ranges]: constraint`.
pub struct Head<'t> {
    pub name: Name<'t>,
    pub ranges: Option<Vec<Name<'t>>>,
    pub constraint: Option<Term<'t>>,
}

#[derive(Default)]
pub struct Clauses<'t> {
    pub target: Option<Name<'t>>,
    pub base: Option<usize>,
    pub columns: Vec<String>,
    pub join: Option<String>,
}

pub enum Statement<'t> {
    Range(Name<'t>, usize),
    Data(Head<'t>, Clauses<'t>),
    Param(Head<'t>, Option<Term<'t>>),
    Distributed(Head<'t>, Term<'t>),
    Defined(Head<'t>, Term<'t>),
    Observe(Term<'t>),
    Factor(Term<'t>),
    Function(Name<'t>, Vec<Name<'t>>, Term<'t>),
}
