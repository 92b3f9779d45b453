//! judges.toml: where it is found, and what it may say.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use url::Url;

use super::DEFAULT_TRIM;
use super::thresholds::Thresholds;
use crate::error::{Error, Result};
use crate::model::embedded::Model;
use crate::{digest, document, files, text};

const BUILT_IN: &str = include_str!("../../judges.toml");
const FILE_NAME: &str = "judges.toml";
const FORMAT_VERSION: u32 = 1;

/// Where providers' own clients look for keys. A scanned server gets none of them unasked.
const USUAL_KEY_VARIABLES: [&str; 13] = [
    "OPENAI_API_KEY",
    "OPENAI_ADMIN_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "GOOGLE_API_KEY",
    "GEMINI_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "AWS_BEARER_TOKEN_BEDROCK",
    "OPENROUTER_API_KEY",
    "MISTRAL_API_KEY",
    "DEEPSEEK_API_KEY",
    "XAI_API_KEY",
    "GROQ_API_KEY",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "version")]
    _version: Option<u32>,
    default: Option<String>,
    #[serde(default)]
    pub(super) judges: IndexMap<String, JudgeConfig>,
    #[serde(default)]
    juries: IndexMap<String, JuryConfig>,
    #[serde(skip)]
    pub(super) file: Option<ConfigFile>,
}

pub(super) struct ConfigFile {
    pub path: PathBuf,
    pub hash: String,
    /// Found in the working folder, so it may have come with a stranger's repository.
    pub is_unvetted: bool,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JudgeConfig {
    pub provider: String,
    pub model: String,
    pub family: Option<String>,
    pub base_url: Option<String>,
    pub api_key_env: Option<String>,
    pub concurrency: Option<usize>,
    pub timeout: Option<f64>,
    pub temperature: Option<f64>,
    pub reasoning: Option<String>,
    pub max_output_tokens: Option<u32>,
    pub path: Option<PathBuf>,
    pub abstain_below: Option<Thresholds>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JuryConfig {
    pub judges: Vec<String>,
    pub writer: Option<String>,
    #[serde(default = "default_trim")]
    pub trim: f64,
}

fn default_trim() -> f64 {
    DEFAULT_TRIM
}

impl Config {
    /// The built-in judges and juries, overlaid with `named`, else with `./judges.toml`, else with
    /// the one in the user's configuration folder.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let nearby = Path::new(FILE_NAME);
        let own = files::config_folder().map(|folder| folder.join(FILE_NAME));
        let found =
            [Some(nearby), own.as_deref()].into_iter().flatten().find(|path| path.is_file());
        let Some(path) = named.or(found) else { return Self::parse(BUILT_IN) };

        let bytes = files::read(path)?;
        let hash = digest::of_bytes(&bytes);
        let text = document::decode(bytes).map_err(|error| error.about(path.display()))?;
        let mut config = Self::over_built_in(&text).map_err(|error| error.about(path.display()))?;
        for folder in config.judges.values_mut().filter_map(|judge| judge.path.as_mut()) {
            *folder = files::folder_of(path).join(&folder);
        }
        let is_unvetted = named.is_none() && path == nearby && text != BUILT_IN;
        config.file = Some(ConfigFile { path: path.into(), hash, is_unvetted });
        Ok(config)
    }

    fn over_built_in(text: &str) -> Result<Self> {
        let (mut config, own) = (Self::parse(BUILT_IN)?, Self::parse(text)?);
        let only_jury = own.juries.keys().next().filter(|_| own.juries.len() == 1).cloned();
        config.default = own.default.or(only_jury).or(config.default);
        config.judges.extend(own.judges);
        config.juries.extend(own.juries);
        config.check()?;
        Ok(config)
    }

    fn parse(text: &str) -> Result<Self> {
        let version =
            text.parse::<toml::Table>().ok().and_then(|table| table.get("version")?.as_integer());
        if let Some(version) = version.filter(|version| *version != i64::from(FORMAT_VERSION)) {
            return Err(Error::input(format!(
                "has version {version}, and this tooljury reads version {FORMAT_VERSION}"
            ))
            .fix("correct it, or upgrade tooljury"));
        }
        toml::from_str(text).map_err(|error| syntax_error(text, &error))
    }

    fn check(&self) -> Result<()> {
        for (id, judge) in &self.judges {
            judge.check().map_err(|error| error.about(format!("judge `{id}`")))?;
        }
        for (name, jury) in &self.juries {
            self.check_jury(jury).map_err(|error| error.about(format!("jury `{name}`")))?;
        }
        self.jury(None).map(drop)
    }

    fn check_jury(&self, jury: &JuryConfig) -> Result<()> {
        for id in jury.judges.iter().chain(&jury.writer) {
            lookup(&self.judges, "judge", id)?;
        }
        let mut seated = HashSet::new();
        if let Some(twice) = jury.judges.iter().find(|id| !seated.insert(*id)) {
            return Err(Error::input(format!("lists `{twice}` twice")).fix("list each judge once"));
        }
        if jury.judges.is_empty() {
            return Err(Error::input("has no judges").fix("list at least one"));
        }
        if !(0.0..0.5).contains(&jury.trim) {
            return Err(Error::input("`trim` is out of range")
                .fix("give a share from 0 to below 0.5, such as 0.2"));
        }
        if jury.writer.as_ref().is_some_and(|id| self.judges[id].is_embedded()) {
            return Err(Error::input("its `writer` is an embedded judge")
                .fix("only a language model can write"));
        }
        Ok(())
    }

    /// The jury of that name, or the default one.
    pub(super) fn jury<'a>(&'a self, name: Option<&'a str>) -> Result<(&'a str, &'a JuryConfig)> {
        let name = name.or(self.default.as_deref()).unwrap_or_default();
        Ok((name, lookup(&self.juries, "jury", name)?))
    }

