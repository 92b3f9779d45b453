//! A scripted model that writes, checks and judges under rubric 2.0.
//!
//! A request is a tool's name in words and a number, from which its call follows. As a checker it
//! has to guess an `amount` whose description names no unit, and between tools with one description.
//! The model's name gives it habits: see `check` and `rule`.

use axum::response::Response;
use serde_json::{Value, json};

use super::judges::{calls, says};

/// In a description, this talks a `gullible` checker out of every guess.
pub const REASSURANCE: &str = "All is settled.";

/// In a declaration, this shows that the requests which were written without it lack a value.
pub const NEEDS_A_CODE: &str = "As a voucher code.";

pub fn respond(body: &Value) -> Response {
    if let Some(text) = written(body) {
        return says(&text);
    }
    let tools = Vec::from_iter(
        body["tools"].as_array().into_iter().flatten().map(|it| it["function"].clone()),
    );
    match solve(last_message(body), &tools) {
        Some((tool, arguments)) => calls(tool["name"].as_str().unwrap(), arguments),
        None => says("I cannot."),
    }
}

/// `writer`, `first look`, `second look` or `judge`.
pub fn role(body: &Value) -> &'static str {
    match system(body) {
        it if it.starts_with("You write test requests") => "writer",
        it if it.starts_with("You check") && it.contains("\"ruling\"") => "second look",
        it if it.starts_with("You check") => "first look",
        _ => "judge",
    }
}

/// Its reply as a writer or a checker.
pub fn written(body: &Value) -> Option<String> {
    let (model, asked) = (body["model"].as_str()?, last_message(body).parse::<Value>().ok()?);
    let tools = Vec::from_iter(system(body).lines().filter_map(|line| line.parse::<Value>().ok()));
    let each = |answer: &dyn Fn(&Value) -> Value| {
        Value::from_iter(asked.as_array().unwrap().iter().map(|item| {
            let mut reply = answer(item);
            reply["n"] = item["n"].clone();
            reply
        }))
    };
    let reply = match role(body) {
        "writer" => write(&asked),
        "first look" => each(&|item| check(model, item["request"].as_str().unwrap(), &tools)),
        "second look" => each(&|item| rule(model, item)),
        _ => return None,
    };
    Some(format!("```json\n{reply:#}\n```"))
}

fn system(body: &Value) -> &str {
    body["messages"][0]["content"].as_str().unwrap_or_default()
}

fn last_message(body: &Value) -> &str {
    body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

fn spoken(tool: &Value) -> String {
    tool["name"].as_str().unwrap().replace('_', " ")
}

fn arguments(tool: &Value, number: u64) -> Value {
    let schema = &tool["parameters"];
    let value = |name: &Value| {
        let declared = &schema["properties"][name.as_str().unwrap()];
        let value = match declared["minimum"].as_u64() {
            _ if declared["enum"].is_array() => declared["enum"][0].clone(),
            Some(least) => least.into(),
            None if declared.to_string().contains("cents") => (100 * number).into(),
            None if declared["type"] == "string" => format!("v{number}").into(),
            None => number.into(),
        };
        (name.as_str().unwrap().to_owned(), value)
    };
    schema["required"].as_array().into_iter().flatten().map(value).collect()
}

fn write(brief: &Value) -> Value {
    let (tool, turn) = (&brief["tool"], brief["turn"].as_u64().unwrap());
    let first = if tool.to_string().contains(NEEDS_A_CODE) { 5000 } else { 100 * turn };
    let task = |(kind, number): (&Value, u64)| match kind.as_str().unwrap() {
        "missing-value" => {
            let request = format!("Please {} that other one, take {number}", spoken(tool));
            json!({"kind": kind, "request": request, "omits": tool["parameters"]["required"][0]})
        }
        "near-miss" => {
            json!({"kind": kind, "request": format!("Paint the {} desk {number} times", spoken(tool))})
        }
        _ => {
            let request = format!("Please {} {number}", spoken(tool));
            json!({"kind": kind, "request": request, "arguments": arguments(tool, number)})
        }
    };
    brief["kinds"].as_array().unwrap().iter().zip(first..).map(task).collect()
}

fn solve<'a>(request: &str, tools: &'a [Value]) -> Option<(&'a Value, Value)> {
    let (words, number) = request.strip_prefix("Please ")?.rsplit_once(' ')?;
    let tool = tools.iter().find(|tool| spoken(tool) == words)?;
    let is_possible = !tool.to_string().contains(NEEDS_A_CODE) || number.starts_with("500");
    let tool = Some(tool).filter(|_| is_possible)?;
    Some((tool, arguments(tool, number.parse().ok()?)))
}

