//! Doing what a caller asks, inside the limits that the user set at the start.

use std::collections::VecDeque;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use serde_json::json;

use super::protocol::{Answer, Call, Inbox};
use crate::base::{Console, Error, Result, text};
use crate::cli::jury_args::SizeArgs;
use crate::cli::output::plain;
use crate::cli::source_args::SourceArgs;
use crate::jury::{Config, Jury};
use crate::lint::{self, Waivers};
use crate::render::format::Presentable;
use crate::render::rules;
use crate::report::compare::Comparison;
use crate::report::{LintReport, Stored};
use crate::scan::Tasks;
use crate::score::rubric;
use crate::surface::{self, Surface};

const KEPT_REPORTS: usize = 20;
/// An answer has to fit a model's context.
const MOST_DEFECTS: usize = 100;

pub struct Handler {
    root: PathBuf,
    source: SourceArgs,
    config: Config,
    jury: Jury,
    size: SizeArgs,
    console: Console,
    /// The latest, with their numbers.
    reports: VecDeque<(usize, Rc<Stored>)>,
}

impl Handler {
    pub fn new(
        root: PathBuf,
        source: SourceArgs,
        config: Config,
        jury: Jury,
        size: SizeArgs,
        console: Console,
    ) -> Self {
        Self { root, source, config, jury, size, console, reports: VecDeque::new() }
    }

    pub fn has_own_source(&self) -> bool {
        !self.source.is_empty()
    }

    pub async fn answer(mut self, inbox: &mut Inbox) {
        while let Some((call, mut reply)) = inbox.recv().await {
            let answer = tokio::select! {
                biased;
                () = reply.closed() => continue,
                answer = self.work(call) => answer,
            };
            // The caller is shown no folder of this machine.
            let root = format!("{}{}", self.root.display(), std::path::MAIN_SEPARATOR);
            let answer =
                answer.map_err(|error| Error { cause: error.cause.replace(&root, ""), ..error });
            reply.send(answer.map(|(words, data)| (plain(&words), data))).ok();
        }
    }

    async fn work(&mut self, call: Call) -> Answer {
        match call {
            Call::LintTools { path } => self.lint(&self.surface(path).await?),
            Call::ScanTools { path, baseline } => {
                let baseline = baseline.map(|name| self.report(&name)).transpose()?;
                self.scan(self.surface(path).await?, baseline).await
            }
            Call::ExplainRule { rule } => lint::rule(&rule).map(|rule| {
                let data = json!({"rule": rule.id, "severity": rule.severity, "finds": rule.finds, "why": rule.why, "fix": rule.fix, "example": rule.example});
                (rules::explanation(rule), data)
            }),
            Call::CompareReports { before, after } => {
                let found = Comparison::of(&*self.report(&before)?, &*self.report(&after)?);
                let words = found.text();
                Ok((words.clone(), json!({"finding": found.finding, "comparable": found.comparable, "summary": plain(&words)})))
            }
        }
    }

    fn lint(&self, surface: &Surface) -> Answer {
        let mut report = LintReport::new(rubric::DEFAULT, surface);
        self.waivers()?.apply(&mut report.defects, false, &self.console);
        let all = report.defects.len();
        report.defects.sort_by_key(|defect| (defect.waived.is_some(), defect.severity));
        report.defects.truncate(MOST_DEFECTS);
        let cut = if all > MOST_DEFECTS {
            format!("These are the {MOST_DEFECTS} most severe of {all}.\n")
        } else {
            String::new()
        };
        let data = json!({"declaration": report.declaration(), "defect_count": all, "defects": report.defects});
        Ok((report.text() + &cut, data))
    }

    async fn scan(&mut self, surface: Surface, baseline: Option<Rc<Stored>>) -> Answer {
        let (jury, console, waivers) =
            (self.jury.for_another_scan(), &self.console, self.waivers()?);
        let tasks =
            baseline.as_deref().map_or(Tasks::Generated(None), |it| Tasks::CarriedOver(it, None));
        let mut stored = Stored::from(
            self.size.scan(&jury, baseline.as_deref(), console).report(surface, tasks).await?,
        );
        waivers.apply(&mut stored.report.defects, true, console);

        let (number, report) =
            (self.reports.back().map_or(1, |(last, _)| last + 1), &stored.report);
        let mut words = report.text();
        if let Some(reason) = report.why_incomplete() {
            words += &format!("Ballots are missing: {}\n", text::inert(reason));
        }
        let change = baseline.map(|baseline| Comparison::of(&baseline, &stored));
        words.extend(change.iter().map(|it| format!("\nAgainst the baseline:\n{}", it.text())));
        words += &format!("\nThis report is scan-{number}.\n");
        let score = &report.score;
        let data = json!({"report": format!("scan-{number}"), "score": score.value, "interval": score.interval, "grade": score.grade,
            "screening": score.screening, "provisional": score.provisional, "complete": score.complete, "change": change.map(|it| it.finding), "summary": plain(&words)});
        self.reports.push_back((number, stored.into()));
        self.reports.drain(..self.reports.len().saturating_sub(KEPT_REPORTS));
        Ok((words, data))
    }

    async fn surface(&self, path: Option<String>) -> Result<Surface> {
        match path {
            Some(path) => surface::read_within(&self.root, &self.file(&path)?).await,
            None if self.has_own_source() => {
                self.source.clone().read(&self.config, &self.console).await
            }
            None => {
                Err(Error::input("there is no `path`").fix("name a file under the project's root"))
            }
        }
    }

    fn report(&self, name: &str) -> Result<Rc<Stored>> {
        let number = name.strip_prefix("scan-").and_then(|number| number.parse().ok());
        match self.reports.iter().find(|(own, _)| Some(*own) == number) {
            Some((_, report)) => Ok(report.clone()),
            None if number.is_some() => Err(Error::input(format!("there is no {name}"))
                .fix(format!("scan again; the last {KEPT_REPORTS} reports are kept"))),
            None => Stored::read(&self.file(name)?).map(Rc::new),
        }
    }

    fn waivers(&self) -> Result<Waivers> {
        self.file(Waivers::FILE_NAME)
            .map_or(Ok(Waivers::default()), |file| Waivers::load(Some(&file)))
    }

    /// With links resolved. The error is the same whether or not something outside the root exists.
    fn file(&self, name: &str) -> Result<PathBuf> {
        let named = self.root.join(name);
        // On Windows, merely looking at another host's share would contact it.
        let is_local = |path: &Path| {
            !matches!(path.components().next(), Some(Component::Prefix(_)))
                || path.starts_with(&self.root)
        };
        let found =
            Some(named).filter(|path| is_local(path)).and_then(|path| path.canonicalize().ok());
        found.filter(|path| path.starts_with(&self.root) && path.is_file()).ok_or_else(|| {
            Error::input(format!(
                "`{}` is not a file under the project's root",
                text::clip(name, 200)
            ))
            .fix("give a path relative to the root; URLs and commands are not taken")
        })
    }
}
