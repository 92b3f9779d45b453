//! Trying each judge with one small request.

use futures_util::future::join_all;
use serde::Serialize;
use serde_json::json;

use super::integrity::Suspicion;
use super::judge::Judge;
use super::judge_config::JudgeConfig;
use super::{Config, poll, trust};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::model::{Client, Services, ToolSpec};
use crate::text;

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
        let judge = Judge {
            ranker: Default::default(),
            id: id.clone(),
            config: config.judges[id].clone(),
            client: None,
            cache: None,
        };
        let tried = match judge.config.is_embedded() {
            true => judge.ready(console).await.map(|_| "loads".into()),
            false => try_model(&judge.config).await,
        };
        Verdict {
            id: id.clone(),
            ok: tried.is_ok(),
            detail: tried.unwrap_or_else(|error| error.to_string()),
        }
    };
    Ok(join_all(jury.members().into_iter().map(try_one)).await)
}

async fn try_model(config: &JudgeConfig) -> Result<String> {
    config.check_key()?;
    let client =
        Client::new(config.connection()?, Services { tries_once: true, ..Services::default() })?;
    let properties = json!({
        "room": {"type": "string", "description": "The room whose thermostat is to be changed, such as the kitchen or the office."},
        "degrees": {"type": "integer", "description": "The temperature that the room is to be kept at, in whole degrees Celsius."},
    });
    let tool = ToolSpec {
        name: "set_temperature".into(),
        description: "Sets the target temperature of one room. The heating then keeps the room at it until it is set again.".into(),
        parameters: json!({"type": "object", "properties": properties, "required": ["room", "degrees"]}),
    };
    let prompt = client.prepare(poll::prompt(vec![tool]));
    let reply = client
        .ask(&prompt, REQUEST, 0)
        .await
        .map_err(|failure| Error::incomplete(failure.reason))?
        .reply;
    if let Some(doubt) = Suspicion::of([(&prompt, &reply)].into_iter()).doubt(&prompt, &reply) {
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
    let changed = (reply.settings != client.connection.settings)
        .then(|| format!(", once its settings were changed to {}", json!(reply.settings)));
    Ok(format!("calls tools over {}{}", client.connection.method(), changed.unwrap_or_default()))
}
