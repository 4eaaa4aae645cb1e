//! Gathers an array, one cell at a time, for every format alike.

use std::collections::HashMap;
use std::sync::Arc;

use crate::array::Array;
use crate::labels::canonical;
use crate::names::trimmed;
use crate::notation::{Notation, Reading};
use crate::origin::Origin;
use crate::{DataError, Result};

/// How cells are to be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Numbers,
    Labels,
}

/// Why a cell cannot be read.
#[derive(Debug)]
pub enum Flaw {
    Encoding,
    Value(String, &'static str),
}

impl Flaw {
    pub fn at(self, place: String) -> DataError {
        match self {
            Self::Encoding => DataError::Encoding(place),
            Self::Value(value, problem) => {
                DataError::Value { place, value, problem: problem.into() }
            }
        }
    }
}

/// An array that is being read.
pub struct Cells {
    content: Content,
    values: Vec<f64>,
    codes: HashMap<String, usize>,
    /// The cells whose value depends on the decimal mark, and the mark that each has.
    doubts: Vec<(usize, char)>,
}

impl Cells {
    pub fn new(content: Content) -> Self {
        Self { content, values: Vec::new(), codes: HashMap::new(), doubts: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn push_bytes(&mut self, bytes: &[u8], notation: &mut Notation) -> Result<(), Flaw> {
        self.push_text(str::from_utf8(bytes).map_err(|_| Flaw::Encoding)?, notation)
    }

    #[inline]
    pub fn push_text(&mut self, text: &str, notation: &mut Notation) -> Result<(), Flaw> {
        let value = match self.content {
            Content::Labels => self.code(trimmed(text)),
            Content::Numbers => match notation.read_plain(text) {
                Some(value) => value,
                None => self.number(trimmed(text), notation)?,
            },
        };
        self.values.push(value);
        Ok(())
    }

    pub fn push_number(&mut self, number: f64) -> Result<(), Flaw> {
        let value = match self.content {
            Content::Labels if !number.is_nan() => self.code(&whole_label(number)?),
            _ => number,
        };
        self.values.push(value);
        Ok(())
    }

    /// The array, now that the whole file has shown its `notation`.
    pub fn finish(
        mut self,
        shape: Vec<usize>,
        origins: Vec<Origin>,
        notation: &Notation,
    ) -> Result<Array> {
        self.values.shrink_to_fit();
        let mut array = Array::new(shape, Arc::new(self.values), origins)?;
        for (index, mark) in self.doubts {
            let value = &mut Arc::make_mut(&mut array.values)[index];
            let (small, large) = (*value, (*value * 1000.0).round());
            let Some(is_decimal) = notation.is_decimal(mark) else {
                let problem = format!(
                    "could be {small} or {large}, and no other number shows the decimal mark; save \
                     the file with commas between columns, decimal points and no thousands marks"
                );
                let value = format!("{small:.3}").replace('.', &mark.to_string());
                return Err(DataError::Value { place: array.place(index), value, problem });
            };
            *value = if is_decimal { small } else { large };
        }
        if self.content == Content::Labels {
            let labels = array.labels.insert(vec![String::new(); self.codes.len()]);
            self.codes.into_iter().for_each(|(label, code)| labels[code] = canonical(&label));
        }
        Ok(array)
    }

    fn number(&mut self, text: &str, notation: &mut Notation) -> Result<f64, Flaw> {
        match notation.read(text).map_err(|problem| Flaw::Value(text.to_owned(), problem))? {
            Reading::Sure(value) => Ok(value),
            Reading::Doubtful(value, mark) => {
                self.doubts.push((self.values.len(), mark));
                Ok(value)
            }
        }
    }

    fn code(&mut self, label: &str) -> f64 {
        let next = self.codes.len();
        match self.codes.get(label) {
            Some(&code) => code as f64,
            None if label.is_empty() => f64::NAN,
            None => *self.codes.entry(label.to_owned()).or_insert(next) as f64,
        }
    }
}

/// An array of numbers, read as `content`.
pub fn convert(numbers: Array, content: Content) -> Result<Array> {
    if content == Content::Numbers {
        return Ok(numbers);
    }
    let mut cells = Cells::new(content);
    for (index, &number) in numbers.values.iter().enumerate() {
        cells.push_number(number).map_err(|flaw| flaw.at(numbers.place(index)))?;
    }
    cells.finish(numbers.shape.clone(), vec![numbers.origin().clone()], &Notation::default())
}

fn whole_label(number: f64) -> Result<String, Flaw> {
    // Larger integers may have been rounded into one another.
    if number.fract() == 0.0 && number.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64 {
        return Ok((number as i64).to_string());
    }
    let problem = "cannot be a label, which is text or a whole number below 2^53";
    Err(Flaw::Value(format!("{number:?}"), problem))
}
