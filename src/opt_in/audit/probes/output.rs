//! P2: its output can be parsed.

use serde_json::Value;

use super::*;
use crate::base::document;
use crate::opt_in::audit::observation::json_switch;
use crate::transport::process::Run;

pub const PROBES: &[Probe] = &[
    by_help("p2-json-output", &[("p2-must-output-flag", "Can write JSON")], writes_json),
    Probe {
        antecedent: Some(("p2-json-output", writes_json)),
        ..by_help(
            "p2-schema-print",
            &[("p2-must-schema-print", "Prints the schema of its output")],
            prints_schema,
        )
    },
    by_running(
        "p2-json-errors",
        &[
            ("p2-must-json-errors", "A JSON error has a kind and a message"),
            ("p4-should-json-error-output", "Errors are JSON when the output is"),
        ],
        json_errors,
    ),
    by_running(
        "p2-consistent-envelope",
        &[("p2-should-consistent-envelope", "Results and errors share their outer fields")],
        shares_envelope,
    ),
    by_help("p2-json-aliases", &[("p2-should-json-aliases", "Takes --json")], |seen| {
        warn_unless(
            seen.help()?.flag("--json --jsonl").is_some_and(|flag| flag.placeholder.is_none()),
            "the help lists no --json or --jsonl switch",
        )
    }),
    by_help(
        "p2-more-formats",
        &[("p2-may-more-formats", "Offers CSV, YAML or the like")],
        more_formats,
    ),
    by_help("p2-raw-flag", &[("p2-may-raw-flag", "Takes --raw")], |seen| seen.has_flag("--raw")),
];

fn writes_json(seen: &Observation) -> Judged {
    seen.help()?;
    if seen.helps().any(|help| json_switch(help).is_some()) {
        return Ok(vec![Finding::PASS]);
    }
    seen.pages()?;
    Err(Finding::of(Status::OptOut, "no flag in the help selects JSON output"))
}

fn prints_schema(seen: &Observation) -> Judged {
    let prints = seen.helps().any(|help| {
        help.lists("schema") || help.flag("--schema --json-schema --print-schema").is_some()
    });
    if !prints {
        seen.pages()?;
    }
    fail_unless(prints, "it writes JSON, and has no `schema` subcommand or --schema flag")
}

fn json_runs(seen: &Observation) -> Result<&[Run; 2], Finding> {
    applies(json_switch(seen.help()?).is_some(), "the program itself has no flag for JSON output")?;
    seen.as_json
        .as_ref()
        .ok_or_else(|| skip("it accepts an unknown flag, so no error could be drawn"))
}

fn object_in(run: &Run) -> Option<Value> {
    let parsed = |text: &String| document::parse_message(text.trim().as_bytes()).ok();
    [&run.stderr, &run.stdout].into_iter().filter_map(parsed).find(Value::is_object)
}

fn json_errors(seen: &Observation) -> Judged {
    let [error, _] = json_runs(seen)?;
    let Some(error) = object_in(error) else {
        let fault = "with JSON output on, an unknown flag is reported as plain text";
        return Ok(vec![Finding::of(Status::Fail, fault), Finding::of(Status::Warn, fault)]);
    };
    let has = |names: &str| {
        names.split(' ').any(|name| {
            [&error, &error["error"]].iter().any(|it| it[name].is_string() || it[name].is_number())
        })
    };
    let is_whole = has("kind code type reason") && has("message msg detail error");
    let fault = "the JSON error lacks a kind or a message";
    Ok(vec![Finding::unless(is_whole, Status::Fail, fault), Finding::PASS])
}

fn shares_envelope(seen: &Observation) -> Judged {
    let [Some(error), Some(result)] = json_runs(seen)?.each_ref().map(object_in) else {
        return Err(skip("no harmless run gives both a JSON result and a JSON error"));
    };
    let is_payload = |field: &str| words::is_among(field, "data result results items count total");
    let fields = document::fields(&result).map(|(field, _)| field);
    let lacking = fields.filter(|field| error.get(field).is_none() && !is_payload(field));
    none_of(lacking, Status::Warn, "errors lack fields that results have")
}

fn more_formats(seen: &Observation) -> Judged {
    let selects = |flag: &&Flag| {
        flag.name().ends_with("format") || (flag.name() == "--output" && flag.mentions("format"))
    };
    let selectors = Vec::from_iter(seen.help()?.flags.iter().filter(selects));
    applies(!selectors.is_empty(), "the help lists no flag that selects a format")?;
    let offers = |format: &str| selectors.iter().any(|flag| flag.mentions(format));
    let offers_more = "csv tsv yaml toml xml ndjson".split(' ').any(offers);
    warn_unless(offers_more, "no format beyond text and JSON is named")
}
