//! The public API.

use std::process::Command;

use serde_json::json;
use tooljury::{Call, Judge, Report, Suite, Surface, Tool, score};

struct Scripted(&'static str, bool, fn(&str, &[Tool]) -> Result<Option<Call>, &'static str>);

impl Judge for Scripted {
    fn name(&self) -> &str {
        self.0
    }

    fn fills_arguments(&self) -> bool {
        self.1
    }

    fn answer(
        &self,
        request: &str,
        tools: &[Tool],
    ) -> Result<Option<Call>, Box<dyn std::error::Error>> {
        Ok(self.2(request, tools)?)
    }
}

fn thermostat() -> Surface {
    Surface::from_bytes(include_bytes!("../tasks/thermostat/tools.json")).unwrap()
}

fn verifies(report: &Report) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&file, report).unwrap();
    Command::new(env!("CARGO_BIN_EXE_tooljury"))
        .arg("verify")
        .arg(file.path())
        .output()
        .unwrap()
        .status
        .success()
}

#[test]
fn own_judges_give_a_report_that_the_command_verifies() {
    let tasks = "- {request: Away, expect: {tool: pause_heating, arguments: {days: 2}}}\n- {request: Sing, expect: {tool: null}}";
    let (surface, right) = (
        thermostat(),
        Scripted("right", true, |request, _| {
            Ok((request == "Away").then(|| Call::new("pause_heating", json!({"days": 2}))))
        }),
    );
    let suite = Suite::from_bytes(tasks.as_bytes(), &surface).unwrap();
    let eager =
        Scripted("eager", true, |_, _| Ok(Some(Call::new("pause_heating", json!({"days": 3})))));
    let report = score(&surface, &suite, &[&right, &eager]).unwrap();
    assert!(report.is_complete() && report.is_provisional() && verifies(&report));
    assert_eq!(report.score(), Some((100.0 + 45.0 + 15.0) / 2.0));

    let report =
        score(&surface, &suite, &[&Scripted("down", true, |_, _| Err("no signal"))]).unwrap();
    assert!(report.score().is_none() && report.interval().is_none() && verifies(&report));
    assert!(
        score(&surface, &suite, &[&right, &right]).is_err()
            && score(&surface, &suite, &[]).is_err()
    );
    assert!(
        score(&Surface::from_bytes(br#"[{"name": "other"}]"#).unwrap(), &suite, &[&right]).is_err()
    );
}

#[test]
fn templated_tasks_hide_the_names_and_take_only_judges_that_choose() {
    let (surface, first) = (thermostat(), |_: &str, tools: &[Tool]| {
        assert!(tools.iter().all(|tool| !tool.name.contains("temperature")));
        Ok(Some(Call::new(&tools[0].name, json!(null))))
    });
    let suite = Suite::from_templates(&surface, 0);
    let report = score(&surface, &suite, &[&Scripted("first", false, first)]).unwrap();
    assert_eq!(json!(report)["score"]["tools"][0]["selection"], 100.0);
    assert!(
        verifies(&report) && score(&surface, &suite, &[&Scripted("first", true, first)]).is_err()
    );
}
