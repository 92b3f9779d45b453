//! judges.toml: where it is found, and what it may say.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde::Deserialize;

use super::{DEFAULT_TRIM, JuryRecord};
use crate::base::{About, Error, Result, digest, document, files, text};
use crate::model::{ModelConfig, check_concurrency, kind, without_folder};

const BUILT_IN: &str = include_str!("../../judges.toml");
const FILE_NAME: &str = "judges.toml";
pub(super) const FORMAT_VERSION: u32 = 1;

/// Keys that vendors' clients read and judges do not. A scanned server has no business with them either.
const OTHER_KEY_VARIABLES: [&str; 2] = ["OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "version")]
    _version: Option<u32>,
    default: Option<String>,
    #[serde(default)]
    pub judges: IndexMap<String, ModelConfig>,
    #[serde(default)]
    juries: IndexMap<String, JuryConfig>,
    #[serde(default)]
    providers: IndexMap<String, ProviderConfig>,
    #[serde(skip)]
    pub(super) file: Option<ConfigFile>,
}

pub(super) struct ConfigFile {
    pub judges: Vec<String>,
    pub juries: Vec<String>,
    pub hash: String,
    /// Found in the working folder, so it may have come with a stranger's repository.
    pub is_unvetted: bool,
}

/// What all judges of one provider share.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProviderConfig {
    concurrency: usize,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JuryConfig {
    pub judges: Vec<String>,
    pub writer: Option<String>,
    #[serde(default)]
    pub checkers: Vec<String>,
    #[serde(default = "default_trim")]
    pub trim: f64,
}

impl JuryConfig {
    fn of(judges: Vec<String>) -> Self {
        Self { judges, writer: None, checkers: Vec::new(), trim: DEFAULT_TRIM }
    }

    /// The judges, the writer and the checkers, each once.
    pub(super) fn members(&self) -> IndexSet<&String> {
        self.judges.iter().chain(&self.writer).chain(&self.checkers).collect()
    }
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
        let Some(path) = named.or(found) else { return Self::built_in() };

