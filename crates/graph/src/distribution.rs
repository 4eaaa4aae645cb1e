//! Distributions, and laws: distributions with their arguments.

use std::fmt;
use std::sync::Arc;

use crate::{Expr, Noise, Range, ShapeError, Support};

/// A family of distributions in one parameterisation.
///
/// Each method states a formula as an expression, so gradients, broadcasting and both precisions
/// follow from it. `arguments` are in the order of [`parameters`](Self::parameters), and each is
/// already broadcast to the variable's ranges. That costs nothing: what is computed from a repeated
/// scalar is still computed once. The engine deals with invalid arguments and with values outside
/// the support, so a formula may return anything for them.
pub trait Distribution: Send + Sync + 'static {
    /// The name of the family.
    fn name(&self) -> &str;

    /// The keywords that it takes.
    fn parameters(&self) -> Vec<Parameter>;

    /// How many last axes of the variable make one joint draw.
    fn event_rank(&self) -> usize {
        0
    }

    /// Where its values lie.
    fn support(&self, arguments: &[Expr]) -> Support;

    /// The log density of each draw in `value`, with every constant.
    ///
    /// Write it as a sum. The engine evaluates each term over the ranges that it depends on, and a
    /// term of data alone once.
    fn log_density(&self, value: &Expr, arguments: &[Expr]) -> Expr;

    /// A draw, differentiable in the arguments where possible. An improper distribution has none.
    fn draw(&self, arguments: &[Expr], noise: &mut Noise) -> Option<Expr>;

    /// The log probabilities of a draw being at most `value`, and above it. Truncation and
    /// censoring need them.
    fn log_tails(&self, _value: &Expr, _arguments: &[Expr]) -> Option<(Expr, Expr)> {
        None
    }

    /// The mean and variance of each element, where they have a closed form. They may be infinite
    /// or not-a-number. Prediction uses them in place of draws.
    fn moments(&self, _arguments: &[Expr]) -> Option<(Expr, Expr)> {
        None
    }

    /// The expected log density, where it has a closed form, of a value that is normal with this
    /// `location` and `scale`, or log-normal if the support is [`Support::Positive`].
    ///
    /// With the entropy of that value it makes an analytic Kullback–Leibler term.
    fn expected_log_density(
        &self,
        _location: &Expr,
        _scale: &Expr,
        _arguments: &[Expr],
    ) -> Option<Expr> {
        None
    }

    /// Whether the density integrates to 1. If not, a constraint does not renormalise it.
    fn is_proper(&self) -> bool {
        true
    }
}

/// A keyword of a [`Distribution`].
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The keyword.
    pub name: &'static str,
    /// Its valid values.
    pub domain: Support,
    /// Whether the boundary of the domain is invalid.
    pub strict: bool,
    /// The last axes that the distribution consumes.
    pub axes: Axes,
    /// How it changes with the unit of the variable.
    pub unit: Unit,
}

/// The last axes of an argument, which one draw consumes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axes {
    /// None: one number a draw.
    Scalar,
    /// The variable's last axis.
    Vector,
    /// The variable's last axis, twice.
    Matrix,
    /// The argument's own last axis, such as that of the categories.
    Own,
}

/// How a parameter relates to the size of the values, which gives fitting a place to start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// In no simple way.
    None,
    /// It is near their mean.
    Location,
    /// It is near this power of their standard deviation.
    Spread(i32),
}

impl Parameter {
    /// One number a draw, anywhere in `domain`, boundary included.
    pub fn new(name: &'static str, domain: Support) -> Self {
        Self { name, domain, strict: false, axes: Axes::Scalar, unit: Unit::None }
    }

    /// Any real number.
    pub fn real(name: &'static str) -> Self {
        Self::new(name, Support::Real)
    }

    /// A number above 0.
    pub fn positive(name: &'static str) -> Self {
        Self { strict: true, ..Self::new(name, Support::Positive) }
    }

    /// A real number near the mean of the values.
    pub fn location(name: &'static str) -> Self {
        Self { unit: Unit::Location, ..Self::real(name) }
    }

    /// A positive number near this `power` of the standard deviation of the values.
    pub fn spread(name: &'static str, power: i32) -> Self {
        Self { unit: Unit::Spread(power), ..Self::positive(name) }
    }

    /// The same parameter, with these last axes.
    pub fn over(self, axes: Axes) -> Self {
        Self { axes, ..self }
    }
}

