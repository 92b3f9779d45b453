//! The embedded models, and the exact weights that each stands for.

use crate::base::{Error, Result, text};

/// Where a text, or a request and a text together, is cut.
pub const MAX_TOKENS: usize = 256;

pub struct Model {
    pub name: &'static str,
    pub method: Method,
    pub weights: Option<Weights>,
}

#[derive(Debug)]
pub enum Method {
    Bm25,
    Trigrams,
    /// Cosine of mean-pooled embeddings. `prefixes` go before a request and before a text.
    Embedding {
        prefixes: [&'static str; 2],
    },
    CrossEncoder,
}

/// A commit of a Hugging Face repository. It is pinned so that an update cannot move a score.
#[cfg_attr(not(feature = "embedded-models"), expect(dead_code))]
pub struct Weights {
    pub repository: &'static str,
    pub commit: &'static str,
    pub sha256: &'static str,
    pub megabytes: u32,
}

pub static MODELS: [Model; 5] = [
    Model { name: "bm25", method: Method::Bm25, weights: None },
    Model { name: "trigrams", method: Method::Trigrams, weights: None },
    Model {
        name: "all-MiniLM-L6-v2",
        method: Method::Embedding { prefixes: ["", ""] },
        weights: Some(Weights {
            repository: "sentence-transformers/all-MiniLM-L6-v2",
            commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
            sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
            megabytes: 91,
        }),
    },
    Model {
        name: "e5-small-v2",
        method: Method::Embedding { prefixes: ["query: ", "passage: "] },
        weights: Some(Weights {
            repository: "intfloat/e5-small-v2",
            commit: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
            sha256: "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
            megabytes: 134,
        }),
    },
    Model {
        name: "ms-marco-MiniLM-L6-v2",
        method: Method::CrossEncoder,
        weights: Some(Weights {
            repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
            commit: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
            sha256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
            megabytes: 92,
        }),
    },
];

impl Model {
    /// Takes the short name or the Hugging Face one, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self> {
        let is_it = |model: &&Self| {
            let repository =
                model.weights.as_ref().map_or(model.name, |weights| weights.repository);
            name.eq_ignore_ascii_case(model.name) || name.eq_ignore_ascii_case(repository)
        };
        MODELS.iter().find(is_it).ok_or_else(|| {
            let known = text::list(MODELS.iter().map(|model| model.name));
            Error::input(format!("there is no embedded model `{name}`"))
                .fix(format!("use one of {known}"))
        })
    }

    /// Everything besides the weights that decides this model's picks. Its hash stands where a
    /// language model's prompt hash does, so change it whenever the ranking changes.
    pub fn procedure(&self) -> String {
        use super::{lexical, neural::SHORT_LIST};
        match &self.method {
            Method::Bm25 => format!("bm25 v1, k1 {}, b {}", lexical::K1, lexical::B),
            Method::Trigrams => "tf-idf cosine of character trigrams v1".into(),
            Method::Embedding { prefixes } => {
                format!("mean-pooled cosine v1, prefixes {prefixes:?}, {MAX_TOKENS} tokens")
            }
            Method::CrossEncoder => {
                format!(
                    "cross-encoder v1, best {SHORT_LIST} by bm25 + trigrams, {MAX_TOKENS} tokens"
                )
            }
        }
    }
}
