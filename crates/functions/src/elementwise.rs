//! Functions of each element on its own.

use priory_graph::{Expr, Formula, Real, Syntax, formula};

macro_rules! elementwise {
    ($($(#[$doc:meta])* $function:ident $type:ident $name:literal ($a:ident) => $value:expr,
        |$result:pat_param| $slope:expr;)*) => {$(
        formula! { $type $name ($a) => $value, |$result| [$slope] }

        $(#[$doc])*
        pub fn $function(a: impl Into<Expr>) -> Expr {
            $type.of([&a.into()])
        }
    )*};
}

elementwise! {
    /// `eᵃ`.
    exp Exp "exp" (a) => a.exp(), |value| value;
    /// `eᵃ − 1`, accurate near 0.
    expm1 ExpM1 "expm1" (a) => a.exp_m1(), |_| a.exp();
    /// The natural logarithm.
    log Log "log" (a) => a.ln(), |_| T::ONE / a;
    /// `ln(1 + a)`, accurate near 0.
    log1p Log1p "log1p" (a) => a.ln_1p(), |_| T::ONE / (T::ONE + a);
    /// The square root.
    sqrt Sqrt "sqrt" (a) => a.sqrt(), |root| T::of(0.5) / root;
    /// `a²`.
    square Square "square" (a) => a * a, |_| a + a;
    /// The absolute value, whose slope at 0 is taken as 0.
    abs Abs "abs" (a) => a.abs(), |_| T::indicator(a > T::ZERO) - T::indicator(a < T::ZERO);
    /// The sine of an angle in radians.
    sin Sin "sin" (a) => T::of(a.to_f64().sin()), |_| T::of(a.to_f64().cos());
    /// The cosine of an angle in radians.
    cos Cos "cos" (a) => T::of(a.to_f64().cos()), |_| T::of(-a.to_f64().sin());
    /// The hyperbolic tangent.
    tanh Tanh "tanh" (a) => a.tanh(), |value| (-value).mul_add(value, T::ONE);
    /// `1 / (1 + e⁻ᵃ)`.
    sigmoid Sigmoid "sigmoid" (a) => a.sigmoid(), |value| value * (-a).sigmoid();
    /// `ln(1 + eᵃ)`.
    softplus Softplus "softplus" (a) => a.softplus(), |_| a.sigmoid();
    /// `a` where it is positive, else 0.
    relu Relu "relu" (a) => a.at_least(T::ZERO), |_| T::indicator(a > T::ZERO);
}

formula! {
    Pow "^" (base, exponent) => power(base, exponent), |value| [
        exponent.weigh(power(base, exponent - T::ONE)),
        value.weigh(base.ln()),
    ]
}

#[inline(always)]
fn power<T: Real>(base: T, exponent: T) -> T {
    let is_whole = |x: T| x.floor() == x;
    let magnitude = exponent.weigh(base.abs().ln()).exp();
    // A whole power of a whole number may serve as a count, so it must be exact.
    let counts = is_whole(base) & is_whole(exponent) & (exponent > T::ZERO);
    let rounded = (magnitude + T::of(0.5)).floor();
    let magnitude = if counts { rounded } else { magnitude };
    let sign = if is_whole(exponent * T::of(0.5)) { T::ONE } else { -T::ONE };
    let of_negative = if is_whole(exponent) { sign * magnitude } else { T::NAN };
    if base < T::ZERO { of_negative } else { magnitude }
}

/// `base ^ exponent`.
pub fn pow(base: impl Into<Expr>, exponent: impl Into<Expr>) -> Expr {
    let (base, exponent) = (base.into(), exponent.into());
    let value = match exponent.as_number().filter(|_| exponent.ranges().is_empty()) {
        Some(0.5) => sqrt(&base),
        Some(2.0) => square(&base),
        Some(3.0) => square(&base) * &base,
        Some(4.0) => square(square(&base)),
        Some(-1.0) => 1 / &base,
        Some(-2.0) => 1 / square(&base),
        _ => Pow.of([&base, &exponent]),
    };
    value.written(Syntax::call("^", [(&base).into(), (&exponent).into()]))
}
