//! The distributions and functions that model text can name.

use std::sync::Arc;

use crate::{Argument, Distribution, Expr, Range};

/// What one parameter of a [`Builtin`] takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    /// A value.
    Expr,
    /// A value that may be left out, with its default.
    Optional(f64),
    /// A range.
    Range,
    /// A list of ranges.
    Ranges,
}

/// The arguments of a call: one for each [`Slot`], of the kind that it takes.
#[derive(Clone, Debug)]
pub struct Arguments(pub Vec<Argument>);

impl Arguments {
    /// The value in a slot that takes one.
    pub fn expr(&self, slot: usize) -> &Expr {
        let Argument::Expr(expr) = &self.0[slot] else { panic!("slot {slot} takes no value") };
        expr
    }

    /// The range in a slot that takes one.
    pub fn range(&self, slot: usize) -> Range {
        self.ranges(slot)[0]
    }

    /// The ranges in a slot that takes a list of them.
    pub fn ranges(&self, slot: usize) -> &[Range] {
        match &self.0[slot] {
            Argument::Range(range) => std::slice::from_ref(range),
            Argument::Ranges(ranges) => ranges,
            Argument::Expr(_) => panic!("slot {slot} takes no range"),
        }
    }
}

/// A function of the text language.
#[derive(Clone)]
pub struct Builtin {
    /// What it is called.
    pub name: String,
    /// Its parameters, by keyword.
    pub parameters: Vec<(&'static str, Slot)>,
    /// Makes the call that a Rust user would.
    pub build: Arc<dyn Fn(&Arguments) -> Expr + Send + Sync>,
}

/// The distributions and functions that model text can name.
#[derive(Clone, Default)]
pub struct Registry {
    distributions: Vec<Arc<dyn Distribution>>,
    functions: Vec<Builtin>,
}

impl Registry {
    /// Adds one parameterisation of a family.
    pub fn add_distribution(&mut self, distribution: impl Distribution) {
        self.distributions.push(Arc::new(distribution));
    }

    /// Adds a function. `build` should return an expression that is printed under the same `name`.
    pub fn add_function(
        &mut self,
        name: &str,
        parameters: &[(&'static str, Slot)],
        build: impl Fn(&Arguments) -> Expr + Send + Sync + 'static,
    ) {
        let (name, parameters) = (name.to_owned(), parameters.to_vec());
        self.functions.push(Builtin { name, parameters, build: Arc::new(build) });
    }

    /// Every parameterisation of every family.
    pub fn distributions(&self) -> &[Arc<dyn Distribution>] {
        &self.distributions
    }

    /// Every function.
    pub fn functions(&self) -> &[Builtin] {
        &self.functions
    }
}
