//! When a name in a model means a name in a file.

use unicode_normalization::UnicodeNormalization;

use crate::error::shortened;

/// `text` without outer spaces, or the quotes that a space kept a CSV reader from removing.
pub fn trimmed(text: &str) -> &str {
    let inner = text.trim();
    let quoted = inner.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|_| text.starts_with(' ')).map_or(inner, str::trim)
}

/// `name` without the differences that only a failed exact match ignores.
pub fn folded(name: &str) -> String {
    trimmed(name).to_lowercase().nfc().collect()
}

pub fn is_wildcard(name: &str) -> bool {
    name.contains('*')
}

/// Whether `key` is `pattern`, in which `*` stands for any text. An unnamed column never is.
pub fn matches(pattern: &str, key: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == key };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let key = trimmed(key);
    let inner = key.strip_prefix(start).and_then(|key| key.strip_suffix(end));
    let rest = inner.and_then(|inner| {
        middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))
    });
    rest.is_some() && !key.is_empty()
}

/// The file, if there is one, and the column in `"towns.csv:size"`.
pub fn split_file(name: &str) -> (Option<&str>, &str) {
    let parts = name.split_once(':').filter(|(file, _)| file.contains('.'));
    parts.map_or((None, name), |(file, column)| (Some(file), column))
}

/// The `choices` that are near `name` or, failing that, the first few.
pub fn suggest(name: &str, choices: &[&str]) -> String {
    const SHOWN: usize = 12;
    let name = folded(name);
    let named = || choices.iter().map(|choice| trimmed(choice)).filter(|c| !c.is_empty());
    let likeness = |choice: &str| strsim::jaro_winkler(&name, &folded(&shortened(choice)));
    let mut near: Vec<&str> = named().filter(|choice| likeness(choice) > 0.75).collect();
    near.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    let quote = |name: &str| format!("`{}`", shortened(name));
    if !near.is_empty() {
        let near: Vec<String> = near.into_iter().take(3).map(quote).collect();
        return format!("did you mean {}?", near.join(" or "));
    }
    let more = named().nth(SHOWN).map(|_| "…".to_owned());
    let all: Vec<String> = named().take(SHOWN).map(quote).chain(more).collect();
    if all.is_empty() { "there are none".into() } else { format!("there are {}", all.join(", ")) }
}
