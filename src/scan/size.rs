//! Refusing a scan whose report would be too large to read again.

use super::{Scan, Tasks};
use crate::base::document::MAX_VALUES;
use crate::base::{Error, Result, files};
use crate::surface::Surface;

/// What a ballot takes in a report, apart from its arguments, with some room to spare.
const VALUES_PER_BALLOT: usize = 20;
const BYTES_PER_BALLOT: usize = 800;
/// Of a call that has yet to be written.
const LIKELY_ARGUMENTS: &str = r#"{"one": "a value of some length", "two": "another"}"#;

impl Scan<'_> {
    pub(super) fn check_size(&self, surface: &Surface, tasks: &Tasks) -> Result<()> {
        let calls = match tasks {
            Tasks::Given(suite) | Tasks::Contested(suite) => {
                suite.tasks.iter().map(|task| serde_json::json!(task.expect).to_string()).collect()
            }
            _ => {
                let (each, no_calls) = self.plan.sizes(surface.tools.len());
                vec![LIKELY_ARGUMENTS.to_owned(); each * surface.tools.len() + no_calls]
            }
        };
        let size = |json: &String| [json.matches([',', '{', '[']).count(), 2 * json.len()];
        let sum = |a: [usize; 2], b: [usize; 2]| [a[0] + b[0], a[1] + b[1]];
        let listing = surface.tools.iter().map(|it| size(&it.json.to_string())).fold([0; 2], sum);
        let once = calls
            .iter()
            .map(size)
            .fold([VALUES_PER_BALLOT, BYTES_PER_BALLOT].map(|it| it * calls.len()), sum);
        let times = self.jury.judges.len() * self.repeats as usize;
        // The suite takes about as much as one judge's ballots.
        let [values, bytes] = [0, 1].map(|at| listing[at] + once[at] * (times + 1));
        if values > MAX_VALUES || bytes > files::MAX_BYTES {
            let cause = format!(
                "a report of {} ballots would be too large for `verify` to read",
                calls.len() * times
            );
            return Err(Error::input(cause).fix(
                "use fewer repeats, judges or tasks, or scan the tools in parts with --include",
            ));
        }
        Ok(())
    }
}
