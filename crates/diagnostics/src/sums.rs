//! Sums over slices.

/// The compiler may not reorder a floating-point sum, so it vectorises only separate accumulators.
const LANES: usize = 8;

/// The sum of `term` over the pairs of two slices, as far as the shorter goes.
fn sum_pairs(left: &[f64], right: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let length = left.len().min(right.len());
    let (left, left_rest) = left[..length].as_chunks::<LANES>();
    let (right, right_rest) = right[..length].as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        lanes = std::array::from_fn(|lane| lanes[lane] + term(left[lane], right[lane]));
    }
    let rest = left_rest.iter().zip(right_rest).map(|(&left, &right)| term(left, right));
    lanes.into_iter().chain(rest).sum()
}

/// The dot product, as far as the shorter slice goes.
pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    sum_pairs(left, right, |left, right| left * right)
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    sum_pairs(values, values, |value, _| value) / values.len() as f64
}

/// The sum of squared deviations from the mean.
pub(crate) fn scatter(values: &[f64]) -> f64 {
    let mean = mean(values);
    sum_pairs(values, values, |value, _| (value - mean).powi(2))
}

/// The standard error of the sum of independent `terms`.
pub(crate) fn standard_error_of_sum(terms: &[f64]) -> f64 {
    scatter(terms).sqrt()
}

/// The largest value that is not NaN.
pub(crate) fn max(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

pub(crate) fn log_sum_exp(values: &[f64]) -> f64 {
    // Clamped because subtracting an infinity from itself would give NaN.
    let shift = max(values).clamp(f64::MIN, f64::MAX);
    shift + values.iter().map(|value| (value - shift).exp()).sum::<f64>().ln()
}
