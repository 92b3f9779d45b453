//! Cases and logs in other formats.

use serde_json::{Value, json};

use crate::support::{LIBRARY, Run, Sandbox, strings};

fn import(name: &str, content: impl ToString) -> Run {
    Sandbox::new().write(name, content).run(&["tasks", LIBRARY, "--import", name])
}

fn tasks(run: &Run) -> Value {
    run.exits(0).json()["tasks"].take()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let wanted = json!([
        {"id": "renew_loan-1", "request": "Renew 7, please", "expect": {"tool": "renew_loan", "arguments": {"loan_id": 7}}, "must_pass": true},
        {"id": "no-call-1", "request": "Hi", "expect": {"tool": null}}]);
    for (name, content) in [
        (
            "a.csv",
            "request,tool,arguments,must_pass\n\"Renew 7, please\",renew_loan,\"{\"\"loan_id\"\": 7}\",yes\nHi,none,,\n",
        ),
        (
            "a.CSV",
            "\u{feff}sep=;\r\nOur cases;;;\r\n;;;\r\nPrompt;Expected Tool;loan_id;Must pass\r\nRenew 7, please; renew_loan ;7;TRUE\r\n;;;\r\nHi;;;\r\n",
        ),
        (
            "a.tsv",
            "tool\tquery\targuments.loan_id\tmust-pass\nrenew_loan\tRenew 7, please\t7\tx\n-\tHi\n",
        ),
        (
            "a.md",
            "# Cases\n\n| Tool Name | Test Prompt | args | must pass |\n|:--|--|--|--|\n| `renew_loan` | Renew 7\\, please | `{\"loan_id\": 7}` | y |\n| none | Hi |\n",
        ),
        (
            "a.jsonl",
            "{\"prompt\": \"Renew 7, please\", \"tool\": \"renew_loan\", \"args\": {\"loan_id\": 7}, \"must_pass\": true}\n{\"prompt\": \"Hi\", \"tool\": null}\n",
        ),
    ] {
        assert_eq!(tasks(&import(name, content)), wanted, "{name}");
    }
}

#[test]
fn an_import_lists_what_it_leaves_out_and_a_scan_refuses_to_leave_anything() {
    let table = "request,tool,owner\nHi,none,Ann\nRenew,renew_lone,\nYes, do,renew_loan,Bo\n";
    let run = import("a.csv", table);
    assert_eq!(strings(&tasks(&run), "request"), ["Hi"]);
    run.says("did you mean `renew_loan`? [line 3]")
        .says("more cells than")
        .says("`owner` was not carried over");
    let scan = |table: &str| {
        Sandbox::new().write("a.csv", table).run(&[
            "scan",
            LIBRARY,
            "--suite=a.csv",
            "--jury=lexical",
        ])
    };
    scan(table).fails(2, "a.csv: line 3: it expects the tool `renew_lone`");
    scan("request,tool,weeks\nRenew,renew_loan,\"1,5\"").fails(2, "line 2: `weeks` cannot be read");
    scan("a,b\n1,2").fails(2, "no row that names a column");
    scan("request,tool\nRenew 7,renew_loan").exits(0);
}

#[test]
fn other_harnesses_cases_keep_their_rules() {
    let expect = |case: Value| tasks(&import("a.json", json!({"testCases": [case]})))[0].take();
    let both = expect(
        json!({"query": "q", "expectedTools": ["list_loans", "get_info"], "context": "Before.", "category": "c"}),
    );
    assert_eq!(
        (strings(&both["expect"]["steps"], "tool").len(), &both["expect"]["any_order"]),
        (2, &json!(true))
    );
    assert_eq!(
        (&both["messages"][0]["content"], &both["tags"]),
        (&json!("Before."), &json!(["c"]))
    );

    let either =
        json!({"$matcher": "anyOf", "args": [{"$matcher": "undefined"}, {"$matcher": "number"}]});
    let calls = json!([{"toolName": "get_info", "optional": true}, {"toolName": "process", "parameters": {"data": {"$lt": either}}}]);
    let optional = expect(json!({"prompt": "q", "expectedToolCalls": calls}));
    assert_eq!(optional["allow"], json!([{"tool": "get_info"}]));
    assert_eq!(
        optional["expect"]["arguments"]["data"],
        json!({"$$lt": {"$any": [{"$present": false}, {"$type": "number"}]}})
    );

    let partial = expect(
        json!({"query": "q", "expectedToolCalls": [{"toolName": "process", "arguments": {"id": "string"}}]}),
    );
    assert_eq!(
        (&partial["other_arguments"], &partial["expect"]["arguments"]["id"]),
        (&json!("ignore"), &json!({"$type": "string"}))
    );
}

