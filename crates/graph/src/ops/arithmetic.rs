//! Arithmetic, comparisons, choices and lists.

use crate::expr::widest;
use crate::{Expr, Formula, Range, ShapeError, Syntax, Var, formula};

formula! {
    /// `a` itself.
    pub Identity "identity" (a) => a, |_| [T::ONE]
}
formula! {
    /// `-a`.
    pub Neg "-" (a) => -a, |_| [-T::ONE]
}
formula! {
    /// `a + b`.
    pub Add "+" (a, b) => a + b, |_| [T::ONE, T::ONE]
}
formula! {
    /// `a - b`.
    pub Sub "-" (a, b) => a - b, |_| [T::ONE, -T::ONE]
}
formula! {
    /// `a * b`.
    pub Mul "*" (a, b) => a * b, |_| [b, a]
}
formula! {
    /// `a / b`.
    pub Div "/" (a, b) => a / b, |ratio| [T::ONE / b, -ratio / b]
}
formula! {
    /// `a` where `condition` is not 0, else `b`.
    pub Where "where" (condition, a, b) => if condition != T::ZERO { a } else { b },
    |_| [T::ZERO, T::indicator(condition != T::ZERO), T::indicator(condition == T::ZERO)]
}
formula! { Less "<" (a, b) => T::indicator(a < b) }
formula! { LessOrEqual "<=" (a, b) => T::indicator(a <= b) }
formula! { Greater ">" (a, b) => T::indicator(a > b) }
formula! { GreaterOrEqual ">=" (a, b) => T::indicator(a >= b) }
formula! { Equal "==" (a, b) => T::indicator(a == b) }
formula! { NotEqual "!=" (a, b) => T::indicator(a != b) }

macro_rules! operators {
    ($($formula:ident $method:ident),*) => {$(
        operators!(@left $formula $method: Expr, &Expr, Var);
        operators!(@right $formula $method: f64 Expr, f64 &Expr, f64 Var);
        operators!(@right $formula $method: i32 Expr, i32 &Expr, i32 Var);
    )*};
    (@left $formula:ident $method:ident: $($left:ty),*) => {$(
        impl<Right: Into<Expr>> std::ops::$formula<Right> for $left {
            type Output = Expr;
            fn $method(self, right: Right) -> Expr {
                $formula.of([&self.into(), &right.into()])
            }
        }
    )*};
    (@right $formula:ident $method:ident: $($left:ident $right:ty),*) => {$(
        impl std::ops::$formula<$right> for $left {
            type Output = Expr;
            fn $method(self, right: $right) -> Expr {
                $formula.of([&self.into(), &right.into()])
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

macro_rules! negation {
    ($($type:ty),*) => {$(
        impl std::ops::Neg for $type {
            type Output = Expr;
            fn neg(self) -> Expr {
                let operand: Expr = self.into();
                match operand.kind() {
                    crate::Kind::Number(number) => Expr::from(-number),
                    _ => Neg.of([&operand]),
                }
            }
        }
    )*};
}

negation!(Expr, &Expr, Var);

macro_rules! comparisons {
    ($($method:ident $formula:ident $symbol:literal),*) => {
        impl Expr {$(
            #[doc = concat!("1 where `self ", $symbol, " other`, else 0.")]
            pub fn $method(&self, other: impl Into<Expr>) -> Expr {
                $formula.of([self, &other.into()])
            }
        )*

            /// Whether it is the result of a comparison.
            pub fn is_comparison(&self) -> bool {
                $(self.applies::<crate::Pointwise<$formula, 2>>())||*
            }
        }

        impl Var {$(
            #[doc = concat!("1 where `self ", $symbol, " other`, else 0.")]
            pub fn $method(self, other: impl Into<Expr>) -> Expr {
                Expr::from(self).$method(other)
            }
        )*}
    };
}

comparisons!(
    less_than Less "<",
    at_most LessOrEqual "<=",
    greater_than Greater ">",
    at_least GreaterOrEqual ">=",
    equals Equal "==",
    differs_from NotEqual "!="
);

impl Expr {
    /// `a` where this is not 0, else `b`. The side not taken leaves no trace in the gradient.
    pub fn select(&self, a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
        Where.of([self, &a.into(), &b.into()])
    }

    /// The sum of `terms`, which is 0 if there are none.
    pub fn add_all(terms: impl IntoIterator<Item = Expr>) -> Expr {
        terms.into_iter().reduce(|sum, term| sum + term).unwrap_or_else(|| 0.into())
    }

    /// `items` side by side along a new anonymous axis, which follows their named ones.
    pub fn list(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        let items: Vec<Expr> = items.into_iter().map(Into::into).collect();
        stack(&items).unwrap_or_else(Expr::invalid).written(Syntax::List(items))
    }
}

fn stack(items: &[Expr]) -> Result<Expr, ShapeError> {
    let other = |problem: &str| ShapeError::Other(problem.into());
    let inner = widest(items.iter().map(Expr::ranges))?;
    let lengths = |item: &Expr| item.ranges().iter().filter_map(|r| r.length()).collect::<Vec<_>>();
    let first = items.first().ok_or_else(|| other("a list cannot be empty"))?;
    if items.iter().any(|item| lengths(item) != lengths(first)) {
        return Err(other("the rows of a list must all have the same length"));
    }
    let (new, place) = (Range::anonymous(items.len()), inner.len() - lengths(first).len());
    let mut ranges = inner.to_vec();
    ranges.insert(place, new);
    let constants = items.iter().map(|item| match item.kind() {
        crate::Kind::Number(number) => Some(std::slice::from_ref(number)),
        crate::Kind::Array(numbers) if place == 0 => Some(numbers.as_slice()),
        _ => None,
    });
    if let Some(constants) = constants.collect::<Option<Vec<_>>>() {
        return Ok(Expr::array(&ranges, constants.concat()));
    }
    let positions: Vec<f64> = (0..items.len()).map(|position| position as f64).collect();
    let position = Expr::array(&[new], positions).view(&ranges, vec![place]);
    let axes: Vec<usize> = (0..ranges.len()).filter(|&axis| axis != place).collect();
    Ok(items.iter().enumerate().fold(Expr::from(0), |rest, (i, item)| {
        position.equals(i as f64).select(item.broadcast(inner).view(&ranges, axes.clone()), rest)
    }))
}
