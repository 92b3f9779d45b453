//! Small tables for the terminal: a dry run, the judges' check, the cache.

use super::style::{BOLD, DIM, column, dollars, foreign, of_score, paint};
use crate::jury::Forecast;
use crate::jury::check::Verdict;
use crate::model::Holding;
use crate::text::count;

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
    let total = [
        "total".into(),
        String::new(),
        requests.to_string(),
        String::new(),
        input_tokens.to_string(),
        output_tokens.to_string(),
        cost_of(*cost),
    ];
    let table = table(
        ["model", "host", "requests", "cached", "tokens in", "tokens out", "cost"],
        rows.chain([total]).collect(),
    );
    let hosts = if hosts.is_empty() { "none".into() } else { foreign(&hosts.join(", "), 1000) };
    let caveat = paint(
        DIM,
        "Tokens are estimates. Prompt caching lowers the cost, and reasoning raises it; --max-cost is a hard limit.",
    );
    format!("{heading}\n{table}\nHosts that would see the surface: {hosts}\n{caveat}\n")
}

pub fn verdicts(verdicts: &[Verdict]) -> String {
    let line = |(verdict, id): (&Verdict, String)| {
        let mark = if verdict.ok {
            paint(of_score(100.0), "ok    ")
        } else {
            paint(of_score(0.0), "failed")
        };
        format!("{mark}  {id}  {}\n", foreign(&verdict.detail, 500))
    };
    verdicts.iter().zip(column(verdicts.iter().map(|verdict| &*verdict.id), 40)).map(line).collect()
}

pub fn holdings(holdings: &[Holding]) -> String {
    if holdings.is_empty() {
        return "It holds no replies.\n".into();
    }
    let row = |held: &Holding| {
        [
            held.model.clone(),
            held.host.clone(),
            held.replies.to_string(),
            held.cost.map(dollars).unwrap_or_default(),
            held.newest.clone(),
        ]
    };
    table(["model", "host", "replies", "cost", "newest"], holdings.iter().map(row).collect())
}

/// "B 82.2", or nothing.
pub fn score(value: Option<f64>) -> String {
    value
        .map(|value| {
            format!("{:?} {}", crate::score::Grade::of(value), super::style::figure(value))
        })
        .unwrap_or_default()
}

pub fn table<const N: usize>(headings: [&str; N], rows: Vec<[String; N]>) -> String {
    table_of(&headings, &Vec::from_iter(rows.into_iter().map(Vec::from)), 60)
}

pub(super) fn table_of(headings: &[&str], rows: &[Vec<String>], widest: usize) -> String {
    let cells = |index: usize| {
        column([headings[index]].into_iter().chain(rows.iter().map(|row| &*row[index])), widest)
    };
    let columns: Vec<_> = (0..headings.len()).map(cells).collect();
    let line = |row: usize| {
        columns
            .iter()
            .map(|cells| &*cells[row])
            .collect::<Vec<_>>()
            .join("  ")
            .trim_end()
            .to_owned()
    };
    let head = Some(line(0)).filter(|head| !head.is_empty()).map(|head| paint(BOLD, head) + "\n");
    (1..=rows.len()).fold(head.unwrap_or_default(), |text, row| text + &line(row) + "\n")
}
