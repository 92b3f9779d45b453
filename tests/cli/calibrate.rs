//! Accuracy on labelled requests.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::bench::Bench;

const LABELS: &str = "Request;Tool;Arguments\r\nTask 0;pause_heating;\"{\"\"days\"\": 2}\"\r\nTask 2;set_temperature;\r\n\r\nTask 3;;\r\n";
const OWN: [&str; 6] = ["calibrate", "--json", "--csv", "labels.csv", "--tools", "tools.json"];

fn values(row: &Value) -> Value {
    ["selection", "arguments", "restraint"].map(|category| row[category]["value"].clone()).into()
}

#[test]
fn a_jury_and_recorded_answers_are_scored_on_the_users_own_labels() {
    let bench = Bench::new();
    bench.set_jury(&["a"], "");
    bench.sandbox.write("labels.csv", LABELS);
    let live = bench.run(&[&OWN[..], &["--judges", "jury.toml"]].concat()).exits(0).json();
    assert_eq!(values(&live["jury"]), json!([50.0, 100.0, 100.0]));
    assert_eq!(live["judges"][0]["selection"]["interval"], json!([9.45312, 90.54688]));

    bench.sandbox.write(
        "answers.csv",
        "judge,id,tool\nm,1,pause_heating\nm,2,set_temperature\nm,3,made_up\nn,1,\n",
    );
    let recorded = bench.run(&[&OWN[..], &["--answers", "answers.csv"]].concat()).exits(0).json();
    assert_eq!(values(&recorded["judges"][0]), json!([100.0, 0.0, 0.0]));
    assert_eq!(
        (&recorded["judges"][1]["missing"], &recorded["jury"]["selection"]),
        (&json!(2), &Value::Null)
    );
}

#[test]
fn a_slip_in_the_labels_is_named_with_its_line() {
    let bench = Bench::new();
    let calibrate = |labels: &str| {
        bench.sandbox.write("labels.csv", labels).run(&[&OWN[..], &["--jury", "lexical"]].concat())
    };
    calibrate("request,tool\nHi,\nWarm up,set_temperatur")
        .fails(2, "labels.csv: line 3: there is no tool")
        .says("`set_temperature`?");
    calibrate("request,tool\nHi, you,pause_heating").fails(2, "line 2: has 3 cells");
    calibrate("request,tool,arguments\nHi,pause_heating,days=2")
        .fails(2, "line 2: the arguments are not a JSON object");
    calibrate("text,tool\nHi,").fails(2, "has no column `request`");
}

#[test]
fn the_leaderboards_files_are_read_and_its_verdicts_compared() {
    let lines = |rows: &[Value]| String::from_iter(rows.iter().map(|row| format!("{row}\n")));
    let parameters = json!({"type": "dict", "required": ["to"], "properties": {"to": {"type": "string"}, "speed": {"type": "float"}}});
    let function = json!({"name": "boat.sail", "description": "Sails.", "parameters": parameters});
    let ids = ["multiple_0", "multiple_1", "multiple_2"];
    let sandbox = Sandbox::new();
    sandbox
        .write("data/v4_multiple.json", lines(&ids.map(|id| json!({"id": id, "question": [[{"content": "Sail to Oslo"}]], "function": [function]}))))
        .write("data/possible_answer/v4_multiple.json", lines(&ids.map(|id| json!({"id": id, "ground_truth": [{"boat.sail": {"to": ["Oslo"], "speed": ["", 5.0]}}]}))))
        .write("data/v4_irrelevance.json", json!({"id": "irrelevance_0", "question": "Fly", "function": function}))
        .write("result/m/v4_multiple_result.json", lines(&[
            json!({"id": ids[0], "result": [{"boat_sail": "{\"to\": \"oslo\"}"}]}),
            json!({"id": ids[1], "result": "[boat.sail(to='Oslo', speed=5), boat.sail(to='Bergen')]"}),
            json!({"id": ids[2], "result": [{"boat_sail": {"to": "Oslo", "speed": 6}}]}),
        ]))
        .write("result/m/v4_irrelevance_result.json", json!({"id": "irrelevance_0", "result": "[]"}))
        .write("score/m/v4_multiple_score.json", lines(&[json!({"accuracy": 0.33}), json!({"id": 2})]))
        .write("score/m/v4_irrelevance_score.json", json!({"accuracy": 1}));
    let found = sandbox
        .run(&[
            "calibrate",
            "--bfcl",
            "data",
            "--answers",
            "result",
            "--verdicts",
            "score",
            "--json",
        ])
        .exits(0)
        .json();
    assert_eq!(values(&found["jury"]), json!([66.666667, 33.333333, 100.0]));
    assert_eq!(found["published"][0]["agreed"], 2);
    let reason = found["published"][0]["differences"][0]["reason"].as_str().unwrap();
    assert!(reason.starts_with("`speed` is 6"), "{reason}");
}