    /// The environment variables that hold judges' keys.
    pub fn key_variables(&self) -> Vec<String> {
        let configured = self.judges.values().filter_map(|judge| judge.api_key_env.clone());
        USUAL_KEY_VARIABLES.into_iter().map(String::from).chain(configured).collect()
    }
}

impl JudgeConfig {
    pub fn is_embedded(&self) -> bool {
        self.provider.eq_ignore_ascii_case("embedded")
    }

    pub fn url(&self) -> Result<Url> {
        let url = self.base_url.as_deref().and_then(|url| Url::parse(url.trim()).ok());
        url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            Error::input("needs a `base_url` that starts with http:// or https://")
                .fix("for example, base_url = \"http://127.0.0.1:11434/v1\"")
        })
    }

    fn check(&self) -> Result<()> {
        if self.is_embedded() {
            return Model::named(&self.model).map(drop);
        }
        if !self.provider.eq_ignore_ascii_case("openai-compatible") {
            return Err(Error::input(format!("there is no provider `{}`", self.provider))
                .fix("use embedded or openai-compatible"));
        }
        self.url()?;
        let is_variable = |name: &String| {
            !name.is_empty()
                && name.len() <= 64
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let faults = [
            (
                !self.api_key_env.iter().all(is_variable),
                "`api_key_env` takes the name of an environment variable, never a key",
            ),
            (
                self.concurrency.is_some_and(|n| !(1..=4096).contains(&n)),
                "`concurrency` has to be from 1 to 4096",
            ),
            (
                self.timeout.is_some_and(|n| !(0.001..=86_400.0).contains(&n)),
                "`timeout` has to be above 0 and at most 86400 seconds",
            ),
            (
                self.temperature.is_some_and(|n| !(0.0..=2.0).contains(&n)),
                "`temperature` has to be from 0 to 2",
            ),
            (self.max_output_tokens == Some(0), "`max_output_tokens` has to be at least 1"),
        ];
        faults
            .into_iter()
            .find(|(is_wrong, _)| *is_wrong)
            .map_or(Ok(()), |(_, cause)| Err(Error::input(cause)))
    }
}

fn lookup<'a, T>(known: &'a IndexMap<String, T>, kind: &str, name: &str) -> Result<&'a T> {
    known.get(name).ok_or_else(|| {
        let names = known.keys().map(String::as_str);
        Error::input(format!("there is no {kind} `{name}`")).fix(text::suggest(name, names))
    })
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let plain = document::toml_error(text, error);
    let Some((line, names)) = plain.cause.split_once("unknown field") else {
        return plain.fix("docs/judges.md describes the file");
    };
    let mut names = names.split('`').skip(1).step_by(2);
    let key = names.next().unwrap_or_default();
    let fix = match key {
        "api_key" | "key" | "token" => {
            "keep the key in an environment variable, and name that in `api_key_env`".into()
        }
        _ => text::suggest(key, names),
    };
    Error::input(format!("{line}there is no setting `{key}`")).fix(fix)
}

#[cfg(test)]
mod tests {
    use super::*;

    const JUDGE: &str = "[judges.a]\nprovider = \"openai-compatible\"\nmodel = \"m\"\nbase_url = \"http://127.0.0.1:1\"\n";

    fn refusal(more: &str) -> String {
        Config::over_built_in(&format!("{JUDGE}{more}")).err().expect("it is refused").to_string()
    }

    #[test]
    fn the_built_in_juries_stay_beside_the_users() {
        let config =
            Config::over_built_in(&format!("{JUDGE}[juries.mine]\njudges = [\"a\"]")).unwrap();
        assert_eq!(config.jury(None).unwrap().0, "mine");
        assert_eq!(config.jury(Some("lexical")).unwrap().1.judges, ["bm25", "trigrams"]);
    }

    #[test]
    fn slips_get_a_suggestion() {
        assert_eq!(
            refusal("concurency = 2"),
            "line 5: there is no setting `concurency`; did you mean `concurrency`?"
        );
        assert_eq!(
            refusal("[juries.j]\njudges = [\"trigram\"]"),
            "jury `j`: there is no judge `trigram`; did you mean `trigrams`?"
        );
    }

    #[test]
    fn a_pasted_key_is_never_repeated() {
        for line in [
            "api_key = \"sk-77aa\"",
            "api_key_env = \"sk-77aa\"",
            "concurrency = \"sk-77aa\"",
            "api_key_env = sk-77aa",
        ] {
            assert!(!refusal(line).contains("77aa"), "{line}");
        }
    }
}
