//! An agent behind an MCP tool. Each case has a session of its own, and only the call is timed.

use std::time::Duration;

use itertools::Itertools;
use serde_json::{Map, Value};

use super::route::Server;
use super::{Opening, milliseconds};
use crate::base::{Error, Result, Secrets, document, text};
use crate::opt_in::pact::Terms;
use crate::opt_in::pact::reply::Reply;
use crate::surface::mcp::{self, Choose, Visit};
use crate::transport::mcp::Failure;
use crate::transport::process::Launch;
use crate::transport::remote::Remote;

const CLOSED: &str = "the server closed the connection";

pub struct Tool {
    link: Link,
    name: String,
    named_argument: Option<String>,
    only_required: Option<String>,
}

enum Link {
    Http(Remote),
    Stdio(Launch, Vec<String>, Duration),
}

impl Link {
    async fn visit(&self, secrets: &mut Secrets, choose: Choose<'_>) -> Result<Visit> {
        match self {
            Self::Http(remote) => mcp::visit_http(remote, secrets, choose)
                .await
                .map_err(|it| it.into_error(CLOSED, secrets)),
            Self::Stdio(launch, withheld, timeout) => {
                mcp::visit_stdio(launch, withheld, *timeout, secrets, choose).await
            }
        }
    }
}

impl Tool {
    pub(super) async fn open(
        server: &Server,
        terms: &Terms,
        opening: &mut Opening<'_>,
    ) -> Result<Self> {
        let link = match server {
            Server::Url(url) => {
                Link::Http(opening.expand(url).and_then(|url| opening.remote(&url))?)
            }
            Server::Command(_) => {
                Link::Stdio(opening.launch()?, opening.variables.withheld().into(), opening.timeout)
            }
        };
        let mut surface = link.visit(opening.secrets, &|_| None).await?.surface;
        let name = opening.route.tool.clone().unwrap_or_default();
        let hint = text::suggest(&name, surface.tools.iter().map(|it| it.name()));
        surface.tools.retain(|it| it.name() == name);
        let unknown = || Error::input(format!("the server has no tool `{name}`")).fix(hint);
        let declared = surface.tools.first().ok_or_else(unknown)?;
        let required = document::items(&declared.input_schema()["required"]);
        let only_required = required.filter_map(Value::as_str).exactly_one().ok().map(Into::into);
        let tool =
            Self { link, name, named_argument: opening.route.argument.clone(), only_required };
        if terms.turns().iter().any(|it| tool.arguments(&it.input).is_none()) {
            let cause = format!("it is not clear which parameter of `{}` takes a case", tool.name);
            let fix = "name it as `argument`, or write each input as the tool's arguments";
            return Err(Error::input(cause).fix(fix));
        }
        opening.declared.get_or_insert(surface);
        Ok(tool)
    }

    fn arguments(&self, input: &str) -> Option<Map<String, Value>> {
        let alone = |name: &String| Map::from_iter([(name.clone(), input.into())]);
        let whole = || document::parse_message(input.as_bytes()).ok()?.as_object().cloned();
        let named = self.named_argument.as_ref().map(alone);
        named.or_else(whole).or(self.only_required.as_ref().map(alone))
    }

    pub async fn ask(&self, input: &str, secrets: &mut Secrets) -> Result<Reply, String> {
        let visit =
            self.link.visit(secrets, &|_| Some((self.name.clone(), self.arguments(input)?))).await;
        let call = visit.map_err(|error| error.cause)?.call.ok_or("the tool was not called")?;
        let reply = match call.result {
            Ok(result) => reply(&result),
            Err(Failure::Closed) => Reply::failed(CLOSED),
            Err(failure) => Reply::failed(failure.into_error(CLOSED, secrets).cause),
        };
        Ok(Reply { latency_ms: Some(milliseconds(call.elapsed)), ..reply })
    }
}

fn reply(result: &Value) -> Reply {
    let mut texts = document::items(&result["content"]).filter_map(|it| it["text"].as_str());
    let said = match (texts.join("\n"), result.get("structuredContent")) {
        (said, Some(structured)) if said.is_empty() => structured.to_string(),
        (said, _) => said,
    };
    match result["isError"] == true {
        true => Reply::failed(format!("the tool reported an error: {said}")),
        false => Reply::new(&said, &[&result["_meta"], &result["structuredContent"]]),
    }
}
