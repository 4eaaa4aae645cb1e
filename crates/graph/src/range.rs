//! Named axes, how they line up, and their sizes.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

/// The most axes that a variable may have.
pub const MAX_RANK: usize = 6;

/// A number that no other range or variable has, so that handles never fit the wrong model.
pub(crate) fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// An axis. Two ranges line up only if they are the same range, whatever their sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Range(u64);

/// Marks a range that holds its length in place of an identity.
const ANONYMOUS: u64 = 1 << 63;

impl Range {
    pub(crate) fn named() -> Self {
        Self(fresh_id())
    }

    /// An axis without a name, such as a list literal's. It lines up with any last axis.
    pub fn anonymous(length: usize) -> Self {
        Self(ANONYMOUS | length as u64)
    }

    /// The length of an anonymous range.
    pub fn length(self) -> Option<usize> {
        (self.0 & ANONYMOUS != 0).then_some((self.0 & !ANONYMOUS) as usize)
    }

    /// Whether the range has no name.
    pub fn is_anonymous(self) -> bool {
        self.length().is_some()
    }
}

/// For each axis of `part`, the axis of `whole` that it lines up with.
pub(crate) fn align(part: &[Range], whole: &[Range]) -> Option<Vec<usize>> {
    let mut free: Vec<usize> = (0..whole.len()).collect();
    let mut axes = vec![0; part.len()];
    for anonymous in [false, true] {
        for (axis, range) in part.iter().enumerate().rev() {
            if range.is_anonymous() == anonymous {
                let place = free.iter().rposition(|&to| anonymous || whole[to] == *range)?;
                axes[axis] = free.remove(place);
            }
        }
    }
    Some(axes)
}

/// How many elements each range has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sizes(HashMap<Range, usize>);

impl Sizes {
    /// Sets the size of `range`.
    pub fn set(&mut self, range: Range, size: usize) {
        self.0.insert(range, size);
    }

    /// The size of `range`, if it has one.
    pub fn get(&self, range: Range) -> Option<usize> {
        range.length().or_else(|| self.0.get(&range).copied())
    }

    /// The size of `range`. One that was never set is empty.
    pub fn of(&self, range: Range) -> usize {
        self.get(range).unwrap_or(0)
    }

    /// The size of each of `ranges`.
    pub fn shape(&self, ranges: &[Range]) -> Vec<usize> {
        ranges.iter().map(|&range| self.of(range)).collect()
    }

    /// The number of elements in an array over `ranges`.
    pub fn count(&self, ranges: &[Range]) -> usize {
        ranges.iter().fold(1, |count, &range| count.saturating_mul(self.of(range)))
    }
}
