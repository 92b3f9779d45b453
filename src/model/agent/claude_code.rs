//! Claude Code.

use serde_json::Value;

use super::{Invocation, Preset, Question, Refusal, last_of, usage};
use crate::base::document::items;
use crate::model::{Ending, Reply};

pub static PRESET: Preset = Preset {
    provider: "claude-code",
    program: "claude",
    usual_model: "claude-sonnet-5-6",
    check: || Ok(()),
    invocation,
    read,
};

const ARGUMENTS: &str = "--print --output-format stream-json --verbose --safe-mode --strict-mcp-config \
    --disable-slash-commands --permission-mode dontAsk --no-session-persistence --max-turns 1";
/// Either of the first two keeps it from reading the file that an `@` names.
const VARIABLES: &str = "CLAUDE_CODE_DISABLE_ATTACHMENTS=1 CLAUDE_CODE_DISABLE_FILE_MENTIONS=1 \
    CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO=1 CLAUDE_CODE_NO_MODEL_FALLBACK=1 \
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 CLAUDE_CODE_MAX_RETRIES=1";

fn invocation(question: &Question) -> std::io::Result<Invocation> {
    let mut invocation = Invocation::of(ARGUMENTS, VARIABLES);
    let (system, model) =
        (question.save("system.txt", &question.system)?, format!("--model={}", question.model));
    let more = ["--tools", "", "--setting-sources", "", "--system-prompt-file", &system, &model];
    invocation.arguments.extend(more.map(Into::into));
    // It takes a leading slash for one of its own commands, even when those are off.
    let is_like_a_command = question.message.trim_start().starts_with(['/', '!']);
    invocation.input =
        [if is_like_a_command { "Message:\n" } else { "" }, question.message].concat();
    Ok(invocation)
}

fn read(events: &[Value]) -> Result<Reply, Refusal> {
    let (result, limit) =
        (last_of(events, "result"), &last_of(events, "rate_limit_event")["rate_limit_info"]);
    if events.iter().any(|event| event["subtype"] == "init" && items(&event["tools"]).len() > 0) {
        let said = "this version offers the model tools of its own, so it is not used".into();
        return Err(Refusal { said, ..Refusal::default() });
    }
    let (said, tokens) = (result["result"].as_str(), &result["usage"]);
    let ending = match said {
        // The model called a tool that it did not have.
        _ if result["subtype"] == "error_max_turns" => Ending::BadCall,
        Some(_) if result["is_error"] != true => Ending::Finished,
        _ => {
            let end = limit["resetsAt"].as_i64().filter(|_| limit["status"] == "rejected");
            let until = end
                .and_then(|end| jiff::Timestamp::from_second(end).ok())
                .map(|end| end.to_string());
            return Err(Refusal {
                said: said.unwrap_or_default().into(),
                status: result["api_error_status"].as_u64(),
                until,
            });
        }
    };
    let input = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    Ok(Reply {
        text: said.unwrap_or_default().into(),
        ending,
        usage: usage(input.map(|part| &tokens[part]), &tokens["output_tokens"]),
        served_model: last_of(events, "assistant")["message"]["model"].as_str().map(Into::into),
        ..Reply::default()
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn only_a_limit_that_was_reached_has_an_end() {
        let until = |status| {
            let limit = json!({"status": status, "resetsAt": 1_800_000_000});
            let events = [
                json!({"type": "rate_limit_event", "rate_limit_info": limit}),
                json!({"type": "result", "is_error": true, "api_error_status": 429}),
            ];
            super::read(&events).err().unwrap().until
        };
        assert_eq!(until("rejected").as_deref(), Some("2027-01-15T08:00:00Z"));
        assert_eq!(until("allowed"), None);
    }
}
