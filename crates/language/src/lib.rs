//! The text form of Priory models. Parsing makes the same calls that a Rust user makes.

mod ast;
mod build;
mod calls;
mod error;
mod lexer;
mod parser;

pub use error::ParseError;
use priory_graph::{Model, Registry};

/// The longest model text, in bytes.
pub const MAX_TEXT: usize = 16 << 20;

/// The model that `text` states, with the distributions and functions of `registry`.
pub fn parse(text: &str, registry: &Registry) -> Result<Model, ParseError> {
    let parse = || {
        if text.len() > MAX_TEXT {
            return Err(error::Mistake::new(0..0, "a model's text may be at most 16 MiB long"));
        }
        build::build(&parser::parse(text)?, registry)
    };
    parse().map_err(|mistake| mistake.locate(text))
}
