//! Compiles Priory expressions to stages of fused tiles, and runs them with gradients.
//!
//! Compiling takes five passes, each in its own module:
//!
//! 1. `lower` turns expressions into nodes, each over only the axes along which it varies;
//! 2. `terms` splits the objective into weighted sums of single operations;
//! 3. `fold` computes what depends on data alone;
//! 4. `stages` groups the nodes that can run together on a tile of rows;
//! 5. `layout` gives every value a fixed place.
//!
//! ```
//! use priory_graph::{Expr, Range, Sizes, Stream};
//! use priory_program::{Program, Source};
//!
//! let x = Expr::input(&[Range::anonymous(2)], 0);
//! let source = Source { terms: vec![&x * &x], inputs: 2, gradient: true, ..Source::default() };
//! let mut program = Program::<f64>::compile(&source, &Sizes::default())?;
//! program.input_mut().copy_from_slice(&[3.0, 4.0]);
//! assert_eq!(program.run(Stream::default()), 25.0);
//! assert_eq!(program.gradient(), [6.0, 8.0]);
//! # Ok::<(), priory_program::ProgramError>(())
//! ```

mod expand;
mod fold;
mod frame;
mod layout;
mod lower;
mod nodes;
mod program;
mod stages;
mod terms;

use priory_graph::{Expr, Model, Range, ShapeError, Sizes, Stream};
pub use program::Program;

/// What a [`Program`] computes. Its expressions hold constants and inputs, never variables.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The objective is the sum of all the elements of these.
    pub terms: Vec<Expr>,
    /// Arrays to compute and keep.
    pub outputs: Vec<Expr>,
    /// The length of the input.
    pub inputs: usize,
    /// Whether to compute the gradient of the objective with respect to the input.
    pub gradient: bool,
    /// Whether to run each operation on whole arrays: the reference that tests hold tiles against.
    pub unfused: bool,
}

/// The most elements that one array may have.
pub const MAX_ELEMENTS: usize = 1 << 31;

/// Why expressions cannot be compiled for given sizes.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// An expression has no shape.
    #[error("an expression has no shape")]
    Shape(ShapeError),
    /// An axis of the given size stands where the range, of the second size, is needed.
    #[error("an axis of {0} elements stands where {2} are needed")]
    Size(usize, Range, usize),
    /// A fixed index points outside a range of this size.
    #[error("an index lies outside a range of {1} elements")]
    Index(Range, usize),
    /// An array over these ranges is past [`MAX_ELEMENTS`].
    #[error("an array has more than {MAX_ELEMENTS} elements")]
    TooLarge(Vec<Range>),
    /// An expression holds a variable, or an input past the end.
    #[error("an expression holds a variable that has no value")]
    Unbound,
}

impl ProgramError {
    /// The error in words, with the names that `model` gives its ranges.
    pub fn explain(&self, model: &Model) -> String {
        match self {
            Self::Shape(error) => model.explain(error).to_string(),
            Self::Size(found, range, size) => format!(
                "{found} values are lined up with `{}`, which has {size}",
                model.range_name(*range)
            ),
            Self::Index(range, size) => format!(
                "an index is not a position in `{}`, which has {size} elements counted from 0",
                model.range_name(*range)
            ),
            Self::TooLarge(ranges) => {
                format!("{self}: its ranges are {}", model.show_ranges(ranges))
            }
            Self::Unbound => self.to_string(),
        }
    }
}

/// The values of `exprs` at `input`, for one use.
pub fn evaluate(
    exprs: &[Expr],
    sizes: &Sizes,
    input: &[f64],
) -> Result<Vec<Vec<f64>>, ProgramError> {
    let source = Source { outputs: exprs.to_vec(), inputs: input.len(), ..Source::default() };
    let mut program = Program::<f64>::compile(&source, sizes)?;
    program.input_mut().copy_from_slice(input);
    program.run(Stream::default());
    Ok((0..exprs.len()).map(|output| program.output(output).to_vec()).collect())
}
