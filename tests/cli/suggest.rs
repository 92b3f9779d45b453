//! Rewrites by a scripted writer, tried before scripted judges.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use crate::support::http::{Request, Server};
use crate::support::judges::{calls, config, last_message, says};
use crate::support::{Run, Sandbox, assert_conforms, strings};

const OLD: &str = "Takes a borrowed book back.";

fn tools() -> Value {
    let tool = |name: &str, description: &str| {
        let number = json!({"type": "integer", "minimum": 1000, "maximum": 9999, "description": "Printed on the slip."});
        json!({"name": name, "description": description, "inputSchema": {"type": "object", "required": ["slip"], "properties": {"slip": number}}})
    };
    json!({"tools": [tool("end_loan", OLD), tool("renew_loan", "Moves the due date of a borrowed book.")]})
}

/// A writer whose requests say which tool they are for, and judges that choose by `choose`, which
/// gets that tool, whether they were shown the rewrite, and a number that stands for chance.
fn server(rewrite: &'static str, choose: fn(&str, bool, u64) -> Option<&str>) -> Server {
    Server::unrecorded(move |request: &Request| {
        let message = last_message(request);
        if let Ok(brief @ Value::Object(_)) = message.parse() {
            return says(&match brief["tool"].as_str() {
                _ if brief["facts"].is_array() => rewrite.into(),
                Some(tool) if brief["leave_out"].is_null() => {
                    format!("{} {}", tool.trim_end_matches("_loan"), brief["arguments"]["slip"])
                }
                _ => "NONE".into(),
            });
        }
        let shown = request.json["tools"].to_string();
        let mut chance = DefaultHasher::new();
        (message, shown.contains(OLD), request.json["model"].as_str()).hash(&mut chance);
        let (verb, slip) = message.split_once(' ').unwrap_or_default();
        match slip.parse::<u64>().ok().zip(choose(verb, !shown.contains(OLD), chance.finish())) {
            Some((slip, verb)) => calls(&format!("{verb}_loan"), json!({"slip": slip})),
            None => says("I cannot."),
        }
    })
}

fn scanned(server: &Server) -> Sandbox {
    let sandbox = Sandbox::new();
    scan(sandbox.write("tools.json", tools()), "tools.json", server);
    sandbox
}

fn scan(sandbox: &Sandbox, source: &str, server: &Server) {
    sandbox.write("jury.toml", config(server, &["a"], ""));
    sandbox
        .run(&[
            "scan",
            source,
            "--judges",
            "jury.toml",
            "--min-tasks",
            "9",
            "--rubric",
            "1.0",
            "--out",
            "report.json",
        ])
        .exits(0);
}

fn suggest(sandbox: &Sandbox, more: &[&str]) -> Run {
    sandbox.run(
        &[
            &[
                "suggest",
                "report.json",
                "--judges",
                "jury.toml",
                "--tool",
                "end_loan",
                "--no-cache",
            ],
            more,
        ]
        .concat(),
    )
}

const REWRITE: &str =
    "Ends a loan when a book comes back. [1][2]\nTo move the due date, use renew_loan. [4]";

#[test]
fn a_rewrite_that_helps_is_confirmed_on_tasks_that_the_report_lacks() {
    let server = server(REWRITE, |verb, is_new, chance| {
        Some(if is_new || chance % 3 == 0 { verb } else { "renew" })
    });
    let sandbox = scanned(&server);
    let shown = suggest(&sandbox, &["--store"]).exits(0).stdout.clone();
    assert!(
        shown.starts_with("end_loan  helps\n")
            && shown.contains("+  \"description\": \"Ends a loan"),
        "{shown}"
    );

    let report = sandbox.json("report.json");
    assert_conforms(&report);
    sandbox.run(&["verify", "report.json"]).exits(0);
    let mut flattered = report.clone();
    flattered["suggestions"][0]["trial"]["gain"]["before"] = 0.into();
    sandbox.write("flattered.json", flattered).run(&["verify", "flattered.json"]).exits(1);
    let trial = &report["suggestions"][0]["trial"];
    assert_eq!((&trial["gain"]["tasks"], &trial["gain"]["after"]), (&json!(30), &json!(100.0)));
    assert_eq!(strings(&trial["neighbours"], "tool"), ["renew_loan", "null"]);
    let seen = strings(&report["suite"]["tasks"], "request");
    assert!(strings(&trial["tasks"], "request").iter().all(|request| !seen.contains(request)));

    let mut listing = sandbox.json("tools.json");
    assert_eq!(listing, tools(), "nothing is applied");
    let patch = serde_json::from_value::<json_patch::Patch>(
        suggest(&sandbox, &["--format", "patch"]).json(),
    );
    json_patch::patch(&mut listing, &patch.unwrap()).unwrap();
    assert_eq!(
        listing["tools"][0]["description"],
        "Ends a loan when a book comes back. To move the due date, use renew_loan."
    );
}

