//! Whether the checkers' replies belong to this surface, and hold only guesses that it allows.

use super::Mismatch;
use crate::report::Stored;
use crate::suite::Matcher;

pub fn mismatches(stored: &Stored) -> Vec<Mismatch> {
    let Some(check) = &stored.report.suite.check else { return Vec::new() };
    let hashes = [
        ("hash", &check.hash, check.own_hash()),
        ("surface_hash", &check.surface_hash, stored.report.surface.hash.clone()),
    ];
    let hashes = hashes.into_iter().filter(|(_, stated, own)| *stated != own);
    let mut found =
        Vec::from_iter(hashes.map(|(field, stated, own)| {
            Mismatch::new(format!("/suite/check/{field}"), stated, own)
        }));
    let matcher = Matcher::new(&stored.surface, stored.evidence().rubric.matching);
    for (index, task) in check.tasks.iter().enumerate() {
        for (position, opinion) in task.opinions.iter().enumerate() {
            for guess in &opinion.guesses {
                let vetted = guess.clone().vetted(&opinion.call, &matcher);
                let vetted = vetted.filter(|it| !it.is_only_a_doubt()).map(|it| it.readings);
                if vetted.as_ref() != Some(&guess.readings) {
                    let at = format!("/suite/check/tasks/{index}/opinions/{position}/guesses");
                    found.push(Mismatch::new(at, &guess.readings, vetted));
                }
            }
        }
    }
    found
}
