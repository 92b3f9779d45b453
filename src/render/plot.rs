//! Plots, as SVG.

use plotters::prelude::*;

use super::style::foreign;

const WIDTH: u32 = 760;
const ROW_HEIGHT: u32 = 24;
const MOST_ROWS: usize = 60;
const INKS: [RGBColor; 2] = [RGBColor(31, 95, 160), RGBColor(200, 90, 10)];

/// A value, and a range around it.
#[derive(Clone)]
pub struct Dot {
    pub label: String,
    pub value: f64,
    pub range: [f64; 2],
}

/// One labelled row for each dot. `None` without any.
pub fn dots(title: &str, axis: &str, dots: &[Dot]) -> Option<String> {
    dots_in_two_inks(title, axis, &Vec::from_iter(dots.iter().map(|dot| (dot.clone(), 0))))
}

/// Each dot with its ink, 0 or 1.
pub fn dots_in_two_inks(title: &str, axis: &str, dots: &[(Dot, usize)]) -> Option<String> {
    let dots = &dots[..dots.len().min(MOST_ROWS)];
    let ends = || dots.iter().flat_map(|(dot, _)| dot.range);
    let (low, high) = (ends().reduce(f64::min)?, ends().reduce(f64::max)?);
    let (margin, rows) = (((high - low) / 20.0).max(0.5), dots.len() as i32);
    let label = |row: &i32| {
        dots.get((rows - row) as usize).map(|(dot, _)| foreign(&dot.label, 44)).unwrap_or_default()
    };

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH, 110 + ROW_HEIGHT * (rows as u32 + 1)))
        .into_drawing_area();
    area.fill(&WHITE).ok()?;
    let mut frame = ChartBuilder::on(&area);
    frame
        .caption(foreign(title, 80), ("sans-serif", 20))
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(290);
    let mut chart = frame.build_cartesian_2d(low - margin..high + margin, 0..rows + 1).ok()?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.08))
        .label_style(("sans-serif", 15));
    mesh.x_desc(axis).x_labels(8).y_labels(dots.len() + 2).y_label_formatter(&label).draw().ok()?;
    let placed = || dots.iter().zip((1..=rows).rev());
    let ranges = placed().map(|((dot, ink), row)| {
        PathElement::new(dot.range.map(|end| (end, row)), INKS[*ink].stroke_width(2))
    });
    chart.draw_series(ranges).ok()?;
    let values =
        placed().map(|((dot, ink), row)| Circle::new((dot.value, row), 4, INKS[*ink].filled()));
    chart.draw_series(values).ok()?;
    area.present().ok()?;
    drop((chart, area));
    Some(svg)
}