#[test]
fn a_rewrite_that_steals_calls_harms_and_is_in_no_patch() {
    let server = server(REWRITE, |verb, is_new, chance| match verb {
        "renew" if is_new && chance % 2 == 0 => Some("end"),
        "end" if !is_new => None,
        _ => Some(verb),
    });
    let sandbox = scanned(&server);
    let found = suggest(&sandbox, &["--json"]).exits(0).json();
    let trial = &found["suggestions"][0]["trial"];
    assert_eq!((&trial["verdict"], &trial["gain"]["change"]), (&json!("harms"), &json!(100.0)));
    assert_eq!(suggest(&sandbox, &["--format", "patch", "--unproven"]).json(), json!([]));
}

#[test]
fn of_a_hundred_useless_rewrites_at_most_five_are_confirmed() {
    let server = server(REWRITE, |verb, _, chance| Some(verb).filter(|_| chance % 2 == 0));
    let sandbox = scanned(&server);
    let mut gains = Vec::new();
    let is_confirmed = |round: &usize| {
        let task = |n| json!({"request": format!("end {}", 1000 + 30 * round + n), "expect": {"tool": "end_loan"}});
        sandbox.write("held-out.json", Value::from_iter((0..30).map(task)));
        let trial = suggest(&sandbox, &["--json", "--suite", "held-out.json"]).exits(0).json()["suggestions"][0]["trial"].take();
        gains.push(trial["gain"]["change"].as_f64().unwrap());
        trial["verdict"] == "helps"
    };
    let confirmed = (0..100).filter(is_confirmed).count();
    println!("{confirmed} confirmed");
    assert!(
        confirmed <= 5 && gains.iter().filter(|gain| **gain > 10.0).count() > 10,
        "{confirmed} of {gains:?}"
    );
}

#[test]
fn a_rewrite_that_makes_something_up_is_never_tried() {
    let server = server("Ends a loan within 14 days. [1][2]", |verb, _, _| Some(verb));
    let run = suggest(&scanned(&server), &["--json"]);
    assert_eq!(run.exits(0).says("it brought in the number `14`").json()["suggestions"], json!([]));
}

#[test]
fn without_a_language_model_the_structural_fixes_mend_their_findings() {
    let mut listing = tools();
    listing["tools"][1]["annotations"] = json!({"read_only": "false"});
    listing["tools"][1]["inputSchema"]["$defs"] = json!({"Unused": {"type": "string"}});
    listing["tools"][1]["inputSchema"]["properties"]["weeks"] =
        json!({"type": "int", "description": "From\u{200b} 1 to 4."});
    let sandbox = Sandbox::new();
    sandbox
        .write("tools.json", &listing)
        .run(&["scan", "tools.json", "--jury", "lexical", "--out", "report.json"])
        .exits(0);
    let patch = sandbox
        .run(&["suggest", "report.json", "--format", "patch"])
        .exits(0)
        .says("no description is rewritten")
        .json();
    json_patch::patch(&mut listing, &serde_json::from_value::<json_patch::Patch>(patch).unwrap())
        .unwrap();
    assert_eq!(
        sandbox.write("tools.json", listing).run(&["lint", "tools.json", "--json"]).json()["defects"],
        json!([])
    );
    sandbox.run(&["suggest", "report.json", "--format", "overlay"]).fails(2, "use --format patch");
}

#[test]
fn an_overlay_names_the_operation_and_its_parameter() {
    let server = server(
        "Ends a loan when a book comes back. [1][2]\nslip: The slip of the loan. [1][3]",
        |verb, is_new, _| Some(verb).filter(|_| is_new),
    );
    let slip = json!({"name": "slip", "in": "path", "required": true, "schema": {"type": "integer", "minimum": 1000}});
    let operation = json!({"operationId": "end_loan", "summary": OLD, "parameters": [slip]});
    let sandbox = Sandbox::new();
    sandbox.write(
        "api.json",
        json!({"openapi": "3.1.0", "paths": {"/it's/{slip}": {"delete": operation}}}),
    );
    scan(&sandbox, "api.json", &server);
    let actions = suggest(&sandbox, &["--format", "overlay"]).exits(0).json()["actions"].take();
    let target = r"$.paths['/it\'s/{slip}']['delete']";
    assert_eq!(
        strings(&actions, "target"),
        [target.into(), format!("{target}.parameters[?(@.name=='slip' && @.in=='path')]")]
    );
    assert_eq!(actions[0]["update"]["summary"], "Ends a loan when a book comes back");
}
