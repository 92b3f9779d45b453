//! Guessing a model's family from its name. Models of one family share their mistakes.

use crate::base::text::words;

/// A family, and the words that its models' names start with.
const FAMILIES: [(&str, &[&str]); 13] = [
    ("deepseek", &["deepseek"]),
    ("gpt", &["gpt", "chatgpt", "o1", "o3", "o4"]),
    ("claude", &["claude"]),
    ("gemini", &["gemini", "gemma"]),
    ("mistral", &["mistral", "mixtral", "ministral", "magistral", "codestral", "devstral"]),
    ("qwen", &["qwen", "qwq"]),
    ("grok", &["grok"]),
    ("nova", &["nova"]),
    ("phi", &["phi"]),
    ("command", &["command"]),
    ("kimi", &["kimi"]),
    ("glm", &["glm"]),
    ("llama", &["llama"]),
];

/// A name that is not known is a family of its own, whatever its size tag.
pub fn of(model: &str) -> String {
    let words = words::split(&model.to_lowercase());
    let is_named = |cue: &&str| {
        words.iter().any(|word| {
            word.strip_prefix(*cue).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        })
    };
    match FAMILIES.iter().find(|(_, cues)| cues.iter().any(is_named)) {
        Some((family, _)) => family.to_string(),
        None => model.split(':').next().unwrap_or(model).to_lowercase(),
    }
}

#[cfg(test)]
mod tests {
    use super::of;

    #[test]
    fn hosts_sizes_and_versions_do_not_make_a_family() {
        assert_eq!(of("global.anthropic.claude-haiku-5-5"), "claude");
        assert_eq!(of("openai/gpt-oss-20b"), "gpt");
        assert_eq!(of("Qwen2.5:7b"), "qwen");
        assert_eq!(of("philosopher:1b"), "philosopher");
    }
}
