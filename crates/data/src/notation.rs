//! Numbers as people write them.

const NOT_A_NUMBER: &str =
    "is not a number; correct it or, if the values are labels, declare them with `in RANGE`";
const MISSING: [&str; 6] = ["", "na", "nan", "n/a", "#n/a", "null"];
const TRUTHS: [(&str, f64); 4] = [("true", 1.0), ("yes", 1.0), ("false", 0.0), ("no", 0.0)];

/// A number, read from text.
#[derive(Debug, PartialEq)]
pub enum Reading {
    Sure(f64),
    /// Such as `1,234`: this value if this mark is the decimal one, else a thousand times more.
    Doubtful(f64, char),
}

/// How one file writes its numbers. The first number that can be read only one way settles it.
#[derive(Default)]
pub struct Notation {
    decimal: Option<char>,
    /// Whether a point may well group thousands, as in the locales that separate with semicolons.
    doubts_points: bool,
    scratch: String,
}

impl Notation {
    pub fn separated_by(separator: u8) -> Self {
        Self { doubts_points: separator == b';', ..Self::default() }
    }

    /// Whether `text` is a number in any notation.
    pub fn is_number(text: &str) -> bool {
        text.contains(|c: char| c.is_ascii_digit()) && Self::default().read(text).is_ok()
    }

    /// Whether the `mark` of a doubtful number is the decimal one, if the file shows it.
    pub fn is_decimal(&self, mark: char) -> Option<bool> {
        let usual = (mark == '.' && !self.doubts_points).then_some(true);
        self.decimal.map(|decimal| decimal == mark).or(usual)
    }

    /// The value of `text`, if it is written as most numbers are.
    #[inline]
    pub fn read_plain(&self, text: &str) -> Option<f64> {
        let is_settled = self.decimal == Some('.') || !text.bytes().any(|byte| byte == b'.');
        text.parse().ok().filter(|value: &f64| value.is_finite() && is_settled)
    }

    /// The value of trimmed `text`, or what is wrong with it.
    pub fn read(&mut self, text: &str) -> Result<Reading, &'static str> {
        let (sign, digits) = match text.strip_prefix(['-', '−']) {
            Some(digits) => (-1.0, digits),
            None => (1.0, text.strip_prefix('+').unwrap_or(text)),
        };
        if !digits.starts_with(|c: char| c.is_ascii_digit() || is_mark(c)) {
            return word(text, digits, sign).map(Reading::Sure).ok_or(NOT_A_NUMBER);
        }
        let mut marks = digits.char_indices().rev().filter(|&(_, c)| is_mark(c));
        let (last, before) = (marks.next(), marks.next());
        let (decimal, whole, fraction) = match last {
            None => (None, digits, ""),
            Some((_, mark)) if before.is_some_and(|(_, c)| c == mark) => {
                (Some(other(mark)), digits, "")
            }
            Some((at, mark)) => (Some(mark), &digits[..at], &digits[at + 1..]),
        };
        let value = sign * self.parse(whole, fraction).ok_or(NOT_A_NUMBER)?;
        if value.is_infinite() {
            return Err("is too large for a 64-bit number");
        }
        let Some(mark) = decimal else { return Ok(Reading::Sure(value)) };
        let could_group = is_leading_group(whole) && is_group(fraction);
        match self.decimal {
            Some(known) if known == mark => Ok(Reading::Sure(value)),
            _ if could_group => Ok(Reading::Doubtful(value, mark)),
            Some(_) => Err("has another decimal mark than the numbers before it; use one mark"),
            None => {
                self.decimal = Some(mark);
                Ok(Reading::Sure(value))
            }
        }
    }

    /// The number with these digits before and after its decimal mark.
    fn parse(&mut self, whole: &str, fraction: &str) -> Option<f64> {
        self.scratch.clear();
        match whole.chars().find(|&c| is_mark(c) || c.is_whitespace() || "'’".contains(c)) {
            None => self.scratch.push_str(whole),
            Some(separator) => {
                let mut groups = whole.split(separator);
                if !groups.next().is_some_and(is_leading_group) || !groups.all(is_group) {
                    return None;
                }
                self.scratch.extend(whole.split(separator));
            }
        }
        if !fraction.is_empty() {
            self.scratch.extend([".", fraction]);
        }
        self.scratch.parse().ok()
    }
}

fn word(text: &str, unsigned: &str, sign: f64) -> Option<f64> {
    if ["inf", "infinity"].iter().any(|word| unsigned.eq_ignore_ascii_case(word)) {
        return Some(sign * f64::INFINITY);
    }
    let mut words = MISSING.map(|word| (word, f64::NAN)).into_iter().chain(TRUTHS);
    words.find(|(word, _)| text.eq_ignore_ascii_case(word)).map(|(_, value)| value)
}

fn is_mark(c: char) -> bool {
    c == '.' || c == ','
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_group(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}

fn is_leading_group(text: &str) -> bool {
    text.len() <= 3 && is_digits(text) && !text.starts_with('0')
}
