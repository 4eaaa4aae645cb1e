//! JSON in Stan's layout: one key for each variable, and arrays nested by axis.

use std::fmt;
use std::io::Read;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Request, Store, key_by_key};
use crate::array::Array;
use crate::cells::{Cells, Content, Flaw};
use crate::notation::Notation;
use crate::origin::Origin;
use crate::{DataError, Result};

/// An object whose values are still text. A key may occur twice.
pub struct Json {
    name: String,
    keys: Vec<String>,
    values: Vec<Box<RawValue>>,
}

impl Json {
    pub fn open(name: String, mut text: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        text.read_to_end(&mut bytes).map_err(|cause| DataError::io(&name, cause))?;
        let text = str::from_utf8(&bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            DataError::Encoding(format!("{name}, line {line}"))
        })?;
        let entries = entries(text).or_else(|_| entries(&quote_non_finite(text)));
        let entries = entries.map_err(|error| {
            DataError::malformed(&name, format!("not JSON in Stan's layout: {error}"))
        })?;
        let (keys, values) = entries.into_iter().unzip();
        Ok(Self { name, keys, values })
    }

    fn array(&self, key: usize, content: Content) -> Result<Array> {
        let origin = Origin::key(&self.name, &self.keys[key]);
        let mut nest = Nest {
            cells: Cells::new(content),
            notation: Notation::default(),
            position: Vec::new(),
            shape: Vec::new(),
            flaw: None,
        };
        let mut parser = serde_json::Deserializer::from_str(self.values[key].get());
        let Err(error) = (&mut nest).deserialize(&mut parser) else {
            let shape = nest.shape.into_iter().flatten().collect();
            return nest.cells.finish(shape, vec![origin], &nest.notation);
        };
        let place = match &nest.position[..] {
            [] => origin.to_string(),
            position => format!("{origin}, element {position:?}"),
        };
        // The parser counts lines from the key, not from the top of the file.
        let problem = error.to_string();
        let problem = problem.rsplit_once(" at line ").map_or(&*problem, |(problem, _)| problem);
        Err(match nest.flaw {
            Some(flaw) => flaw.at(place),
            None => DataError::malformed(place, problem),
        })
    }
}

impl Store for Json {
    fn name(&self) -> &str {
        &self.name
    }

    fn keys(&self) -> &[String] {
        &self.keys
    }

    fn read(&mut self, requests: &[Request]) -> Result<Vec<Array>> {
        key_by_key(requests, |key, content| self.array(key, content))
    }
}

type Entry = (String, Box<RawValue>);

fn entries(text: &str) -> serde_json::Result<Vec<Entry>> {
    struct Object;

    impl<'de> Visitor<'de> for Object {
        type Value = Vec<Entry>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str(r#"one key for each variable, as in {"x": [1, 2]},"#)
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    let mut parser = serde_json::Deserializer::from_str(text);
    let entries = parser.deserialize_map(Object)?;
    parser.end().map(|()| entries)
}

/// Puts quotes around the `NaN` and `Infinity` that Python and Stan write, and JSON forbids.
fn quote_non_finite(text: &str) -> String {
    const WORDS: [&str; 5] = ["NaN", "Infinity", "-Infinity", "Inf", "-Inf"];
    let (mut quoted, mut rest) = (String::with_capacity(text.len()), text);
    let (mut in_string, mut escaped) = (false, false);
    while let Some(c) = rest.chars().next() {
        if let Some(word) = WORDS.iter().find(|word| !in_string && rest.starts_with(**word)) {
            quoted.extend(["\"", word, "\""]);
            rest = &rest[word.len()..];
        } else {
            in_string ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            quoted.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    quoted
}

/// Flattens nested lists as they are parsed.
struct Nest {
    cells: Cells,
    notation: Notation,
    /// The element being parsed.
    position: Vec<usize>,
    /// The length of the first list at each depth, once it has ended.
    shape: Vec<Option<usize>>,
    flaw: Option<Flaw>,
}

const JAGGED: &str = "the lists differ in length or depth, and jagged arrays are not supported";

impl Nest {
    fn leaf<E: de::Error>(
        &mut self,
        push: impl FnOnce(&mut Cells, &mut Notation) -> Result<(), Flaw>,
    ) -> Result<(), E> {
        if self.position.len() != self.shape.len() {
            return Err(E::custom(JAGGED));
        }
        push(&mut self.cells, &mut self.notation).map_err(|flaw| {
            self.flaw = Some(flaw);
            E::custom("unreadable value")
        })
    }
}

impl<'de> DeserializeSeed<'de> for &mut Nest {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Nest {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a label or a list of them")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.leaf(|cells, _| cells.push_number(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<(), E> {
        self.visit_str(if truth { "true" } else { "false" })
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.visit_f64(f64::NAN)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.leaf(|cells, notation| cells.push_text(text, notation))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let depth = self.position.len();
        if depth == self.shape.len() {
            if self.cells.count() > 0 {
                return Err(de::Error::custom(JAGGED));
            }
            self.shape.push(None);
        }
        self.position.push(0);
        while list.next_element_seed(&mut *self)?.is_some() {
            self.position[depth] += 1;
        }
        let length = self.position.remove(depth);
        if *self.shape[depth].get_or_insert(length) != length {
            return Err(de::Error::custom(JAGGED));
        }
        Ok(())
    }
}
