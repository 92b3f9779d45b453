//! Asking every judge every task, one task a request.

use std::collections::BTreeSet;

use futures_util::future::try_join_all;

use super::integrity::Suspicion;
use super::{Ballot, Judge, JudgeRecord, Jury, JuryRecord, Questions, Supplied};
use crate::base::text::count;
use crate::base::{Console, Result};
use crate::model::{Failure, without_folder};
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
        let (tasks, requests): (Vec<_>, Vec<_>) = prompts.requests().unzip();
        let bar = console.steps(&self.id, requests.len());
        let answers = self.client.ask_all(&requests, &bar, console).await?;
        let mut answers = Vec::from_iter(itertools::izip!(tasks, requests, answers));
        answers.sort_unstable_by_key(|(task, request, _)| (*task, request.repeat));

        let suspicion =
            Suspicion::of(answers.iter().filter_map(|(.., it)| Some(&it.as_ref().ok()?.reply)));
        let (mut ballots, mut served_models) = (Vec::with_capacity(answers.len()), BTreeSet::new());
        for (task, request, mut answer) in answers {
            let task = &questions.tasks[task];
            if let Some(doubt) =
                answer.as_ref().ok().and_then(|it| suspicion.doubt(request.prepared, &it.reply))
            {
                self.client.forget(request);
                answer = Err(Failure::new(doubt));
            }
            let mut ballot = Ballot::blank(&self.id, task, request.repeat);
            if let Ok(answer) = &mut answer {
                answer.reply.calls.iter_mut().for_each(|call| prompts.restore(call, task.view));
                served_models.extend(answer.reply.served_model.take());
                record.settings.sampling = answer.reply.settings.clone();
                ballot.cached = answer.is_cached;
                if answer.reply.is_one_of_many {
                    record.supplied = Some(Supplied::InBatches);
                }
            }
            ballots.push(ballot.answer(
                &answer.map(|it| it.reply),
                record.fills_arguments,
                task,
                matcher,
            ));
        }
        record.served_models = served_models.iter().map(|model| without_folder(model)).collect();
        (record.adaptations, record.spent) = (prompts.adapted.adaptations, self.client.spending());
        Ok(ballots)
    }
}
