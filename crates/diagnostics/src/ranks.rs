//! Sorting draws, and replacing them by the normal scores of their ranks.

use std::f64::consts::SQRT_2;
use std::hint::select_unpredictable;

use special::Error;

/// A value, and where it stood before sorting.
#[derive(Clone, Copy)]
pub(crate) struct Draw {
    pub value: f64,
    pub index: usize,
}

/// The draws in ascending order.
pub(crate) fn sort(values: &[f64]) -> Vec<Draw> {
    // Bare integers sort much faster than pairs, so the index replaces the value's last bits.
    let index_mask = values.len().next_power_of_two() as u64 - 1;
    let mut keys: Vec<u64> = (values.iter().enumerate())
        .map(|(index, &value)| ordered_bits(value) & !index_mask | index as u64)
        .collect();
    keys.sort_unstable();
    let mut draws: Vec<Draw> = (keys.iter().map(|key| (key & index_mask) as usize))
        .map(|index| Draw { value: values[index], index })
        .collect();
    // A single pass, unless the lost bits mattered.
    draws.sort_unstable_by_key(|draw| ordered_bits(draw.value));
    draws
}

/// An integer that sorts as `value` does.
fn ordered_bits(value: f64) -> u64 {
    let bits = value.to_bits();
    if value.is_sign_negative() { !bits } else { bits | 1 << 63 }
}

/// The distances from the median of a positive, even number of sorted draws, in ascending order.
pub(crate) fn fold(sorted: &[Draw]) -> Vec<Draw> {
    let middle = sorted.len() / 2;
    let median = sorted[middle - 1].value.midpoint(sorted[middle].value);
    let distance = |draw: Draw| Draw { value: (draw.value - median).abs(), ..draw };
    // The farthest draw is always at one end, so a merge does instead of a second sort.
    let (mut low, mut high) = (0, sorted.len());
    let mut folded = sorted.to_vec();
    for farthest in folded.iter_mut().rev() {
        let is_low = median - sorted[low].value > sorted[high - 1].value - median;
        *farthest = distance(sorted[select_unpredictable(is_low, low, high - 1)]);
        low += usize::from(is_low);
        high -= usize::from(!is_low);
    }
    folded
}

/// Blom's normal scores for a fixed number of draws, at every half rank because ties share their
/// mean rank.
pub(crate) struct NormalScores(Vec<f64>);

impl NormalScores {
    pub fn new(draws: usize) -> Self {
        let score = |twice_rank: usize| {
            // 2p - 1 for p = (rank - 3/8) / (draws + 1/4), exactly zero at the middle rank.
            let centred = (twice_rank as f64 - draws as f64 - 1.0) / (draws as f64 + 0.25);
            SQRT_2 * centred.inv_error()
        };
        Self((2..=2 * draws).map(score).collect())
    }

    /// The score of each draw, in the order before sorting.
    pub fn of(&self, sorted: &[Draw]) -> Vec<f64> {
        let mut scores = vec![0.0; sorted.len()];
        let mut below = 0;
        for ties in sorted.chunk_by(|left, right| left.value == right.value) {
            let score = self.0[2 * below + ties.len() - 1];
            for draw in ties {
                scores[draw.index] = score;
            }
            below += ties.len();
        }
        scores
    }
}
