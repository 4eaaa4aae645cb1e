//! Models, files and assertions that the tests share.

use std::fmt::Debug;
use std::io::{Cursor, Write};

use priory_data::{Data, DataError, Purpose};
use priory_graph::{
    Binding, Distribution, Expr, Law, Model, Noise, Parameter, Range, Support, Var,
};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

/// A distribution that is nothing but its support.
struct Over(Support);

impl Distribution for Over {
    fn name(&self) -> &str {
        "Over"
    }

    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    fn support(&self, _: &[Expr]) -> Support {
        self.0.clone()
    }

    fn log_density(&self, value: &Expr, _: &[Expr]) -> Expr {
        value.clone()
    }

    fn draw(&self, _: &[Expr], _: &mut Noise) -> Option<Expr> {
        None
    }
}

pub fn law(support: Support) -> Law {
    Law::new(Over(support), [])
}

/// A model under construction. Its ranges are declared when first named.
#[derive(Default)]
pub struct Case {
    pub model: Model,
    last: Option<Var>,
}

impl Case {
    /// Labels of `site`, a `dose` and an observed `yield` in each row.
    pub fn trial() -> Self {
        Self::default().labels("site row", "site").data("dose row").data("yield row").real()
    }

    pub fn range(&mut self, name: &str) -> Range {
        self.model.find_range(name).unwrap_or_else(|| self.model.range(name).unwrap())
    }

    pub fn fixed(mut self, name: &str, size: usize) -> Self {
        self.model.fixed_range(name, size).unwrap();
        self
    }

    /// Declares a variable from its name and its ranges, with spaces between.
    fn declare(mut self, words: &str, add: impl Fn(&mut Model, &str, &[Range]) -> Var) -> Self {
        let ranges: Vec<Range> = words.split(' ').skip(1).map(|name| self.range(name)).collect();
        self.last = Some(add(&mut self.model, words.split(' ').next().unwrap(), &ranges));
        self
    }

    pub fn data(self, words: &str) -> Self {
        self.declare(words, |model, name, ranges| model.data(name, ranges).unwrap())
    }

    pub fn param(self, words: &str) -> Self {
        self.declare(words, |model, name, ranges| model.param(name, ranges, Support::Real).unwrap())
    }

    pub fn labels(mut self, words: &str, target: &str) -> Self {
        let target = self.range(target);
        self.declare(words, |model, name, ranges| model.labels(name, ranges, target).unwrap())
    }

    pub fn positions(mut self, words: &str, target: &str, base: u32) -> Self {
        let target = self.range(target);
        self.declare(words, |m, name, ranges| m.positions(name, ranges, target, base).unwrap())
    }

    pub fn columns(mut self, names: &[&str]) -> Self {
        self.model.read_from(self.last.unwrap(), names.iter().copied()).unwrap();
        self
    }

    pub fn by(mut self, column: &str) -> Self {
        self.model.join_by(self.last.unwrap(), column).unwrap();
        self
    }

    pub fn observed(mut self, law: Law) -> Self {
        self.model.observe(self.last.unwrap(), law).unwrap();
        self
    }

    pub fn real(self) -> Self {
        self.observed(law(Support::Real))
    }

    pub fn category(mut self, range: &str) -> Self {
        let range = self.range(range);
        self.observed(law(Support::Category(range)))
    }

    pub fn var(&self, name: &str) -> Var {
        self.model.find(name).unwrap()
    }

    pub fn bind(&self, data: &Data, purpose: Purpose) -> Result<Bound, DataError> {
        Ok(Bound { binding: data.bind(&self.model, purpose)?, model: self.model.clone() })
    }

    pub fn fit(&self, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Bound, DataError> {
        with_files(files, |data| self.bind(&data, Purpose::Fit))
    }

    pub fn csv(&self, text: impl AsRef<[u8]>) -> Result<Bound, DataError> {
        self.fit(&[("d.csv", text)])
    }

    pub fn json(&self, text: &str) -> Result<Bound, DataError> {
        self.fit(&[("d.json", text)])
    }
}

/// A binding whose contents are looked up by name.
#[derive(Debug)]
pub struct Bound {
    pub binding: Binding,
    model: Model,
}

impl Bound {
    pub fn array(&self, name: &str) -> &[f64] {
        &self.binding.arrays[&self.model.find(name).unwrap()]
    }

    /// The array as text, in which gaps compare equal.
    pub fn shown(&self, name: &str) -> String {
        format!("{:?}", self.array(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.binding.arrays.contains_key(&self.model.find(name).unwrap())
    }

    pub fn size(&self, range: &str) -> usize {
        self.binding.sizes.of(self.model.find_range(range).unwrap())
    }

    pub fn labels(&self, range: &str) -> &[String] {
        &self.binding.labels[&self.model.find_range(range).unwrap()]
    }

    /// Binds new data as a saved fit would, without the fitted rows.
    pub fn predict(&self, files: &[(&str, &str)]) -> Result<Self, DataError> {
        let (mut fitted, rows) = (self.binding.clone(), self.model.row_ranges());
        fitted.arrays.retain(|var, _| !var.ranges().iter().any(|range| rows.contains(range)));
        let binding = with_files(files, |data| data.bind(&self.model, Purpose::Predict(&fitted)))?;
        Ok(Self { binding, model: self.model.clone() })
    }
}

pub fn with_files<T>(files: &[(&str, impl AsRef<[u8]>)], work: impl FnOnce(Data) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    work(files.iter().fold(Data::new(), |data, (name, contents)| {
        std::fs::write(folder.path().join(name), contents).unwrap();
        data.file(folder.path().join(name))
    }))
}

#[track_caller]
pub fn says<T: Debug>(result: Result<T, DataError>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    for part in parts {
        assert!(message.contains(part), "no `{part}` in: {message}");
    }
}

/// A NumPy array file.
pub fn npy(dtype: &str, fortran_order: &str, shape: &str, body: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), body].concat()
}

pub fn npz(arrays: &[(&str, Vec<u8>)], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, array) in arrays {
        let options = SimpleFileOptions::default().compression_method(method);
        archive.start_file(format!("{name}.npy"), options).unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
