//! Trying each judge with one small request.

use futures_util::future::join_all;
use serde::Serialize;
use serde_json::json;

use super::integrity::Suspicion;
use super::{Config, questions, trust};
use crate::base::{About, Console, Error, Result, text};
use crate::model::{Client, Message, ModelConfig, Request, RunOptions, Services, ToolSpec};

const REQUEST: &str = "Set the temperature in the office to 21 degrees.";

#[derive(Serialize)]
pub struct Verdict {
    pub id: String,
    pub ok: bool,
    /// What is wrong or, for a judge that works, what is worth knowing.
    pub detail: String,
}

pub async fn check(config: &Config, jury: Option<&str>, console: &Console) -> Result<Vec<Verdict>> {
    let (_, jury) = config.jury(jury)?;
    trust::confirm(config, &config.language_models(jury), console).await?;
    let try_one = async |id: &String| {
        let tried = try_model(id, &config.judges[id], console).await;
        Verdict {
            id: id.clone(),
            ok: tried.is_ok(),
            detail: tried.unwrap_or_else(|error| error.to_string()),
        }
    };
    Ok(join_all(jury.members().into_iter().map(try_one)).await)
}

async fn try_model(id: &str, config: &ModelConfig, console: &Console) -> Result<String> {
    config.check_key()?;
    let services = Services {
        tries_once: true,
        console: console.clone(),
        options: RunOptions { skips_cache: true, ..RunOptions::default() },
        ..Services::default()
    };
    let client = Client::new(config.open(&services)?, services);
    client.load(console).await.about(format!("judge `{id}`"))?;
    if !client.profile().is_language_model() {
        return Ok("loads".into());
    }
    let properties = json!({
        "room": {"type": "string", "description": "The room whose thermostat is to be changed, such as the kitchen or the office."},
        "degrees": {"type": "integer", "description": "The temperature that the room is to be kept at, in whole degrees Celsius."},
    });
    let tool = ToolSpec {
        name: "set_temperature".into(),
        description: "Sets the target temperature of one room. The heating then keeps the room at it until it is set again.".into(),
        parameters: json!({"type": "object", "properties": properties, "required": ["room", "degrees"]}),
    };
    let prompt = client.prepare(questions::prompt(vec![tool]));
    let reply = client
        .ask(Request { prepared: &prompt, messages: &[Message::user(REQUEST)], repeat: 0 })
        .await
        .map_err(|failure| Error::incomplete(failure.reason))?
        .reply;
    if let Some(doubt) = Suspicion::of([&reply].into_iter()).doubt(&prompt, &reply) {
        return Err(Error::incomplete(doubt));
    }
    if !reply
        .calls
        .first()
        .is_some_and(|call| call.name == "set_temperature" && call.parsed_arguments().is_some())
    {
        let cause =
            format!("it answers, but did not call the tool: \"{}\"", text::clip(&reply.text, 120));
        return Err(Error::incomplete(cause)
            .fix("use a model that can call tools, or change its `tool_calling`"));
    }
    let changed = (reply.settings != client.profile().settings)
        .then(|| format!(", once its settings were changed to {}", json!(reply.settings)));
    Ok(format!("calls tools over {}{}", client.profile().protocol, changed.unwrap_or_default()))
}
