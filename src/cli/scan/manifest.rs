//! A list of surfaces to scan, each by itself.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rand::RngExt;
use serde::Deserialize;
use serde_json::Value;

use crate::base::{About, Document, Error, Result, digest, document, files, text};
use crate::surface::is_url;
use crate::transport::http;

const FORMAT_VERSION: u64 = 1;
const SHAPE: &str = "a manifest is one source a line, or a list `scans` of sources and of tables with `source` or `command`, and perhaps name, suite, include, exclude, tag, server, headers and env";

/// One scan. Its paths lead from the working folder.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Job {
    /// Its report's file name, without the extension.
    pub name: String,
    #[serde(rename = "source", alias = "sources", deserialize_with = "one_or_several")]
    pub sources: Vec<String>,
    pub command: Vec<String>,
    pub suite: Option<PathBuf>,
    #[serde(deserialize_with = "one_or_several")]
    pub include: Vec<String>,
    #[serde(deserialize_with = "one_or_several")]
    pub exclude: Vec<String>,
    #[serde(alias = "tags", deserialize_with = "one_or_several")]
    pub tag: Vec<String>,
    #[serde(alias = "servers", deserialize_with = "one_or_several")]
    pub server: Vec<String>,
    #[serde(deserialize_with = "one_or_several")]
    pub headers: Vec<String>,
    #[serde(deserialize_with = "one_or_several")]
    pub env: Vec<String>,
}

fn one_or_several<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(input)? {
        Value::String(one) => Ok(vec![one]),
        several => Vec::deserialize(several)
            .map_err(|_| serde::de::Error::custom("give a string, or a list of strings")),
    }
}

#[derive(Clone, Copy)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            index.trim().parse::<u64>().ok().zip(count.trim().parse().ok())
        });
        let (index, count) = numbers
            .filter(|(index, count)| index <= count && *count > 0)
            .ok_or("give I/N, such as 2/4, with I at most N")?;
        Ok(Self { index: index % count, count })
    }
}

impl Shard {
    /// By name alone, so that a new entry moves no other.
    pub fn holds(self, job: &Job) -> bool {
        digest::rng(0, &["shard", &job.name]).random::<u64>() % self.count == self.index
    }
}

pub fn read(path: &Path) -> Result<Vec<Job>> {
    let jobs = parse(path, files::read_or_stdin(path)?).and_then(|jobs| {
        let placed =
            jobs.into_iter().map(|job| job.placed_in(path.parent().unwrap_or(Path::new(""))));
        named(placed.collect::<Result<Vec<_>>>()?.concat())
    });
    jobs.about(path.display())
}

pub fn of_source(source: &str) -> Job {
    Job { sources: vec![source.into()], ..Job::default() }
}

fn parse(path: &Path, bytes: Vec<u8>) -> Result<Vec<Job>> {
    let content = document::decode(bytes.clone())?;
    let lines = Vec::from_iter(
        content.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')),
    );
    let has_syntax = |line: &&str| {
        line.starts_with(['[', '{'])
            || line.starts_with("- ")
            || line.ends_with(':')
            || [": ", " = "].iter().any(|sign| line.contains(sign))
    };
    if !lines.iter().any(has_syntax) {
        return Ok(lines.into_iter().map(of_source).collect());
    }
    let document = Document::parse(files::publishable_name(path), bytes)?;
    let root = &document.value;
    if let Some(version) = root["version"].as_u64().filter(|version| *version > FORMAT_VERSION) {
        return Err(Error::input(format!("has version {version}")).fix("upgrade tooljury"));
    }
    let list = ["/scans", "/scan", ""]
        .into_iter()
        .find(|at| root.pointer(at).is_some_and(Value::is_array));
    let list = list.ok_or_else(|| Error::input("has no list of scans").fix(SHAPE))?;
    if let Some(key) = root
        .as_object()
        .into_iter()
        .flat_map(|root| root.keys())
        .find(|key| !["version", "$schema", &list[1..]].contains(&key.as_str()))
    {
        return Err(document
            .error_at(
                &document::child_pointer("", key),
                format!("`{}` is not known here", text::clip(key, 80)),
            )
            .fix(SHAPE));
    }
    let job = |(index, entry): (usize, &Value)| {
        let at = |cause: String| document.error_at(&format!("{list}/{index}"), cause).fix(SHAPE);
        let job =
            entry.as_str().map_or_else(|| Job::deserialize(entry), |source| Ok(of_source(source)));
        let job = job.map_err(|error| at(text::clip(&error.to_string(), 200)))?;
        if job.sources.is_empty() && job.command.is_empty() {
            Err(at("this scan has no source".into()))
        } else {
            Ok(job)
        }
    };
    root.pointer(list)
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .enumerate()
        .map(job)
        .collect()
}

