//! Colours and figures for the terminal. The output stream strips colour where it is not wanted.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::sheet::Tone;
use crate::base::text;
use crate::score::paired::Difference;
use crate::score::rubric;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const POOR: Style = AnsiColor::Red.on_default();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of_score(value: f64) -> Style {
    of_tone(Tone::of(value))
}

pub fn of_tone(tone: Tone) -> Style {
    match tone {
        Tone::Good => GOOD,
        Tone::Fair | Tone::Quiet => CAUTION,
        Tone::Poor => POOR,
    }
}

/// One decimal, but never rounded up into a grade that the score does not have.
pub fn figure(value: f64) -> String {
    let nearest = (value * 10.0).round() / 10.0;
    let keeps_grade = rubric::DEFAULT.grade(nearest) == rubric::DEFAULT.grade(value);
    format!("{:.1}", if keeps_grade { nearest } else { nearest - 0.1 })
}

/// "40.0 → 73.3, +33.3 (95% interval +12.1 to +54.5, p = 0.006, 30 tasks)".
pub fn difference(difference: &Difference) -> String {
    let Difference { before, after, change, interval: [low, high], tasks, .. } = difference;
    let (p, tasks) = (p_value(difference.p_value), text::count(*tasks, "task"));
    format!(
        "{before:.1} → {after:.1}, {change:+.1} (95% interval {low:+.1} to {high:+.1}, {p}, {tasks})"
    )
}

/// An enum's value, as JSON spells it.
pub fn label(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".into() } else { format!("p = {p:.3}") }
}

pub fn dollars(amount: f64) -> String {
    if amount >= 1.0 || amount == 0.0 { format!("${amount:.2}") } else { format!("${amount:.4}") }
}

pub fn bar(value: f64) -> String {
    const CELLS: usize = 20;
    let filled = ((value / 100.0 * CELLS as f64).round() as usize).min(CELLS);
    paint(of_score(value), "█".repeat(filled)) + &paint(DIM, "░".repeat(CELLS - filled))
}

/// Untrusted text, made inert and cut to fit.
pub fn foreign(untrusted: &str, columns: usize) -> String {
    text::clip(&text::inert(untrusted), columns)
}

/// Untrusted texts, padded to one width.
pub fn column<'a>(cells: impl Iterator<Item = &'a str>, at_most: usize) -> Vec<String> {
    let cells: Vec<_> = cells.map(|cell| foreign(cell, at_most)).collect();
    let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
    cells.iter().map(|cell| format!("{cell}{}", " ".repeat(width - cell.width()))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_figure_stays_within_its_grade() {
        assert_eq!([89.96, 85.96, 90.0].map(super::figure), ["89.9", "86.0", "90.0"]);
    }
}
