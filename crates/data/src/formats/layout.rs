//! Finds a table's separator and header from its first lines.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};

use crate::names::{folded, is_wildcard, matches, split_file, trimmed};
use crate::notation::Notation;

/// The likelier of two that fit equally comes first: a comma also occurs inside cells.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// How a text is a table.
pub struct Layout {
    pub separator: u8,
    /// How many records come before the header.
    pub titles: usize,
    /// Whether rows start with a name that the header has no cell for, as R writes them.
    pub has_row_names: bool,
    /// How many of the wanted names the header has.
    hits: usize,
    /// How many rows split into as many cells as the header, if that is more than one.
    agreement: usize,
}

impl Layout {
    /// The layout that best explains `head`, unless it is blank.
    pub fn of(head: &[u8], wanted: &[String]) -> Option<Self> {
        let bare = wanted.iter().flat_map(|name| [name, split_file(name).1]);
        let mut wanted: Vec<String> = bare.map(folded).collect();
        wanted.dedup();
        let fit = |separator| Self::with(separator, head, &wanted);
        let layouts = SEPARATORS.into_iter().filter_map(fit);
        let best = layouts.min_by_key(|layout| Reverse((layout.hits, layout.agreement)))?;
        let is_better = |spaced: &Self| spaced.hits > best.hits && spaced.agreement > 0;
        let spaced = (best.agreement == 0).then(|| fit(b' ').filter(is_better));
        spaced.flatten().or(Some(best))
    }

    fn with(separator: u8, head: &[u8], wanted: &[String]) -> Option<Self> {
        let (mut records, mut record) = (Records::new(head, separator), ByteRecord::new());
        let mut rows: Vec<Vec<String>> = Vec::new();
        while records.read(&mut record).ok()? {
            rows.push(record.iter().map(|cell| folded(&String::from_utf8_lossy(cell))).collect());
        }
        let filled = |row: &[String]| row.iter().filter(|cell| !cell.is_empty()).count();
        let has_number = |row: &[String]| row.iter().any(|cell| Notation::is_number(cell));
        let hits = |row: &[String]| {
            let cells: HashSet<&String> = row.iter().collect();
            let is_matched = |name: &str| is_wildcard(name) && row.iter().any(|c| matches(name, c));
            wanted.iter().filter(|name| cells.contains(name) || is_matched(name)).count()
        };
        let fullest = rows.iter().map(|row| filled(row)).max().filter(|&most| most > 0)?;
        let first_data = rows.iter().position(|row| filled(row) == fullest && has_number(row));
        let rank = |&(at, row): &(usize, &Vec<String>)| {
            let (is_early, is_text) =
                (first_data.is_none_or(|first| at <= first), !has_number(row));
            let is_possible = filled(row) > 0 && (is_early || is_text);
            Reverse(is_possible.then(|| (hits(row), is_early, is_text, filled(row))))
        };
        let (titles, header) = rows.iter().enumerate().min_by_key(rank)?;

        let body: Vec<_> = rows[titles + 1..].iter().filter(|row| filled(row) > 0).collect();
        // After commas, an extra cell is more likely to be half of a number.
        let has_row_names = separator != b','
            && body.iter().all(|row| row.len() == header.len() + 1)
            && body.iter().any(|row| !row[header.len()].is_empty());
        let width = header.len() + usize::from(has_row_names);
        let agreement = body.iter().filter(|row| width > 1 && row.len() == width).count();
        let hits = hits(header);
        Some(Self { separator, titles, has_row_names, hits, agreement })
    }
}

/// Whether `cell` holds nothing but spaces.
pub fn is_blank(cell: &[u8]) -> bool {
    cell.first().is_none_or(|first| !first.is_ascii_graphic())
        && str::from_utf8(cell).is_ok_and(|text| trimmed(text).is_empty())
}

/// The records of a text, with a run of spaces as one separator.
pub struct Records<R> {
    pub reader: Reader<R>,
    /// A record before its empty cells are dropped, if spaces separate them.
    spaced: Option<ByteRecord>,
}

impl<R: Read> Records<R> {
    pub fn new(text: R, separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(1 << 16);
        let spaced = (separator == b' ').then(ByteRecord::new);
        Self { reader: builder.from_reader(text), spaced }
    }

    /// Fills `record`, and returns whether there was one.
    pub fn read(&mut self, record: &mut ByteRecord) -> csv::Result<bool> {
        let Some(spaced) = &mut self.spaced else { return self.reader.read_byte_record(record) };
        let found = self.reader.read_byte_record(spaced)?;
        record.clear();
        record.extend(spaced.iter().filter(|cell| !cell.is_empty()));
        Ok(found)
    }
}
