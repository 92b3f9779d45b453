//! The scorecard of anc.dev, as schema 0.7 has it. Those of 0.5 to 0.9 are read into the same types.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Scorecard {
    pub schema_version: String,
    pub results: Vec<Row>,
    pub summary: Summary,
    pub coverage_summary: Coverage,
    pub audience: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audience_reason: Option<String>,
    pub audit_profile: Option<Profile>,
    pub spec_version: String,
    pub tool: Tool,
    pub anc: Maker,
    pub run: Run,
    pub target: Target,
    pub badge: Badge,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    pub label: String,
    pub group: String,
    pub layer: String,
    pub status: Status,
    pub evidence: Option<String>,
    pub confidence: Confidence,
    pub tier: Option<Tier>,
    /// Absent from 0.5, whose rows are probes.
    #[serde(alias = "check_id")]
    pub audit_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Warn,
    Fail,
    /// The program does without the feature.
    OptOut,
    #[serde(rename = "n_a")]
    NotApplicable,
    /// The probe cannot tell.
    Skip,
    /// A run that the probe needs went wrong.
    Error,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    High,
    Medium,
    Low,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Must,
    Should,
    May,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Profile {
    /// A full-screen program: it may prompt, and is not piped
    HumanTui,
    /// Such as find: it needs no subcommands
    FileTraversal,
    /// Such as sed: it may wait for its input
    PosixUtility,
    /// It changes nothing
    DiagnosticOnly,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub total: usize,
    pub pass: usize,
    pub warn: usize,
    pub fail: usize,
    #[serde(default)]
    pub opt_out: usize,
    #[serde(default)]
    pub n_a: usize,
    pub skip: usize,
    pub error: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Coverage {
    pub must: Level,
    pub should: Level,
    pub may: Level,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Level {
    pub total: usize,
    pub verified: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub binary: Option<String>,
    pub version: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Maker {
    pub version: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub invocation: String,
    pub started_at: String,
    pub duration_ms: u64,
    pub platform: Platform,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Platform {
    pub os: String,
    pub arch: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    pub kind: String,
    pub path: Option<String>,
    pub command: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Badge {
    pub eligible: bool,
    pub score_pct: u32,
    pub embed_markdown: Option<String>,
    pub scorecard_url: Option<String>,
    pub badge_url: Option<String>,
    pub convention_url: String,
}

impl std::fmt::Display for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(serde_json::json!(self).as_str().unwrap_or_default())
    }
}
