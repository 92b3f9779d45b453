//! The requests that one service is sent.

use std::time::Duration;

use serde_json::{Map, Value, json};
use url::Url;

use super::read::Target;
use super::web::Web;
use super::{A2a, Endpoint, Kind, Mcp, Options, Response, guard, openapi, score, x402};
use crate::base::{Secrets, Shape, document, text};
use crate::surface::{Surface, Tool, mcp};
use crate::transport::exchange::{self, Answer};
use crate::transport::mcp::Failure;
use crate::transport::remote::Remote;
use crate::transport::{a2a, http};

/// One service gets this many times as long as one request.
const TIMEOUTS_PER_SERVICE: u32 = 4;
const GREETING: &str = "This is an automated check that you are reachable. Take no action, and reply with the word ok.";

pub struct Visit {
    pub found: Endpoint,
    /// The name and description that the service gives itself.
    pub about: (Option<String>, Option<String>),
}

struct Visitor<'a> {
    target: &'a Target,
    web: &'a Web,
    callable: &'a [String],
    secrets: Secrets,
    found: Endpoint,
    about: (Option<String>, Option<String>),
}

pub async fn visit(target: &Target, web: &Web, options: &Options) -> Visit {
    let found =
        Endpoint { host: http::host(&target.url), kind: target.kind, ..Endpoint::default() };
    let (callable, mut secrets) = (&options.callable, Secrets::default());
    secrets.add_url("the URL", &target.url);
    let mut visitor = Visitor { target, web, callable, secrets, found, about: (None, None) };
    let limit = web.timeout.saturating_mul(TIMEOUTS_PER_SERVICE);
    if tokio::time::timeout(limit, visitor.explore()).await.is_err() {
        visitor.found.problem =
            Some(format!("its checks took more than {} s", limit.as_secs_f64()));
    }
    Visit { found: visitor.found, about: visitor.about }
}

