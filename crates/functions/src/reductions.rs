//! Functions that work along one range.

use priory_graph::{Expr, Formula, Range, Real, ShapeError, Syntax, formula};
use priory_numerics::slice;

use crate::along::{Along, Sweep};
use crate::{exp, log, positions, sqrt, square};

/// An array, and the axis to work along.
struct Line {
    array: Expr,
    axis: usize,
}

impl Line {
    /// The last axis of `a` over `range`. A list's own axis takes that name.
    fn new(a: &Expr, range: Range) -> Result<Self, ShapeError> {
        let mut ranges = a.ranges().to_vec();
        let named = ranges.iter().rposition(|own| *own == range);
        let axis = named.or_else(|| ranges.iter().rposition(|own| own.is_anonymous()));
        let axis = axis.ok_or_else(|| ShapeError::Lacks(ranges.clone(), range))?;
        ranges[axis] = range;
        Ok(Self { array: a.view(&ranges, (0..ranges.len()).collect()), axis })
    }

    fn sweep(&self, sweep: impl Sweep, array: &Expr) -> Expr {
        Expr::apply(Along { sweep, axis: self.axis }, [array.clone()])
    }

    /// `reduced`, repeated along the axis that it lost.
    fn spread(&self, reduced: &Expr) -> Expr {
        let ranges = self.array.ranges();
        reduced.view(ranges, (0..ranges.len()).filter(|&axis| axis != self.axis).collect())
    }

    /// The greatest finite value, and the exponentials of the values once it is taken from them.
    fn shifted_exp(&self) -> (Expr, Expr) {
        let shift = FiniteOrZero.of([&self.sweep(Max, &self.array)]);
        let exponentials = exp(&self.array - self.spread(&shift));
        (shift, exponentials)
    }
}

fn along(name: &str, a: Expr, range: Range, value: impl FnOnce(Line) -> Expr) -> Expr {
    let syntax = Syntax::call(name, [(&a).into(), range.into()]);
    Line::new(&a, range).map_or_else(Expr::invalid, value).written(syntax)
}

/// The sum of `a` over `range`.
pub fn sum(a: impl Into<Expr>, range: Range) -> Expr {
    along("sum", a.into(), range, |line| line.sweep(Sum, &line.array))
}

/// The mean of `a` over `range`.
pub fn mean(a: impl Into<Expr>, range: Range) -> Expr {
    along("mean", a.into(), range, |line| line.sweep(Sum, &line.array) / Expr::size(range))
}

/// The product of `a` over `range`.
pub fn prod(a: impl Into<Expr>, range: Range) -> Expr {
    along("prod", a.into(), range, |line| line.sweep(Prod, &line.array))
}

/// `log(sum(exp(a), range))`, without overflow.
pub fn logsumexp(a: impl Into<Expr>, range: Range) -> Expr {
    along("logsumexp", a.into(), range, |line| {
        let (shift, exponentials) = line.shifted_exp();
        shift + log(line.sweep(Sum, &exponentials))
    })
}

/// `exp(a)`, scaled to sum to 1 over `range`.
pub fn softmax(a: impl Into<Expr>, range: Range) -> Expr {
    along("softmax", a.into(), range, |line| {
        let (_, exponentials) = line.shifted_exp();
        line.spread(&(1 / line.sweep(Sum, &exponentials))) * exponentials
    })
}

/// The running sum of `a` along `range`.
pub fn cumsum(a: impl Into<Expr>, range: Range) -> Expr {
    along("cumsum", a.into(), range, |line| line.sweep(Cumsum, &line.array))
}

/// `a` as it was `by` positions earlier in `range`, and `fill` before its start.
pub fn lag(a: impl Into<Expr>, range: Range, by: impl Into<Expr>, fill: impl Into<Expr>) -> Expr {
    let (a, by, fill) = (a.into(), by.into(), fill.into());
    let value = Line::new(&a, range).and_then(|line| {
        let steps = by.as_number().filter(|steps| *steps >= 1.0 && steps.fract() == 0.0);
        let advice = "`lag` needs `by` to be a whole number, 1 or more";
        let shifted =
            line.sweep(Lag(steps.ok_or(ShapeError::Other(advice.into()))? as usize), &line.array);
        let position = positions(range).view(shifted.ranges(), vec![line.axis]);
        let unfilled = fill.as_number() == Some(0.0);
        let fill = fill.broadcast(shifted.ranges());
        Ok(if unfilled { shifted } else { position.less_than(&by).select(fill, shifted) })
    });
    let arguments = [(None, (&a).into()), (None, range.into())];
    let options = [(Some("by"), (&by).into()), (Some("fill"), (&fill).into())];
    value
        .unwrap_or_else(Expr::invalid)
        .written(Syntax::Call("lag".into(), [arguments, options].concat()))
}

