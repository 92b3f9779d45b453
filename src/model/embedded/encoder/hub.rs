//! Downloading a model once, into the cache that Hugging Face's own clients use.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::redirect::Policy;
use tokio::time::timeout;

use super::FILES;
use crate::base::files::{self, Readers, path_from_env};
use crate::base::{Console, Error, Result};
use crate::model::embedded::catalogue::Weights;
use crate::transport::http;

const ATTEMPTS: u32 = 3;
const DEFAULT_STALL_SECONDS: u64 = 60;
const WITHOUT_DOWNLOADS: &str =
    "try again when online, or use `--jury lexical`, which needs no download";

/// The folder that holds the model's files.
pub async fn fetch(weights: &Weights, console: &Console) -> Result<PathBuf> {
    let Weights { repository, commit, megabytes, .. } = weights;
    let cached_as = format!("models--{}", repository.replace('/', "--"));
    let folder = cache_folder()?.join(cached_as).join("snapshots").join(commit);
    let absent: Vec<_> = FILES.into_iter().filter(|name| !folder.join(name).is_file()).collect();
    if absent.is_empty() {
        return Ok(folder);
    }
    let failed = |cause: &str| {
        Error::incomplete(format!("cannot download {repository}: {cause}")).fix(WITHOUT_DOWNLOADS)
    };
    let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    if setting("HF_HUB_OFFLINE")
        .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "true" | "yes" | "on"))
    {
        return Err(failed("HF_HUB_OFFLINE is set"));
    }
    console.note(format!("Downloading {repository} ({megabytes} MB) from Hugging Face, once"));
    let endpoint = setting("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
    let stall = setting("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok());
    let downloader = Downloader {
        client: http::client(
            &endpoint.parse().map_err(|_| failed("HF_ENDPOINT is not a URL"))?,
            Policy::default(),
        )?,
        stall: Duration::from_secs(stall.unwrap_or(DEFAULT_STALL_SECONDS)),
        console,
    };
    for name in absent {
        let url =
            format!("{}/{repository}/resolve/{commit}/{name}", endpoint.trim_end_matches('/'));
        let mut attempt = 1;
        while let Err(cause) = downloader.save(&url, &folder.join(name), name).await {
            if attempt == ATTEMPTS {
                return Err(failed(&cause));
            }
            tokio::time::sleep(Duration::from_millis(300) * attempt).await;
            attempt += 1;
        }
    }
    Ok(folder)
}

pub fn damaged(folder: &Path, cause: &str) -> Error {
    Error::incomplete(format!("a downloaded model is damaged: {cause}")).fix(format!(
        "delete {} to download it again, or use `--jury lexical`, which needs no download",
        folder.display()
    ))
}

fn cache_folder() -> Result<PathBuf> {
    let user_cache =
        || path_from_env("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let home = || path_from_env("HF_HOME").or_else(|| Some(user_cache()?.join("huggingface")));
    path_from_env("HF_HUB_CACHE")
        .or_else(|| Some(home()?.join("hub")))
        .ok_or_else(|| Error::input("there is no home folder to keep models in").fix("set HF_HOME"))
}

struct Downloader<'a> {
    client: reqwest::Client,
    stall: Duration,
    console: &'a Console,
}

impl Downloader<'_> {
    async fn save(&self, url: &str, path: &Path, label: &str) -> Result<(), String> {
        let stalled = |_| format!("nothing arrived for {} s", self.stall.as_secs());
        let unwritable = |error: std::io::Error| format!("{}: {}", path.display(), error.kind());
        let sent = timeout(self.stall, http::send(self.client.get(url))).await.map_err(stalled)?;
        let mut response = sent.map_err(http::describe)?;
        if !response.status().is_success() {
            return Err(format!("HTTP {}", response.status()));
        }
        let bar = self.console.download(label, response.content_length().unwrap_or(0));
        let mut draft = files::draft_beside(path, Readers::Anyone).map_err(unwritable)?;
        while let Some(chunk) =
            timeout(self.stall, response.chunk()).await.map_err(stalled)?.map_err(http::describe)?
        {
            draft.write_all(&chunk).map_err(unwritable)?;
            bar.inc(chunk.len() as u64);
            if bar.position() > files::MAX_BYTES as u64 {
                return Err(files::too_large().cause);
            }
        }
        draft.persist(path).map(drop).map_err(|error| unwritable(error.error))
    }
}
