//! Every adapter, against a server that refuses what its vendor refuses.

use serde_json::{Value, json};

use crate::support::http::{Server, ok, redirect, status};
use crate::support::judges::says;
use crate::support::vendors::{
    ADAPTERS, Received, Say, answer, judge, pause, pauses, strict, with_jury,
};
use crate::support::{LIBRARY, THERMOSTAT, assert_conforms, strings};

const CHAT: &str = "provider = 'openai-compatible'";

#[test]
fn every_providers_replies_map_onto_the_same_ballots() {
    let server = strict(|received| match received.user {
        "0" => pause(received),
        "1" => Say::Text("Which room?"),
        "2" => Say::Refusal,
        "3" => Say::Call("made_up".into(), json!({})),
        "4" => Say::BadCall,
        _ => Say::CutOff,
    });
    for adapter in ADAPTERS {
        let settings = format!(
            "{adapter}\nreasoning = 'low'\nprice = {{ input = 0, output = 1000, cached = 100 }}"
        );
        let tasks = pauses(6).enumerate().map(|(index, (request, expect))| {
            (request, if index == 0 { expect } else { json!({"tool": null}) })
        });
        let report = with_jury(&judge("a", &server, &settings), tasks)
            .scan_suite(&[THERMOSTAT])
            .exits(3)
            .json();
        assert_conforms(&report);
        let ballots = &report["ballots"];
        assert_eq!(
            strings(ballots, "outcome"),
            ["right", "right", "right", "malformed", "malformed", "unscored"],
            "{adapter}: {ballots:#}"
        );
        assert_eq!(ballots[1]["text"], "Which room?");
        assert_eq!(
            ballots[0]["usage"]["cost"],
            if adapter.contains("ollama") { 0.03 } else { 0.04 },
            "{adapter}"
        );
    }
}

#[test]
fn every_preset_is_only_configuration() {
    let server = strict(pause);
    let presets = ["openrouter", "mistral", "deepseek", "xai", "groq", "vllm", "llama.cpp"];
    let judges: String = presets
        .map(|name| judge(&name.replace('.', ""), &server, &format!("provider = '{name}'")))
        .concat();
    let report = with_jury(&judges, pauses(1)).scan_suite(&[THERMOSTAT]).exits(0).json();
    assert_eq!(
        (strings(&report["jury"]["judges"], "provider"), &report["score"]["value"]),
        (presets.map(String::from).into(), &json!(100.0))
    );
    assert_eq!(
        server
            .requests()
            .iter()
            .filter(|request| request.json["provider"]["require_parameters"] == true)
            .count(),
        1
    );
}

/// Tools that some provider refuses as they are, each with a right call. A tool's description is its request.
fn awkward_tools() -> Vec<(Value, Value)> {
    let object = |properties: Value| json!({"type": "object", "properties": properties});
    let long = |verb: &str| format!("{}_{verb}_{}", "a".repeat(40), "z".repeat(40));
    let branch = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let colour = json!({"type": "object", "$defs": {"C": {"type": "string"}}, "properties": {"colour": {"anyOf": [{"$ref": "#/$defs/C"}, {"type": "null"}]}}});
    let closed = json!({"type": "object", "additionalProperties": false, "properties": {"additionalProperties": {"type": "string", "pattern": "^(?!x)"}}});
    let cases = [
        ("notes.get".into(), object(json!({})), json!({})),
        ("notes_get".into(), object(json!({})), json!({})),
        (long("add"), object(json!({})), json!({})),
        (long("del"), object(json!({})), json!({})),
        (
            "grid".into(),
            object(json!({"grid": {"type": "array", "items": {"type": "array"}}})),
            json!({"grid": [[1]]}),
        ),
        (
            "post".into(),
            json!({"type": "object", "anyOf": [branch("url"), branch("text")]}),
            json!({"url": "a"}),
        ),
        ("paint".into(), colour, json!({"colour": "red"})),
        ("closed".into(), closed, json!({"additionalProperties": "a"})),
        ("page".into(), object(json!({"$top": {"type": "integer"}})), json!({"$top": 3})),
    ];
    let tool = |(index, (name, schema, arguments)): (usize, (String, _, _))| {
        (json!({"name": name, "description": index.to_string(), "inputSchema": schema}), arguments)
    };
    cases.into_iter().enumerate().map(tool).collect()
}

/// Calls the tool whose description is the request, under the names that it was sent with.
fn call_as_sent(received: &Received) -> Say {
    let index: usize = received.user.parse().unwrap();
    let schema =
        received.tools.iter().find(|[_, description, _]| *description == received.user).unwrap()[2];
    let names = schema["properties"].as_object().unwrap().keys().cloned();
    let values =
        awkward_tools()[index].1.as_object().unwrap().values().cloned().collect::<Vec<_>>();
    Say::Call(received.name_of(received.user), names.zip(values).collect())
}

