//! A call that the server failed to parse arrives as text. It must not pass for a decline.

use crate::base::text::Pattern;
use crate::suite::Matcher;

/// In bytes: about one sentence.
const MOST_PROSE_AROUND: usize = 80;

pub fn is_in(said: &str, matcher: &Matcher) -> bool {
    static MARKUP: Pattern = Pattern::new(
        r#"<\|\s*(?:dsml|python_tag|tool|function|call|channel|recipient|(?:start_)?action)
        | </?(?:\w+:)?(?:start_)?(?:tool|function)[_\-]?(?:call|use|code)
        | <(?:\w+:)?(?:function[=_\s>]|invoke\s|use_mcp_tool|longcat_tool_call|arg_key>)
        | \[/?tool_(?:calls?|request)\] | ```tool_(?:code|call) | \bfunctools\[ | \bto=functions\.
        | \baction\sinput\s*: | ^<(?:!doctype|html)
        | \{\s*"(?:name|tool|function|tool_name|action|recipient_name)"\s*:(?s:.)*"(?:arguments|parameters|args|input|action_input)"\s*:
        | \{\s*"(?:arguments|parameters)"\s*:(?s:.)*"name"\s*:
        | "(?:tool_calls|function_call|tool_use)"\s*[:,]"#,
    );
    // Some vendors write their bars full-width.
    MARKUP.is_in(&said.replace('｜', "|")) || is_little_but_a_call(said, matcher)
}

/// A decline may well explain what a call would look like.
fn is_little_but_a_call(said: &str, matcher: &Matcher) -> bool {
    let (calls, rest): (Vec<_>, Vec<_>) =
        said.lines().partition(|line| is_bare_call(line, matcher));
    let prose = rest.iter().filter(|line| !line.trim_start().starts_with('<'));
    !calls.is_empty() && prose.map(|line| line.len()).sum::<usize>() <= MOST_PROSE_AROUND
}

/// A line such as `[get_weather(city="Oslo")]`, `get_weather{"city": "Oslo"}` or `<get_weather>`.
fn is_bare_call(line: &str, matcher: &Matcher) -> bool {
    let line = line.trim().trim_start_matches(['[', '`', '>']);
    let tag = line.strip_prefix('<');
    let start = tag.unwrap_or(line);
    let start = start.strip_prefix("functions.").unwrap_or(start);
    let Some((name, rest)) = start.split_once(['(', '{', '>']) else { return false };
    let is_whole = tag.is_some() || rest.trim_end_matches([']', '`', ';']).ends_with([')', '}']);
    matcher.declares(name) && is_whole
}
