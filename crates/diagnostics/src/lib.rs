//! Convergence diagnostics and model comparison from posterior draws.
//!
//! [`Chains`] diagnoses one scalar at a time and [`leave_one_out`] scores one observation at a
//! time, so that a caller can stream either, in parallel. Results follow the conventions of
//! ArviZ 0.21. Nothing here panics on any values: what cannot be computed is NaN.
//!
//! ```
//! use priory_diagnostics::Chains;
//!
//! // Two chains that never meet.
//! let draws: Vec<f64> = (0..200).map(|i| f64::from(i).sin() + f64::from(i / 100 * 5)).collect();
//! assert!(Chains::new(2, 100).diagnose(&draws).rhat > 1.5);
//! ```

mod autocovariance;
mod chains;
mod compare;
mod loo;
mod mixing;
mod pareto;
mod psis;
mod quantile;
mod ranks;
mod stacking;
mod sums;

pub use chains::{Chains, Diagnostics};
pub use compare::{Ranking, compare};
pub use loo::Loo;
pub use psis::{LeaveOneOut, leave_one_out};
pub use quantile::quantile;
