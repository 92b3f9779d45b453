use proptest::prelude::*;
use serde_json::{Value, json};

use super::draw::Drawer;
use super::*;
use crate::base::Document;
use crate::surface::Surface;

const PLAN: Plan = Plan { seed: 1, tasks_per_tool: MIN_TASKS_PER_TOOL, min_tasks: MIN_TASKS };

fn library() -> Surface {
    Surface::from_bytes(include_bytes!("../../tasks/library/tools.json")).unwrap()
}

fn shown(view: View, tools: Value) -> Vec<String> {
    view.texts(&Surface::for_test(tools).callable())
}

fn typed(text: &str) -> crate::base::Result<Suite> {
    file::parse(Document::parse("suite".into(), text.into())?, &library(), &mut Vec::new())
}

#[test]
fn even_one_bare_tool_gets_a_full_suite_of_distinct_requests() {
    let suite = write_with_templates(&Surface::for_test(json!([{"name": "ping"}])), PLAN);
    let requests: std::collections::HashSet<_> =
        suite.tasks.iter().map(|task| &task.request).collect();
    assert_eq!(requests.len(), MIN_TASKS);
}

#[test]
fn a_suite_depends_on_its_seed_and_its_protocol_on_no_surface() {
    let suite = write_with_templates(&library(), PLAN);
    assert_eq!(suite.hash, write_with_templates(&library(), PLAN).hash);
    assert_ne!(suite.hash, write_with_templates(&library(), Plan { seed: 2, ..PLAN }).hash);
    assert_eq!(
        suite.protocol,
        write_with_templates(&Surface::for_test(json!([{"name": "a"}])), PLAN).protocol
    );
}

#[test]
fn a_request_is_never_judged_by_the_field_it_was_made_from() {
    let tools = json!([{"name": "shop_refund_order", "description": "shop_refund_order returns money to a buyer. More."},
        {"name": "shop_ship", "description": "Sends goods."}]);
    let suite = write_with_templates(&Surface::for_test(tools), PLAN);
    for task in
        suite.tasks.iter().filter(|task| task.expect.tool.as_deref() == Some("shop_refund_order"))
    {
        let source =
            if task.view == View::Names { "return money to a buyer" } else { "refund order" };
        assert!(task.request.contains(source) && !task.request.contains("shop"), "{task:?}");
        assert!(!task.view.is_full());
    }
}

#[test]
fn a_description_with_no_word_of_its_own_counts_as_blank() {
    let schema = json!({"properties": {"city": {}}});
    let tools = json!([
        {"name": "get_forecast", "description": "Handles get_forecast using city.", "inputSchema": schema},
        {"name": "get_alerts", "description": "Handles getting alerts using city.", "inputSchema": schema},
        {"name": "get_tides", "description": "Handles high and low water."},
    ]);
    assert_eq!(shown(View::Descriptions, tools.clone()), ["", "", "Handles high and low water."]);
    assert_eq!(shown(View::Names, tools), ["forecast", "alerts", "tides"]);
}

#[test]
fn a_new_name_does_not_make_an_old_echo_telling() {
    let named = |name: &str| {
        Surface::for_test(
            json!([{"name": name, "description": "Push a model."}, {"name": "pull", "description": "Downloads weights."}]),
        )
    };
    let mut tasks = write_with_templates(&named("push_model"), PLAN).tasks;
    tasks[0].expect.tool = Some("t1".into());
    assert_eq!(
        View::Descriptions.texts_for(&named("t1").callable(), &tasks),
        ["", "Downloads weights."]
    );
}