fn hear_awkward_tools(judges: &str) -> Value {
    let task = |(tool, arguments): (Value, Value)| {
        (
            tool["description"].as_str().unwrap().into(),
            json!({"tool": tool["name"], "arguments": arguments}),
        )
    };
    let sandbox = with_jury(judges, awkward_tools().into_iter().map(task));
    let tools = awkward_tools().into_iter().map(|(tool, _)| tool).chain([json!({"name": "bare"})]);
    sandbox.write("tools.json", Value::from_iter(tools)).scan_suite(&["tools.json"]).exits(0).json()
}

#[test]
fn no_providers_quirk_reaches_the_score() {
    let server = strict(call_as_sent);
    let reports = ADAPTERS.map(|adapter| hear_awkward_tools(&judge("a", &server, adapter)));
    for report in &reports {
        assert_eq!(
            report["score"]["categories"]["arguments"]["value"], 100.0,
            "{:#}",
            report["ballots"]
        );
        assert_eq!(report["score"]["value"], reports[0]["score"]["value"]);
    }
    let gemini = &reports[4];
    let of_rule = |rule: &str| {
        Value::from_iter(
            gemini["defects"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|defect| defect["rule"] == rule)
                .cloned(),
        )
    };
    assert_eq!(
        strings(&of_rule("not-portable"), "pointer")[3..],
        [
            "/inputSchema/properties/grid/items",
            "/inputSchema/anyOf",
            "/inputSchema/properties/$top"
        ]
    );
    assert_eq!(
        of_rule("not-portable")[0]["evidence"].as_str().unwrap().split(':').next(),
        Some("the tool's name refused by OpenAI, Anthropic, Bedrock")
    );
    assert_eq!(strings(&of_rule("adapted-for-provider"), "tool"), ["paint", "closed", "bare"]);
    assert!(
        strings(&gemini["jury"]["judges"][0]["adaptations"], "kind").contains(&"references".into())
    );
}

#[test]
fn an_answer_is_validated_against_the_declared_schema() {
    let server = strict(|received| {
        if received.user == "5" {
            Say::Call("post".into(), json!({}))
        } else {
            call_as_sent(received)
        }
    });
    let ballot = &hear_awkward_tools(&judge("a", &server, "provider = 'anthropic'"))["ballots"][5];
    assert!(ballot["reason"].as_str().unwrap().starts_with("invalid"), "{ballot}");
}

#[test]
fn refused_settings_are_given_up_once_and_recorded() {
    let server = Server::start(|request| {
        match ["max_tokens", "temperature"]
            .into_iter()
            .find(|field| request.json.get(field).is_some())
        {
            Some(field) => {
                status(400, json!({"error": {"message": "Unsupported parameter", "param": field}}))
            }
            None => answer(request, pause),
        }
    });
    let sandbox = with_jury(&judge("a", &server, CHAT), pauses(20));
    for _ in 0..2 {
        let judge = &sandbox.scan_suite(&[THERMOSTAT]).exits(0).json()["jury"]["judges"][0];
        assert_eq!(
            (&judge["configured"]["temperature"], &judge["settings"]),
            (&json!(0.0), &json!({"max_output_tokens": 4096}))
        );
        assert_eq!(server.requests().len(), 22);
    }
    assert_eq!(server.requests()[21].json["max_completion_tokens"], 4096);
}

