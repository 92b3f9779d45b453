mod answering;
mod interview;

use std::path::PathBuf;

use serde_json::json;

use self::answering::AnswerArgs;
use super::jury_args::{JuryArgs, SpendingArgs};
use super::{output, reports};
use crate::analysis::suggest::{self, Rewriter, answers, export};
use crate::base::{Console, Error, Exit, Result, files, text};
use crate::render::{questions, suggestions};
use crate::report::Stored;
use crate::report::suggestion::{Suggestion, Verdict};
use crate::scan::Scan;
use crate::score::Score;
use crate::suite::{Plan, Suite};

/// Ask a report's open questions, and suggest changes for its worst tools
///
/// Your answers become changes to descriptions and schemas. Without answers, the jury's writer rewrites
/// tools that have no open question, and the jury tries each rewrite. Nothing is applied.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury suggest report.json
  tooljury suggest report.json --format questions --out answers.yaml
  tooljury suggest report.json --answers answers.yaml --format patch --tasks-out tasks.json
  tooljury suggest report.json --judges judges.toml --tool process --max-cost 0.50
  tooljury suggest report.json --format overlay --out overlay.json")]
pub struct Args {
    /// A report from `scan`
    report: PathBuf,
    /// What to print. A patch or an overlay holds your answers, the structural fixes and the rewrites that help
    #[arg(long, value_enum, default_value = "diff")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Put rewrites with no evidence in a patch or an overlay too
    #[arg(long)]
    unproven: bool,
    /// Save the result here instead of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also store the suggestions, with their trials, in the report
    #[arg(long)]
    store: bool,
    /// Suggest for this tool only; repeat it for several
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,
    /// How many of the worst tools to rewrite
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "tool")]
    limit: usize,
    /// How many held-out tasks to write for a tool, and for each of two neighbours
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u16).range(6..=1000), help_heading = "Trial")]
    trial_tasks: u16,
    /// Try rewrites on these tasks instead, less any that the report has
    #[arg(long, value_name = "FILE", conflicts_with = "trial_tasks", help_heading = "Trial")]
    suite: Option<PathBuf>,
    /// The seed of the held-out tasks
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Trial")]
    seed: u64,
    #[command(flatten)]
    answers: AnswerArgs,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Diff,
    Json,
    /// RFC 6902, for a saved listing or the output of `surface`
    Patch,
    /// OpenAPI Overlay 1.0.0
    Overlay,
    /// The open questions, as a form to fill in for --answers
    Questions,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let (mut stored, _) = reports::open(&args.report, console)?;
    args.check(&stored)?;
    let is_wanted = |tool: &String| args.tool.is_empty() || args.tool.contains(tool);
    // From the checkers' replies, whatever the report states.
    let score = crate::score::compute(&stored.evidence());
    let all = answers::questions(&stored.surface, &stored.report.suite, &score);
    let open = Vec::from_iter(all.iter().filter(|it| it.tools().any(is_wanted)));
    if args.format == Format::Questions {
        let form = answers::file::form(open.into_iter(), &stored.surface);
        return output::deliver(form.as_bytes(), args.out.as_deref()).map(|()| Exit::Done);
    }
    let mut found = suggest::fixes(&stored.surface, &stored.report.defects);
    let answered = args.answers.changes(&stored, &open, console).await?;
    let is_answered = answered.is_some();
    found.extend(answered.into_iter().flatten());
    found.retain(|fix| is_wanted(&fix.tool));
    if !is_answered && !open.is_empty() {
        console.say(questions::list(&open, &score));
        console.say("Only you can answer these. Run this in a terminal, or fill in the form that --format questions writes and pass it as --answers.");
    }
    // A rewrite would be of a surface that is about to change.
    let rewritten =
        if is_answered { Ok(()) } else { args.rewrite(&stored, &score, &mut found, console).await };
    // What was tried before a setback is still shown.
    let exit = match rewritten {
        Err(error) if error.exit != Exit::Incomplete => return Err(error),
        Err(error) => {
            console.error(&error);
            Exit::Incomplete
        }
        Ok(()) if found.iter().flat_map(|it| &it.trial).all(|trial| trial.complete) => Exit::Done,
        Ok(()) => Exit::Incomplete,
    };
    args.deliver(&stored, &found, console)?;
    if args.store {
        // A trial that was paid for stays until its tool is tried again.
        let mut kept = std::mem::take(&mut stored.report.suggestions);
        kept.retain(|old| !found.iter().any(|new| (&new.tool, new.kind) == (&old.tool, old.kind)));
        stored.json["suggestions"] = json!([kept, found].concat());
        output::deliver(&output::json(&stored.json), Some(&args.report))?;
    }
    Ok(exit)
}

