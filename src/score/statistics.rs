//! Plain statistics.

use super::rubric::Z;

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

/// Six decimals: enough for any check, and free of the noise in a float's last bits.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From SciPy: `binomtest(k, n).proportion_ci(method="wilson")`.
    #[test]
    fn wilson_matches_scipy() {
        assert_eq!(wilson(0.8, 10.0).map(rounded), [0.490162, 0.943318]);
        assert_eq!(wilson(1.0, 60.0).map(rounded), [0.939828, 1.0]);
    }
}
