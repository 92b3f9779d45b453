//! The part of `suggest` that takes the maintainer's answers.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::interview;
use crate::analysis::suggest::answers::{self, Fault, file};
use crate::base::{Console, Error, Result, files, text};
use crate::cli::output;
use crate::report::Stored;
use crate::report::suggestion::Suggestion;
use crate::suite::check::Question;

#[derive(clap::Args)]
#[command(next_help_heading = "Open questions")]
pub struct AnswerArgs {
    /// Your answers, in the form that --format questions writes [default: ask in the terminal]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Save the requests whose right answer you gave, as typed tasks for --add-tasks
    #[arg(long, value_name = "FILE")]
    tasks_out: Option<PathBuf>,
}

impl AnswerArgs {
    pub fn check(&self, report: &Path, out: Option<&Path>) -> Result<()> {
        let inputs = Vec::from_iter([report].into_iter().chain(self.answers.as_deref()));
        out.into_iter().chain(self.tasks_out.as_deref()).try_for_each(|out| {
            files::check_writable(out).and_then(|()| output::refuse_overwrite(out, &inputs))
        })
    }

    /// The changes that the answers make. `None` where nobody was there to answer.
    pub async fn changes(
        &self,
        stored: &Stored,
        questions: &[&Question],
        console: &Console,
    ) -> Result<Option<Vec<Suggestion>>> {
        let path = match &self.answers {
            Some(path) => path.clone(),
            None if questions.is_empty() || !console.is_interactive() => return Ok(None),
            None => {
                let given = interview::ask(questions, &stored.surface, console).await;
                if given.is_empty() {
                    return Ok(None);
                }
                // Before anything can go wrong, so that no answer has to be typed twice.
                let path = output::unused_name("tooljury-answers");
                output::deliver(&output::json(&file::stored(&given)), Some(&path))?;
                console.say(format!("Saved your answers in {}, for --answers.", path.display()));
                path
            }
        };
        let (given, document) = file::read(&path)?;
        let placed = |Fault { answer, field, cause, fix }| -> Error {
            document
                .error_at(&format!("/answers/{answer}/{field}"), cause)
                .about(path.display())
                .fix(fix)
        };
        let (found, changed) = answers::changes(&stored.surface, &given).map_err(placed)?;
        let tasks = answers::tasks(&stored.report.suite, &changed, &given).map_err(placed)?;
        let counted = text::count(tasks.len(), "typed task");
        match (&self.tasks_out, tasks.is_empty()) {
            (Some(out), false) => {
                output::deliver(&output::json(&json!({"version": 1, "tasks": tasks})), Some(out))?;
                console.note(format!("Saved {counted} in {}.", out.display()));
            }
            (Some(_), true) => console.warn("no answer has `correct`, so there is no task to save"),
            (None, false) => {
                console.note(format!("The answers make {counted}; --tasks-out saves them."))
            }
            (None, true) => {}
        }
        Ok(Some(found))
    }
}
