//! A typed suite on the thermostat, before scripted judges who err by a seeded chance.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::http::Server;
use super::judges::{calls, config, last_message, says};
use super::{Run, Sandbox, author};

pub const FIVE: [&str; 5] = ["a", "b", "c", "d", "e"];
/// With this in a description, the judges choose wrongly half the time.
pub const MUDDLE: &str = "Also pauses things.";

pub struct Bench {
    pub server: Server,
    pub sandbox: Sandbox,
}

fn expectation(task: u64) -> Value {
    match task % 4 {
        0 => json!({"tool": "pause_heating", "arguments": {"days": task / 4 + 2}}),
        1 => {
            json!({"tool": "set_temperature", "arguments": {"room": "office", "degrees": task / 4 + 15}})
        }
        2 => json!({"tool": "read_temperature", "arguments": {"room": "kitchen"}}),
        _ => json!({"tool": null}),
    }
}

impl Bench {
    /// It has tools.json, suite.json with 32 tasks, and jury.toml with five judges.
    pub fn new() -> Self {
        let server = Server::start(|request| {
            let Some(Ok(task)) = last_message(request).strip_prefix("Task ").map(str::parse::<u64>)
            else {
                return author::respond(&request.json);
            };
            let (model, tools) =
                (request.json["model"].as_str().unwrap(), request.json["tools"].to_string());
            let mut chance = DefaultHasher::new();
            (task, model, tools.len()).hash(&mut chance);
            let (chance, wanted) = (chance.finish() % 100, expectation(task));
            let errors = if tools.contains(MUDDLE) {
                60
            } else {
                task + u64::from(model.as_bytes()[0] - b'a') * 3
            };
            match (wanted["tool"].as_str(), chance % 3) {
                (Some(tool), _) if chance >= errors => calls(tool, wanted["arguments"].clone()),
                (Some(tool), 0) => calls(tool, json!({"room": "bedroom"})),
                (Some(_), 1) => says("I cannot."),
                (None, _) if chance >= errors => says("I cannot."),
                _ => calls("pause_heating", json!({"days": 1})),
            }
        });
        let sandbox = Sandbox::new();
        let task = |task| json!({"id": format!("t{task}"), "request": format!("Task {task}"), "expect": expectation(task)});
        sandbox
            .write("suite.json", Value::from_iter((0..32).map(task)))
            .write("jury.toml", config(&server, &FIVE, ""));
        sandbox.write("tools.json", include_str!("../../../tasks/thermostat/tools.json"));
        Self { server, sandbox }
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.sandbox.run(arguments)
    }

    /// Saves a report under `name`, and returns it.
    pub fn scan(&self, name: &str, more: &[&str]) -> Value {
        self.run(
            &[
                &[
                    "scan",
                    "tools.json",
                    "--judges",
                    "jury.toml",
                    "--suite",
                    "suite.json",
                    "--out",
                    name,
                ],
                more,
            ]
            .concat(),
        )
        .exits(0);
        self.sandbox.json(name)
    }

    pub fn edit_tools(&self, edit: impl FnOnce(&mut Vec<Value>)) {
        let mut listing = self.sandbox.json("tools.json");
        edit(listing["tools"].as_array_mut().unwrap());
        self.sandbox.write("tools.json", listing);
    }

    pub fn append_to_description(&self, sentence: &str) {
        self.edit_tools(|tools| {
            tools[0]["description"] =
                format!("{} {sentence}", tools[0]["description"].as_str().unwrap()).into()
        });
    }

    pub fn set_jury(&self, models: &[&str], settings: &str) {
        self.sandbox.write("jury.toml", config(&self.server, models, settings));
    }
}