        crate::base::trace::line(|| format!("judges from {}", path.display()));
        let bytes = files::read(path)?;
        let hash = digest::of_bytes(&bytes);
        let text = document::decode(bytes).about(path.display())?;
        let (mut config, [judges, juries]) = Self::over_built_in(&text).about(path.display())?;
        let folder = files::folder_of(path);
        // A command runs in an empty folder of its own.
        let whole = folder.canonicalize().unwrap_or(folder.into()).display().to_string();
        for judge in config.judges.values_mut() {
            judge.path = judge.path.take().map(|path| folder.join(path));
            judge
                .command
                .iter_mut()
                .flatten()
                .for_each(|word| *word = word.replace("{config_dir}", &whole));
        }
        let is_unvetted = named.is_none() && path == nearby && text != BUILT_IN;
        config.file = Some(ConfigFile { judges, juries, hash, is_unvetted });
        Ok(config)
    }

    /// Whether the user has a judges.toml.
    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// A copy of the built-in file, such as a clone has, chooses nothing either.
    pub fn is_built_in(&self) -> bool {
        self.file.as_ref().is_none_or(|file| file.hash == digest::of_bytes(BUILT_IN))
    }

    /// Unless `name` is a jury already, reads it as presets with commas between, each perhaps with `:MODEL`.
    pub fn add_presets(&mut self, name: &str) -> Result<()> {
        let preset = |part: &str| {
            let (provider, model) = part.trim().split_once(':').unwrap_or((part.trim(), ""));
            let (provider, kind) = kind::provider(provider).ok()?;
            let usual = kind.preset(provider)?;
            Some(ModelConfig {
                model: if model.is_empty() { usual.model.clone() } else { model.into() },
                ..usual
            })
        };
        let presets: Option<Vec<_>> = name.split(',').map(preset).collect();
        let Some(presets) = presets.filter(|_| !self.juries.contains_key(name)) else {
            return Ok(());
        };
        if let Some(ModelConfig { provider, .. }) = presets.iter().find(|it| it.model.is_empty()) {
            return Err(Error::input(format!(
                "--jury {provider} needs the name of the model that answers"
            ))
            .fix(format!("write --jury {provider}:MODEL")));
        }
        let id = |judge: &ModelConfig| match presets
            .iter()
            .filter(|it| it.provider == judge.provider)
            .count()
        {
            1 => judge.provider.clone(),
            _ => format!("{}-{}", judge.provider, without_folder(&judge.model)),
        };
        self.add_jury(name, presets.iter().map(|judge| (id(judge), judge.clone())).collect())
    }

    pub fn add_jury(&mut self, name: &str, judges: Vec<(String, ModelConfig)>) -> Result<()> {
        let ids = judges.iter().map(|(id, _)| id.clone()).collect();
        self.juries.insert(name.into(), JuryConfig::of(ids));
        self.judges.extend(judges);
        self.check()
    }

    pub(super) fn built_in() -> Result<Self> {
        Self::parse(BUILT_IN)
    }

    /// Also returns the names of the file's own judges and juries.
    fn over_built_in(text: &str) -> Result<(Self, [Vec<String>; 2])> {
        let (mut config, mut own) = (Self::built_in()?, Self::parse(text)?);
        let ids: Vec<_> = own.judges.keys().cloned().collect();
        if ids.is_empty() && own.juries.is_empty() && own.default.is_none() {
            return Err(
                Error::input("names no judge and no jury").fix("`tooljury init` writes one")
            );
        }
        // A file with judges must never end in the built-in jury without a word.
        if own.juries.is_empty() && own.default.is_none() {
            own.juries.insert("mine".into(), JuryConfig::of(ids.clone()));
        }
        config.default = own.default.or_else(|| own.juries.keys().next().cloned());
        // A copy of the built-in file is no choice of its hosted juries.
        let is_chosen = |(name, jury): &(&String, &JuryConfig)| {
            config.juries.get(*name).is_none_or(|built_in| built_in.judges != jury.judges)
        };
        let juries = own.juries.iter().filter(is_chosen).map(|(name, _)| name.clone()).collect();
        config.judges.extend(own.judges);
        config.juries.extend(own.juries);
        config.providers.extend(own.providers);
        config.check()?;
        Ok((config, [ids, juries]))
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
            let checked = judge.kind().and_then(|kind| kind.check(judge));
            checked.about(format!("judge `{id}`"))?;
        }
        for (name, jury) in &self.juries {
            self.check_jury(jury).about(format!("jury `{name}`"))?;
        }
        for (name, shared) in &self.providers {
            kind::provider(name)?;
            check_concurrency(shared.concurrency).about(format!("provider `{name}`"))?;
        }
        self.jury(None).map(drop)
    }

    fn check_jury(&self, jury: &JuryConfig) -> Result<()> {
        for id in jury.members() {
            lookup(&self.judges, "judge", id)?;
        }
        let lists = [&jury.judges, &jury.checkers];
        if let Some(twice) = lists.iter().find_map(|ids| ids.iter().duplicates().next()) {
            return Err(Error::input(format!("lists `{twice}` twice")).fix("list each judge once"));
        }
        let folders = jury.members().into_iter().map(|id| &self.judges[id]);
        if let Some(path) = folders
            .filter(|it| it.provider.trim().eq_ignore_ascii_case("files"))
            .flat_map(|it| &it.path)
            .duplicates()
            .next()
        {
            return Err(Error::input(format!("has two judges with the folder {}", path.display()))
                .fix("give each a `path` of its own"));
        }
        if jury.judges.is_empty() {
            return Err(Error::input("has no judges").fix("list at least one"));
        }
        if !(0.0..0.5).contains(&jury.trim) {
            return Err(Error::input("`trim` is out of range")
                .fix("give a share from 0 to below 0.5, such as 0.2"));
        }
        if jury.writer.as_ref().is_some_and(|id| !self.judges[id].is_language_model()) {
            return Err(Error::input("its `writer` is an embedded judge")
                .fix("only a language model can write"));
        }
        if let Some(id) = jury.checkers.iter().find(|id| !self.judges[*id].is_language_model()) {
            return Err(Error::input(format!("its checker `{id}` is an embedded judge"))
                .fix("only a language model can check"));
        }
        Ok(())
    }

    /// The jury of that name, or the default one.
    pub(super) fn jury<'a>(&'a self, name: Option<&'a str>) -> Result<(&'a str, &'a JuryConfig)> {
        let name = name.or(self.default.as_deref()).unwrap_or_default();
        Ok((name, lookup(&self.juries, "jury", name)?))
    }

    /// A jury of the same models as a report's. A report must not choose whom the user pays or trusts,
    /// so a language model counts only where the user's own file names it, and no jury that runs a program does.
    /// Where the user has named a file, only its own juries count.
    pub fn jury_like(&self, record: &JuryRecord, is_file_named: bool) -> Option<&str> {
        let mut wanted =
            Vec::from_iter(record.judges.iter().map(|judge| judge.model.to_lowercase()));
        wanted.sort();
        let is_own = |name: &String| {
            self.default.as_ref() == Some(name)
                || self.file.as_ref().is_some_and(|file| file.juries.contains(name))
        };
        let is_like = |(name, jury): &(&String, &JuryConfig)| {
            let mut models = Vec::from_iter(
                jury.judges.iter().map(|id| without_folder(&self.judges[id].model).to_lowercase()),
            );
            models.sort();
            let runs_a_program = |id: &&String| self.judges[*id].runs_a_program();
            let starts_one =
                self.default.as_ref() != Some(*name) && jury.members().iter().any(runs_a_program);
            models == wanted
                && !starts_one
                && (is_own(name) || (!is_file_named && self.language_models(jury).is_empty()))
        };
        let closeness = |(name, jury): &(&String, &JuryConfig)| {
            (jury.trim == record.trim, **name == record.name, self.default.as_ref() == Some(name))
        };
        self.juries.iter().filter(is_like).max_by_key(closeness).map(|(name, _)| name.as_str())
    }

    /// Those of a jury's members that are language models.
    pub(super) fn language_models<'a>(&self, jury: &'a JuryConfig) -> Vec<&'a String> {
        jury.members().into_iter().filter(|id| self.judges[*id].is_language_model()).collect()
    }

    /// The environment variables that hold judges' keys.
    pub fn key_variables(&self) -> Vec<String> {
        let usual = kind::providers()
            .flat_map(|(name, kind)| kind.key_variables(name))
            .copied()
            .chain(OTHER_KEY_VARIABLES);
        usual
            .chain(self.judges.values().flat_map(ModelConfig::key_variables))
            .chain(self.judges.values().flat_map(ModelConfig::header_variables))
            .map(String::from)
            .collect()
    }

    /// The cap on all requests in flight to one provider.
    pub(super) fn shared_concurrency(&self, provider: &str) -> Option<usize> {
        let is_it = |name: &str| kind::provider(name).is_ok_and(|(named, _)| named == provider);
        self.providers.iter().rfind(|(name, _)| is_it(name)).map(|(_, shared)| shared.concurrency)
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
    use std::collections::HashSet;

    use super::*;

    const JUDGE: &str = "[judges.a]\nprovider = \"openai-compatible\"\nmodel = \"m\"\nbase_url = \"http://127.0.0.1:1\"\n";

    fn refusal(more: &str) -> String {
        Config::over_built_in(&format!("{JUDGE}{more}")).err().expect("it is refused").to_string()
    }

    #[test]
    fn the_built_in_juries_stay_beside_the_users() {
        let config =
            Config::over_built_in(&format!("{JUDGE}[juries.mine]\njudges = [\"a\"]")).unwrap().0;
        assert_eq!(config.jury(None).unwrap().0, "mine");
        assert_eq!(config.jury(Some("lexical")).unwrap().1.judges, ["bm25", "trigrams"]);
    }

    #[test]
    fn judges_without_a_jury_form_one_and_an_empty_file_is_refused() {
        assert_eq!(Config::over_built_in(JUDGE).unwrap().0.jury(None).unwrap().1.judges, ["a"]);
        assert!(Config::over_built_in("version = 1").is_err());
    }

    #[test]
    fn the_built_in_juries_have_one_judge_for_each_family() {
        let config = Config::over_built_in(BUILT_IN).unwrap().0;
        for (name, size) in
            [("embedded", 5), ("lexical", 2), ("local", 1), ("hosted", 5), ("openrouter", 5)]
        {
            let families: HashSet<_> =
                config.juries[name].judges.iter().map(|id| config.judges[id].family()).collect();
            assert_eq!(families.len(), size, "{name}");
        }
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
