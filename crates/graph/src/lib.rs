//! Priory's model graph, and the traits that extend it.
//!
//! A [`Model`] joins variables by factors. A factor holds [`Expr`]essions, whose axes are named
//! [`Range`]s. There are three extension points:
//!
//! - a [`Formula`] is a function of a few scalars, which the engine vectorises;
//! - a [`Function`] works on the last axes of its operands;
//! - a [`Distribution`] states its density and its draws as expressions of those.
//!
//! The engine adds broadcasting, tiling, threads, gradients of compositions and both precisions.

mod binding;
mod distribution;
mod error;
mod expr;
mod formula;
mod function;
mod model;
pub mod ops;
mod print;
mod range;
mod registry;
mod statements;
mod support;
mod syntax;
mod variable;
mod walk;

pub use binding::Binding;
pub use distribution::{Axes, Censoring, Distribution, Law, Parameter, Unit};
pub use error::{ModelError, ShapeError};
pub use expr::{Expr, Kind};
pub use formula::{Formula, Pointwise};
pub use function::{AnyFunction, Function, MAX_OPERANDS, Op, Precision, Signature, Tile};
pub use model::{Factor, Model};
pub use ops::Noise;
pub use priory_numerics::{Real, Stream};
pub use range::{MAX_RANK, Range, Sizes};
pub use registry::{Arguments, Builtin, Registry, Slot};
pub use support::Support;
pub use syntax::{Argument, Syntax};
pub use variable::{Meaning, Role, Source, Var, Variable};
pub use walk::{Rewriter, post_order};