impl Job {
    /// With its paths taken from the manifest's folder. A lone pattern gives a job for each file.
    fn placed_in(mut self, folder: &Path) -> Result<Vec<Self>> {
        self.suite = self.suite.map(|suite| folder.join(suite));
        let pattern = match &self.sources[..] {
            [one]
                if !is_url(one) && one.contains(['*', '?', '[']) && !folder.join(one).exists() =>
            {
                Some(one.clone())
            }
            _ => None,
        };
        let Some(pattern) = pattern else {
            self.sources
                .iter_mut()
                .filter(|source| !is_url(source))
                .for_each(|source| *source = folder.join(&source).display().to_string());
            return Ok(vec![self]);
        };
        let full = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(&pattern);
        let unusable = |cause: &str| {
            Error::input(format!("`{}` {cause}", text::clip(&pattern, 200)))
                .fix("paths lead from the manifest's folder")
        };
        let found = glob::glob(&full.to_string_lossy())
            .map_err(|_| unusable("is not a pattern"))?
            .flatten()
            .filter(|path| path.is_file());
        let jobs = Vec::from_iter(
            found.map(|path| Self { sources: vec![path.display().to_string()], ..self.clone() }),
        );
        if jobs.is_empty() { Err(unusable("matches no file")) } else { Ok(jobs) }
    }

    /// The last `depth` parts of its path. A URL's path or a command's arguments could hold a secret.
    fn own_name(&self, depth: usize) -> String {
        let Some(source) = self.sources.first() else { return String::new() };
        if is_url(source) {
            return http::parse_url(source)
                .map(|url| http::host(&url).replace(':', "-"))
                .unwrap_or_default();
        }
        let path = Path::new(source).with_extension("");
        let parts = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
        let name = parts[parts.len().saturating_sub(depth)..].join("-");
        name.replace(|character| !is_name_character(character), "-")
            .trim_start_matches(['.', '-'])
            .into()
    }
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "._-".contains(character)
}

/// Gives each job a name that no other has, on any file system.
pub fn named(mut jobs: Vec<Job>) -> Result<Vec<Job>> {
    for job in &mut jobs {
        job.name = Vec::from_iter(job.name.split_whitespace()).join("-");
    }
    let unnamed = Vec::from_iter((0..jobs.len()).filter(|index| jobs[*index].name.is_empty()));
    let counts = |jobs: &[Job]| -> HashMap<_, _> {
        itertools::Itertools::counts(jobs.iter().map(|job| job.name.to_lowercase()))
    };
    for depth in 1..=3 {
        let counts = counts(&jobs);
        for job in unnamed.iter().copied() {
            if depth == 1 || counts[&jobs[job].name.to_lowercase()] > 1 {
                jobs[job].name = jobs[job].own_name(depth);
            }
        }
    }
    let counts = counts(&jobs);
    for (index, Job { name, .. }) in jobs.iter().enumerate() {
        let cause = match name {
            _ if name.is_empty() => format!("scan {} has no name", index + 1),
            _ if name.len() > 200
                || name.starts_with('.')
                || !name.chars().all(is_name_character) =>
            {
                format!("`{}` cannot name a file", text::clip(name, 80))
            }
            _ if counts[&name.to_lowercase()] > 1 => format!("two scans are named `{name}`"),
            _ => continue,
        };
        return Err(Error::input(cause)
            .fix("give each a `name` of its own, in letters, digits, dots and hyphens"));
    }
    if jobs.is_empty() { Err(Error::input("lists no scan").fix(SHAPE)) } else { Ok(jobs) }
}
