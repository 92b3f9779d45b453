//! The rules, explained for the terminal.

use serde_json::Value;

use super::findings::severity_label;
use super::style::{BOLD, DIM, column, paint};
use crate::base::text::inert;
use crate::lint::{Basis, Harm, RULES, Rule, cost};
use crate::score::declaration::Toll;

pub fn list() -> String {
    let line = |(rule, id): (&&Rule, String)| {
        format!("{}  {}  {}\n", paint(BOLD, id), severity_label(rule.severity), rule.finds)
    };
    RULES.iter().zip(column(RULES.iter().map(|rule| rule.id), 40)).map(line).collect()
}

pub fn explanation(rule: &Rule) -> String {
    let Rule { id, severity, finds, why, fix, .. } = rule;
    let cost = match rule.basis() {
        Basis::Declared => cost_of(rule.harm),
        Basis::Source => "It is a fault of the source, and costs no points.".into(),
        Basis::Observed => "It is seen in a scan's ballots, and costs no points of its own.".into(),
    };
    let mut text = format!(
        "{}  {}\n\nFinds {finds}.\n{why}\n{}\n\n{} {fix}\n",
        paint(BOLD, id),
        severity_label(*severity).trim_end(),
        paint(DIM, cost),
        paint(BOLD, "Fix:")
    );
    for (label, tools) in ["Before", "After"].into_iter().zip(rule.example.into_iter().flatten()) {
        text += &format!("\n{}\n", paint(BOLD, label));
        let tools: Vec<Value> =
            serde_json::from_str(&format!("[{tools}]")).expect("a test reads the examples");
        text.extend(tools.iter().map(|tool| format!("  {}\n", inert(&tool.to_string()))));
    }
    text
}

fn cost_of(harm: Harm) -> String {
    let (toll, extent) = match harm {
        Harm::None => return "It costs no points.".into(),
        Harm::Choice(choice) => (Toll { choice, burden: 0.0 }, ""),
        Harm::Call(burden) => (Toll { choice: 0.0, burden }, ""),
        Harm::Wording(share) => (Toll { choice: 0.0, burden: share * cost::GUESSED }, " at worst"),
    };
    format!("Alone, it takes a tool's declaration from 100 to {:.0}{extent}.", toll.value())
}