impl Args {
    fn check(&self, stored: &Stored) -> Result<()> {
        self.answers.check(&self.report, self.out.as_deref())?;
        self.store.then(|| files::check_writable(&self.report)).transpose()?;
        if let Some(out) =
            self.out.as_ref().filter(|it| self.format == Format::Questions && it.exists())
        {
            let error = Error::input("exists, and may hold your answers").about(out.display());
            return Err(error.fix("delete it, or name another file"));
        }
        if self.store && stored.is_signed {
            return Err(Error::input("is signed, and --store would change it")
                .about(&stored.name)
                .fix("store them in the plain report, and sign that again"));
        }
        let names = Vec::from_iter(stored.surface.tool_names());
        if let Some(name) = self.tool.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(Error::input(format!("{} has no tool `{name}`", stored.name))
                .fix(text::suggest(name, names.iter().copied())));
        }
        if self.format == Format::Overlay
            && !stored.surface.tools.iter().any(|tool| tool.is_operation())
        {
            return Err(Error::input(format!("{} is not about an OpenAPI document", stored.name))
                .fix("use --format patch"));
        }
        Ok(())
    }

    async fn rewrite(
        &self,
        stored: &Stored,
        score: &Score,
        found: &mut Vec<Suggestion>,
        console: &Console,
    ) -> Result<()> {
        let (_, jury) = self.jury.open(self.spending.options(), console).await?;
        let Some(writer) = jury.writer() else {
            console
                .note("No language model is configured, so no description is rewritten. To get rewrites, name one with --jury.");
            return Ok(());
        };
        let evidence = stored.evidence();
        let typed = self
            .suite
            .as_deref()
            .map(|path| Suite::read(path, &stored.surface, console))
            .transpose()?;
        let rewriter = Rewriter {
            evidence,
            score,
            scan: Scan {
                rubric: evidence.rubric,
                ..Scan::new(&jury, Plan::seeded(self.seed), console)
            },
            writer,
            typed: typed.as_ref(),
            tasks_per_tool: self.trial_tasks.into(),
        };
        let mut tools = Vec::from_iter(self.tool.iter().map(String::as_str));
        if tools.is_empty() {
            tools.extend(suggest::worst_tools(&evidence, score).into_iter().take(self.limit));
        }
        for tool in tools {
            console.note(text::inert(&format!("Rewriting {tool}")));
            match rewriter.rewrite(tool).await? {
                Ok(suggestion) => found.push(suggestion),
                Err(reason) => console.warn(text::inert(&format!("{tool}: {reason}"))),
            }
        }
        Ok(())
    }

    fn deliver(&self, stored: &Stored, found: &[Suggestion], console: &Console) -> Result<()> {
        let is_offered = |suggestion: &&Suggestion| match suggestion.verdict() {
            None | Some(Verdict::Helps) => true,
            Some(Verdict::NoEvidence) => self.unproven,
            Some(Verdict::Harms) => false,
        };
        let (surface, offered) = (&stored.surface, Vec::from_iter(found.iter().filter(is_offered)));
        let document = match if self.json { Format::Json } else { self.format } {
            Format::Diff | Format::Questions => {
                return output::deliver_text(
                    &suggestions::list(surface, found),
                    self.out.as_deref(),
                );
            }
            Format::Json => {
                json!({"kind": "agent-tool-suggestions", "schema_version": "1.0", "suggestions": found})
            }
            Format::Patch => export::patch(surface, &offered),
            Format::Overlay => {
                let (overlay, left_out) = export::overlay(surface, &offered);
                if !left_out.is_empty() {
                    console.warn(format!(
                        "an overlay cannot hold {}; --format diff shows them",
                        text::list(left_out)
                    ));
                }
                overlay
            }
        };
        if matches!(self.format, Format::Patch | Format::Overlay) {
            let all = text::count(found.len(), "suggestion");
            console.note(format!(
                "Offering {} of {all}. Check each against the handler.",
                offered.len()
            ));
        }
        output::deliver(&output::json(&document), self.out.as_deref())
    }
}