impl Visitor<'_> {
    async fn explore(&mut self) {
        let Target { url, kind, card } = self.target;
        if let Err(problem) = self.web.resolve(url).await {
            return self.failed(&problem);
        }
        self.found.resolves = true;
        if *kind == Kind::A2a {
            return self.try_a2a(card.clone()).await;
        }
        if matches!(kind, Kind::Mcp | Kind::Unknown) && self.try_mcp().await {
            return;
        }
        let page = match self.web.get(url).await {
            Ok(page) => page,
            Err(problem) => return self.failed(&problem),
        };
        self.note("GET", &page);
        if *kind == Kind::X402 {
            self.seek_demand(page.status).await;
        }
        if *kind == Kind::Unknown {
            self.try_a2a(None).await;
        }
        if matches!(kind, Kind::Api | Kind::Unknown | Kind::X402) {
            self.try_openapi(page).await;
        }
    }

    /// Whether it listed its tools.
    async fn try_mcp(&mut self) -> bool {
        let url = &self.target.url;
        let Ok(client) = self.web.client_for(url) else { return false };
        let remote =
            Remote::bounded(url.clone(), client.clone(), self.web.timeout, exchange::MOST_BYTES);
        let choose = |surface: &Surface| {
            Some((safe_tool(surface, self.callable)?.name().to_owned(), Map::new()))
        };
        let (mcp, is_listed) = match mcp::visit_http(&remote, &mut self.secrets, &choose).await {
            Ok(visit) => (self.of_session(visit), true),
            Err(failure) => {
                let problem = Some(self.explain(failure));
                let tools = self.list_without_handshake().await;
                let problem = problem.filter(|_| tools == 0);
                (Mcp { tools, problem, ..Mcp::default() }, tools > 0)
            }
        };
        self.found.mcp = (is_listed || self.target.kind == Kind::Mcp).then_some(mcp);
        is_listed
    }

    fn of_session(&mut self, visit: mcp::Visit) -> Mcp {
        let milliseconds = milliseconds(visit.listing_time);
        self.keep(Response { request: "tools/list".into(), status: 200, json: true, milliseconds });
        self.describe(&visit.about["name"], &visit.about["description"]);
        let mut mcp = Mcp { tools: visit.surface.tools.len(), ..Mcp::default() };
        let Some(call) = visit.call else { return mcp };
        mcp.called = Some(call.tool);
        mcp.problem = match call.result {
            Err(failure) => Some(self.explain(failure)),
            Ok(result) if !result.is_object() => Some("the answer holds no result".into()),
            Ok(result) if result["resultType"].as_str().is_some_and(|kind| kind != "complete") => {
                Some("the tool asked for more input".into())
            }
            Ok(result) if result["isError"] != true => None,
            Ok(result) if self.take_demand(x402::within(&result)) => {
                Some("the tool asked for payment".into())
            }
            Ok(_) => Some("the tool reported an error".into()),
        };
        Mcp { succeeded: mcp.problem.is_none(), ..mcp }
    }

    /// The scale's own request, which a server that knows no handshake may still answer.
    async fn list_without_handshake(&mut self) -> usize {
        let body =
            json!({"jsonrpc": "2.0", "id": "health-check", "method": "tools/list", "params": {}});
        let Ok(answer) = self.web.post(&self.target.url, &body).await else { return 0 };
        self.note("tools/list", &answer);
        answer.json["result"]["tools"].as_array().map_or(0, Vec::len)
    }

    async fn try_a2a(&mut self, mut card: Option<Value>) {
        let (url, mut fetched) = (&self.target.url, None);
        let places = [url.clone()].into_iter().chain(a2a::card_places(url));
        for place in places.filter(|_| self.target.card.is_none()) {
            match self.web.get(&place).await {
                Ok(answer) if answer.status == 200 && a2a::is_card(&answer.json) => {
                    (card, fetched) = (Some(answer.json.clone()), Some(answer));
                    break;
                }
                Ok(_) => {}
                Err(problem) => return self.failed(&problem),
            }
        }
        let Some(card) = card else {
            self.found.a2a = (self.target.kind == Kind::A2a)
                .then(|| A2a { problem: Some("no card was found".into()), ..A2a::default() });
            return;
        };
        self.describe(&card["name"], &card["description"]);
        let has_card = card["name"].as_str().is_some_and(|name| !name.trim().is_empty())
            && !card["skills"][0].is_null();
        let problem = Some("the message got no answer".into());
        self.found.a2a = Some(A2a { has_card, problem, ..A2a::default() });
        let sent = self.greet(&card, fetched).await;
        let (answered, wants_payment) =
            (sent.as_ref().is_ok_and(|status| *status != 402), sent == Ok(402));
        let problem = sent.err().map(|problem| self.secrets.quote(&problem));
        self.found.a2a = Some(A2a { has_card, answered, wants_payment, problem });
    }

    /// The status of an answer that shows an agent to be there.
    async fn greet(&mut self, card: &Value, mut fetched: Option<Answer>) -> Result<u16, String> {
        let interface =
            a2a::Interface::of(card).ok_or("the card names no JSON-RPC or HTTP+JSON address")?;
        self.secrets.add_url("the URL", &interface.url);
        let message =
            |client: &reqwest::Client| interface.message(|url| client.post(url.clone()), GREETING);
        let sent = self.web.send(&interface.url, message).await;
        let answer = sent.inspect_err(|problem| self.failed(problem))?;
        self.note("message/send", &answer);
        if answer.status != 402 && (answer.status != 202 || answer.json.get("error").is_some()) {
            a2a::outcome(&answer)
                .map_err(|fault| format!("the message was answered with {fault}"))?;
        }
        // A model takes seconds to reply, so the card of an agent that works may stand for its speed.
        if fetched.is_none()
            && let Some(place) = interface.url.join("/.well-known/agent-card.json").ok()
        {
            fetched = self.web.get(&place).await.ok().filter(|answer| a2a::is_card(&answer.json));
        }
        if let Some(card) = fetched.filter(|card| card.url.origin() == interface.url.origin()) {
            self.note("agent card", &card);
        }
        Ok(answer.status)
    }

    /// A paid route may take only POST, and a service's front page may only list its routes.
    async fn seek_demand(&mut self, status: u16) {
        let url = &self.target.url;
        if matches!(status, 404 | 405)
            && let Ok(answer) = self.web.post(url, &json!({})).await
        {
            self.note("POST", &answer);
        }
        let Some(index) = url.join("/.well-known/x402").ok().filter(|_| self.found.x402.is_none())
        else {
            return;
        };
        let index = self.web.get(&index).await.map(|answer| answer.json).unwrap_or_default();
        let resources = document::items(&index["resources"]);
        let routes = resources.filter_map(|it| url.join(it.as_str().or(it["url"].as_str())?).ok());
        let routes: Vec<Url> = routes.filter(|it| it.origin() == url.origin()).take(3).collect();
        for route in routes {
            if let Some(answer) =
                self.web.get(&route).await.ok().filter(|answer| answer.status == 402)
            {
                return self.note("GET", &answer);
            }
        }
    }

    async fn try_openapi(&mut self, page: Answer) {
        let (service, mut places) = (page.url.clone(), openapi::places(&page.url).into_iter());
        let mut answer = Ok(page);
        while let Ok(candidate) = &answer {
            if let Some(document) = openapi::document_in(candidate) {
                let found = openapi::examine(&document, &candidate.url, &service);
                self.describe(&document["info"]["title"], &document["info"]["description"]);
                // The root of an API is often no route of its own.
                found.matches.then(|| self.note("GET", candidate));
                self.found.openapi = Some(found);
                return;
            }
            let Some(place) = places.next() else { return };
            answer = self.web.get(&place).await;
        }
    }

    fn note(&mut self, request: &str, answer: &Answer) {
        let header = answer.headers.get(http::PAYMENT_HEADER).and_then(|value| value.to_str().ok());
        let has_demand = answer.status == 402
            && self.take_demand(Some(x402::of_response(header, &answer.json).unwrap_or_default()));
        let json = !answer.json.is_null() || (has_demand && self.found.has_valid_demand());
        let milliseconds = milliseconds(answer.elapsed);
        self.keep(Response { request: request.into(), status: answer.status, json, milliseconds });
    }

    fn keep(&mut self, response: Response) {
        let worth = |response| score::base_points(&Endpoint { response, ..self.found.clone() });
        if self.found.response.is_none()
            || worth(Some(response.clone())) > worth(self.found.response.clone())
        {
            self.found.response = Some(response);
        }
    }

    fn take_demand(&mut self, demand: Option<Value>) -> bool {
        let Some(demand) = demand else { return false };
        if !self.found.has_valid_demand() {
            self.found.x402 = Some(x402::examine(&demand));
        }
        self.describe(&Value::Null, &json!(x402::resource(&demand)[1]));
        true
    }

    fn describe(&mut self, name: &Value, description: &Value) {
        let words = |value: &Value| {
            value.as_str().filter(|words| !words.trim().is_empty()).map(super::read::kept)
        };
        self.about =
            (self.about.0.take().or(words(name)), self.about.1.take().or(words(description)));
    }

    fn explain(&mut self, failure: Failure) -> String {
        match &failure {
            Failure::Rejected(rejection) if rejection.status == 402 => {
                let body = document::parse_message(&rejection.body).unwrap_or_default();
                let demand = x402::of_response(Some(&rejection.demand), &body);
                self.take_demand(Some(demand.unwrap_or_default()));
                return "it asked for payment".into();
            }
            Failure::Refused { error, .. } if self.take_demand(x402::within(error)) => {
                return "it asked for payment".into();
            }
            _ => {}
        }
        text::clip(&failure.into_error("the connection ended", &self.secrets).cause, 300)
    }

    fn failed(&mut self, problem: &str) {
        self.found.refused |= problem == guard::REFUSAL;
        self.found.problem = Some(self.secrets.quote(problem));
    }
}

