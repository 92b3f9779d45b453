// Prints a report, for example: cargo run --example own_judge | tooljury render - --format text

use std::error::Error;

use serde_json::json;
use tooljury::{Call, Judge, Suite, Surface, Tool};

const TOOLS: &str = r#"[
  {"name": "water_plants", "description": "Runs the garden sprinklers."},
  {"name": "lock_door", "description": "Bolts the front entrance."}
]"#;

const TASKS: &str = r#"[
  {"request": "Turn on the sprinklers", "expect": {"tool": "water_plants"}},
  {"request": "Secure the front of the house", "expect": {"tool": "lock_door"}},
  {"request": "Order a pizza", "expect": {"tool": null}}
]"#;

/// Calls the first tool whose description has a long word of the request. Yours would ask a model.
struct SharedWord;

impl Judge for SharedWord {
    fn name(&self) -> &str {
        "shared-word"
    }

    fn answer(&self, request: &str, tools: &[Tool]) -> Result<Option<Call>, Box<dyn Error>> {
        let fits = |tool: &&Tool| {
            request.split(' ').any(|word| word.len() > 4 && tool.description.contains(word))
        };
        Ok(tools.iter().find(fits).map(|tool| Call::new(&tool.name, json!({}))))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let surface = Surface::from_bytes(TOOLS.as_bytes())?;
    let suite = Suite::from_bytes(TASKS.as_bytes(), &surface)?;
    let report = tooljury::score(&surface, &suite, &[&SharedWord])?;
    assert!(report.score().is_some_and(|score| score > 85.0));
    println!("{}", serde_json::to_string_pretty(&report)?);
    Ok(())
}
