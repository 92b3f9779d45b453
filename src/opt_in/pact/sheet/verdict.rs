//! One pact's verdict, for the terminal.

use indexmap::IndexMap;

use crate::base::text::{clip, count, list};
use crate::opt_in::pact::Settlement;
use crate::opt_in::pact::ledger::Settled;
use crate::render::sheet::{Block, Mark, Section, Sheet, Tone, name, own, plain, quote};

const MOST_ROWS: usize = 20;

pub fn text(pact: Settled) -> String {
    let (verdict, is_kept) = (pact.verdict, pact.verdict.bond == Settlement::Released);
    let passed = verdict.rulings.iter().filter(|it| it.passes()).count();
    let mut failures = IndexMap::<_, usize>::new();
    for (turn, reply, ruling) in pact.exchanges().filter(|(.., it)| !it.failed.is_empty()) {
        let how = match turn.wording {
            _ if turn.is_by_second_route => ", by also_via",
            0 => "",
            _ => ", reworded",
        };
        let said = reply.output.as_ref().or(reply.error.as_ref()).map_or("", String::as_str);
        *failures.entry((&ruling.case, how, &ruling.failed, said)).or_default() += 1;
    }
    let rows = failures.iter().take(MOST_ROWS).map(|((case, how, failed, said), times)| {
        let failed = list(failed.iter().map(|it| it.name()));
        [name(case).own(how), own(times), own(failed), quote(clip(said, 60))]
    });
    let more = (failures.len() > MOST_ROWS).then(|| {
        Block::Note(own(format!("The ledger has all {}.", count(failures.len(), "failure"))))
    });
    let bond =
        pact.terms.bond.as_ref().map_or("A bond".into(), |it| format!("The bond of {}", it.amount));
    let breaches = list(verdict.breaches.iter().map(|it| it.name()));
    let fate = match is_kept {
        true => format!("{bond} would be released."),
        false => format!("{bond} would be forfeited, for {breaches}."),
    };
    let table = Block::table(["Case", "Times", "Failed", "Reply"], rows);
    plain::text(&Sheet {
        kind: "Pact",
        subject: pact.terms.name.clone(),
        mark: Some(Mark {
            grade: if is_kept { "Kept" } else { "Broken" }.into(),
            figure: format!("{passed} of {} replies pass", verdict.rulings.len()),
            caveat: pact.work.self_reported.then_some("self-reported"),
            tone: if is_kept { Tone::Good } else { Tone::Poor },
        }),
        lead: vec![own(fate)],
        sections: vec![Section::new("Failures", [table].into_iter().chain(more))],
    })
}
