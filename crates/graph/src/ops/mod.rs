//! The operations that Rust's operators stand for, or that a program's planner must understand.

mod arithmetic;
mod gather;
mod noise;

pub use arithmetic::{Add, Div, Identity, Mul, Neg, Sub, Where};
pub use gather::{Gather, ToPosition};
pub use noise::Noise;
