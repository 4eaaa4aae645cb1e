//! Numbers that carry their derivatives.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

/// A value with its partial derivatives in `N` arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dual<const N: usize> {
    /// The value.
    pub value: f64,
    /// Its derivative in each argument.
    pub slopes: [f64; N],
}

impl<const N: usize> Dual<N> {
    pub(super) fn constant(value: f64) -> Self {
        Self { value, slopes: [0.0; N] }
    }

    pub(super) fn argument(index: usize, value: f64) -> Self {
        Self { value, slopes: from_fn(|i| f64::from(i == index)) }
    }

    /// A function of this number, given its `value` and `slope` here.
    pub(super) fn chain(self, value: f64, slope: f64) -> Self {
        Self { value, slopes: self.slopes.map(|inner| inner * slope) }
    }

    pub(super) fn ln(self) -> Self {
        self.chain(self.value.ln(), self.value.recip())
    }

    pub(super) fn recip(self) -> Self {
        let inverse = self.value.recip();
        Self { value: inverse, slopes: self.slopes.map(|slope| -slope * inverse * inverse) }
    }
}

impl<const N: usize> Add for Dual<N> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let slopes = from_fn(|i| self.slopes[i] + other.slopes[i]);
        Self { value: self.value + other.value, slopes }
    }
}

impl<const N: usize> Sub for Dual<N> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl<const N: usize> Mul for Dual<N> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let slopes = from_fn(|i| self.slopes[i] * other.value + self.value * other.slopes[i]);
        Self { value: self.value * other.value, slopes }
    }
}

impl<const N: usize> Div for Dual<N> {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        self.mul(other.recip())
    }
}

impl<const N: usize> Add<f64> for Dual<N> {
    type Output = Self;
    fn add(self, term: f64) -> Self {
        Self { value: self.value + term, ..self }
    }
}

impl<const N: usize> Mul<f64> for Dual<N> {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        self.chain(self.value * factor, factor)
    }
}
