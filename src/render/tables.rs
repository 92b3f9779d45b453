//! Small tables for the terminal: a dry run, the judges' check, the cache.

use itertools::Itertools;

use super::style::{BOLD, DIM, GOOD, POOR, column, dollars, figure, foreign, paint};
use crate::base::text::count;
use crate::jury::Forecast;
use crate::jury::check::Verdict;
use crate::model::Holding;
use crate::score::rubric;

pub fn forecast(forecast: &Forecast) -> String {
    let Forecast {
        tools, tasks, hosts, requests, input_tokens, output_tokens, cost, models, ..
    } = forecast;
    let about = if forecast.tasks_are_estimated { "about " } else { "" };
    let heading = format!(
        "Dry run: {}, {about}{}. Nothing was sent to a judge.\n",
        count(*tools, "tool"),
        count(*tasks, "task")
    );
    if *tasks == 0 {
        return heading + "This is a check by the declared rules: no model is loaded or asked.\n";
    }
    if models.is_empty() {
        return heading
            + "This jury runs in process: no requests, no cost, and no host sees the surface.\n";
    }
    let cost_of = |cost: Option<f64>| cost.map_or("no price".into(), dollars);
    let rows = models.iter().map(|model| {
        let [requests, cached, input, output] =
            [model.requests, model.cached, model.input_tokens, model.output_tokens]
                .map(|n| n.to_string());
        [model.id.clone(), model.host.clone(), requests, cached, input, output, cost_of(model.cost)]
    });
    let [requests, input, output] = [requests, input_tokens, output_tokens].map(|n| n.to_string());
    let total = ["total".into(), "".into(), requests, "".into(), input, output, cost_of(*cost)];
    let headings = ["model", "host", "requests", "cached", "tokens in", "tokens out", "cost"];
    let table = table(headings, rows.chain([total]).collect());
    let hosts = if hosts.is_empty() { "none".into() } else { foreign(&hosts.join(", "), 1000) };
    let caveat = paint(
        DIM,
        "Tokens are estimates. Prompt caching lowers the cost, and reasoning raises it; --max-cost is a hard limit.",
    );
    format!("{heading}\n{table}\nHosts that would see the surface: {hosts}\n{caveat}\n")
}

pub fn verdicts(verdicts: &[Verdict]) -> String {
    let line = |(verdict, id): (&Verdict, String)| {
        let mark = if verdict.ok { paint(GOOD, "ok    ") } else { paint(POOR, "failed") };
        format!("{mark}  {id}  {}\n", foreign(&verdict.detail, 500))
    };
    verdicts.iter().zip(column(verdicts.iter().map(|verdict| &*verdict.id), 40)).map(line).collect()
}

pub fn holdings(holdings: &[Holding]) -> String {
    if holdings.is_empty() {
        return "It holds no replies.\n".into();
    }
    let row = |held: &Holding| {
        let cost = held.cost.map(dollars).unwrap_or_default();
        [held.model.clone(), held.host.clone(), held.replies.to_string(), cost, held.newest.clone()]
    };
    table(["model", "host", "replies", "cost", "newest"], holdings.iter().map(row).collect())
}

/// "B 82.2", "check 82.2", or nothing.
pub fn score(value: Option<f64>, is_screening: bool) -> String {
    let Some(value) = value else { return String::new() };
    match is_screening {
        true => format!("check {}", figure(value)),
        false => format!("{:?} {}", rubric::DEFAULT.grade(value), figure(value)),
    }
}

pub fn table<const N: usize>(headings: [&str; N], rows: Vec<[String; N]>) -> String {
    table_of(&headings, &Vec::from_iter(rows.into_iter().map(Vec::from)), 60)
}

pub(super) fn table_of(headings: &[&str], rows: &[Vec<String>], widest: usize) -> String {
    let cells = |index: usize| {
        column([headings[index]].into_iter().chain(rows.iter().map(|row| &*row[index])), widest)
    };
    let columns: Vec<_> = (0..headings.len()).map(cells).collect();
    let line =
        |row: usize| columns.iter().map(|cells| &cells[row]).join("  ").trim_end().to_owned();
    let head = Some(line(0)).filter(|head| !head.is_empty()).map(|head| paint(BOLD, head) + "\n");
    (1..=rows.len()).fold(head.unwrap_or_default(), |text, row| text + &line(row) + "\n")
}
