//! Asking a checker about many items, several in each request.

use futures_util::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::base::{Error, Result, document, text};
use crate::jury::Judge;
use crate::model::{Failure, Message, Prepared, Request, awaited};

/// About what one item takes in the reply, with room to spare.
const TOKENS_PER_ITEM: usize = 200;
const MOST_ITEMS: usize = 20;

impl Judge {
    pub(super) fn batch_size(&self) -> usize {
        self.client.profile().items_per_reply(TOKENS_PER_ITEM, MOST_ITEMS)
    }

    /// The reply to each item. Those that get none are asked once more, in batches of half the size.
    pub(super) async fn ask_in_batches(
        &self,
        prompt: &Prepared,
        items: &[Value],
    ) -> Result<Vec<Option<Value>>> {
        let mut replies = vec![None; items.len()];
        for (attempt, size) in (0..).zip([self.batch_size(), self.batch_size().div_ceil(2)]) {
            let open = replies.iter().positions(Option::is_none).collect_vec();
            let size = open.len().div_ceil(open.len().div_ceil(size).max(1)).max(1);
            let ask = |batch| self.ask_batch(prompt, items, batch, attempt);
            let answered = stream::iter(open.chunks(size)).map(ask).buffered(self.client.width());
            let answered: Vec<_> = answered.try_collect().await?;
            let answered: Vec<_> =
                answered.into_iter().collect::<Option<_>>().ok_or_else(awaited)?;
            for (item, reply) in answered.into_iter().flatten() {
                replies[item].get_or_insert(reply);
            }
        }
        Ok(replies)
    }

    /// `None` for a reply that is still to be supplied.
    async fn ask_batch(
        &self,
        prepared: &Prepared,
        items: &[Value],
        batch: &[usize],
        repeat: u32,
    ) -> Result<Option<Vec<(usize, Value)>>> {
        let numbered = batch.iter().zip(1..).map(|(item, number)| {
            let fields = document::fields(&items[*item]).map(|(key, it)| (&**key, it.clone()));
            Value::from_iter([("n", json!(number))].into_iter().chain(fields))
        });
        let messages = &[Message::user(&Value::from_iter(numbered).to_string())];
        let reply = match self.client.ask(Request { prepared, messages, repeat }).await {
            Ok(answer) => answer.reply,
            Err(failure) if failure.is_awaited => return Ok(None),
            Err(failure) if failure.is_about_the_request => return Ok(Some(Vec::new())),
            Err(Failure { reason, .. }) => {
                let cause =
                    format!("the checker `{}` gave no answer: {reason}", text::clip(&self.id, 80));
                return Err(Error::incomplete(cause).fix(
                    "run this again to go on from the cache, or name other `checkers` for the jury",
                ));
            }
        };
        let placed = |record: Value| {
            let number: usize = document::as_text(&record["n"]).parse().ok()?;
            Some((*batch.get(number.checked_sub(1)?)?, record))
        };
        let records = document::records_in_reply(reply.visible_text().unwrap_or_default(), "n");
        Ok(Some(records.filter_map(placed).collect()))
    }
}
