//! Mistakes in model text, and where they are.

use std::fmt::{self, Display};

pub type Span = std::ops::Range<usize>;

/// A mistake in a model's text. It is displayed with its line, and a mark under the place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct ParseError {
    /// What is wrong.
    pub message: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    excerpt: String,
}

impl Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}: {}\n{}", self.line, self.column, self.message, self.excerpt)
    }
}

pub struct Mistake {
    span: Span,
    message: String,
}

/// The most characters shown on either side of a mistake.
const CONTEXT: usize = 100;

impl Mistake {
    pub fn new(span: Span, message: impl Display) -> Self {
        Self { span, message: message.to_string() }
    }

    /// `what` has no member called `name`. A near miss among `known` is suggested.
    pub fn unknown<'a>(
        span: Span,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let distance =
            |other: &&str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
        let near =
            known.min_by_key(distance).filter(|other| distance(other) <= (name.len() + 1) / 3);
        let advice = near.map(|other| format!("; did you mean `{other}`?")).unwrap_or_default();
        Self::new(span, format!("there is no {what} called `{name}`{advice}"))
    }

    pub fn locate(self, text: &str) -> ParseError {
        let (before, after) = text.split_at(self.span.start);
        let line =
            1 + before.matches('\n').count() + before.replace("\r\n", "").matches('\r').count();
        let before =
            before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start_matches('\u{feff}');
        let column = before.chars().count();
        let before: String = before.chars().skip(column.saturating_sub(CONTEXT)).collect();
        let after: String =
            after.chars().take_while(|c| !"\r\n".contains(*c)).take(CONTEXT).collect();
        let marked = text[self.span].chars().count().min(after.chars().count()).max(1);
        let (indent, marks) = (" ".repeat(column.min(CONTEXT)), "^".repeat(marked));
        let excerpt = format!("    {before}{after}\n    {indent}{marks}").replace('\t', " ");
        ParseError { message: self.message, line, column: column + 1, excerpt }
    }
}
