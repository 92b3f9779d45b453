//! What makes a scan or a lint fail.

use std::path::{Path, PathBuf};

use crate::base::{Console, Exit, Result, text};
use crate::lint::{Defect, Severity, Waivers};
use crate::report::Report;

#[derive(clap::Args)]
#[command(next_help_heading = "Gates")]
pub struct GateArgs {
    /// Exit with 1 when the score is below this
    #[arg(long, value_name = "N", value_parser = percentage)]
    fail_under: Option<f64>,
    /// Exit with 1 when a defect of this severity or a higher one is not waived: error, warning or note
    #[arg(long, value_name = "SEVERITY", value_parser = severity)]
    fail_on: Option<Severity>,
    /// Defects that are accepted, with reasons; they change no score [default: ./tooljury-waivers.toml]
    #[arg(long, value_name = "FILE")]
    waivers: Option<PathBuf>,
}

pub fn percentage(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=100.0).contains(value))
        .ok_or("give a number from 0 to 100")
}

fn severity(text: &str) -> Result<Severity, &'static str> {
    serde_json::from_value(text.to_lowercase().into()).or(Err("give error, warning or note"))
}

pub fn check_floor(score: f64, floor: Option<f64>, console: &Console) -> Exit {
    let Some(floor) = floor.filter(|floor| score < *floor) else { return Exit::Done };
    console.say(format!("The score {score} is below --fail-under {floor}."));
    Exit::GateFailed
}

pub fn check_must_pass(report: &Report, console: &Console) -> Exit {
    let failed = &report.score.must_pass_failed;
    for task in report.suite.tasks.iter().filter(|task| task.must_pass && failed.contains(&task.id))
    {
        let (id, request) = (text::clip(&task.id, 80), text::clip(&task.request, 120));
        console.say(text::inert(&format!(
            "Task `{id}` must pass, and most kept judges failed it: \"{request}\""
        )));
    }
    if failed.is_empty() { Exit::Done } else { Exit::GateFailed }
}

/// Says what is missing, if anything is.
pub fn is_complete(report: &Report, console: &Console) -> bool {
    for judge in report.score.judges.iter().filter(|judge| judge.missing > 0) {
        let (missing, reason) = (
            text::count(judge.missing, "ballot"),
            report.why_missing(&judge.id).unwrap_or_default(),
        );
        console
            .warn(text::inert(&format!("judge `{}` left {missing} missing: {reason}", judge.id)));
    }
    if !report.score.complete {
        console.say("The report is incomplete. Run the same command again to ask only for what the cache lacks.");
    }
    report.score.withheld.iter().for_each(|withheld| console.warn(withheld.to_string()));
    report.score.complete && report.score.withheld.is_none()
}

impl GateArgs {
    pub fn path(&self) -> Option<&Path> {
        self.waivers.as_deref()
    }

    pub fn waivers(&self) -> Result<Waivers> {
        Waivers::load(self.waivers.as_deref())
    }

    pub fn check(&self, score: f64, defects: &[Defect], console: &Console) -> Exit {
        let mut exit = check_floor(score, self.fail_under, console);
        let fails = |defect: &&Defect| {
            defect.waived.is_none() && self.fail_on.is_some_and(|least| defect.severity <= least)
        };
        if let failing @ 1.. = defects.iter().filter(fails).count() {
            console.say(format!(
                "--fail-on found {} without a waiver.",
                text::count(failing, "defect")
            ));
            exit = Exit::GateFailed;
        }
        exit
    }
}
