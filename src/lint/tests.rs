use serde_json::{Value, json};

use super::*;
use crate::suite::MatchRules;

/// What one rule finds in some tools, as "tool pointer".
pub(super) fn found(rule: &Rule, tools: Value) -> Vec<String> {
    let of_rule = defects(&Surface::for_test(tools), Ruleset::V2, None)
        .into_iter()
        .filter(|it| it.rule == rule.id);
    of_rule
        .map(|defect| format!("{} {}", defect.tool.unwrap_or_default(), defect.pointer))
        .collect()
}

fn rules_in(tools: Value) -> Vec<String> {
    defects(&Surface::for_test(tools), Ruleset::V2, None)
        .into_iter()
        .map(|defect| defect.rule)
        .collect()
}

fn tool(name: &str, description: &str) -> Value {
    let id = json!({"type": "string", "description": "図書番号"});
    json!({"name": name, "description": description, "inputSchema": {"type": "object", "required": ["id"], "properties": {"id": id}}})
}

fn listed(example: &str) -> Value {
    json!({"tools": format!("[{example}]").parse::<Value>().unwrap()})
}

#[test]
fn each_example_has_its_defect_and_its_correction_does_not() {
    for rule in RULES {
        let Some([before, after]) = rule.example else { continue };
        assert!(!found(rule, listed(before)).is_empty(), "{} is quiet", rule.id);
        assert_eq!(found(rule, listed(after)), [""; 0], "{}", rule.id);
    }
}

#[test]
fn each_repair_mends_its_example() {
    for (rule, repair) in RULES.iter().filter_map(|rule| Some((rule, rule.repair?))) {
        let mut tools = listed(rule.example.unwrap()[0]);
        let place = found(rule, tools.clone()).remove(0);
        repair(&mut tools["tools"][0], place.split_once(' ').unwrap().1).unwrap();
        assert_eq!(found(rule, tools), [""; 0], "{}", rule.id);
    }
}

#[test]
fn a_rule_yields_only_to_rules_that_exist() {
    for id in RULES.iter().flat_map(|rule| rule.yields_to) {
        assert_eq!(rule(id).unwrap().id, *id);
    }
}

#[test]
fn one_cause_is_one_finding() {
    let filler = "A powerful, flexible tool that performs the requested operation.";
    let tools = json!([tool("renew_loan", filler), tool("place_hold", filler)]);
    assert_eq!(rules_in(tools), ["description-shared"; 2]);
    let lost = json!([{"name": "search_books", "description": "Looks through the catalogue."}]);
    assert_eq!(rules_in(lost), ["input-schema-invalid"]);
}

#[test]
fn a_sound_surface_is_clean_in_any_language() {
    let tools = json!([
        tool("renew_loan", "貸出期間を二週間延長します。"),
        tool("obtener_libro", "Devuelve la ficha de una obra del catálogo."),
        tool("buch_vormerken", "Reserviert ein Exemplar, sobald es zurückkommt."),
        tool("pay_fine", "يسدد الغرامة\u{200f} المستحقة على العضو"),
        tool("list_shelves", "แสดง\u{200b}ชั้น\u{200b}หนังสือ"),
        tool("poisk_avtora", "Ищет автора по фамилии."),
    ]);
    assert_eq!(rules_in(tools), [""; 0]);
}

#[test]
fn a_shell_word_is_a_name_and_a_made_up_one_is_not() {
    let is_opaque = |name| {
        rules_in(json!([tool(name, "Creates a new package in an existing folder.")]))
            .contains(&"name-opaque".into())
    };
    assert_eq!(["init", "mkdir", "zorbl"].map(is_opaque), [false, false, true]);
}

#[test]
fn a_description_on_the_wrong_tool_is_found() {
    let tools = json!([
        tool("renew_loan", "Pays a fine by card."),
        tool("pay_fine", "Renews a loan for a week.")
    ]);
    assert_eq!(rules_in(tools), ["description-mismatched"; 2]);
}

#[test]
fn weight_is_found_in_a_tool_in_its_schema_and_in_the_whole() {
    let field = |n| (format!("f{n}"), json!({"type": "string", "description": "Where it stands."}));
    let mut wide = tool("renew_loan", "Moves the due date.");
    wide["inputSchema"] =
        json!({"type": "object", "properties": Value::from_iter((0..21).map(field))});
    assert_eq!(rules_in(json!([wide])), ["schema-complex"]);
    wide["inputSchema"]["properties"] = Value::from_iter((0..200).map(field));
    assert_eq!(rules_in(json!([wide])), ["tool-heavy", "client-loses"]);

    let shelf = |n| {
        tool(
            &format!("shelf_s{n}_list"),
            &format!("Row r{n}. Needs a staff card from the front desk."),
        )
    };
    let rules = rules_in((0..129).map(shelf).collect());
    assert_eq!(rules[..2], ["description-boilerplate", "surface-heavy"]);
}

