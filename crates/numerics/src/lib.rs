//! Vector maths, special functions, linear algebra and random streams for Priory.
//!
//! Formulas are written once, as branch-free scalar code over [`Real`]. Inside [`vectorize`] the
//! compiler turns loops over them into the widest instructions that the processor has.

mod elementary;
pub mod linalg;
mod matvec;
mod random;
mod real;
pub mod slice;
pub mod special;

pub use random::Stream;
pub use real::Real;

/// Runs `work` compiled for the processor at hand.
///
/// Only code that is inlined into `work` is vectorised, so mark the closure and all that it calls
/// `#[inline(always)]`.
#[inline(always)]
pub fn vectorize<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}
