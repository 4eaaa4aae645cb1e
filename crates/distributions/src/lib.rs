//! The built-in distributions of Priory, with truncation, censoring and constraints.
//!
//! Each family has a constructor for each of its parameterisations, which returns a
//! [`Law`](priory_graph::Law). Engines use laws through [`law`], and reach constrained values
//! through a [`Transform`].

mod bounds;
mod families;
mod kernels;
pub mod law;
mod transform;

pub use families::*;
pub use transform::Transform;
