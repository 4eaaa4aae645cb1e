//! Arrays in memory.

use super::{Request, Store, key_by_key};
use crate::array::Array;
use crate::cells::{Cells, Content, convert};
use crate::notation::Notation;
use crate::origin::Origin;
use crate::values::Contents;
use crate::{DataError, Result, Values};

const NAME: &str = "the given arrays";

/// Named arrays.
pub struct Memory {
    keys: Vec<String>,
    arrays: Vec<Values>,
}

impl Memory {
    pub fn boxed(named: &[(String, Values)]) -> Box<dyn Store> {
        let (keys, arrays) = named.iter().cloned().unzip();
        Box::new(Self { keys, arrays })
    }
}

impl Store for Memory {
    fn name(&self) -> &str {
        NAME
    }

    fn keys(&self) -> &[String] {
        &self.keys
    }

    fn read(&mut self, requests: &[Request]) -> Result<Vec<Array>> {
        key_by_key(requests, |key, content| given(&self.keys[key], &self.arrays[key], content))
    }
}

/// Reads the `values` of this `name`. Numbers are shared, not copied.
pub fn given(name: &str, values: &Values, content: Content) -> Result<Array> {
    let (origin, shape) = (Origin::key(NAME, name), values.shape.clone());
    match &values.contents {
        Contents::Numbers(numbers) => {
            convert(Array::new(shape, numbers.clone(), vec![origin])?, content)
        }
        Contents::Text(texts) => {
            let (mut cells, mut notation) = (Cells::new(content), Notation::default());
            for (index, text) in texts.iter().enumerate() {
                let pushed = cells.push_text(text, &mut notation);
                pushed.map_err(|flaw| flaw.at(origin.element(index, &shape)))?;
            }
            cells.finish(shape, vec![origin], &notation)
        }
        Contents::Ragged(row) => {
            Err(DataError::malformed(origin, format!("rows 0 and {row} differ in length")))
        }
    }
}
