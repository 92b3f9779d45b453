//! Gates that need no statistics, and baselines beside typed tasks.

use serde_json::{Value, json};

use crate::support::http::Server;
use crate::support::judges::{calls, config, last_message, says};
use crate::support::{Run, Sandbox, author, repository, strings};

/// Before three judges. A request is a tool's name and a number, and they miss those that its description lists.
pub struct Gate {
    server: Server,
    pub sandbox: Sandbox,
}

impl Gate {
    pub fn new(tasks: usize) -> Self {
        let server = Server::start(|request| {
            let Some(Ok(number)) =
                last_message(request).strip_prefix("ring ").map(str::parse::<u32>)
            else {
                return author::respond(&request.json);
            };
            let tool = &request.json["tools"][0]["function"];
            match tool["description"].as_str().unwrap().contains(&format!("({number})")) {
                true => says("I cannot."),
                false => calls(tool["name"].as_str().unwrap(), json!({})),
            }
        });
        let gate = Self { sandbox: Sandbox::new(), server };
        gate.sandbox.write("jury.toml", config(&gate.server, &["a", "b", "c"], ""));
        gate.set_tasks(tasks, json!({})).set_missed("");
        gate
    }

    /// `more` goes on the first task.
    pub fn set_tasks(&self, count: usize, more: Value) -> &Self {
        let task = |number| json!({"id": format!("t{number}"), "request": format!("ring {number}"), "expect": {"tool": "ring_bell"}});
        let mut tasks = Value::from_iter((0..count).map(task));
        tasks[0].as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.sandbox.write("suite.json", json!({"version": 2, "tasks": tasks}));
        self
    }

    pub fn set_missed(&self, numbers: &str) -> &Self {
        let operation = json!({"operationId": "ring_bell", "summary": format!("Sounds the chime at the front desk. {numbers}")});
        self.sandbox.write(
            "api.json",
            json!({"openapi": "3.1.0", "paths": {"/bell": {"post": operation}}}),
        );
        self
    }

    pub fn scan(&self, more: &str) -> Run {
        self.sandbox
            .run(&Vec::from_iter(format!("scan api.json --judges jury.toml {more}").split(' ')))
    }
}

/// Too few for a p-value below 0.05.
pub const FIVE_FLIPS: &str = "(0) (1) (2) (3) (4)";

#[test]
fn a_collapse_on_a_small_suite_is_inconclusive_and_fails_the_documented_gate() {
    let gate = Gate::new(10);
    gate.scan("--suite suite.json -o main.json").exits(0);
    let run =
        gate.set_missed(FIVE_FLIPS).scan("--baseline main.json --fail-on-regression -o new.json");
    assert!(run.exits(0).stdout.contains("Inconclusive") && !run.stdout.contains("No real change"));
    let found = gate.sandbox.run(&["compare", "main.json", "new.json", "--json"]).json();
    assert_eq!(
        (&found["finding"], &found["paired"]["tasks_to_settle"]),
        (&json!("inconclusive"), &json!(11))
    );

    let example = std::fs::read_to_string(repository("docs/examples/regression.yml")).unwrap();
    let most = example.split_once("max-drop: \"").unwrap().1.split('"').next().unwrap();
    gate.scan(&format!("--baseline main.json --max-drop {most}"))
        .exits(1)
        .says("fell by 41.7 points");
    gate.scan("--baseline main.json --max-drop 42").exits(0);
}

#[test]
fn one_broken_task_that_must_pass_fails_the_scan() {
    let gate = Gate::new(200);
    gate.set_tasks(200, json!({"must_pass": true, "tags": ["door", "loud"]}));
    gate.set_missed("(1)").scan("--suite suite.json -o main.json").exits(0);
    gate.set_missed("(0)")
        .scan("--baseline main.json -o new.json")
        .exits(1)
        .says("Task `t0` must pass");
    let score = &gate.sandbox.json("new.json")["score"];
    assert_eq!(
        (&score["must_pass_failed"], &score["tags"]["door"]),
        (&json!(["t0"]), &json!({"tasks": 1, "right": 0.0}))
    );
    let lexical = ["scan", "api.json", "--suite", "suite.json", "--jury", "lexical"];
    gate.sandbox.run(&lexical).fails(2, "embedded judges cannot tell");

    let elsewhere = gate.sandbox.read("api.json").replace("bell", "gong");
    gate.sandbox.write("api.json", elsewhere);
    gate.scan("--baseline main.json").exits(1).says("no longer possible: t0");
}

#[test]
fn a_baseline_takes_a_suite_or_more_tasks_and_follows_a_renamed_operation() {
    let gate = Gate::new(3);
    let common = |more: &str| {
        gate.scan(&format!("--baseline main.json --max-drop 0 -o new.json {more}")).exits(0);
        gate.sandbox.run(&["compare", "main.json", "new.json", "--json"]).json()["paired"]["tasks"]
            .take()
    };
    gate.scan("--suite suite.json -o main.json").exits(0);
    gate.set_tasks(5, json!({}));
    assert_eq!(common("--suite suite.json"), 3);

    gate.scan("--add-tasks suite.json --min-tasks 1 -o main.json").exits(0);
    gate.set_tasks(2, json!({}));
    assert_eq!(common("--add-tasks suite.json"), 4 + 2);
    let parts = &gate.sandbox.json("new.json")["score"]["parts"];
    assert_eq!([&parts["typed"]["tasks"], &parts["generated"]["tasks"]], [2, 4]);

    gate.scan("--suite suite.json -o main.json").exits(0);
    gate.sandbox
        .write("api.json", gate.sandbox.read("api.json").replace("ring_bell", "strike_bell"));
    assert_eq!(common("--seed 0"), 2);
    assert_eq!(strings(&gate.sandbox.json("new.json")["ballots"], "outcome"), ["right"; 6]);
}