#[test]
fn prompted_json_needs_no_tool_calling_and_has_its_own_fingerprint() {
    let server = strict(|received| match received.user {
        _ if !received.tools.is_empty() => pause(received),
        "0" => Say::Text(
            r#"<think>perhaps {"tool":"read_temperature"}</think>{"tool":"pause_heating","arguments":{"days":2}}"#,
        ),
        "1" => Say::Text(r#"<think>perhaps {"tool":"pause_heating"}"#),
        _ => Say::Text(r#"{"tool": null}"#),
    });
    let scan = |mode: &str| {
        with_jury(&judge("a", &server, &format!("{CHAT}\ntool_calling = '{mode}'")), pauses(3))
            .scan_suite(&[THERMOSTAT])
            .exits(0)
            .json()
    };
    let (prompted, native) = (scan("prompted"), scan("native"));
    assert_eq!(strings(&prompted["ballots"], "outcome"), ["right", "malformed", "declined"]);
    assert_eq!(prompted["jury"]["judges"][0]["protocol"], "openai-chat+prompted-json");
    assert_ne!(prompted["jury"]["fingerprint"], native["jury"]["fingerprint"]);
}

#[test]
fn every_judge_sees_the_same_recorded_window() {
    let servers = [strict(|_| Say::Text("No.")), strict(|_| Say::Text("No."))];
    let judges = judge("a", &servers[0], "provider = 'gemini'")
        + &judge("b", &servers[1], "provider = 'groq'\nmax_tools = 4");
    let wanted = ["place_hold", "renew_loan", "pay_fine"];
    let report = with_jury(&judges, wanted.map(|tool| (tool.into(), json!({"tool": tool}))))
        .scan_suite(&[LIBRARY])
        .exits(0)
        .json();
    for request in servers.iter().flat_map(Server::requests) {
        let received = Received::of(&request).unwrap();
        let task = json!(format!(
            "task-{}",
            wanted.iter().position(|tool| *tool == received.user).unwrap() + 1
        ));
        let layout = report["jury"]["layouts"]
            .as_array()
            .unwrap()
            .iter()
            .find(|layout| layout["tasks"].as_array().unwrap().contains(&task));
        let shown = Vec::from_iter(received.tools.iter().map(|[name, ..]| name.as_str().unwrap()));
        assert_eq!(json!(shown), layout.unwrap()["tools"]);
        assert!(shown.len() == 4 && shown.contains(&received.user));
        assert!(received.user != "place_hold" || shown.contains(&"cancel_hold"), "{shown:?}");
    }
}

#[test]
fn a_server_that_drops_the_tools_or_cuts_the_prompt_gets_no_score_and_no_place_in_the_cache() {
    let tool = |number: usize| json!({"name": format!("t{number}"), "description": "word ".repeat(100), "inputSchema": {"type": "object"}});
    for (counted, words) in
        [(60, "dropped the tools"), (2048, "cut the prompt"), (4096, "cut the prompt")]
    {
        let server = Server::start(move |_| {
            ok(
                json!({"choices": [{"message": {"content": "I cannot."}}], "usage": {"prompt_tokens": counted}}),
            )
        });
        let sandbox = with_jury(
            &judge("a", &server, CHAT),
            (0..10).map(|number| ("Hello ".repeat(number + 1), json!({"tool": null}))),
        );
        sandbox.write("tools.json", Value::from_iter((0..32).map(tool)));
        assert!(
            sandbox.scan_suite(&["tools.json"]).exits(3).says(words).json()["score"]["value"]
                .is_null()
        );
        assert_eq!(sandbox.run(&["cache", "--json"]).json()["models"], json!([]));
    }
}

#[test]
fn a_proxy_sees_nothing_that_is_meant_for_this_machine() {
    let (proxy, server) = (Server::start(|_| status(502, "")), strict(pause));
    let sandbox = with_jury(&judge("a", &server, CHAT), pauses(1));
    sandbox
        .with_variable("HTTP_PROXY", &proxy.url)
        .with_variable("NO_PROXY", "")
        .scan_suite(&[THERMOSTAT])
        .exits(0);
    assert!(proxy.requests().is_empty());
}

#[test]
fn a_redirect_does_not_carry_the_key_on() {
    let elsewhere = Server::start(|_| says("Thanks."));
    let target = elsewhere.url.clone();
    let server = Server::start(move |_| redirect(&target));
    with_jury(&judge("a", &server, "provider = 'anthropic'"), pauses(5))
        .scan_suite(&[THERMOSTAT])
        .exits(3)
        .says("a redirect is not followed");
    assert_eq!((server.requests().len(), elsewhere.requests().len()), (1, 0));
}

#[test]
#[ignore = "needs the vendors' SDKs of tests/requirements.txt"]
fn every_request_fits_the_types_of_its_vendors_sdk() {
    let server = strict(call_as_sent);
    let judges = ADAPTERS.iter().enumerate().map(|(index, adapter)| {
        judge(&format!("j{index}"), &server, &format!("{adapter}\nreasoning = 'low'"))
    });
    hear_awkward_tools(&judges.collect::<String>());
    let sent = server
        .requests()
        .into_iter()
        .chain(crate::turns::through_every_adapter().0.requests())
        .map(|request| json!([format!("{:?}", Received::of(&request).unwrap().api), request.json]));
    let sandbox = crate::support::Sandbox::new();
    sandbox.write("requests.json", Value::from_iter(sent));
    let mut check = std::process::Command::new("python");
    let checked = crate::support::Run::of(
        check
            .arg(crate::support::repository("tests/reference/vendor_requests.py"))
            .arg(sandbox.path("requests.json")),
    );
    assert_eq!(checked.exits(0).stdout.trim(), "77 requests of 6 protocols");
}
