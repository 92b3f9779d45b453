use std::path::PathBuf;
use std::time::Duration;

use super::gate::{check_floor, percentage};
use super::result_args::ResultArgs;
use super::source_args::seconds;
use crate::base::{Console, Exit, Result};
use crate::opt_in::probe::report::ProbeReport;
use crate::opt_in::probe::{self, Address, Options, Registries};

/// Find out whether the agent behind a card answers. This contacts its endpoints
///
/// It calls one tool at most, which needs no argument and is declared read-only or named by you.
/// It sends an A2A agent one message, and never pays or signs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury probe https://agent.example/.well-known/agent-card.json
  tooljury probe registration.json --offline --json
  tooljury probe base/68234 --rpc '${RPC_URL}' --fail-under 55
  tooljury probe http://localhost:8000/mcp --allow-private --call list_notes")]
pub struct Args {
    /// An ERC-8004 registration or an A2A card (a file, or an http, ipfs or data URI), CHAIN/ID, or an endpoint's URL
    source: String,
    #[command(flatten)]
    result: ResultArgs,
    /// Exit with 1 when the score is below this
    #[arg(long, value_name = "N", value_parser = percentage)]
    fail_under: Option<f64>,
    /// Score the metadata alone, with no connection
    #[arg(long)]
    offline: bool,
    /// Also contact private, loopback and link-local addresses. Only for a card that you trust
    #[arg(long)]
    allow_private: bool,
    /// An MCP tool that may be called though it is not declared read-only
    #[arg(long, value_name = "TOOL")]
    call: Vec<String>,
    /// How long to wait for one answer
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Community signals that you know of, in JSON, YAML or TOML
    #[arg(long, value_name = "FILE")]
    community: Option<PathBuf>,
    /// A domain that you hold to be a spam platform
    #[arg(long, value_name = "DOMAIN")]
    spam_host: Vec<String>,
    /// Where ipfs:// URIs are fetched
    #[arg(long, value_name = "URL", default_value = "https://ipfs.io")]
    ipfs_gateway: String,
    /// The RPC endpoint for CHAIN/ID; ${NAME} is read from the environment
    #[arg(long, value_name = "URL", help_heading = "Registries")]
    rpc: Option<String>,
    /// The identity registry [default: ERC-8004's on that chain]
    #[arg(long, value_name = "ADDRESS", help_heading = "Registries", requires = "rpc")]
    identity_registry: Option<Address>,
    /// The reputation registry [default: ERC-8004's on that chain]
    #[arg(long, value_name = "ADDRESS", help_heading = "Registries", requires = "rpc")]
    reputation_registry: Option<Address>,
    /// Count only this account's feedback [default: everyone's]
    #[arg(long, value_name = "ADDRESS", help_heading = "Registries", requires = "rpc")]
    reviewer: Vec<Address>,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    args.result.prepare(&Vec::from_iter(
        args.community.as_deref().into_iter().chain([args.source.as_ref()]),
    ))?;
    let options = Options {
        is_offline: args.offline,
        allows_private: args.allow_private,
        timeout: args.timeout,
        callable: args.call,
        ipfs_gateway: args.ipfs_gateway,
        registries: Registries {
            rpc: args.rpc,
            identity: args.identity_registry,
            reputation: args.reputation_registry,
            reviewers: args.reviewer,
        },
        community_file: args.community,
        spam_hosts: args.spam_host,
    };
    let report = ProbeReport::new(probe::gather(&args.source, &options, console).await?);
    args.result.deliver(&report)?;
    Ok(check_floor(report.assessment.scores.quality_score.into(), args.fail_under, console))
}
