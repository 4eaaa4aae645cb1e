//! The regularised incomplete gamma and beta functions, as logarithms with their derivatives.
//!
//! The tail that lies away from the mean is a density over a continued fraction, and the other is
//! its complement. The fractions are the even parts that DiDonato and Morris (1992) use, which do
//! not cancel when one parameter is huge.

use super::{Dual, digamma_excess, ln_complement, ln_gamma_excess, ln_ratio};
use crate::Real;

/// At the mean a fraction takes about `7 ∛shape` terms, so this serves shapes up to 10¹⁵.
const MAX_TERMS: u32 = 1 << 20;

/// The log probabilities that a gamma variable of this `shape` and scale 1 is at most `x`, and
/// above it. The slopes are in `shape` and `x`.
pub fn gamma_tails(shape: f64, x: f64) -> [Dual<2>; 2] {
    if !(shape > 0.0 && shape < f64::INFINITY && x >= 0.0) {
        return [Dual::constant(f64::NAN); 2];
    }
    if x == 0.0 || x == f64::INFINITY {
        return certain(x > 0.0);
    }
    let log = ln_ratio(x / shape, (x - shape) / shape);
    let front = Dual {
        value: shape * log - (x - shape) - ln_gamma_excess(shape),
        slopes: [log - digamma_excess(shape), (shape - x) / x],
    };
    let (a, x) = (Dual::argument(0, shape), Dual::argument(1, x));
    if x.value < shape + 1.0 {
        let tail = front - lower_fraction(a, a - x, Dual::constant(0.0), x).ln();
        [tail, complement(tail)]
    } else {
        let terms = |m: f64| ((a + -m) * m, x - a + (2.0 * m + 1.0));
        let tail = front - continued_fraction(x - a + 1.0, terms).ln();
        [complement(tail), tail]
    }
}

/// The log probabilities that a beta variable is at most `x`, and above it, where `x` is given by
/// its `log_odds`. The slopes are in `a`, `b` and `log_odds`.
pub fn beta_tails(a: f64, b: f64, log_odds: f64) -> [Dual<3>; 2] {
    if !(a > 0.0 && b > 0.0 && a + b < f64::INFINITY) || log_odds.is_nan() {
        return [Dual::constant(f64::NAN); 2];
    }
    if log_odds.is_infinite() {
        return certain(log_odds > 0.0);
    }
    let (x, y) = (log_odds.sigmoid(), (-log_odds).sigmoid());
    let gap = a * y - b * x;
    // The logarithm of `x`, or of `y`, over its mean.
    let log = |own: f64, other: f64, gap: f64, log_odds: f64| match gap / own {
        shortfall if shortfall.abs() < 0.5 => (-shortfall).ln_1p(),
        _ => (other / own).ln_1p() - (-log_odds).softplus(),
    };
    let (log_x, log_y) = (log(a, b, gap, log_odds), log(b, a, -gap, -log_odds));
    let excess = ln_gamma_excess(a + b) - ln_gamma_excess(a) - ln_gamma_excess(b);
    let shared = digamma_excess(a + b);
    let front = Dual {
        value: a * log_x + b * log_y + excess,
        slopes: [log_x + (shared - digamma_excess(a)), log_y + (shared - digamma_excess(b)), gap],
    };
    let is_low = x * (b + 1.0) < y * (a + 1.0);
    let (a, b, point) = (Dual::argument(0, a), Dual::argument(1, b), Dual::argument(2, log_odds));
    let (x, y) = (point.chain(x, x * y), point.chain(y, -x * y));
    let tail = |a, b, x, y| front - lower_fraction(a, a * y - b * x, x, b * x).ln();
    if is_low {
        let lower = tail(a, b, x, y);
        [lower, complement(lower)]
    } else {
        let upper = tail(b, a, y, x);
        [complement(upper), upper]
    }
}

/// The fraction for the beta's lower tail, with `gap = a − (a + b) x`. That for the gamma's is its
/// limit as `x` goes to 0 with `bx` fixed.
fn lower_fraction<const N: usize>(a: Dual<N>, gap: Dual<N>, x: Dual<N>, bx: Dual<N>) -> Dual<N> {
    continued_fraction((gap + 1.0) * a / (a + 1.0), |m| {
        let inverse = (a + (2.0 * m - 1.0)).recip();
        let (risen, fallen) = (a + (m - 1.0), (bx - x * m) * inverse * m);
        let rest = (gap - x * m + (2.0 * m + 1.0)) * ((a + m) / (a + (2.0 * m + 1.0)));
        (risen * inverse * (risen * x + bx) * fallen, fallen + rest + m)
    })
}

/// `first + a₁ / (b₁ + a₂ / (b₂ + …))`, where `terms(m)` is `(aₘ, bₘ)`, by Steed's method.
fn continued_fraction<const N: usize>(
    first: Dual<N>,
    terms: impl Fn(f64) -> (Dual<N>, Dual<N>),
) -> Dual<N> {
    let (numerator, denominator) = terms(1.0);
    let mut ratio = denominator.recip();
    let mut step = numerator * ratio;
    let mut sum = first + step;
    let matters = |step: f64, sum: f64| step.abs() > f64::EPSILON * sum.abs();
    for m in 2..MAX_TERMS {
        // At a whole parameter the value ends early, but its derivatives go on.
        if !matters(step.value, sum.value)
            && !(0..N).any(|i| matters(step.slopes[i], sum.slopes[i]))
        {
            break;
        }
        let (numerator, denominator) = terms(m.into());
        let carried = numerator * ratio;
        ratio = (denominator + carried).recip();
        step = step * (carried * ratio) * -1.0;
        sum = sum + step;
    }
    sum
}

fn complement<const N: usize>(tail: Dual<N>) -> Dual<N> {
    let log = tail.value.at_most(0.0);
    tail.chain(ln_complement(log), -(-log).exp_m1().recip())
}

/// The tails at an end of the support.
fn certain<const N: usize>(at_top: bool) -> [Dual<N>; 2] {
    if at_top { [0.0, f64::NEG_INFINITY] } else { [f64::NEG_INFINITY, 0.0] }.map(Dual::constant)
}