#[test]
fn promptfoos_assertions_become_steps_and_forbidden_tools() {
    let run = import(
        "promptfooconfig.yaml",
        r#"
prompts: ['[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{ask}}"}]']
defaultTest: {assert: [{type: "not-trajectory:tool-used", value: {pattern: "pay_*"}}]}
tests:
  - vars: {ask: 'Renew "Emma"', loan: 4}
    assert:
      - {type: "trajectory:tool-args-match", value: {name: renew_loan, args: {loan_id: 4}}}
      - {type: "trajectory:tool-sequence", value: {mode: exact, steps: [list_loans, renew_loan]}}
      - {type: llm-rubric, value: It is polite.}
  - {vars: {ask: Who am I?}, assert: [{type: tool-call-f1, value: get_info}]}
"#,
    );
    let all = tasks(run.says("`llm-rubric` was not carried over"));
    assert_eq!(
        all[0],
        json!({"id": "renew_loan-1", "request": "Renew \"Emma\"", "forbid": ["pay_*"], "other_arguments": "ignore",
        "messages": [{"role": "system", "content": "Be brief."}],
        "expect": {"tool": "renew_loan", "steps": [{"tool": "list_loans"}, {"tool": "renew_loan", "arguments": {"loan_id": 4}}]}})
    );
    assert_eq!(all[1]["expect"], json!({"tool": "get_info"}));
}

#[test]
fn one_conversation_gives_the_same_tasks_from_every_kind_of_log() {
    let (ask, find, act) = ("Renew Emma.", json!({"member": "M-1"}), json!({"loan_id": 4}));
    let chat_call = |id, name, given: &Value| json!({"role": "assistant", "content": null, "tool_calls": [{"id": id, "function": {"name": name, "arguments": given.to_string()}}]});
    let chat = [
        json!({"role": "system", "content": "S"}),
        json!({"role": "user", "content": ask}),
        chat_call("a", "list_loans", &find),
        json!({"role": "tool", "tool_call_id": "a", "content": "[4]"}),
        chat_call("b", "mcp__library__renew_loan", &act),
    ];
    let exchange = |sent: usize| json!({"request": {"messages": chat[..sent]}, "response": {"choices": [{"message": chat[sent]}]}});
    let used = |id, name, given| json!({"role": "assistant", "content": [{"type": "thinking"}, {"type": "tool_use", "id": id, "name": name, "input": given}]});
    let anthropic = json!({"system": [{"type": "text", "text": "S"}], "messages": [{"role": "user", "content": ask}, used("a", "list_loans", &find),
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": [{"type": "text", "text": "[4]"}]}]}, used("b", "renew_loan", &act)]});
    let item = |id, name, given: &Value| json!({"type": "function_call", "call_id": id, "name": name, "arguments": given.to_string()});
    let responses = json!({"instructions": "S", "output": [item("b", "renew_loan", &act)],
        "input": [{"role": "user", "content": [{"type": "input_text", "text": ask}]}, item("a", "list_loans", &find), {"type": "function_call_output", "call_id": "a", "output": "[4]"}]});
    let part = |role, part: Value| json!({"role": role, "parts": [part]});
    let attribute = |key: &str, value: Value| json!({"key": format!("gen_ai.{key}"), "value": {"stringValue": value.to_string()}});
    let spans = json!({"resourceSpans": [{"scopeSpans": [{"spans": [{"attributes": [
        attribute("system_instructions", json!([{"type": "text", "content": "S"}])),
        attribute("input.messages", json!([part("user", json!({"type": "text", "content": ask})),
            part("assistant", json!({"type": "tool_call", "id": "a", "name": "list_loans", "arguments": find})),
            part("tool", json!({"type": "tool_call_response", "id": "a", "response": [4]}))])),
        attribute("output.messages", json!([part("assistant", json!({"type": "tool_call", "id": "b", "name": "renew_loan", "arguments": act}))])),
    ]}]}]}]});
    let wanted = json!([{"id": "renew_loan-1", "request": ask, "system": "S", "other_arguments": "ignore", "observed": true,
        "expect": {"tool": "renew_loan", "steps": [{"tool": "list_loans", "arguments": find, "result": "[4]"}, {"tool": "renew_loan", "arguments": act}]}}]);
    for log in [
        format!("{}\n{}\n", exchange(2), exchange(4)),
        json!(chat).to_string(),
        anthropic.to_string(),
        responses.to_string(),
        spans.to_string(),
    ] {
        assert_eq!(tasks(import("log.jsonl", &log).says("not known to be right")), wanted, "{log}");
    }
}

#[test]
fn a_logs_secrets_reach_neither_the_suite_nor_the_terminal() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let call = json!({"id": "a", "function": {"name": "process", "arguments": json!({"id": "B-1", "data": {"password": "plumtree"}}).to_string()}});
    let run = import(
        "log.json",
        json!({"messages": [
        {"role": "user", "content": format!("Check in B-1 with plumtree and {token}")}, {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": "Sent with Bearer 8f3k2m9x7q to postgres://app:s3cr3tpw@db/x"},
        {"role": "user", "content": "Thanks"}, {"role": "assistant", "content": "You are welcome."}]}),
    );
    let shown = format!("{}{}", run.says("was replaced").stdout, run.stderr);
    assert!(
        [&*token, "plumtree", "8f3k2m9x7q", "s3cr3tpw"].iter().all(|it| !shown.contains(it)),
        "{shown}"
    );
    assert_eq!(
        tasks(&run)[0]["expect"]["arguments"],
        json!({"id": "B-1", "data": {"$present": true}})
    );
    assert_eq!(strings(&tasks(&run)[1]["messages"], "role"), ["user", "assistant", "tool"]);
}
