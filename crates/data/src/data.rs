//! What the user supplies, and what for.

use std::collections::HashMap;
use std::path::PathBuf;

use priory_graph::{Binding, Model, Var};

use crate::formats::{self, Memory, Store};
use crate::{DataError, Result, Values, bind, point};

/// Files and arrays. Nothing is read until they meet a model.
#[derive(Clone, Debug, Default)]
pub struct Data {
    files: Vec<PathBuf>,
    encoding: Option<String>,
    named: Vec<(String, Values)>,
    pub(crate) given: HashMap<Var, Values>,
}

/// What data are bound for, which decides what may be left out.
#[derive(Clone, Copy, Debug)]
pub enum Purpose<'a> {
    /// Every data variable is needed.
    Fit,
    /// Observed variables may be absent.
    Sample,
    /// New rows for the fit with this binding. Observed variables may be absent, and variables
    /// that do not run over rows default to their fitted values.
    Predict(&'a Binding),
}

impl Data {
    /// No data.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file: `.json` in Stan's layout, `.npz`, or else a table of text.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        if !self.files.contains(&path) {
            self.files.push(path);
        }
        self
    }

    /// Sets the encoding of text files that have no byte-order mark. The default is UTF-8.
    pub fn encoding(mut self, name: impl Into<String>) -> Self {
        self.encoding = Some(name.into());
        self
    }

    /// Gives `var` its values, whatever the files hold.
    pub fn with(mut self, var: Var, values: impl Into<Values>) -> Self {
        self.given.insert(var, values.into());
        self
    }

    /// Adds values that are found by name, as a file's key would be.
    pub fn named(mut self, name: impl Into<String>, values: impl Into<Values>) -> Self {
        let name = name.into();
        self.named.retain(|(earlier, _)| *earlier != name);
        self.named.push((name, values.into()));
        self
    }

    /// Reads and checks the data variables of `model`, and sizes its ranges.
    pub fn bind(&self, model: &Model, purpose: Purpose) -> Result<Binding, DataError> {
        bind::bind(self, model, purpose)
    }

    /// Reads the values of those of `vars` that are present, such as a point to start from.
    ///
    /// A single number fills an array. A key that names none of `vars` is an error.
    pub fn values(
        &self,
        model: &Model,
        binding: &Binding,
        vars: &[Var],
    ) -> Result<HashMap<Var, Vec<f64>>, DataError> {
        point::read(self, model, binding, vars)
    }

    /// Opens every file. The names that are `wanted` tell a table's header from its title.
    pub(crate) fn open(&self, wanted: &[String]) -> Result<Vec<Box<dyn Store>>> {
        let encoding = self.encoding.as_deref().map(formats::encoding).transpose()?;
        let files = self.files.iter().map(|path| formats::open(path, encoding, wanted));
        let memory = (!self.named.is_empty()).then(|| Ok(Memory::boxed(&self.named)));
        files.chain(memory).collect()
    }
}
