//! A task for each socket on another server whose match runs here. It does what that socket's own
//! task would, so a match that is slow to listen holds up no other.

use std::sync::Arc;

use tokio::sync::mpsc;
use turnpike_protocol::MatchId;

use super::{
    Term,
    letters::{self, Errand, Letter},
};
use crate::{
    app::App,
    hub::{Sink, Visit},
    limits::FORWARDED_MESSAGES_MAX,
    outbox::Outgoing,
    room::{Arrival, LinkId},
    store::servers::ServerId,
};

pub(super) fn admit(
    app: &Arc<App>,
    term: &Arc<Term>,
    (from, link): (ServerId, LinkId),
    id: MatchId,
    arrival: Arrival,
) -> mpsc::Sender<Box<Errand>> {
    // With room for an inquiry, and for leaving.
    let (sender, mut errands) = mpsc::channel::<Box<Errand>>(FORWARDED_MESSAGES_MAX + 2);
    let (app, term, visit) = (app.clone(), term.clone(), Visit::new(app, id));
    tokio::spawn(async move {
        visit.arrive(arrival, Sink::Elsewhere(from, link)).await;
        loop {
            let errand = tokio::select! {
                errand = errands.recv() => errand,
                () = visit.ended() => break,
            };
            match errand.map(|errand| *errand) {
                Some(Errand::Said(id, said)) => visit.say(id, said).await,
                Some(Errand::Asked(inquiry)) => match Box::pin(visit.ask(&app, inquiry)).await {
                    Ok(Outgoing::Frames(frames)) => {
                        term.send_bytes(
                            from,
                            &letters::join(&Letter::Reply(link, None), [&*frames]),
                        );
                    }
                    other => term.send(from, &Letter::Reply(link, other.err())),
                },
                Some(Errand::Left) => return visit.leave().await,
                None => break visit.strand().await,
            }
        }
        // A server that is stopping cuts them all at once, when its matches are free.
        if !app.stopping.is_cancelled() {
            term.send(from, &Letter::Cut(link));
        }
    });
    sender
}
