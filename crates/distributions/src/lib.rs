//! The built-in distributions of Priory, with truncation, censoring and constraints.

mod normal;

pub use normal::Normal;
