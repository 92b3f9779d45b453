//! What a probe saw. Of a URL it keeps the host alone, and of a tool's answer nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// All that the score follows from.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// What the agent says of itself.
    pub profile: Profile,
    /// Whether the user asked for no connection.
    pub offline: bool,
    /// The services that were visited.
    pub endpoints: Vec<Endpoint>,
    /// Null when there was no source for it.
    pub community: Option<Community>,
}

/// An agent's metadata.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    /// A relative file name, a host, or `chain/id`.
    pub source: String,
    /// What sort of source it was.
    pub form: Form,
    /// The agent's name.
    pub name: String,
    /// Its description.
    pub description: String,
    /// Whether it gives an http, https, ipfs or data URL as its image.
    pub has_image: bool,
    /// Whether it was read from a URI or a registry, or names a registration of its own.
    pub has_uri: bool,
    /// The number of distinct endpoints that it lists.
    pub services: usize,
    /// Whether it says that it takes x402 payments.
    pub declares_x402: bool,
    /// The chain of its registration.
    pub chain_id: Option<u64>,
    /// Its id there: a number, or text where it is none.
    pub agent_id: serde_json::Value,
    /// A host of its own that is on the user's list of spam platforms.
    pub spam_host: Option<String>,
}

/// The sorts of source.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// An ERC-8004 registration.
    #[default]
    Registration,
    /// An A2A agent card.
    AgentCard,
    /// A saved x402 demand for payment.
    PaymentDemand,
    /// A URL with no card.
    Endpoint,
}

/// What a service is declared to be.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// An MCP server.
    Mcp,
    /// An A2A agent.
    A2a,
    /// A resource that is paid for by x402.
    X402,
    /// An HTTP API.
    Api,
    /// A bare endpoint, on which each protocol is tried.
    Unknown,
    /// A web page, or anything else.
    #[default]
    Other,
}

/// One service, as it answered.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Endpoint {
    /// Its host and port.
    pub host: String,
    /// What it was declared to be.
    pub kind: Kind,
    /// Whether it, or a redirect from it, was left alone as a private address.
    pub refused: bool,
    /// Whether its name resolved.
    pub resolves: bool,
    /// Its best answer.
    pub response: Option<Response>,
    /// Why a request got no answer.
    pub problem: Option<String>,
    /// Null unless it was tried as an MCP server.
    pub mcp: Option<Mcp>,
    /// Null unless it was tried as an A2A agent.
    pub a2a: Option<A2a>,
    /// Null unless it asked for payment.
    pub x402: Option<Demand>,
    /// Null unless an OpenAPI document was found.
    pub openapi: Option<OpenApi>,
}

/// One answer over HTTP.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Response {
    /// What was asked: `GET`, `POST`, `tools/list`, `agent card` or `message/send`.
    pub request: String,
    /// The HTTP status.
    pub status: u16,
    /// Whether it held a JSON object or array.
    pub json: bool,
    /// From sending the request to the end of the answer.
    pub milliseconds: u64,
}

/// An MCP server's answers.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Mcp {
    /// How many tools it listed.
    pub tools: usize,
    /// The tool that was called. Null when none was safe to call.
    pub called: Option<String>,
    /// Whether the call gave a result that is no error.
    pub succeeded: bool,
    /// Why the listing or the call failed.
    pub problem: Option<String>,
}

/// An A2A agent's answers.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct A2a {
    /// Whether there is a card with a name and at least one skill.
    pub has_card: bool,
    /// Whether a message was taken, with 200 or 202.
    pub answered: bool,
    /// Whether a message was answered with 402.
    pub wants_payment: bool,
    /// Why neither happened.
    pub problem: Option<String>,
}

/// An x402 demand for payment.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Demand {
    /// The version of x402.
    pub version: Option<u64>,
    /// What its fullest entry of `accepts` lacks. Empty when it is valid.
    pub lacks: Vec<String>,
    /// Whether it says which resource it sells, and describes it.
    pub documented: bool,
}

/// An OpenAPI document.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct OpenApi {
    /// How many paths it declares.
    pub paths: usize,
    /// Whether they match the service's URL.
    pub matches: bool,
}

/// What others have done with the agent. A null was not measured.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Community {
    /// True for the reputation registry, and false for a file that the user supplied.
    pub from_registry: bool,
    /// Stars from users.
    pub stars: Option<u64>,
    /// Chat sessions.
    pub chat_sessions: Option<u64>,
    /// Entries of feedback.
    pub feedback_count: Option<u64>,
    /// The mean rating, from 0 to 100.
    pub feedback_mean: Option<f64>,
    /// How many people or accounts gave a rating.
    pub reviewers: Option<u64>,
    /// Days since the agent was registered.
    pub age_days: Option<u64>,
}

impl Endpoint {
    pub fn has_valid_demand(&self) -> bool {
        self.x402.as_ref().is_some_and(|demand| demand.lacks.is_empty())
    }

    /// A static file that is listed as an MCP server, say, is no API.
    pub fn is_bare_api(&self) -> bool {
        let is_json_page = |it: &Response| it.request == "GET" && it.status == 200 && it.json;
        let answers = self.response.as_ref().is_some_and(is_json_page);
        answers && matches!(self.kind, Kind::Api | Kind::Unknown)
    }
}
