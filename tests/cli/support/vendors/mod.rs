//! Strict stand-ins for the providers: each reads its own protocol, and refuses what its vendor refuses.

pub mod batches;
mod replies;
mod rules;
mod turns;

use axum::response::Response;
use serde_json::{Value, json};

pub use replies::Say;

use super::http::{Request, Server, status};
use super::{Run, Sandbox};

pub const KEY: &str = "key-marker-31c9";
/// One provider for each adapter, as the lines of a judge that pick it.
pub const ADAPTERS: [&str; 7] = [
    "provider = 'openai'\napi = 'chat'",
    "provider = 'openai'",
    "provider = 'azure'",
    "provider = 'anthropic'",
    "provider = 'gemini'",
    "provider = 'bedrock'",
    "provider = 'ollama'",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Bedrock,
    Ollama,
}

/// A request, whatever its protocol.
pub struct Received<'a> {
    pub api: Api,
    /// Empty when the last turn holds results.
    pub user: &'a str,
    /// Those of the earlier calls, or what is wrong with the turns.
    pub results: Result<Vec<String>, String>,
    /// Each tool's name, description and schema.
    pub tools: Vec<[&'a Value; 3]>,
}

impl<'a> Received<'a> {
    pub fn of(request: &'a Request) -> Option<Self> {
        let (api, turns, text, tools, wrapper, schema) = match request.uri.path() {
            "/chat/completions" | "/v1/chat/completions" => {
                (Api::Chat, "messages", "/content", "/tools", "/function", "/parameters")
            }
            "/responses" | "/openai/v1/responses" => {
                (Api::Responses, "input", "/content", "/tools", "", "/parameters")
            }
            "/v1/messages" => {
                (Api::Anthropic, "messages", "/content", "/tools", "", "/input_schema")
            }
            "/v1beta/models/m:generateContent" => (
                Api::Gemini,
                "contents",
                "/parts/0/text",
                "/tools/0/functionDeclarations",
                "",
                "/parametersJsonSchema",
            ),
            "/model/m/converse" => (
                Api::Bedrock,
                "messages",
                "/content/0/text",
                "/toolConfig/tools",
                "/toolSpec",
                "/inputSchema/json",
            ),
            "/api/chat" => {
                (Api::Ollama, "messages", "/content", "/tools", "/function", "/parameters")
            }
            _ => return None,
        };
        let tool = |entry: &'a Value| {
            let tool = entry.pointer(wrapper)?;
            Some([&tool["name"], &tool["description"], tool.pointer(schema)?])
        };
        let tools = request
            .json
            .pointer(tools)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .map(tool)
            .collect::<Option<_>>()?;
        let turns = request.json[turns].as_array()?;
        Some(Self {
            api,
            user: turns.last()?.pointer(text).and_then(Value::as_str).unwrap_or_default(),
            results: turns::results(api, turns),
            tools,
        })
    }

    /// The name under which the tool with this description was sent.
    pub fn name_of(&self, description: &str) -> String {
        self.tools.iter().find(|[_, own, _]| *own == description).unwrap()[0]
            .as_str()
            .unwrap()
            .into()
    }
}

pub fn answer(request: &Request, decide: impl Fn(&Received) -> Say) -> Response {
    let Some(received) = Received::of(request) else { return status(404, "no such route") };
    match rules::check(request, &received) {
        Ok(()) => replies::encode(received.api, decide(&received), request.size / 4),
        Err((code, message)) => status(code, json!({"error": {"message": message}})),
    }
}

pub fn strict(decide: impl Fn(&Received) -> Say + Send + Sync + 'static) -> Server {
    Server::start(move |request| answer(request, &decide))
}

/// A judge's table. `settings` has to name the provider.
pub fn judge(id: &str, server: &Server, settings: &str) -> String {
    format!(
        "[judges.{id}]\nmodel = 'm'\nfamily = '{id}'\nbase_url = '{}'\napi_key_env = 'JUDGE_KEY'\n{settings}\n",
        server.url
    )
}

/// A sandbox with jury.toml, and a suite.json of requests and what each expects.
pub fn with_jury(judges: &str, tasks: impl IntoIterator<Item = (String, Value)>) -> Sandbox {
    let sandbox = Sandbox::new().with_variable("JUDGE_KEY", KEY);
    let tasks =
        tasks.into_iter().map(|(request, expect)| json!({"request": request, "expect": expect}));
    sandbox.write("jury.toml", judges).write("suite.json", Value::from_iter(tasks));
    sandbox
}

/// Requests "0", "1" and so on, each of which wants the heating paused for two days.
pub fn pauses(count: usize) -> impl Iterator<Item = (String, Value)> {
    (0..count).map(|number| {
        (number.to_string(), json!({"tool": "pause_heating", "arguments": {"days": 2}}))
    })
}

pub fn pause(_: &Received) -> Say {
    Say::Call("pause_heating".into(), json!({"days": 2}))
}

pub const SCAN_SUITE: [&str; 6] =
    ["scan", "--judges", "jury.toml", "--suite", "suite.json", "--json"];

impl Sandbox {
    /// Scans with the files of `with_jury`.
    pub fn scan_suite(&self, source_and_more: &[&str]) -> Run {
        self.run(&[&SCAN_SUITE, source_and_more].concat())
    }
}
