//! A real language model. These are slow, so they are a command of their own: see docs/testing.md.

use serde_json::json;

use crate::support::vendors::with_jury;
use crate::support::{THERMOSTAT, strings};

#[test]
#[ignore = "needs TOOLJURY_TEST_OLLAMA_URL and TOOLJURY_TEST_OLLAMA_MODEL"]
fn four_adapters_judge_through_ollama() {
    let [url, model] =
        ["URL", "MODEL"].map(|part| std::env::var(format!("TOOLJURY_TEST_OLLAMA_{part}")).unwrap());
    let adapters = [
        ("openai-compatible", "openai-chat"),
        ("openai", "openai-responses"),
        ("anthropic", "anthropic-messages"),
        ("ollama", "ollama-chat"),
    ];
    for (provider, protocol) in adapters {
        let judge = format!(
            "[judges.a]\nprovider = '{provider}'\nmodel = '{model}'\nbase_url = '{url}/v1'\nconcurrency = 1\ntimeout = 600\ncontext_tokens = 4096"
        );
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
        let report = with_jury(&judge, tasks).scan_suite(&[THERMOSTAT]).exits(0).json();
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
