//! CSV, TSV and other tables of text, read in one pass.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use csv::ByteRecord;

use super::layout::{Layout, Records, is_blank};
use super::{Request, Store};
use crate::array::Array;
use crate::cells::Cells;
use crate::error::shortened;
use crate::labels::are_consecutive;
use crate::notation::Notation;
use crate::origin::{Lines, Origin};
use crate::{DataError, Result};

/// How many lines are searched for the header.
const HEAD_LINES: usize = 100;

/// A table whose header has been read.
pub struct Table {
    name: String,
    header: Vec<String>,
    records: Records<Watched>,
    record: ByteRecord,
    /// The line on which `record` ends.
    line: u64,
    separator: u8,
}

impl Table {
    pub fn open(name: String, text: impl Read + 'static, wanted: &[String]) -> Result<Self> {
        let (mut text, mut head) = (BufReader::new(text), Vec::new());
        for _ in 0..HEAD_LINES {
            text.read_until(b'\n', &mut head).map_err(|cause| DataError::io(&name, cause))?;
        }
        let Some(Layout { separator, titles, has_row_names, .. }) = Layout::of(&head, wanted)
        else {
            return Err(DataError::Empty(name));
        };
        let text = Box::new(Cursor::new(head).chain(text).chain(&b"\n"[..]));
        let records = Records::new(Watched { text, has_ended: false }, separator);
        let header = vec![String::new(); usize::from(has_row_names)];
        let mut table =
            Self { name, header, records, record: ByteRecord::new(), line: 0, separator };
        for _ in 0..=titles {
            table.advance()?;
        }
        for cell in &table.record {
            // UTF-16 without a byte-order mark is valid UTF-8, but full of zeros.
            let key = str::from_utf8(cell).ok().filter(|key| !key.contains('\0'));
            let key = key.ok_or_else(|| DataError::Encoding(table.place()))?;
            table.header.push(key.to_owned());
        }
        // pandas numbers unnamed columns from 0. Other numbers are data that a wildcard would lose.
        let keys: Vec<String> = table.header.iter().filter(|k| !k.is_empty()).cloned().collect();
        let is_data = |key: &String| Notation::is_number(key.trim()) && !wanted.contains(key);
        if keys.iter().all(is_data) && !are_consecutive(&keys) {
            let problem = "the table starts with numbers; add a header that names its columns";
            return Err(DataError::malformed(table.place(), problem));
        }
        Ok(table)
    }

    fn place(&self) -> String {
        format!("{}, line {}", self.name, self.line)
    }

    /// Moves to the next record, and returns whether there is one.
    fn advance(&mut self) -> Result<bool> {
        let found = self.records.read(&mut self.record);
        let found = found.map_err(|cause| DataError::io(&self.name, cause.into()))?;
        // The text ends with a line feed, so only an open quote reads past it.
        if found && self.records.reader.get_ref().has_ended {
            self.line += 1;
            return Err(DataError::malformed(self.place(), "a quote is never closed"));
        }
        self.line = self.records.reader.position().line() - 1;
        Ok(found)
    }

    /// Whether the record is data, which must reach the `named` columns and not pass the header.
    fn is_row(&self, named: usize) -> Result<bool> {
        let record = &self.record;
        if record.iter().all(is_blank) {
            // `""` is how a table of one column writes a missing value.
            return Ok(self.header.len() == 1 && record.len() == 1 && record[0].is_empty());
        }
        let width = self.header.len();
        let overflows = record.len() > width && !record.iter().skip(width).all(is_blank);
        if record.len() >= named && !overflows {
            return Ok(true);
        }
        if record[0].starts_with(b"#") {
            return Ok(false);
        }
        let problem = format!(
            "the header has {width} cells, but the row that starts with `{}` has {}; complete or \
             remove it, and put quotes around any cell that holds the separator",
            shortened(&String::from_utf8_lossy(&record[0])),
            record.len(),
        );
        Err(DataError::malformed(self.place(), problem))
    }

    fn is_total(&self) -> bool {
        let first = self.record.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
        [&b"total"[..], b"totals", b"grand total"].iter().any(|w| first.eq_ignore_ascii_case(w))
    }
}

impl Store for Table {
    fn name(&self) -> &str {
        &self.name
    }

    fn keys(&self) -> &[String] {
        &self.header
    }

    fn is_table(&self) -> bool {
        true
    }

    fn describe(&self, key: usize) -> String {
        format!("{}, column {} `{}`", self.name, key + 1, shortened(&self.header[key]))
    }

    fn read(&mut self, requests: &[Request]) -> Result<Vec<Array>> {
        let mut arrays: Vec<Cells> = requests.iter().map(|r| Cells::new(r.content)).collect();
        let mut notation = Notation::separated_by(self.separator);
        let named = self.header.iter().rposition(|key| !key.is_empty()).map_or(0, |key| key + 1);
        let (mut lines, mut rows, mut first_total) = (Lines::default(), 0, None);
        while self.advance()? {
            if !self.is_row(named)? {
                continue;
            }
            for (request, cells) in requests.iter().zip(&mut arrays) {
                for &key in &request.keys {
                    let cell = self.record.get(key).unwrap_or_default();
                    cells.push_bytes(cell, &mut notation).map_err(|flaw| {
                        flaw.at(format!("{}, column `{}`", self.place(), self.header[key].trim()))
                    })?;
                }
            }
            lines.push(rows, self.line);
            rows += 1;
            if first_total.is_none() && self.is_total() {
                first_total = Some((rows, self.place()));
            }
        }
        if rows == 0 {
            return Err(DataError::Empty(self.name.clone()));
        }
        if let Some((_, place)) = first_total.filter(|&(row, _)| row == rows && rows > 1) {
            let problem =
                "the last row looks like a total; remove it or, if it is data, move it up";
            return Err(DataError::malformed(place, problem));
        }
        let lines = Arc::new(lines);
        let origin = |&key: &usize| Origin::column(&self.name, &self.header[key], lines.clone());
        let finish = |(request, cells): (&Request, Cells)| {
            let width = request.keys.len();
            let shape = if width == 1 { vec![rows] } else { vec![rows, width] };
            cells.finish(shape, request.keys.iter().map(origin).collect(), &notation)
        };
        requests.iter().zip(arrays).map(finish).collect()
    }
}

/// A text that knows whether it was read past its end.
struct Watched {
    text: Box<dyn Read>,
    has_ended: bool,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer).inspect(|&count| self.has_ended = count == 0)
    }
}
