//! When two labels are the same, and which comes first.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::array::Array;
use crate::notation::is_digits;

/// The one spelling of `label`: accents are composed, and `3.0` is `3`.
pub fn canonical(label: &str) -> String {
    match label.strip_suffix(".0") {
        Some(whole) if is_digits(whole.strip_prefix('-').unwrap_or(whole)) => whole.to_owned(),
        _ => label.nfc().collect(),
    }
}

/// The labels that occur in `arrays` and are not `known`, in order.
pub fn met<'a>(arrays: impl IntoIterator<Item = &'a Array>, known: &[String]) -> Vec<String> {
    let mut seen: HashSet<&String> = known.iter().collect();
    let mut met = Vec::new();
    for array in arrays {
        let labels = array.labels.as_deref().unwrap_or_default();
        let mut occurs = vec![false; labels.len()];
        for &code in array.values.iter().filter(|code| !code.is_nan()) {
            occurs[code as usize] = true;
        }
        let fresh = labels.iter().zip(occurs).filter(|&(label, is)| is && seen.insert(label));
        met.extend(fresh.map(|(label, _)| label.clone()));
    }
    met.sort_unstable();
    if met.iter().all(|label| label.parse::<i128>().is_ok()) {
        met.sort_by_cached_key(|label| label.parse::<i128>().ok());
    }
    met
}

/// The position in `order` of each of the labels of `array`.
pub fn positions(array: &Array, order: &[String]) -> Vec<Option<usize>> {
    let places: HashMap<&String, usize> = order.iter().zip(0..).collect();
    array.labels.iter().flatten().map(|label| places.get(label).copied()).collect()
}

/// Whether `labels` count up from 0 or from 1, so that an array's order says which is which.
pub fn are_consecutive(labels: &[String]) -> bool {
    (0..=1).any(|base: u64| labels.iter().zip(base..).all(|(label, n)| label.parse() == Ok(n)))
}
