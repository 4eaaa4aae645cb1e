//! The kinds of file. Each is a [`Store`], and one line of [`open`].

mod json;
mod layout;
mod memory;
mod npy;
mod npz;
mod table;
mod text;

use std::fs::File;
use std::path::Path;

use encoding_rs::Encoding;

pub use memory::{Memory, given};
pub use text::encoding;

use crate::array::Array;
use crate::cells::Content;
use crate::origin::Origin;
use crate::{DataError, Result};

/// Keys of one store, to be read side by side.
#[derive(Debug)]
pub struct Request {
    /// Positions among the store's keys.
    pub keys: Vec<usize>,
    pub content: Content,
}

/// Named columns or arrays.
pub trait Store {
    /// What messages call it.
    fn name(&self) -> &str;

    fn keys(&self) -> &[String];

    /// Whether its keys are columns over the same rows.
    fn is_table(&self) -> bool {
        false
    }

    /// One array for each request. A store is read once, so that it can stream.
    fn read(&mut self, requests: &[Request]) -> Result<Vec<Array>>;

    /// What messages call the key at position `key`.
    fn describe(&self, key: usize) -> String {
        Origin::key(self.name(), &self.keys()[key]).to_string()
    }
}

/// Opens a file far enough to know its keys.
pub fn open(
    path: &Path,
    encoding: Option<&'static Encoding>,
    wanted: &[String],
) -> Result<Box<dyn Store>> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| DataError::io(&name, cause))?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let unsupported = |kind| Err(DataError::Unsupported { file: name.clone(), kind });
    Ok(match extension.as_str() {
        "json" => Box::new(json::Json::open(name, text::decoded(file, encoding))?),
        "npz" => Box::new(npz::Npz::open(name, file)?),
        "parquet" => return unsupported("Parquet"),
        "svm" | "libsvm" => return unsupported("LIBSVM"),
        "xlsx" | "xls" | "ods" => return unsupported("spreadsheet"),
        "npy" => return unsupported("single-array .npy"),
        "gz" | "zip" | "bz2" | "xz" | "zst" => return unsupported("compressed"),
        _ => Box::new(table::Table::open(name, text::decoded(file, encoding), wanted)?),
    })
}

/// Serves `requests` for a store that can `read` any one key.
fn key_by_key(
    requests: &[Request],
    mut read: impl FnMut(usize, Content) -> Result<Array>,
) -> Result<Vec<Array>> {
    let serve = |request: &Request| {
        let parts = request.keys.iter().map(|&key| read(key, request.content));
        Array::beside(parts.collect::<Result<_>>()?)
    };
    requests.iter().map(serve).collect()
}