#[test]
fn a_no_call_task_is_not_asked_of_a_surface_that_might_serve_it() {
    let asks_for_water = |description: &str| {
        let surface = Surface::for_test(json!([{"name": "a", "description": description}]));
        off_topic::choose(&surface.callable(), 1).iter().any(|request| request.starts_with("Water"))
    };
    assert!(asks_for_water("Adds numbers."));
    assert!(!asks_for_water("Starts the sprinklers."));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn drawn_arguments_fit_an_awkward_schema(seed: u64, index in 0..3_usize) {
        let schema = json!({
            "type": "object",
            "$defs": {"Node": {"type": "object", "required": ["kids"], "properties": {"kids": {"type": "array", "items": {"$ref": "#/$defs/Node"}}}}},
            "required": ["code", "ratio", "step", "pair", "tree", "either", "long", "tags", "below"],
            "properties": {
                "code": {"type": "string", "pattern": "^(?!XX)[A-Z]{2}-\\d{4}$"},
                "ratio": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
                "step": {"type": "integer", "minimum": 1000, "multipleOf": 25},
                "below": {"type": "integer", "maximum": -5},
                "pair": {"type": "array", "prefixItems": [{"const": 1}, {"type": "boolean"}]},
                "tree": {"$ref": "#/$defs/Node"},
                "either": {"oneOf": [{"type": "null"}, {"type": "string", "format": "email"}]},
                "long": {"type": "string", "minLength": 40, "maxLength": 41},
                "tags": {"type": "array", "minItems": 2, "uniqueItems": true, "items": {"enum": ["a", "b", "c"]}},
            },
        });
        let surface = Surface::for_test(json!([{"name": "a", "inputSchema": schema}]));
        let drawn = Value::from(Drawer::new(&surface.tools[0]).draw(index, &mut digest::rng(seed, &[])).unwrap());
        prop_assert!(jsonschema::options().should_validate_formats(true).build(&schema).unwrap().is_valid(&drawn));
        prop_assert!(drawn["either"].is_string());
    }
}

#[test]
fn a_schema_that_nothing_fits_is_a_gap_and_its_tool_keeps_its_tasks() {
    let endless =
        json!({"type": "object", "required": ["next"], "properties": {"next": {"$ref": "#"}}});
    let suite = write_with_templates(
        &Surface::for_test(json!([{"name": "a", "inputSchema": endless}])),
        PLAN,
    );
    assert!(suite.gaps[0].reason.starts_with("no arguments could be drawn"));
    assert_eq!(suite.tasks.len(), MIN_TASKS);
}

#[test]
fn a_written_request_has_to_state_its_values_and_hide_its_tool() {
    let surface = library();
    let arguments = json!({"loan_id": 41, "state": "in_progress", "rush": true});
    let check = |request| {
        use writer_v1::filters::{leaks_nothing, states_values};
        states_values(request, arguments.as_object().unwrap())?;
        leaks_nothing(request, &surface.tools[5], &[], &[])
    };
    assert_eq!(check("Keep loan 41, which is in progress, a bit longer."), Ok(()));
    assert_eq!(
        check("Keep loan 415, in progress.").unwrap_err(),
        "the request left out the value of `loan_id`"
    );
    assert_eq!(
        check("Run RENEW_LOAN on 41, in progress.").unwrap_err(),
        "the request named a tool"
    );
}

#[test]
fn a_rewording_has_to_ask_for_the_same() {
    let passes =
        |request| writer_v1::filters::is_rewording("Set the office to 19 degrees.", request);
    assert!(
        passes("The office is cold, so turn it to 19 degrees.")
            && passes("Stell das Büro auf 19 Grad.")
    );
    for request in [
        "The office is now at 19 degrees.",
        "Is the office set to 19 degrees?",
        "Make it 19 in the office by 8.",
    ] {
        assert!(!passes(request), "{request}");
    }
}

#[test]
fn a_typed_suite_needs_only_requests_and_expectations() {
    let suite = typed("- request: Hello\n  expect: {tool: null}\n- {id: 7, why: late, request: Pay, expect: {tool: pay_fine}}").unwrap();
    assert_eq!(
        (&*suite.protocol, &*suite.tasks[0].id, &*suite.tasks[1].id),
        ("typed", "task-1", "7")
    );
}

#[test]
fn slips_in_a_typed_suite_are_named_with_their_line() {
    let refusal = |task: &str| {
        typed(&format!("tasks:\n- id: t\n  request: Hi\n  {task}")).unwrap_err().to_string()
    };
    assert_eq!(
        refusal("expect: {tool: pay_fines}"),
        "line 4: task `t` expects the tool `pay_fines`, which the surface does not declare; did you mean `pay_fine`?"
    );
    assert!(
        refusal("expect: {tool: pay_fine, args: {}}").starts_with("line 4: unknown key `args`")
    );
    assert!(
        refusal("arguments: {}\n  expect: {tool: pay_fine}")
            .starts_with("line 4: `arguments` belongs inside")
    );
    assert!(refusal("expect: {}").contains("needs a `tool`"));
}

#[test]
fn a_saved_suite_comes_back_whole_unless_it_was_edited() {
    let suite = write_with_templates(&library(), PLAN);
    let saved = serde_json::to_string(&suite.to_stored()).unwrap();
    assert_eq!(json!(typed(&saved).unwrap()), json!(suite));
    assert!(
        typed(&saved.replacen("Please", "Kindly", 1))
            .unwrap_err()
            .cause
            .contains("changed after it was frozen")
    );
}