/// A way in which an observation may only bound the true value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Censoring {
    /// True values above a limit are recorded as the limit.
    Above,
    /// True values below a limit are recorded as the limit.
    Below,
    /// Where a flag is set, the true value is greater than the recorded one.
    Right,
    /// Where a flag is set, the true value is at most the recorded one.
    Left,
}

impl Censoring {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Above, Self::Below, Self::Right, Self::Left];

    /// The keyword that states it among a distribution's arguments.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Above => "censored_above",
            Self::Below => "censored_below",
            Self::Right => "right_censored",
            Self::Left => "left_censored",
        }
    }
}

/// A distribution with its arguments: what stands to the right of `~`.
#[derive(Clone)]
pub struct Law {
    /// The family.
    pub distribution: Arc<dyn Distribution>,
    /// An argument for each of its parameters.
    pub arguments: Vec<Expr>,
    /// The set to which it is restricted, [`Support::Real`] for none.
    pub constraint: Support,
    /// Each kind of censoring with its limit or flag.
    pub censoring: Vec<(Censoring, Expr)>,
}

impl Law {
    /// `distribution` with an argument for each of its parameters, in their order.
    pub fn new(distribution: impl Distribution, arguments: impl Into<Vec<Expr>>) -> Self {
        Self::shared(Arc::new(distribution), arguments.into())
    }

    /// As [`new`](Self::new), for a distribution from a registry.
    pub fn shared(distribution: Arc<dyn Distribution>, arguments: Vec<Expr>) -> Self {
        Self { distribution, arguments, constraint: Support::Real, censoring: Vec::new() }
    }

    /// The law truncated to `constraint`.
    pub fn within(self, constraint: Support) -> Self {
        Self { constraint, ..self }
    }

    /// The law of observations that are censored at a limit, or where a flag is set.
    pub fn censored(mut self, kind: Censoring, limit_or_flag: impl Into<Expr>) -> Self {
        self.censoring.retain(|(earlier, _)| *earlier != kind);
        self.censoring.push((kind, limit_or_flag.into()));
        self
    }

    /// The support of the distribution, before any constraint.
    pub fn support(&self) -> Support {
        self.distribution.support(&self.arguments)
    }

    /// Every expression in it.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let censoring = self.censoring.iter().map(|(_, expr)| expr);
        self.arguments.iter().chain(self.constraint.bounds()).chain(censoring)
    }

    /// The same law with `change` applied to every expression in it.
    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        Self {
            distribution: self.distribution.clone(),
            arguments: self.arguments.iter().map(&mut change).collect(),
            constraint: self.constraint.map(&mut change),
            censoring: self.censoring.iter().map(|(kind, expr)| (*kind, change(expr))).collect(),
        }
    }

    /// The law with every expression broadcast for a variable over `ranges`.
    pub fn aligned(&self, ranges: &[Range]) -> Result<Self, ShapeError> {
        let Some(outer) = ranges.len().checked_sub(self.distribution.event_rank()) else {
            return Err(ShapeError::Needs(
                "a variable with the axes of a joint draw",
                ranges.into(),
            ));
        };
        let (outer, event) = ranges.split_at(outer);
        let event = event.last().map_or(&[][..], std::slice::from_ref);
        let mut law = self.map(|expr| expr.broadcast(ranges));
        let parameters = self.distribution.parameters();
        if parameters.len() != self.arguments.len() {
            let name = self.distribution.name();
            return Err(ShapeError::Other(format!("`{name}` has the wrong number of arguments")));
        }
        for (i, (parameter, given)) in parameters.iter().zip(&self.arguments).enumerate() {
            let needs = |what| Err(ShapeError::Needs(what, given.ranges().to_vec()));
            law.arguments[i] = match (parameter.axes, given.ranges()) {
                _ if given.error().is_some() => given.clone(),
                (Axes::Scalar, _) => given.broadcast(outer),
                (Axes::Vector, _) => given.broadcast(&[outer, event].concat()),
                (Axes::Matrix, [] | [_]) => return needs("a square matrix"),
                (Axes::Matrix, _) => given.broadcast(&[outer, event, event].concat()),
                (Axes::Own, []) => return needs("a vector"),
                (Axes::Own, [.., own]) => given.broadcast(&[outer, &[*own]].concat()),
            };
        }
        let error = law.exprs().find_map(Expr::error).cloned();
        error.map_or(Ok(law), Err)
    }
}

impl fmt::Debug for Law {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&crate::Model::new().show_law(self))
    }
}
