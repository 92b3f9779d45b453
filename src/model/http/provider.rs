//! What is known about each provider. A vendor that copies a protocol is one row here.

use url::Url;

use crate::base::{Error, Result};
use crate::model::dialect::{self, Dialect};
use crate::model::{Protocol, kind};

pub struct Provider {
    pub name: &'static str,
    /// The first is the default, and `api` in judges.toml picks another.
    pub protocols: &'static [Protocol],
    /// Empty when every user has their own.
    base_url: &'static str,
    /// Where the vendor's own client looks for its key. None are needed by a local server.
    pub key_variables: &'static [&'static str],
    /// The header that carries the key, and what goes before it.
    pub key_header: (&'static str, &'static str),
    pub dialect: &'static Dialect,
    pub max_tools: usize,
    /// What its small models can be relied on to take.
    pub context_tokens: usize,
    /// JSON fields that go into each request.
    pub(super) extra_fields: &'static str,
}

const COMPATIBLE: Provider = Provider {
    name: "openai-compatible",
    protocols: &[Protocol::Chat, Protocol::Responses],
    base_url: "",
    key_variables: &[],
    key_header: ("authorization", "Bearer "),
    dialect: &dialect::OPENAI,
    max_tools: 128,
    context_tokens: 128_000,
    extra_fields: "{}",
};

const fn compatible(
    name: &'static str,
    base_url: &'static str,
    key_variables: &'static [&'static str],
) -> Provider {
    Provider { name, base_url, key_variables, ..COMPATIBLE }
}

/// Newer OpenAI models refuse tools on chat completions while they reason.
const RESPONSES_FIRST: &[Protocol] = &[Protocol::Responses, Protocol::Chat];

pub static PROVIDERS: [Provider; 14] = [
    COMPATIBLE,
    Provider {
        protocols: RESPONSES_FIRST,
        ..compatible("openai", "https://api.openai.com/v1", &["OPENAI_API_KEY"])
    },
    Provider {
        protocols: RESPONSES_FIRST,
        key_header: ("api-key", ""),
        ..compatible("azure", "", &["AZURE_OPENAI_API_KEY"])
    },
    Provider {
        protocols: &[Protocol::Anthropic],
        key_header: ("x-api-key", ""),
        dialect: &dialect::ANTHROPIC,
        max_tools: 512,
        context_tokens: 200_000,
        ..compatible("anthropic", "https://api.anthropic.com", &["ANTHROPIC_API_KEY"])
    },
    Provider {
        protocols: &[Protocol::Gemini],
        key_header: ("x-goog-api-key", ""),
        dialect: &dialect::GEMINI,
        max_tools: 512,
        context_tokens: 1_000_000,
        ..compatible(
            "gemini",
            "https://generativelanguage.googleapis.com",
            &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
        )
    },
    Provider {
        protocols: &[Protocol::Bedrock],
        dialect: &dialect::BEDROCK,
        ..compatible("bedrock", "", &["AWS_BEARER_TOKEN_BEDROCK"])
    },
    Provider {
        protocols: &[Protocol::Ollama],
        dialect: &dialect::OLLAMA,
        context_tokens: 16_384,
        ..compatible("ollama", "http://127.0.0.1:11434", &[])
    },
    // Without this field, OpenRouter may pick a host that silently ignores the tools.
    Provider {
        extra_fields: r#"{"provider": {"require_parameters": true}}"#,
        dialect: &dialect::STRICTEST,
        ..compatible("openrouter", "https://openrouter.ai/api/v1", &["OPENROUTER_API_KEY"])
    },
    compatible("mistral", "https://api.mistral.ai/v1", &["MISTRAL_API_KEY"]),
    compatible("deepseek", "https://api.deepseek.com", &["DEEPSEEK_API_KEY"]),
    compatible("xai", "https://api.x.ai/v1", &["XAI_API_KEY"]),
    compatible("groq", "https://api.groq.com/openai/v1", &["GROQ_API_KEY"]),
    compatible("vllm", "http://127.0.0.1:8000/v1", &[]),
    compatible("llama.cpp", "http://127.0.0.1:8080/v1", &[]),
];

impl Provider {
    pub fn named(name: &str) -> Result<&'static Self> {
        let (name, _) = kind::provider(name)?;
        let found = PROVIDERS.iter().find(|provider| provider.name == name);
        found.ok_or_else(|| Error::input(format!("the provider {name} has no HTTP API")))
    }

    /// Where the vendor's own client would go, given no URL.
    pub fn default_url(&self, region: Option<&str>) -> Option<String> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        match self.name {
            "bedrock" => {
                let region = region
                    .map(String::from)
                    .or(variable("AWS_REGION"))
                    .or(variable("AWS_DEFAULT_REGION"))?;
                let is_region = region.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
                is_region.then(|| format!("https://bedrock-runtime.{region}.amazonaws.com"))
            }
            "azure" => variable("AZURE_OPENAI_ENDPOINT"),
            "ollama" => variable("OLLAMA_HOST")
                .map(|host| ollama_url(host.trim()))
                .or(Some(self.base_url.into())),
            _ => Some(self.base_url.into()).filter(|url: &String| !url.is_empty()),
        }
    }

    /// People give a base URL with its version, without it, or with the whole path.
    pub fn endpoint(&self, base: &Url, protocol: Protocol, model: &str) -> Url {
        let mut path = base.path().trim_end_matches('/');
        let own = protocol.path(model);
        let repeated = own
            .match_indices('/')
            .map(|(at, _)| &own[..at])
            .chain([&*own])
            .rfind(|start| path.ends_with(start));
        path = &path[..path.len() - repeated.map_or(0, str::len)];
        let prefix = match (self.name, path) {
            ("azure", "" | "/openai") => "/openai/v1",
            ("ollama", _) => path.trim_end_matches("/v1"),
            _ => path,
        };
        let mut url = base.clone();
        url.set_path(&format!("{prefix}{own}"));
        url
    }
}

/// OLLAMA_HOST may lack its scheme and its port, and may be the address that the server listens on.
fn ollama_url(host: &str) -> String {
    let host = host.replacen("0.0.0.0", "127.0.0.1", 1);
    match host.rsplit_once(':') {
        _ if host.contains("://") => host,
        Some(("", port)) => format!("http://127.0.0.1:{port}"),
        Some((_, port)) if port.parse::<u16>().is_ok() => format!("http://{host}"),
        _ => format!("http://{host}:11434"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(provider: &str, base: &str) -> String {
        let provider = Provider::named(provider).unwrap();
        provider
            .endpoint(
                &format!("https://example.com{base}").parse().unwrap(),
                provider.protocols[0],
                "m:1",
            )
            .path()
            .into()
    }

    #[test]
    fn a_base_url_may_say_more_or_less_than_it_has_to() {
        for base in ["", "/v1/", "/v1/messages"] {
            assert_eq!(path("Anthropic", base), "/v1/messages");
        }
        assert_eq!(path("llamacpp", "/v1/chat/completions"), "/v1/chat/completions");
        assert_eq!(path("azure", "/"), "/openai/v1/responses");
        assert_eq!(path("ollama", "/v1"), "/api/chat");
        assert_eq!(path("gemini", "/v1beta"), "/v1beta/models/m%3A1:generateContent");
    }

    #[test]
    fn ollama_host_takes_its_usual_forms() {
        assert_eq!(
            ["0.0.0.0", ":11434", "http://127.0.0.1:11434"].map(ollama_url),
            ["http://127.0.0.1:11434"; 3]
        );
    }
}
