//! `suggest` asks the open questions, and turns the answers into changes.

use serde_json::{Value, json};

use crate::support::gallery::HOSTILE;
use crate::support::http::Server;
use crate::support::judges::says;
use crate::support::shop::{Shop, categories, questions};
use crate::support::{Run, assert_conforms, author};

fn scanned() -> Shop {
    let shop = Shop::new();
    shop.scan("a.json", "").exits(0);
    shop
}

fn answer(shop: &Shop, answers: Value) -> Run {
    shop.sandbox.write("answers.json", format!("{:#}", json!({"answers": answers})));
    shop.run("suggest a.json --answers answers.json --format patch --tasks-out typed.json")
}

fn apply(shop: &Shop, patch: Value) -> Value {
    let mut listing = shop.sandbox.json("tools.json");
    json_patch::patch(&mut listing, &serde_json::from_value::<json_patch::Patch>(patch).unwrap())
        .unwrap();
    shop.sandbox.write("tools.json", &listing);
    listing["tools"].take()
}

#[test]
fn a_filled_in_form_gives_a_patch_that_settles_the_questions_and_typed_tasks() {
    let shop = scanned();
    shop.run("suggest a.json --format questions --out answers.yaml").exits(0);
    let form = shop.sandbox.read("answers.yaml");
    insta::assert_snapshot!(form);
    let form = form
        .replace("\"block_order\": \"\"", "\"block_order\": For fraud.")
        .replace("\"hold_order\": \"\"", "\"hold_order\": For unpaid bills.")
        .replace(
            "answer: \"\"\n    schema:\n    correct:",
            "answer: In cents.\n    schema: {maximum: 99999}\n    correct: 10000",
        );
    shop.sandbox.write("answers.yaml", form);
    shop.run("suggest a.json --format questions --out answers.yaml")
        .fails(2, "may hold your answers");

    let asked = shop.server.requests().len();
    let run = shop.run("suggest a.json --judges jury.toml --answers answers.yaml --format patch --tasks-out typed.json --store");
    let tools = apply(&shop, run.exits(0).json());
    assert_eq!(shop.server.requests().len(), asked, "no model has a say");
    assert_eq!(
        tools[0]["inputSchema"]["properties"]["amount"],
        json!({"type": "integer", "description": "How much. In cents.", "maximum": 99999})
    );
    assert_eq!(tools[1]["description"], "Keeps an order from leaving. For unpaid bills.");
    assert_eq!(
        shop.sandbox.json("typed.json")["tasks"],
        json!([{"id": "answered-refund_order#1", "request": "Please refund order 100",
            "expect": {"tool": "refund_order", "arguments": {"id": 100, "amount": 10000}}}])
    );
    assert_conforms(&shop.sandbox.json("a.json"));
    shop.run("verify a.json").exits(0);
    for tasks in ["--baseline a.json", "--add-tasks typed.json"] {
        let after = shop.scan("b.json", tasks).exits(0).json();
        assert_eq!(
            (questions(&after).len(), categories(&after)),
            (0, json!([100.0, 100.0, 100.0]))
        );
    }
}

#[test]
fn without_answers_it_asks_and_invents_nothing() {
    let shop = scanned();
    let asked = shop.server.requests().len();
    let run = shop.run("suggest a.json --judges jury.toml --format patch");
    assert_eq!(run.exits(0).says("What unit is `amount` in?").says("--answers").json(), json!([]));
    assert_eq!(shop.server.requests().len(), asked);
}

#[test]
fn a_doubt_costs_nothing_and_is_asked_last() {
    let shop = Shop::new();
    let report = shop.set_jury(&["pedantic"], "").scan("a.json", "").exits(0).json();
    assert_eq!(questions(&report), ["block_order hold_order"]);
    let listed = shop.run("suggest a.json").stderr;
    assert!(
        listed.find("hold_order (37.5 points)") < listed.find("print_label.id (no points)"),
        "{listed}"
    );
    answer(&shop, json!([{"tool": "print_label", "parameter": "id", "correct": 101}])).exits(0);
    assert_eq!(shop.sandbox.json("typed.json")["tasks"][0]["expect"]["arguments"]["id"], 101);
}

