//! `scan --manifest` and `--each`: many surfaces before one jury, under one budget.

use std::path::{Path, PathBuf};

use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde_json::json;

use super::Args;
use super::manifest::{self, Job, Shard};
use crate::base::{Console, Error, Exit, Result, files, text};
use crate::cli::{gate, output, rank};
use crate::jury::{Config, Jury};
use crate::lint::Waivers;
use crate::model::RunOptions;
use crate::render::tables;
use crate::report::Stored;
use crate::scan::Tasks;
use crate::score::Grade;
use crate::suite::Suite;

const ONE_SCAN_ONLY: [&str; 5] = ["open", "suite", "baseline", "add_tasks", "command"];

#[derive(clap::Args)]
#[command(next_help_heading = "Many surfaces", group = clap::ArgGroup::new("many").conflicts_with_all(ONE_SCAN_ONLY))]
pub struct ManyArgs {
    /// Scan each surface that this file lists. Those whose report is up to date are skipped
    #[arg(long, value_name = "FILE", group = "many", conflicts_with_all = ["sources", "header"])]
    manifest: Option<PathBuf>,
    /// The same for each SOURCE
    #[arg(long, group = "many", conflicts_with = "header")]
    each: bool,
    /// The folder for their reports [default: --out, else reports]
    #[arg(long, value_name = "FOLDER", requires = "many", conflicts_with = "out")]
    out_dir: Option<PathBuf>,
    /// Take only one of N parts. 0/N is N/N, so counting from 0 works too
    #[arg(long, value_name = "I/N", requires = "many")]
    shard: Option<Shard>,
    /// How many surfaces to work on at once [default: 4, or 64 with --batch]
    #[arg(long, value_name = "N", requires = "many", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// Then rank their reports, as a site in this folder
    #[arg(long, value_name = "FOLDER", requires = "many", conflicts_with_all = ["shard", "dry_run"])]
    rank: Option<PathBuf>,
}

#[derive(Default, Serialize)]
struct Outcome {
    name: String,
    /// `scanned`, `unchanged`, `incomplete`, `failed` or, in a dry run, `due`.
    status: &'static str,
    report: Option<PathBuf>,
    score: Option<f64>,
    grade: Option<Grade>,
    /// The score is then the declaration value, and the grade is not to be shown.
    screening: bool,
    gate_failed: bool,
    requests: u64,
    cost: Option<f64>,
    problem: Option<String>,
}

struct Run<'a> {
    args: &'a Args,
    config: Config,
    jury: Jury,

    waivers: Waivers,
    folder: PathBuf,
}

impl ManyArgs {
    pub fn is_set(&self) -> bool {
        self.each || self.manifest.is_some()
    }
}

pub async fn run(args: &Args, console: &Console) -> Result<Exit> {
    let many = &args.many;
    let mut jobs = match &many.manifest {
        Some(path) => manifest::read(path)?,
        None => manifest::named(
            args.source
                .paths()
                .iter()
                .map(|path| manifest::of_source(&path.to_string_lossy()))
                .collect(),
        )?,
    };
    jobs.retain(|job| many.shard.is_none_or(|shard| shard.holds(job)));
    if let Some(job) =
        jobs.iter().find(|job| !job.command.is_empty() && !args.source.may_start_servers())
    {
        return Err(Error::input(format!("the scan `{}` starts a command", job.name))
            .fix("read the manifest, and add --yes"));
    }
    let folder = many.out_dir.clone().or(args.out.clone()).unwrap_or("reports".into());
    if !args.dry_run {
        files::check_writable(&folder.join("report.json"))?;
    }
    let (waivers, options) =
        (args.gate.waivers()?, RunOptions { is_dry: args.dry_run, ..args.spending.options() });
    let (config, jury) = args.jury.open(options, console).await?;
    // A model that cannot be loaded fails here once, not for each surface.
    if jobs.iter().any(|job| job.suite.is_some()) {
        jury.record(args.repeats, console).await?;
    } else {
        args.scan(&jury, None, console).record(&Tasks::Generated(None)).await?;
    }
    let run = Run { args, config, jury, waivers, folder };

    let (width, mut finished) =
        (many.jobs.unwrap_or(if options.batch_wait.is_some() { 64 } else { 4 }), 0);
    let outcomes = stream::iter(&jobs)
        .map(|job| run.outcome(job, console))
        .buffer_unordered(width.into())
        .inspect(|it| {
            finished += 1;
            console.note(format!("[{finished}/{}] {}: {}", jobs.len(), it.name, it.status));
        });
    let mut outcomes: Vec<_> = outcomes.collect().await;
    outcomes.sort_by(|a, b| a.name.cmp(&b.name));

    let result = json!({"kind": "agent-tool-scans", "schema_version": "1.0", "scans": outcomes});
    output::show(args.json, &result, || summary(&outcomes))?;
    let exit = |it: &Outcome| {
        if it.problem.is_some() {
            Exit::Incomplete
        } else if it.gate_failed {
            Exit::GateFailed
        } else {
            Exit::Done
        }
    };
    if let Some(site) = &many.rank {
        rank::Site::at(site)
            .build(&Vec::from_iter(outcomes.iter().filter_map(|it| it.report.clone())), console)?;
    }
    Ok(outcomes.iter().map(exit).max().unwrap_or(Exit::Done))
}