/// The columns of `x`, moved to mean 0 and population standard deviation 1 by the fitted data.
/// A constant column is only centred.
pub fn standardize(x: impl Into<Expr>) -> Expr {
    let x = x.into();
    let value = match x.ranges().first() {
        None => Expr::invalid(ShapeError::Needs("an array", Vec::new())),
        Some(&rows) => {
            let centred = &x - mean(&x, rows).fitted();
            // Rounding in the mean leaves a constant column off centre, and must not pass for spread.
            let moment = mean(square(&centred), rows).fitted();
            let variance = &moment - square(mean(&centred, rows).fitted());
            centred / variance.greater_than(1e-6 * moment).select(sqrt(&variance), 1)
        }
    };
    value.written(Syntax::call("standardize", [(&x).into()]))
}

formula! { FiniteOrZero "finite" (a) => if a.abs() < T::INFINITY { a } else { T::ZERO } }

/// Folds each slab into `result`.
#[inline(always)]
fn fold<T: Real>(slabs: &[T], result: &mut [T], start: T, combine: impl Fn(T, T) -> T) {
    result.fill(start);
    for slab in slabs.chunks_exact(result.len()) {
        for (result, &value) in result.iter_mut().zip(slab) {
            *result = combine(*result, value);
        }
    }
}

struct Sum;

impl Sweep for Sum {
    const NAME: &'static str = "sum";
    const REDUCES: bool = true;

    #[inline(always)]
    fn forward<T: Real>(&self, _: usize, slabs: &[T], result: &mut [T]) {
        match result {
            [total] => *total = slice::sum(slabs),
            _ => fold(slabs, result, T::ZERO, T::add),
        }
    }

    #[inline(always)]
    fn backward<T: Real>(&self, width: usize, _: &[T], adjoint: &[T], gradient: &mut [T]) {
        if let &[adjoint] = adjoint {
            gradient.iter_mut().for_each(|slope| *slope += adjoint);
            return;
        }
        for slab in gradient.chunks_exact_mut(width) {
            slice::add(slab, adjoint);
        }
    }
}

/// Only ever a shift that cancels, so it needs no gradient.
struct Max;

impl Sweep for Max {
    const NAME: &'static str = "max";
    const REDUCES: bool = true;
    const DIFFERENTIABLE: bool = false;

    #[inline(always)]
    fn forward<T: Real>(&self, _: usize, slabs: &[T], result: &mut [T]) {
        match result {
            [greatest] => *greatest = slabs.iter().copied().fold(-T::INFINITY, T::at_least),
            _ => fold(slabs, result, -T::INFINITY, T::at_least),
        }
    }
}

struct Prod;

impl Sweep for Prod {
    const NAME: &'static str = "prod";
    const REDUCES: bool = true;

    #[inline(always)]
    fn forward<T: Real>(&self, _: usize, slabs: &[T], result: &mut [T]) {
        fold(slabs, result, T::ONE, T::mul);
    }

    #[inline(always)]
    fn backward<T: Real>(&self, width: usize, slabs: &[T], adjoint: &[T], gradient: &mut [T]) {
        for (column, &adjoint) in adjoint.iter().enumerate() {
            let factors = || slabs.iter().skip(column).step_by(width);
            let zeros = factors().filter(|&&factor| factor == T::ZERO).count();
            let rest = factors().filter(|&&factor| factor != T::ZERO).fold(T::ONE, |a, &b| a * b);
            for (slope, &factor) in gradient.iter_mut().skip(column).step_by(width).zip(factors()) {
                match (zeros, factor == T::ZERO) {
                    (0, _) => *slope += adjoint.weigh(rest / factor),
                    (1, true) => *slope += adjoint.weigh(rest),
                    _ => {}
                }
            }
        }
    }
}

struct Cumsum;

impl Sweep for Cumsum {
    const NAME: &'static str = "cumsum";
    const REDUCES: bool = false;

    #[inline(always)]
    fn forward<T: Real>(&self, width: usize, slabs: &[T], result: &mut [T]) {
        for column in 0..width {
            let mut running = T::ZERO;
            for at in (column..slabs.len()).step_by(width) {
                running += slabs[at];
                result[at] = running;
            }
        }
    }

    #[inline(always)]
    fn backward<T: Real>(&self, width: usize, _: &[T], adjoint: &[T], gradient: &mut [T]) {
        for column in 0..width {
            let mut running = T::ZERO;
            for at in (column..adjoint.len()).step_by(width).rev() {
                running += adjoint[at];
                gradient[at] += running;
            }
        }
    }
}

/// Shifts by this many positions, with zeros in front.
struct Lag(usize);

impl Sweep for Lag {
    const NAME: &'static str = "lag";
    const REDUCES: bool = false;
    const LOOKS_BACK: bool = true;

    #[inline(always)]
    fn forward<T: Real>(&self, width: usize, slabs: &[T], result: &mut [T]) {
        let (before, shifted) = result.split_at_mut(self.0.saturating_mul(width).min(slabs.len()));
        before.fill(T::ZERO);
        shifted.copy_from_slice(&slabs[..shifted.len()]);
    }

    #[inline(always)]
    fn backward<T: Real>(&self, width: usize, _: &[T], adjoint: &[T], gradient: &mut [T]) {
        slice::add(gradient, &adjoint[self.0.saturating_mul(width).min(adjoint.len())..]);
    }
}
