//! Asking every judge every task, each in a conversation of its own.

use std::collections::BTreeSet;

use futures_util::future::try_join_all;

use super::conversation::Conversation;
use super::integrity::Suspicion;
use super::{Ballot, Judge, JudgeRecord, Jury, JuryRecord, Questions, Supplied};
use crate::base::text::count;
use crate::base::{Console, Result};
use crate::model::{Answers, Failure, without_folder};
use crate::suite::Matcher;

impl Jury {
    /// The judges work side by side, so a slow one holds up no other.
    pub async fn poll(
        &self,
        questions: &Questions<'_>,
        matcher: &Matcher<'_>,
        console: &Console,
    ) -> Result<(JuryRecord, Vec<Ballot>)> {
        let mut record = self.record(questions.repeats, console).await?;
        let (judges, tasks) =
            (count(self.judges.len(), "judge"), count(questions.tasks.len(), "task"));
        console.note(format!("Asking {judges} {tasks} each"));
        let polls = self.judges.iter().zip(&mut record.judges);
        let polls = polls.map(|(judge, record)| judge.poll(questions, matcher, record, console));
        let ballots = try_join_all(polls).await?;
        if record.window.is_some() {
            (record.seed, record.layouts) = (Some(questions.seed.to_string()), questions.layouts());
        }
        record.spent = self.spending();
        Ok((record, ballots.into_iter().flatten().collect()))
    }
}

impl Judge {
    /// Adds what the run observed to `record`.
    async fn poll(
        &self,
        questions: &Questions<'_>,
        matcher: &Matcher<'_>,
        record: &mut JudgeRecord,
        console: &Console,
    ) -> Result<Vec<Ballot>> {
        let prompts = questions.prompts(&self.client);
        let start = |first| Conversation::new(&self.id, first, &prompts, matcher);
        let mut open = Vec::from_iter(prompts.requests().map(start));
        let (mut ended, mut served_models) = (Vec::with_capacity(open.len()), BTreeSet::new());
        // Turn by turn, so that a batch API gets all the requests of a turn at once.
        while !open.is_empty() {
            let mut answers = self.answers(&open, console).await?;
            for reply in answers.iter_mut().flatten().map(|answer| &mut answer.reply) {
                served_models.extend(reply.served_model.take());
                record.settings.sampling = reply.settings.clone();
                if reply.is_one_of_many {
                    record.supplied = Some(Supplied::InBatches);
                }
            }
            for (mut it, answer) in std::mem::take(&mut open).into_iter().zip(answers) {
                match it.take(answer, &self.client) {
                    true => open.push(it),
                    false => ended.push((it.position, it.ballot)),
                }
            }
        }
        ended.sort_unstable_by_key(|(task, ballot)| (*task, ballot.repeat));
        record.served_models = served_models.iter().map(|model| without_folder(model)).collect();
        record.adaptations.clone_from(&prompts.adapted.adaptations);
        record.spent = self.client.spending();
        Ok(ended.into_iter().map(|(_, ballot)| ballot).collect())
    }

    /// The next reply in each conversation, unless it shows that the server did not read the request.
    async fn answers(&self, open: &[Conversation<'_>], console: &Console) -> Result<Answers> {
        let requests = Vec::from_iter(open.iter().map(Conversation::request));
        let bar = console.steps(&self.id, requests.len());
        let mut answers = self.client.ask_all(&requests, &bar, console).await?;
        let suspicion = Suspicion::of(answers.iter().flatten().map(|it| &it.reply));
        for (request, answer) in requests.into_iter().zip(&mut answers) {
            let reply = answer.as_ref().ok().map(|it| &it.reply);
            if let Some(doubt) = reply.and_then(|reply| suspicion.doubt(request.prepared, reply)) {
                self.client.forget(request);
                *answer = Err(Failure::new(doubt));
            }
        }
        Ok(answers)
    }
}
