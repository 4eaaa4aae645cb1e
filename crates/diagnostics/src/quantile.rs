//! Quantiles of sorted values.

/// The quantile of ascending values, interpolated linearly between neighbours as NumPy does by
/// default.
///
/// NaN if there are no values or `probability` lies outside `[0, 1]`.
///
/// ```
/// assert_eq!(priory_diagnostics::quantile(&[1.0, 2.0, 4.0], 0.75), 3.0);
/// ```
pub fn quantile(sorted: &[f64], probability: f64) -> f64 {
    if sorted.is_empty() || !(0.0..=1.0).contains(&probability) {
        return f64::NAN;
    }
    let position = probability * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    let (gap, fraction) = (above - below, position.fract());
    if below == above {
        below
    } else if gap.is_finite() {
        below + fraction * gap
    } else {
        (1.0 - fraction) * below + fraction * above
    }
}
