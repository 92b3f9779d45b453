//! Server-sent events, as both HTTP transports use them.

use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt};
use serde_json::Value;
use sse_stream::{Sse, SseByteStream};

use super::connection::Failure;
use crate::base::document;

pub struct Events(BoxStream<'static, Result<Sse, sse_stream::Error>>);

impl Events {
    pub fn of_response(response: reqwest::Response, most_bytes: usize) -> Self {
        let chunks = response.bytes_stream().scan(0, move |received, chunk| {
            let chunk = chunk.ok().inspect(|chunk| *received += chunk.len());
            std::future::ready(chunk.filter(|_| *received <= most_bytes).map(Vec::from))
        });
        Self::of_chunks(chunks)
    }

    /// For a stream that was sent under the wrong content type.
    pub fn of_body(body: Vec<u8>) -> Self {
        Self::of_chunks(stream::iter([body]))
    }

    fn of_chunks(chunks: impl Stream<Item = Vec<u8>> + Send + 'static) -> Self {
        // Some servers close without the blank line that ends their last event.
        let chunks = chunks.chain(stream::iter([b"\n\n".to_vec()]));
        Self(
            SseByteStream::new(
                chunks.map(|chunk| Ok::<_, std::io::Error>(std::io::Cursor::new(chunk))),
            )
            .boxed(),
        )
    }

    pub async fn next(&mut self) -> Result<Sse, Failure> {
        self.0.next().await.and_then(Result::ok).ok_or(Failure::Closed)
    }

    /// The next event that holds JSON, with its size. Empty events and keep-alives are skipped.
    pub async fn next_message(&mut self) -> Result<(Value, usize), Failure> {
        loop {
            let data = self.next().await?.data.unwrap_or_default();
            if let Some(message) = document::parse_if_message(data.as_bytes())? {
                return Ok((message, data.len()));
            }
        }
    }
}
