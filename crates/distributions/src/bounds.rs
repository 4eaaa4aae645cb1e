//! The least and the greatest value in a support.

use priory_graph::{Expr, Support};

/// Bounds on every element, themselves included. A side that is known to be open has none.
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
}

impl Bounds {
    pub fn of(support: &Support) -> Self {
        let number = |number: i32| Some(Expr::from(number));
        let unless = |bound: &Expr, open| (bound.as_number() != Some(open)).then(|| bound.clone());
        let (low, high) = match support {
            Support::Real | Support::Ordered | Support::PositiveDefinite => (None, None),
            Support::Positive | Support::Count | Support::Counts(_) => (number(0), None),
            Support::Unit | Support::Simplex | Support::Binary => (number(0), number(1)),
            Support::CorrelationCholesky => (number(-1), number(1)),
            Support::UpTo(most) => (number(0), Some(most.clone())),
            Support::Category(range) => (number(0), Some(Expr::size(*range) - 1)),
            Support::Interval(low, high) => {
                (unless(low, f64::NEG_INFINITY), unless(high, f64::INFINITY))
            }
        };
        Self { low, high }
    }

    pub fn from_low(low: Expr) -> Self {
        Self { low: Some(low), high: None }
    }

    pub fn up_to(high: Expr) -> Self {
        Self { low: None, high: Some(high) }
    }

    pub fn is_open(&self) -> bool {
        self.low.is_none() && self.high.is_none()
    }

    /// Both bounds, infinite where there is none.
    pub fn ends(&self) -> (Expr, Expr) {
        let or = |bound: &Option<Expr>, open: f64| bound.clone().unwrap_or_else(|| open.into());
        (or(&self.low, f64::NEG_INFINITY), or(&self.high, f64::INFINITY))
    }

    /// These bounds, less those that are known to cut nothing from `other`.
    pub fn cutting(&self, other: &Self) -> Self {
        let keep = |own: &Option<Expr>, other: &Option<Expr>, is_slack: fn(&f64, &f64) -> bool| {
            let numbers = number(own).zip(number(other));
            own.clone().filter(|_| !numbers.is_some_and(|(own, other)| is_slack(&own, &other)))
        };
        Self {
            low: keep(&self.low, &other.low, f64::le),
            high: keep(&self.high, &other.high, f64::ge),
        }
    }

    pub fn intersect(&self, other: &Self) -> Self {
        let own = self.cutting(other);
        let other = other.cutting(&own);
        let tighter = |a: Option<Expr>, b, pick: fn(&Expr, &Expr) -> Expr| {
            a.into_iter().chain(b).reduce(|a, b| pick(&a, &b))
        };
        Self { low: tighter(own.low, other.low, max), high: tighter(own.high, other.high, min) }
    }
}

/// The value of a bound that is known before any data are.
pub fn number(bound: &Option<Expr>) -> Option<f64> {
    bound.as_ref()?.as_number()
}

pub fn max(a: &Expr, b: &Expr) -> Expr {
    a.less_than(b).select(b, a)
}

pub fn min(a: &Expr, b: &Expr) -> Expr {
    a.greater_than(b).select(b, a)
}
