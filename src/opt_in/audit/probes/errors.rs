//! P4: it fails in a way that can be acted on.

use super::*;
use crate::transport::process::Ending;

pub const PROBES: &[Probe] = &[by_running(
    "p4-bad-args",
    &[
        ("p4-must-exit-code-mapping", "Refuses an unknown flag"),
        ("p2-must-exit-codes", "Bad usage exits with 2"),
        ("p4-must-actionable-errors", "The refusal says what to do"),
    ],
    refuses,
)];

fn refuses(seen: &Observation) -> Judged {
    static REMEDY: Pattern = Pattern::new(
        r"\b(?:try|use|run|see|expected|usage:|available|tip:|hint:|help:|fix:)\s | did\syou\smean | similar | for\smore | --help",
    );
    let run = &seen.unknown_flag;
    let Ending::Exited(code @ (..=-1 | 1..)) = run.ending else {
        return Err(Finding::of(Status::Fail, format!("given an unknown flag, it {}", run.ending)));
    };
    let fault = if run.stderr.trim().is_empty() {
        "nothing is said on standard error"
    } else {
        "the message gives no next step"
    };
    Ok(vec![
        Finding::PASS,
        Finding::unless(code == 2, Status::Warn, format!("an unknown flag exits with {code}")),
        Finding::unless(REMEDY.is_in(&run.stderr), Status::Fail, fault),
    ])
}
