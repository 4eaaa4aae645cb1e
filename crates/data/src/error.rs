//! What can be wrong with data.

use std::fmt::Display;

/// Why data do not fit a model. A `place` names the file and, within it, a line and column or a
/// key and element.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// A file cannot be opened or read.
    #[error("cannot read {file}: {cause}")]
    Io {
        /// Its path.
        file: String,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A file is of a kind that has no reader.
    #[error("{file}: {kind} files are not supported; save the data as CSV, JSON or .npz")]
    Unsupported {
        /// Its path.
        file: String,
        /// The name of its format.
        kind: &'static str,
    },
    /// No encoding has this name.
    #[error("`{0}` is not an encoding; `--encoding` takes names such as utf-8 and windows-1252")]
    UnknownEncoding(String),
    /// The text at this place is not UTF-8.
    #[error("{0}: the text is not UTF-8; name its encoding, as in `--encoding windows-1252`")]
    Encoding(String),
    /// A file breaks the rules of its format.
    #[error("{place}: {problem}")]
    Malformed {
        /// Where.
        place: String,
        /// How.
        problem: String,
    },
    /// The table or array at this place is empty.
    #[error("{0} has no rows of data")]
    Empty(String),
    /// No column or key holds a variable.
    #[error("no column or key `{name}` for the variable `{variable}`; {advice}")]
    Missing {
        /// The variable.
        variable: String,
        /// The name that was sought.
        name: String,
        /// Near matches, or what there is.
        advice: String,
    },
    /// A name fits two columns or keys.
    #[error(
        "`{name}` could be {first} or {second}; rename one, or pick a file with \"FILE:{name}\""
    )]
    Ambiguous {
        /// The name that was sought.
        name: String,
        /// One place.
        first: String,
        /// The other.
        second: String,
    },
    /// Values were given for something that cannot take them.
    #[error("{place} names none of the variables that take values here; {advice}")]
    Unexpected {
        /// Where.
        place: String,
        /// Near matches, or what there is.
        advice: String,
    },
    /// One value is wrong.
    #[error("{place}: {} {problem}", quoted(value))]
    Value {
        /// Where.
        place: String,
        /// The value.
        value: String,
        /// What is wrong with it, and what to do.
        problem: String,
    },
    /// An array has the wrong axes.
    #[error("{place} has the shape {found:?}, but {expected}")]
    Shape {
        /// Where.
        place: String,
        /// The size of each axis.
        found: Vec<usize>,
        /// What is needed.
        expected: String,
    },
    /// Two things disagree on the size of a range.
    #[error("the range `{range}` has {first}, but {second}")]
    Size {
        /// The range.
        range: String,
        /// One size, and what gives it.
        first: String,
        /// The other.
        second: String,
    },
    /// Nothing sizes this range.
    #[error("nothing sizes the range `{0}`; give data over it, or fix it with `range {0} = N`")]
    Unsized(String),
    /// The range or array at this place is past the limit.
    #[error("{0} has more than the limit of {limit} elements", limit = crate::MAX_ELEMENTS)]
    TooLarge(String),
    /// A variable runs over labels, and nothing says which value is whose.
    #[error(
        "`{variable}` runs over the labels of `{range}`, but nothing says which value belongs to \
         which; name its column of labels with `by \"COLUMN\"`"
    )]
    NeedsJoin {
        /// The variable.
        variable: String,
        /// The range of labels.
        range: String,
    },
    /// A joined table lacks a label.
    #[error("`{variable}` has no value for the label `{label}`; add a row for it to {table}")]
    MissingLabel {
        /// The joined variable.
        variable: String,
        /// The label.
        label: String,
        /// The table that should have it.
        table: String,
    },
}

impl DataError {
    pub(crate) fn io(file: &str, cause: std::io::Error) -> Self {
        Self::Io { file: file.to_owned(), cause }
    }

    pub(crate) fn malformed(place: impl Display, problem: impl Display) -> Self {
        Self::Malformed { place: place.to_string(), problem: problem.to_string() }
    }
}

fn quoted(value: &str) -> String {
    if value.is_empty() { "an empty value".into() } else { format!("`{}`", shortened(value)) }
}

/// As much of `text` as fits in a message.
pub(crate) fn shortened(text: &str) -> String {
    let visible = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    visible.take(60).chain(text.chars().nth(60).map(|_| '…')).collect()
}
