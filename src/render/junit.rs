//! Checks as JUnit XML, in the dialect that Jenkins, GitLab and most others read.

use indexmap::IndexMap;
use itertools::Itertools;
use maud::html;

use crate::base::text::inert;

/// All of its text may be untrusted.
pub struct Check {
    pub suite: &'static str,
    pub class: String,
    pub name: String,
    pub result: Verdict,
    pub message: String,
    pub details: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    /// It could not be decided.
    Broken,
    Skipped,
}

pub fn document(checks: &[Check]) -> String {
    let mut suites = IndexMap::<_, Vec<_>>::new();
    checks.iter().for_each(|check| suites.entry(check.suite).or_default().push(check));
    let count =
        |checks: &[&Check], result| checks.iter().filter(|check| check.result == result).count();
    let all = Vec::from_iter(checks);
    let body = html! {
        testsuites name="tooljury" tests=(all.len()) failures=(count(&all, Verdict::Failed)) errors=(count(&all, Verdict::Broken)) {
            @for (name, checks) in &suites {
                "\n"
                testsuite name=(name) tests=(checks.len()) failures=(count(checks, Verdict::Failed))
                    errors=(count(checks, Verdict::Broken)) skipped=(count(checks, Verdict::Skipped)) {
                    @for check in checks { "\n" (case(check)) }
                }
            }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", body.0)
}

fn case(check: &Check) -> maud::Markup {
    let message = inert(&check.message);
    // A line of `[[ATTACHMENT|path]]` would have Jenkins and GitLab fetch that file.
    let details = check.details.iter().map(|line| inert(line).replace("[[", "[ [")).join("\n");
    html! {
        testcase classname=(inert(&check.class)) name=(inert(&check.name)) {
            @match check.result {
                Verdict::Passed => {}
                Verdict::Failed => failure message=(message) { (details) },
                Verdict::Broken => error message=(message) { (details) },
                Verdict::Skipped => skipped message=(message) {},
            }
        }
    }
}
