//! Suites that a scripted language model writes under rubric 2.0.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::http::Server;
use crate::support::judges::says;
use crate::support::shop::{Shop, task, tool, tools};
use crate::support::{author, strings};

const WRITE: &str = "tasks tools.json --judges jury.toml";

fn many(count: usize) -> Vec<Value> {
    (0..count).map(|n| tool(&format!("pack_crate{n}"), &format!("Fills crate k{n}."))).collect()
}

/// A shop whose writer's replies go through `edit`.
fn with_writer(edit: impl Fn(&str) -> String + Send + Sync + 'static) -> Shop {
    let server = Server::start(move |request| match author::role(&request.json) {
        "writer" => says(&edit(&author::written(&request.json).unwrap())),
        _ => author::respond(&request.json),
    });
    let shop = Shop { server, ..Shop::new() };
    shop.set_jury(&["m"], "");
    shop
}

#[test]
fn twenty_tools_take_one_request_each_and_a_few_for_each_checker() {
    for (models, most) in [(&["m"][..], 26), (&["m", "n", "o", "p"], 38)] {
        let shop = Shop::new();
        let suite = shop.set_tools(many(20)).set_jury(models, "").run(WRITE).exits(0).json();
        assert_eq!((shop.asked("writer").len(), shop.server.requests().len()), (20, most));
        let kinds = strings(&suite["tasks"], "kind");
        let count = |kind: &str| kinds.iter().filter(|it| *it == kind).count();
        assert_eq!(
            ["everyday", "values", "situation", "missing-value", "no-tool"].map(count),
            [20, 20, 20, 10, 10]
        );
        assert_eq!(suite["version"], 2);

        let forecast =
            shop.run("scan tools.json --judges jury.toml --dry-run --json --no-cache").json();
        let prepared = forecast["requests"].as_u64().unwrap() as usize - 80 * models.len();
        assert!((most..=most + 3).contains(&prepared), "{prepared}");
    }
}

#[test]
fn checkers_see_mixed_requests_and_no_answer() {
    let shop = Shop::new();
    shop.run(WRITE).exits(0);
    for body in shop.asked("first look") {
        let items: Value = body["messages"][1]["content"].as_str().unwrap().parse().unwrap();
        assert!(
            items.as_array().unwrap().iter().all(|it| it
                .as_object()
                .unwrap()
                .keys()
                .eq(["n", "request"]))
        );
        let verbs = strings(&items, "request").into_iter().map(|it| it[..10].to_owned());
        assert!(BTreeSet::from_iter(verbs).len() > 3);
    }
}

#[test]
fn a_replaced_tool_gets_no_task_and_a_general_one_is_accepted() {
    let shop = Shop::new();
    let mut listed = tools();
    listed.push(tool("print_sticker", "Deprecated. Use print_label."));
    listed.push(tool("run_script", "Runs anything."));
    let report =
        shop.set_tools(listed).scan("a.json", "").exits(0).says("print_label replaces it").json();
    assert_eq!(report["score"]["untested"], json!(["print_sticker"]));
    assert!(!report["score"]["provisional_reasons"].to_string().contains("tool with fewer"));
    assert_eq!(task(&report["suite"], "print_label#1")["expect"]["or"][0]["tool"], "run_script");
}

#[test]
fn a_no_call_task_is_shown_the_tool_that_it_comes_close_to() {
    let shop = Shop::new();
    shop.set_tools(many(40)).sandbox.write(
        "jury.toml",
        shop.sandbox.read("jury.toml").replace("family", "max_tools = 6\nfamily"),
    );
    let report = shop.scan("a.json", "").exits(0).json();
    let mut seen = 0;
    for layout in report["jury"]["layouts"].as_array().unwrap() {
        let shown = layout["tools"].as_array().unwrap();
        let tasks = layout["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .map(|id| task(&report["suite"], id.as_str().unwrap()));
        for task in tasks.filter(|task| task["expect"]["tool"].is_null()) {
            assert!(shown.len() <= 6 && shown.contains(&task["near"]), "{task}");
            seen += 1;
        }
    }
    assert_eq!(seen, 40);
}

#[test]
fn an_invalid_call_or_a_named_tool_is_asked_for_once_more_and_then_is_a_gap() {
    for (right, wrong, reason) in [
        ("\"amount\": 1", "\"sum\": 1", "the writer's call is wrong: invalid"),
        ("Please refund order", "Run refund_order", "the request named a tool"),
    ] {
        let shop = with_writer(move |reply| reply.replace(right, wrong));
        let report = shop
            .scan("a.json", "")
            .exits(0)
            .says("fall short for refund_order")
            .says(reason)
            .json();
        assert_eq!(report["score"]["untested"], json!(["refund_order"]));
        assert_eq!(
            (shop.asked("writer").len(), &report["suite"]["check"]["lost_tasks"]),
            (5, &json!(3))
        );
    }
}

#[test]
fn a_writer_that_loses_most_tasks_gives_no_grade_and_one_that_loses_all_no_suite() {
    let shop =
        with_writer(
            |reply| if reply.contains("print label") { reply.into() } else { "Sure!".into() },
        );
    let report = shop.scan("a.json", "").exits(3).says("stronger `writer`").json();
    assert_eq!(
        json!([report["score"]["withheld"], report["score"]["grade"]]),
        json!(["too-few-tasks", null])
    );
    with_writer(|_| "Sure!".into()).run(WRITE).fails(3, "no usable task");
}

#[test]
fn prose_is_never_expected_word_for_word() {
    let shop = with_writer(|reply| reply.replace("\"v10", "\"tell them all about parcel 10"));
    let mut note = tool("send_note", "Writes to the depot.");
    note["inputSchema"]["properties"]["id"] = json!({"type": "string"});
    let report = shop.set_tools(vec![note]).scan("a.json", "").exits(0).json();
    assert_eq!(task(&report["suite"], "send_note#1")["expect"]["free"], json!(["id"]));
    assert_eq!(report["score"]["categories"]["arguments"]["value"], 100.0);
}
