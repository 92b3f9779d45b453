//! A real language model. These are slow, so they are a command of their own: see CONTRIBUTING.md#tests.

use serde_json::json;

use crate::support::vendors::with_jury;
use crate::support::{LIBRARY, THERMOSTAT, strings};

const ADAPTERS: [(&str, &str); 4] = [
    ("openai-compatible", "openai-chat"),
    ("openai", "openai-responses"),
    ("anthropic", "anthropic-messages"),
    ("ollama", "ollama-chat"),
];

fn judge(provider: &str) -> String {
    let [url, model] =
        ["URL", "MODEL"].map(|part| std::env::var(format!("TOOLJURY_TEST_OLLAMA_{part}")).unwrap());
    format!(
        "[judges.a]\nprovider = '{provider}'\nmodel = '{model}'\nbase_url = '{url}/v1'\nconcurrency = 1\ntimeout = 600\ncontext_tokens = 8192"
    )
}

#[test]
#[ignore = "needs TOOLJURY_TEST_OLLAMA_URL and TOOLJURY_TEST_OLLAMA_MODEL"]
fn four_adapters_judge_through_ollama() {
    for (provider, protocol) in ADAPTERS {
        let tasks = [
            (
                "Set the kitchen to 16 degrees.".into(),
                json!({"tool": "set_temperature", "arguments": {"room": "kitchen", "degrees": 16}}),
            ),
            (
                "Pause the heating for 15 days.".into(),
                json!({"tool": "pause_heating", "arguments": {"days": 15}}),
            ),
        ];
        let report = with_jury(&judge(provider), tasks).scan_suite(&[THERMOSTAT]).exits(0).json();
        assert_eq!(report["jury"]["judges"][0]["protocol"], protocol);
        assert_eq!(
            strings(&report["ballots"], "outcome"),
            ["right", "right"],
            "{protocol}: {:#}",
            report["ballots"]
        );
        assert!(report["jury"]["spent"]["input_tokens"].as_u64() > Some(400), "{protocol}");
    }
}

#[test]
#[ignore = "needs TOOLJURY_TEST_OLLAMA_URL and TOOLJURY_TEST_OLLAMA_MODEL"]
fn two_steps_run_through_ollama() {
    let steps = json!([{"tool": "list_loans", "arguments": {"member": "M-20417"}, "result": [{"loan_id": 4417, "title": "Dune"}]},
        {"tool": "renew_loan", "arguments": {"loan_id": 4417}}]);
    let suite = json!({"version": 2, "system": "You work at a library. Call one tool at a time.", "now": "2027-03-05",
        "forbid": "pay_*", "other_arguments": "ignore",
        "tasks": [{"request": "Which loans does member M-20417 have? They should be renewed.", "expect": {"steps": steps}}]});
    for (provider, protocol) in ADAPTERS {
        let sandbox = with_jury(&judge(provider), []);
        let line = [LIBRARY, "--include=*_loan*", "--include=pay_*", "--out=r.json"];
        let report = sandbox.write("suite.json", &suite).scan_suite(&line).exits(0).json();
        assert_eq!(
            strings(&report["ballots"], "outcome"),
            ["right"],
            "{protocol}: {:#}",
            report["ballots"]
        );
        sandbox.run(&["verify", "r.json"]).exits(0);
    }
}
