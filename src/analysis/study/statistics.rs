//! Measures of agreement. Each is `None` where it is undefined.

use std::collections::BTreeMap;

use crate::score::statistics::{mean, variance};

/// Krippendorff's alpha for nominal values (Krippendorff, 2011). A unit is the values that one task got.
pub fn alpha<T: Ord>(units: &[Vec<T>]) -> Option<f64> {
    fn unlike_pairs<T: Ord>(values: impl Iterator<Item = T>) -> (f64, f64) {
        let mut counts = BTreeMap::<_, f64>::new();
        values.for_each(|value| *counts.entry(value).or_default() += 1.0);
        let all: f64 = counts.values().sum();
        (all * all - counts.values().map(|count| count * count).sum::<f64>(), all)
    }
    let pairable = || units.iter().filter(|unit| unit.len() > 1);
    let per_value = |(pairs, values): (f64, f64)| pairs / (values - 1.0);
    let observed: f64 = pairable().map(|unit| per_value(unlike_pairs(unit.iter()))).sum();
    let expected = per_value(unlike_pairs(pairable().flatten()));
    (expected > 0.0).then(|| 1.0 - observed / expected)
}

pub fn pearson(pairs: &[(f64, f64)]) -> Option<f64> {
    let (x, y) = (mean(pairs.iter().map(|pair| pair.0))?, mean(pairs.iter().map(|pair| pair.1))?);
    let sum = |of: fn(f64, f64) -> f64| pairs.iter().map(|(a, b)| of(a - x, b - y)).sum::<f64>();
    let spread = (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt();
    (spread > 1e-12).then(|| sum(|a, b| a * b) / spread)
}

/// Pearson's correlation of the ranks. Ties share their mean rank.
pub fn spearman(pairs: &[(f64, f64)]) -> Option<f64> {
    let rank = |own: f64, of: fn(&(f64, f64)) -> f64| {
        pairs.iter().map(|other| f64::from(own.total_cmp(&of(other)) as i8)).sum::<f64>()
    };
    pearson(&Vec::from_iter(pairs.iter().map(|(a, b)| (rank(*a, |it| it.0), rank(*b, |it| it.1)))))
}

/// Kendall's tau-b, which allows for ties.
pub fn kendall(pairs: &[(f64, f64)]) -> Option<f64> {
    let sign = |a: f64, b: f64| f64::from(a > b) - f64::from(a < b);
    let (mut concord, mut untied) = (0.0, [0.0; 2]);
    for (index, first) in pairs.iter().enumerate() {
        for second in &pairs[..index] {
            let (x, y) = (sign(first.0, second.0), sign(first.1, second.1));
            concord += x * y;
            untied = [untied[0] + x.abs(), untied[1] + y.abs()];
        }
    }
    let spread = f64::sqrt(untied[0] * untied[1]);
    (spread > 0.0).then(|| concord / spread)
}

/// The shares of the variance that rows, columns and the rest account for, by a two-way
/// random-effects analysis of variance. An estimate below zero counts as zero.
pub fn variance_split(rows: &[Vec<f64>]) -> Option<[f64; 3]> {
    let (height, width) = (rows.len() as f64, rows.first()?.len());
    let row_means: Vec<_> = rows.iter().filter_map(|row| mean(row.iter().copied())).collect();
    let column_means: Vec<_> =
        (0..width).filter_map(|at| mean(rows.iter().map(|row| row[at]))).collect();
    let width = width as f64;
    let (of_rows, of_columns) = (width * variance(&row_means)?, height * variance(&column_means)?);
    let total = (height * width - 1.0) * variance(&rows.concat())?;
    let rest = (total - (height - 1.0) * of_rows - (width - 1.0) * of_columns)
        / ((height - 1.0) * (width - 1.0));
    let parts =
        [(of_rows - rest) / width, (of_columns - rest) / height, rest].map(|part| part.max(0.0));
    let whole: f64 = parts.iter().sum();
    (whole > 1e-12).then(|| parts.map(|part| part / whole))
}

/// The least-squares slope within groups of points, and its standard error.
pub fn slope_within(groups: &[Vec<(f64, f64)>]) -> Option<(f64, f64)> {
    let centred = |group: &Vec<(f64, f64)>| {
        let (x, y) =
            (mean(group.iter().map(|point| point.0))?, mean(group.iter().map(|point| point.1))?);
        Some(Vec::from_iter(group.iter().map(|(a, b)| (a - x, b - y))))
    };
    let points: Vec<_> = groups.iter().filter_map(centred).flatten().collect();
    let freedom = points.len().checked_sub(groups.len() + 1).filter(|freedom| *freedom > 0)?;
    let spread =
        Some(points.iter().map(|(x, _)| x * x).sum::<f64>()).filter(|spread| *spread > 1e-12)?;
    let slope = points.iter().map(|(x, y)| x * y).sum::<f64>() / spread;
    let residual: f64 = points.iter().map(|(x, y)| (y - slope * x).powi(2)).sum();
    // A handful of points that all agree would otherwise pass for certainty.
    (residual > 1e-12).then(|| (slope, (residual / freedom as f64 / spread).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::statistics::rounded;

    /// From the `krippendorff` package and SciPy's `pearsonr`, `kendalltau` and `linregress`.
    #[test]
    fn the_figures_are_those_of_the_references() {
        let units = [vec![1, 1, 1], vec![2, 2, 3], vec![3, 3], vec![1, 2, 3], vec![2]];
        assert_eq!(alpha(&units).map(rounded), Some(0.375));
        let pairs = [(1.0, 2.0), (2.0, 2.0), (2.0, 5.0), (4.0, 4.0), (7.0, 9.0)];
        assert_eq!(
            [pearson(&pairs), kendall(&pairs)].map(|it| it.map(rounded)),
            [Some(0.894126), Some(0.666667)]
        );
        assert_eq!(
            slope_within(&[pairs.into()]).map(|(slope, error)| [slope, error].map(rounded)),
            Some([1.078947, 0.31199])
        );
    }

    #[test]
    fn without_any_variation_nothing_is_defined() {
        assert_eq!((alpha(&[vec![1, 1]]), alpha::<u8>(&[])), (None, None));
        assert_eq!(
            (pearson(&[(1.0, 0.0), (1.0, 1.0)]), variance_split(&[vec![1.0; 2], vec![1.0; 2]])),
            (None, None)
        );
    }
}