/// Three judges on three tasks of each of five tools. `answer` gets the judge and the expected tool.
fn observed(answer: impl Fn(&str, &str) -> (&'static str, Value)) -> Vec<String> {
    observed_under(false, |judge, tool, _| answer(judge, tool))
}

/// The same, where `answer` also gets the task's number.
fn observed_under(
    is_checked: bool,
    answer: impl Fn(&str, &str, usize) -> (&'static str, Value),
) -> Vec<String> {
    const TOOLS: [&str; 5] = ["a", "b", "c", "d", "e"];
    let surface = Surface::for_test(TOOLS.map(|name| tool(name, "")).into());
    let task = |n: usize| json!({"id": n.to_string(), "request": "r", "expect": {"tool": TOOLS[n / 3], "arguments": {"id": "7"}}});
    let suite = Suite::freeze(
        serde_json::from_value((0..15).map(task).collect()).unwrap(),
        None,
        Vec::new(),
    );
    let matcher = crate::suite::Matcher::new(&surface, MatchRules::V1);
    let mut ballots = Vec::new();
    for (judge, task) in ["x", "y", "z"]
        .into_iter()
        .flat_map(|judge| suite.tasks.iter().map(move |task| (judge, task)))
    {
        let expected = task.expect.tool.as_deref().unwrap();
        let (chosen, arguments) = answer(judge, expected, task.id.parse().unwrap());
        let chosen = if chosen.is_empty() {
            json!(expected)
        } else {
            json!(Some(chosen).filter(|it| *it != "none"))
        };
        let ballot = json!({"judge": judge, "task": task.id, "repeat": 0, "status": "answered", "tool": chosen, "arguments": arguments, "outcome": "right"});
        let ballot: Ballot = serde_json::from_value(ballot).unwrap();
        ballots.push(Ballot { outcome: ballot.outcome_under(task, &matcher).0, ..ballot });
    }
    let jury = JuryRecord::new("j".into(), 0.2, 1, None, Vec::new());
    let all = defects(
        &surface,
        Ruleset::V2,
        Some(Polled {
            matching: MatchRules::V1,
            is_checked,
            suite: &suite,
            jury: &jury,
            ballots: &ballots,
        }),
    );
    let seen = all.into_iter().filter(|defect| defect.basis == Basis::Observed);
    seen.map(|it| format!("{} {} {}", it.rule, it.tool.unwrap(), it.ballots.len())).collect()
}

#[test]
fn each_observed_defect_is_found_once_with_its_ballots() {
    let choosing = |choose: fn(&str, &str) -> &'static str| {
        observed(|judge, tool| (choose(judge, tool), json!({"id": "7"})))
    };
    assert_eq!(choosing(|_, _| ""), [""; 0]);
    assert_eq!(choosing(|_, tool| if tool == "a" { "b" } else { "" }), ["never-chosen a 9"]);
    let swap = |judge: &str, tool: &str| match (judge, tool) {
        ("x", "a") => "b",
        ("x" | "y", "b") => "a",
        _ => "",
    };
    assert_eq!(choosing(swap), ["confused-pair b 9"]);
    assert!(
        choosing(|judge, _| if judge == "x" { "e" } else { "" })
            .contains(&"over-chosen e 12".into())
    );
    assert_eq!(
        choosing(|judge, tool| if (judge, tool) == ("x", "c") { "none" } else { "" }),
        ["judges-split c 9"]
    );

    let giving = |wrong: Value| {
        observed(|judge, tool| {
            ("", if (judge, tool) == ("x", "d") { wrong.clone() } else { json!({"id": "7"}) })
        })
    };
    assert_eq!(giving(json!({"id": "8"})), ["parameter-often-wrong d 3"]);
    assert_eq!(giving(json!({"id": "7", "force": true})), ["parameter-invented d 3"]);
}

#[test]
fn under_rubric_2_neither_chance_nor_one_task_makes_a_finding() {
    let both = |answer: fn(&str, &str, usize) -> (&'static str, Value)| {
        [false, true].map(|is_checked| observed_under(is_checked, answer).join(", "))
    };
    fn id() -> Value {
        json!({"id": "7"})
    }
    let alone = both(|_, tool, _| (if tool == "a" { "b" } else { "" }, id()));
    assert_eq!(alone, ["never-chosen a 9"; 2]);
    let among_misses =
        both(|_, tool, task| (if tool == "a" || task % 3 > 0 { "none" } else { "" }, id()));
    assert_eq!(among_misses, ["never-chosen a 9", ""]);
    let one_task =
        both(|_, _, task| ("", if task == 0 { json!({"id": "7", "x": 1}) } else { id() }));
    assert_eq!(one_task, ["parameter-invented a 3", ""]);
}