impl Run<'_> {
    async fn outcome(&self, job: &Job, console: &Console) -> Outcome {
        let (jury, console) = (self.jury.for_another_scan(), console.about(&job.name));
        let mut outcome = self.scan(job, &jury, &console).await.unwrap_or_else(|error| {
            console.warn(error.to_string());
            Outcome { status: "failed", problem: Some(error.cause), ..Outcome::default() }
        });
        if let Some(spent) = jury.spending().filter(|_| !self.args.dry_run) {
            (outcome.requests, outcome.cost) = (spent.requests, spent.usage.cost);
        }
        Outcome { name: job.name.clone(), ..outcome }
    }

    async fn scan(&self, job: &Job, jury: &Jury, console: &Console) -> Result<Outcome> {
        let (args, scan) = (self.args, self.args.scan(jury, None, console));
        let path = self.folder.join(format!("{}.json", job.name));
        output::refuse_overwrite(
            &path,
            &Vec::from_iter(job.sources.iter().map(Path::new).chain(job.suite.as_deref())),
        )?;
        let surface = args.clients.read(args.source.for_job(job), &self.config, console).await?;
        let typed =
            job.suite.as_deref().map(|path| Suite::read(path, &surface, console)).transpose()?;
        let tasks = typed.map_or(Tasks::Generated(None), Tasks::Given);
        let earlier = match Stored::read(&path) {
            Ok(stored) if scan.is_done(&stored, &surface, &tasks).await? => Some(stored.report),
            _ => None,
        };
        if args.dry_run && earlier.is_none() {
            let forecast = scan.forecast(&surface, tasks).await?;
            return Ok(Outcome {
                status: "due",
                requests: forecast.requests,
                cost: forecast.cost,
                ..Outcome::default()
            });
        }
        let is_unchanged = earlier.is_some();
        let mut report = match earlier {
            Some(report) => report,
            None => scan.report(surface, tasks).await?,
        };
        self.waivers.apply_where_they_fit(&mut report.defects);
        if !is_unchanged {
            output::keep(&output::json(&report), &path)?;
        }
        let value = report.score.value.filter(|_| report.score.complete);
        Ok(Outcome {
            status: if is_unchanged {
                "unchanged"
            } else if value.is_some() {
                "scanned"
            } else {
                "incomplete"
            },
            report: Some(path),
            score: value,
            grade: value.and(report.score.grade),
            screening: report.score.screening,
            gate_failed: value.is_some_and(|value| {
                let own = gate::check_must_pass(&report, console);
                own.max(args.gate.check(value, &report.defects, console)) != Exit::Done
            }),
            problem: value
                .is_none()
                .then(|| report.why_incomplete().unwrap_or("it has no score").into()),
            ..Outcome::default()
        })
    }
}

fn summary(outcomes: &[Outcome]) -> String {
    let row = |it: &Outcome| {
        let remark = it
            .problem
            .clone()
            .or(it.gate_failed.then(|| "a gate failed".into()))
            .unwrap_or_default();
        [it.name.clone(), it.status.into(), tables::score(it.score, it.screening), remark]
    };
    let statuses = itertools::Itertools::counts(outcomes.iter().map(|it| it.status));
    let statuses = itertools::sorted(statuses).map(|(status, count)| format!(", {count} {status}"));
    let (requests, cost) = (
        outcomes.iter().map(|it| it.requests).sum::<u64>(),
        outcomes.iter().filter_map(|it| it.cost).reduce(|a, b| a + b),
    );
    format!(
        "{}\n{}{}; {}{}\n",
        tables::table(["scan", "status", "score", ""], outcomes.iter().map(row).collect()),
        text::count(outcomes.len(), "surface"),
        String::from_iter(statuses),
        text::count(requests as usize, "request"),
        cost.map(|cost| format!(", ${cost:.4}")).unwrap_or_default()
    )
}
