//! A small surface with an open value and an open choice, before the scripted author.

use serde_json::{Value, json};

use super::http::Server;
use super::judges::config;
use super::{Run, Sandbox, author};

pub struct Shop {
    pub server: Server,
    pub sandbox: Sandbox,
}

pub fn tool(name: &str, description: &str) -> Value {
    let id = json!({"type": "integer", "description": "The number on the receipt."});
    json!({"name": name, "description": description, "inputSchema": {"type": "object", "required": ["id"], "properties": {"id": id}}})
}

/// `refund_order` has an amount with no unit, and `hold_order` and `block_order` have one description.
pub fn tools() -> Vec<Value> {
    let mut refund = tool("refund_order", "Pays a customer back.");
    refund["inputSchema"]["properties"]["amount"] =
        json!({"type": "integer", "description": "How much"});
    refund["inputSchema"]["required"] = json!(["id", "amount"]);
    let stop = "Keeps an order from leaving.";
    vec![
        refund,
        tool("hold_order", stop),
        tool("block_order", stop),
        tool("print_label", "Makes a sticker for a parcel."),
    ]
}

impl Shop {
    /// It has tools.json, and jury.toml with the one model `m`.
    pub fn new() -> Self {
        let shop =
            Self { server: Server::start(|it| author::respond(&it.json)), sandbox: Sandbox::new() };
        shop.set_tools(tools()).set_jury(&["m"], "");
        shop
    }

    pub fn set_tools(&self, tools: Vec<Value>) -> &Self {
        self.sandbox.write("tools.json", json!({"tools": tools}));
        self
    }

    /// Each model is of a family of its own. `more` goes on the jury.
    pub fn set_jury(&self, models: &[&str], more: &str) -> &Self {
        let mut text = config(&self.server, models, "");
        for model in models {
            let line = format!("model = '{model}'\n");
            text = text.replace(&line, &format!("{line}family = '{model}'\n"));
        }
        self.sandbox.write("jury.toml", text + more);
        self
    }

    pub fn run(&self, line: &str) -> Run {
        self.sandbox.run(&Vec::from_iter(line.split_whitespace()))
    }

    /// With three call tasks and one no-call task for each tool. It saves `out`.
    pub fn scan(&self, out: &str, more: &str) -> Run {
        let size = if more.contains("--baseline") || more.contains("--suite") {
            ""
        } else {
            "--min-tasks 1"
        };
        self.run(&format!("scan tools.json --judges jury.toml --json --out {out} {size} {more}"))
    }

    /// The bodies of the requests in one role.
    pub fn asked(&self, role: &str) -> Vec<Value> {
        let bodies = self.server.requests().into_iter().map(|request| request.json);
        bodies.filter(|body| author::role(body) == role).collect()
    }
}

/// Each open question as "tool parameter-or-rival", the dearest first.
pub fn questions(report: &Value) -> Vec<String> {
    let subject = |it: &Value| {
        let other = it["parameter"].as_str().or(it["other_tool"].as_str()).unwrap_or("none");
        format!("{} {other}", it["tool"].as_str().unwrap())
    };
    report["score"]["guesses"]["questions"].as_array().unwrap().iter().map(subject).collect()
}

/// Selection, arguments and restraint.
pub fn categories(report: &Value) -> Value {
    json!(
        ["selection", "arguments", "restraint"]
            .map(|name| &report["score"]["categories"][name]["value"])
    )
}

pub fn task<'a>(suite: &'a Value, id: &str) -> &'a Value {
    suite["tasks"].as_array().unwrap().iter().find(|task| task["id"] == id).unwrap_or(&Value::Null)
}