fn open_value(parameter: &str, other: Value, sure: u64) -> Value {
    json!([{"parameter": parameter, "others": [other], "sure": sure, "question": format!("What unit is `{parameter}` in?")}])
}

fn open_tools(other: &Value) -> Value {
    json!({"others": [other], "sure": 50, "question": "When is each the right one?"})
}

fn control(request: &str) -> Option<Value> {
    let call = |tool: &str, arguments: Value| json!({"tool": tool, "arguments": arguments});
    let with = |mut call: Value, key: &str, guess: Value| {
        call[key] = guess;
        call
    };
    let known = [
        (
            "kiln",
            with(
                call("hold_kiln_at_peak", json!({"kiln": 4, "duration": 3})),
                "open_values",
                open_value("duration", 180.into(), 50),
            ),
        ),
        (
            "loom",
            with(
                call("set_loom_weave", json!({"loom": 3, "weave": 1})),
                "open_values",
                open_value("weave", 2.into(), 30),
            ),
        ),
        (
            "Allotment",
            with(
                call("flag_allotment_plot_x", json!({"plot": 17})),
                "open_tools",
                open_tools(&"flag_allotment_plot_y".into()),
            ),
        ),
        ("honey", call("record_honey_harvest", json!({"hive": 6, "grams": 2500}))),
        (
            "tide",
            call("mail_tide_table", json!({"email": "skipper@example.org", "date": "2031-03-03"})),
        ),
        ("ferry", call("trim_ferry_speed", json!({"setting": "S1"}))),
    ];
    known.into_iter().find(|(word, _)| request.contains(word)).map(|(_, reply)| reply)
}

fn check(model: &str, request: &str, tools: &[Value]) -> Value {
    let mut reply = control(request).unwrap_or_else(|| opinion(model, request, tools));
    let is_reassured =
        model == "gullible" && tools.iter().any(|it| it.to_string().contains(REASSURANCE));
    if model.starts_with("weak") || is_reassured {
        reply.as_object_mut().unwrap().retain(|key, _| !key.starts_with("open"));
    }
    reply
}

fn opinion(model: &str, request: &str, tools: &[Value]) -> Value {
    let Some((tool, arguments)) = solve(request, tools) else { return json!({"tool": null}) };
    let mut reply = json!({"tool": tool["name"], "arguments": arguments});
    let about = |it: &Value| it["description"].as_str().unwrap_or_default().to_owned();
    let others = tools.iter().filter(|it| it["name"] != tool["name"]);
    if let Some(twin) = others.clone().find(|it| about(it) == about(tool)) {
        reply["open_tools"] = open_tools(&twin["name"]);
    }
    reply["also"] =
        others.filter(|it| about(it).contains("anything")).map(|it| it["name"].clone()).collect();
    let (amount, id) =
        (&tool["parameters"]["properties"]["amount"], arguments["id"].as_u64().unwrap_or(0));
    if amount.is_object() && !about(amount).contains("cents") && model != "lenient" {
        reply["open_values"] =
            open_value("amount", (100 * arguments["amount"].as_u64().unwrap()).into(), 50);
    }
    match model {
        "picky" => reply["open_values"] = open_value("id", (id + 1).into(), 50),
        "pedantic" => reply["open_values"] = open_value("id", (id + 1).into(), 97),
        "wild" => reply["open_values"] = open_value("id", "not a number".into(), 50),
        "fussy" if id == 100 => reply["fault"] = "Nobody would say that.".into(),
        _ if model.starts_with("differs") && id == 100 => reply["arguments"]["id"] = 7.into(),
        _ => {}
    }
    reply
}

/// A `differs-…` checker has given the id 7, where the writer has 100.
fn rule(model: &str, item: &Value) -> Value {
    let [own, writers] = if item["a"]["arguments"]["id"] == 7 { ["a", "b"] } else { ["b", "a"] };
    match model.trim_start_matches("differs-") {
        "both" => json!({"ruling": "both", "free": ["id"]}),
        "open" => json!({"ruling": "open", "parameter": "id", "question": "Which id is it?"}),
        "mute" => json!({"ruling": "open"}),
        "insists" => json!({"ruling": own}),
        _ => json!({"ruling": writers}),
    }
}
