//! NumPy's `.npz`: a zip archive with one array for each key.

use std::fs::File;
use std::io::BufReader;

use zip::{CompressionMethod, ZipArchive};

use super::{Request, Store, key_by_key, npy};
use crate::array::Array;
use crate::cells::Content;
use crate::origin::Origin;
use crate::{DataError, Result};

/// Deflate cannot shrink anything by more than this.
const MAX_COMPRESSION: u64 = 1032;

/// An archive whose directory has been read.
pub struct Npz {
    name: String,
    keys: Vec<String>,
    archive: ZipArchive<BufReader<File>>,
    length: u64,
}

impl Npz {
    pub fn open(name: String, file: File) -> Result<Self> {
        let length = file.metadata().map_err(|cause| DataError::io(&name, cause))?.len();
        let archive = ZipArchive::new(BufReader::new(file))
            .map_err(|error| DataError::malformed(&name, format!("not a .npz file ({error})")))?;
        let entries = (0..archive.len()).map(|key| archive.name_for_index(key).unwrap_or_default());
        let keys =
            entries.map(|entry| entry.strip_suffix(".npy").unwrap_or(entry).into()).collect();
        Ok(Self { name, keys, archive, length })
    }

    fn array(&mut self, key: usize, content: Content) -> Result<Array> {
        let origin = Origin::key(&self.name, &self.keys[key]);
        let entry = self.archive.by_index(key).map_err(|e| DataError::malformed(&origin, e))?;
        let is_stored = entry.compression() == CompressionMethod::Stored;
        let growth = if is_stored { 1 } else { MAX_COMPRESSION };
        let possible = entry.compressed_size().min(self.length).saturating_mul(growth);
        let length = entry.size().min(possible);
        npy::read(entry, length, origin, content)
    }
}

impl Store for Npz {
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
