//! The arguments that choose a jury and shape a suite.

use std::path::{Path, PathBuf};

use crate::base::{Console, Result};
use crate::jury::{Config, Jury};
use crate::model::RunOptions;
use crate::report::Stored;
use crate::scan::Scan;
use crate::score::{Rubric, rubric};
use crate::suite::{MIN_TASKS, MIN_TASKS_PER_TOOL, Plan, Suite};
use crate::surface::Surface;

pub const MOST_REPEATS: u32 = 100;

#[derive(clap::Args)]
#[command(next_help_heading = "Jury")]
pub struct JuryArgs {
    /// The judges' configuration [default: ./judges.toml, else the user's, else built in]
    #[arg(long, value_name = "FILE")]
    judges: Option<PathBuf>,
    /// Which jury of that configuration to ask; embedded, lexical, local, hosted and openrouter are built in
    ///
    /// These need no configuration either: a coding agent, such as claude-code or codex, and files. Each
    /// may have :MODEL after it, and several have commas between
    #[arg(long, value_name = "NAME")]
    jury: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tasks")]
pub struct SizeArgs {
    /// The seed for writing tasks and ordering tools
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The fewest tasks to write for each tool
    #[arg(long, value_name = "N", default_value_t = MIN_TASKS_PER_TOOL as u16, value_parser = clap::value_parser!(u16).range(1..=100))]
    tasks_per_tool: u16,
    /// The fewest tasks to write in all
    #[arg(long, value_name = "N", default_value_t = MIN_TASKS as u16, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    min_tasks: u16,
    /// The rubric that tasks are written and scored under: 2.0 or 1.0 [default: 2.0, or a baseline's own]
    #[arg(long, value_name = "VERSION", value_parser = known_rubric)]
    rubric: Option<&'static Rubric>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tasks")]
pub struct PlanArgs {
    #[command(flatten)]
    pub size: SizeArgs,
    /// Add these typed tasks to the generated ones
    #[arg(long, value_name = "FILE")]
    add_tasks: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Jury")]
pub struct BudgetArgs {
    /// Stop before the language models could cost more than this, in US dollars
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<f64>,
    /// Neither read nor write the cache; an interrupted run then starts over
    #[arg(long)]
    no_cache: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Jury")]
pub struct SpendingArgs {
    #[command(flatten)]
    budget: BudgetArgs,
    /// Send OpenAI's and Anthropic's ballots through their batch APIs: half the price, and up to a day
    #[arg(long, conflicts_with = "no_cache")]
    batch: bool,
    /// How long to wait for a batch before leaving it to the next run
    #[arg(long, value_name = "SECONDS", default_value_t = 90_000, requires = "batch")]
    batch_wait: u32,
}

pub fn known_rubric(text: &str) -> Result<&'static Rubric, &'static str> {
    rubric::named(text).or(rubric::named(&format!("{text}.0"))).ok_or("give 2.0 or 1.0")
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    text.trim_start_matches('$')
        .parse()
        .ok()
        .filter(|amount| (0.0..1e9).contains(amount))
        .ok_or("give an amount such as 0.50")
}

impl BudgetArgs {
    pub fn options(&self) -> RunOptions {
        RunOptions { skips_cache: self.no_cache, max_cost: self.max_cost, ..RunOptions::default() }
    }
}

impl SpendingArgs {
    pub fn options(&self) -> RunOptions {
        let wait = std::time::Duration::from_secs(self.batch_wait.into());
        RunOptions { batch_wait: self.batch.then_some(wait), ..self.budget.options() }
    }
}

impl JuryArgs {
    pub fn config(&self) -> Result<Config> {
        let mut config = Config::load(self.judges.as_deref())?;
        self.name().map(|name| config.add_presets(name)).transpose()?;
        Ok(config)
    }

    pub fn path(&self) -> Option<&Path> {
        self.judges.as_deref()
    }

    pub fn name(&self) -> Option<&str> {
        self.jury.as_deref()
    }

    pub async fn open(&self, options: RunOptions, console: &Console) -> Result<(Config, Jury)> {
        let config = self.config()?;
        let jury = Jury::open(&config, self.name(), options, console).await?;
        Ok((config, jury))
    }
}

impl SizeArgs {
    pub fn scan<'a>(
        &self,
        jury: &'a Jury,
        baseline: Option<&Stored>,
        console: &'a Console,
    ) -> Scan<'a> {
        let rubric = self.rubric.or(baseline.map(|it| it.report.rubric.formulas()));
        Scan { rubric: rubric.unwrap_or(rubric::DEFAULT), ..Scan::new(jury, self.plan(), console) }
    }

    fn plan(&self) -> Plan {
        Plan {
            seed: self.seed,
            tasks_per_tool: self.tasks_per_tool.into(),
            min_tasks: self.min_tasks.into(),
        }
    }
}

impl PlanArgs {
    pub fn path(&self) -> Option<&Path> {
        self.add_tasks.as_deref()
    }

    /// Typed tasks are read first, so that a slip in them costs no request.
    pub fn added(&self, surface: &Surface, console: &Console) -> Result<Option<Suite>> {
        self.add_tasks.as_deref().map(|path| Suite::read(path, surface, console)).transpose()
    }
}