#[test]
fn an_answer_may_replace_a_description_and_hand_a_request_to_the_other_tool() {
    let shop = scanned();
    let choice = json!({"tool": "hold_order", "other_tool": "block_order", "answer": {"hold_order": "Waits."},
        "replace": true, "correct": "block_order"});
    let tools = apply(&shop, answer(&shop, json!([choice])).exits(0).json());
    assert_eq!(
        json!([tools[1]["description"], tools[2]["description"]]),
        json!(["Waits.", "Keeps an order from leaving."])
    );
    let task = &shop.sandbox.json("typed.json")["tasks"][0];
    assert_eq!(
        json!([task["request"], task["expect"]]),
        json!(["Please hold order 100", {"tool": "block_order"}])
    );
}

#[test]
fn a_slip_names_its_line_and_its_fix() {
    let shop = scanned();
    let amount = |key: &str, value: Value| json!({"tool": "refund_order", "parameter": "amount", key: value});
    for (given, words) in [
        (
            json!({"tool": "refund_ordr"}),
            "line 4: the report has no tool `refund_ordr`; did you mean",
        ),
        (amount("parameter", "amuont".into()), "line 5: `refund_order` has no parameter `amuont`"),
        (amount("anwser", "x".into()), "unknown field `anwser`"),
        (amount("answer", json!({"a": "b"})), "put the text in quotes"),
        (amount("schema", json!({"minimum": "one"})), "makes the tool's schema invalid"),
        (amount("correct", "much".into()), "line 6: the schema does not allow `correct`"),
        (json!({"tool": "print_label", "parameter": "id", "correct": 1}), "asks no such question"),
        (
            json!({"tool": "hold_order", "other_tool": "block_order", "correct": "blok_order"}),
            "did you mean `block_order`?",
        ),
    ] {
        let run = answer(&shop, json!([given]));
        assert!(run.exits(2).stderr.replace("\n  fix: ", "; ").contains(words), "{}", run.stderr);
    }
}

#[test]
fn a_hostile_question_stays_text_everywhere() {
    let server = Server::start(|request| match author::written(&request.json) {
        Some(text) => {
            says(&text.replace("\"When is each the right one?\"", &json!(HOSTILE).to_string()))
        }
        None => author::respond(&request.json),
    });
    let shop = Shop { server, ..Shop::new() };
    shop.set_jury(&["m"], "").scan("a.json", "").exits(0);
    assert!(!shop.run("render a.json --format html").stdout.contains("<img"));
    for line in
        ["render a.json --format text", "suggest a.json", "suggest a.json --format questions"]
    {
        let Run { stdout, stderr, .. } = shop.run(line);
        let shown = stdout + &stderr;
        assert!(
            shown.contains("onerror") && !shown.contains(['\u{1b}', '\u{202e}', '\0']),
            "{line}"
        );
    }
    shop.run("suggest a.json --format questions --out answers.yaml").exits(0);
    assert_eq!(
        shop.run("suggest a.json --answers answers.yaml --format patch").exits(0).json(),
        json!([])
    );
}

#[test]
fn a_rewrite_is_tried_on_checked_tasks_that_are_settled() {
    let server =
        Server::start(|request| match request.json.to_string().contains("numbered facts") {
            true => says("Makes a sticker for a parcel, to print as a label. [1][2]"),
            false => author::respond(&request.json),
        });
    let shop = Shop { server, ..Shop::new() };
    shop.set_jury(&["m"], "").scan("a.json", "").exits(0);
    shop.run("suggest a.json --judges jury.toml --tool print_label --trial-tasks 6 --store")
        .exits(0);
    let trial = &shop.sandbox.json("a.json")["suggestions"][0]["trial"];
    let expected =
        trial["tasks"].as_array().unwrap().iter().filter_map(|it| it["expect"]["tool"].as_str());
    assert!(expected.clone().all(|tool| tool != "hold_order") && expected.count() >= 6, "{trial}");
    shop.run("verify a.json").exits(0);
}
