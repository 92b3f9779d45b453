//! Plain statistics.

pub use crate::lint::SIGNIFICANCE;

/// The normal quantile of a two-sided 95% interval.
pub const Z: f64 = 1.959964;

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The sample variance.
pub fn variance(values: &[f64]) -> Option<f64> {
    let centre = mean(values.iter().copied()).filter(|_| values.len() > 1)?;
    Some(
        values.iter().map(|value| (value - centre).powi(2)).sum::<f64>()
            / (values.len() - 1) as f64,
    )
}

/// The score interval for a share of `n` trials (Wilson, 1927). Neither has to be whole.
pub fn wilson(share: f64, n: f64) -> [f64; 2] {
    let pull = Z * Z / n;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let reach = Z * ((share * (1.0 - share)).max(0.0) / n + pull / (4.0 * n)).sqrt() / (1.0 + pull);
    [(centre - reach).max(0.0), (centre + reach).min(1.0)]
}

/// Whether Newcombe's 95% interval of the difference lies above 0. Each is a value and its interval.
pub fn exceeds((own, [low, _]): (f64, [f64; 2]), (other, [_, high]): (f64, [f64; 2])) -> bool {
    own - other > (own - low).hypot(high - other)
}

/// How many of the judges who are present are dropped at each end. One always stays.
pub fn trimmed_at_each_end(trim: f64, seated: usize, present: usize) -> usize {
    (rounded(trim * seated as f64).floor() as usize).min(present.saturating_sub(1) / 2)
}

/// The smallest value that this percentage of all do not exceed.
pub fn nearest_rank(values: impl IntoIterator<Item = f64>, percent: usize) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get((percent * values.len()).div_ceil(100).checked_sub(1)?).copied()
}

/// Six decimals: enough for any check, and free of the noise in a float's last bits.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From NumPy: `percentile(range(1, 31), p, method="inverted_cdf")`.
    #[test]
    fn percentiles_match_numpy() {
        let at = |percent| nearest_rank((1..=30).rev().map(f64::from), percent);
        assert_eq!([50, 90, 95].map(at), [15.0, 27.0, 29.0].map(Some));
    }

    /// From SciPy: `binomtest(k, n).proportion_ci(method="wilson")`.
    #[test]
    fn wilson_matches_scipy() {
        assert_eq!(wilson(0.8, 10.0).map(rounded), [0.490162, 0.943318]);
        assert_eq!(wilson(1.0, 60.0).map(rounded), [0.939828, 1.0]);
    }
}
