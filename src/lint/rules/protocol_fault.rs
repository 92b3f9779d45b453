use super::prelude::*;
use crate::surface::FaultKind;

pub static RULE: Rule = Rule {
    id: "protocol-fault",
    confidence: Confidence::High,
    finds: "a live server that logs to standard output or ends its pages wrongly",
    why: "tooljury works around it. Other clients may lose the connection, or some of the tools.",
    fix: "Follow the MCP specification here: log to standard error, and leave `nextCursor` out \
        of the last page.",
    check: Check::Source(FaultKind::Protocol),
    ..Rule::USUAL
};