/// One that the user names, or else the first that is declared read-only. Neither may need an argument.
fn safe_tool<'a>(surface: &'a Surface, callable: &[String]) -> Option<&'a Tool> {
    let needs_nothing = |tool: &Tool| {
        let schema = tool.input_schema();
        let takes_none = crate::base::json_schema::Validator::new(schema)
            .map_or(schema.is_null(), |it| it.check(&json!({})).is_ok());
        takes_none && Shape::of(schema).required().is_empty()
    };
    let is_read_only = |tool: &Tool| {
        let hints = &tool.json["annotations"];
        // A hint that its own name or another hint contradicts is not trusted.
        hints["readOnlyHint"] == true
            && hints["destructiveHint"] != true
            && !crate::surface::wording::verbs::names_a_change(tool.name())
    };
    // Of two tools with one name, either may be the one that runs.
    let is_alone =
        |tool: &Tool| surface.tools.iter().filter(|other| other.name() == tool.name()).count() == 1;
    let named = surface.tools.iter().filter(|tool| callable.iter().any(|name| name == tool.name()));
    named
        .chain(surface.tools.iter().filter(|tool| is_read_only(tool)))
        .take(200)
        .find(|tool| needs_nothing(tool) && is_alone(tool))
}

fn milliseconds(elapsed: Duration) -> u64 {
    elapsed.as_millis() as u64
}
