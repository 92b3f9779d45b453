//! `pact`, from the file to the attestation.

mod agents;
mod attestations;
mod files;
mod jury;
mod ledger;
mod traits;

use serde_json::{Value, json};

use crate::support::http::{Server, ok};
use crate::support::{Run, Sandbox};

const LEDGER: &str = "tooljury-ledger/ledger.jsonl";

/// An OpenAI-compatible agent.
fn chatting(answer: impl Fn(&str) -> String + Send + Sync + 'static) -> Server {
    Server::start(move |request| {
        let said = request.json["messages"][0]["content"].as_str().map(&answer);
        ok(
            json!({"model": "abacus-2", "choices": [{"message": {"content": said}}], "usage": {"total_tokens": 40}}),
        )
    })
}

fn by_chat(agent: &Server) -> Value {
    json!({"chat": agent.url, "model": "abacus"})
}

/// One case, which wants "ok". `more` adds to the terms, or replaces some.
fn terms(name: &str, more: Value) -> Value {
    let mut terms = json!({"name": name, "agent": "Clerk", "cases": [{"input": format!("Say ok to {name}"), "criteria": [{"equals": "ok"}]}]});
    terms.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    terms
}

fn dimension<'a>(fingerprint: &'a Value, name: &str) -> &'a Value {
    let mut dimensions = fingerprint["dimensions"].as_array().unwrap().iter();
    &dimensions.find(|it| it["name"] == name).unwrap()["value"]
}

impl Sandbox {
    /// With spaces between the arguments.
    fn pact(&self, arguments: &str) -> Run {
        self.run(&Vec::from_iter(["pact"].into_iter().chain(arguments.split(' '))))
    }

    fn commit(&self, terms: Value) -> &Self {
        self.write("pact.json", terms).pact("commit pact.json").exits(0);
        self
    }

    fn record(&self, terms: Value, transcripts: Value) -> Run {
        self.commit(terms)
            .write("replies.json", transcripts)
            .pact("record pact.json --transcripts replies.json --json")
    }

    fn fingerprint(&self) -> Value {
        self.pact("fingerprint --json").exits(0).json()
    }

    /// Self-reported pacts, each of which is kept.
    fn with_pacts(count: usize) -> Self {
        let sandbox = Self::new();
        for number in 0..count {
            let terms = terms(
                &format!("pact {number}"),
                json!({"limits": {"latency_ms": 100}, "bond": {"amount": 1, "value_at_risk": 4}}),
            );
            sandbox.record(terms, json!([{"case": 1, "output": "ok", "latency_ms": 50}])).exits(0);
        }
        sandbox
    }
}
