//! Layer 3: what others have done with the agent.

use super::{Layer, Signal, steps};
use crate::base::text::count;
use crate::opt_in::probe::Community;

pub fn signals(community: Option<&Community>) -> Vec<Signal> {
    let it = community.cloned().unwrap_or_default();
    let origin =
        if it.from_registry { "in the reputation registry" } else { "by the user's own file" };
    let signal = |id, fix| Signal::new(Layer::Community, id, 5, fix);
    let counted = |signal: Signal, value: Option<u64>, noun, ladder: [u64; 5]| match value {
        Some(value) => signal
            .earning(steps(value, &ladder), format!("{}, {origin}", count(value as usize, noun))),
        None => signal,
    };
    let quality = signal("feedback-quality", "Earn high ratings from five or more reviewers");
    let quality = match it.feedback_mean.zip(it.reviewers) {
        // One account can rate itself as it likes, so it can earn one point at most.
        Some((mean, reviewers)) => {
            let points = steps(mean as u64, &[20, 40, 60, 80, 90]).min(reviewers.min(5) as u32);
            let reviewers = count(reviewers as usize, "reviewer");
            quality.earning(points, format!("a mean of {mean} from {reviewers}, {origin}"))
        }
        None => quality,
    };
    let chats = signal("chat-sessions", "Be used in more chats");
    let feedback = signal("feedback", "Collect more feedback");
    vec![
        counted(signal("stars", "Earn more stars"), it.stars, "star", [1, 3, 10, 30, 100]),
        counted(chats, it.chat_sessions, "chat", [1, 10, 50, 200, 1000]),
        counted(feedback, it.feedback_count, "review", [1, 3, 10, 30, 100]),
        quality,
        counted(signal("age", "Stay registered"), it.age_days, "day", [7, 30, 90, 180, 365]),
    ]
}
