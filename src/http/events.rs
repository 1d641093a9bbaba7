//! Server-sent events: notices that say only "look again", and the events of a record themselves.

use std::convert::Infallible;
use std::time::Duration;

use actix_web::http::header::{self, ContentEncoding};
use actix_web::web::{Bytes, Data};
use actix_web::{HttpRequest, HttpResponse};
use futures_util::{Stream, StreamExt, stream};
use tokio::sync::watch::Receiver;
use uuid::Uuid;

use super::Site;
use crate::common::{EventNumber, Viewer};
use crate::service::export::{self, Record};
use crate::service::limits::{Place, Visitor};
use crate::service::live::{self, Watcher};
use crate::service::{App, Failure, Outcome};

/// Often enough for proxies to keep the connection, and for a closed one to be noticed.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// A client then connects again, which is when a token that has been revoked stops working.
const LONGEST: Duration = Duration::from_secs(10 * 60);

/// The caller must already have checked that the viewer may know of the stream. Those who are `eager` skip any queue.
pub async fn follow(app: &App, visitor: Visitor, id: Uuid, eager: bool) -> Outcome<HttpResponse> {
    let (place, mut watcher) = (app.limits.open_stream(visitor)?, live::watch(app, id).await?);
    let notice = |watcher: &mut Watcher| format!("id: {0}\ndata: {0}\n\n", *watcher.head.borrow_and_update());
    let first = notice(&mut watcher);
    let later = stream::unfold(watcher, move |mut watcher| async move {
        if !moves(&mut watcher.head).await? {
            return Some((":\n\n".into(), watcher));
        }
        if !eager {
            watcher.take_turn().await;
        }
        Some((notice(&mut watcher), watcher))
    });
    Ok(respond(place, stream::iter([first]).chain(later)))
}

/// Every event after `Last-Event-ID`, or else after `after`, in order and with no gap.
pub async fn feed(
    request: &HttpRequest,
    visitor: Visitor,
    viewer: &Viewer,
    record: Record,
    after: EventNumber,
) -> Outcome<HttpResponse> {
    let resumed =
        request.headers().get("Last-Event-ID").map(|id| id.to_str().ok().and_then(|id| id.trim().parse().ok()));
    let after =
        resumed.unwrap_or(Some(after)).ok_or_else(|| Failure::invalid("Last-Event-ID is an event's number."))?;
    let site = Site::of(request)?;
    export::events_after(&site.app, viewer, record, EventNumber::MAX).await?;
    let (place, head) = (site.app.limits.open_stream(visitor)?, live::watch(&site.app, record.id()).await?.head);
    let reader = Reader { site, viewer: viewer.clone(), record, after, head };
    Ok(respond(place, stream::unfold(reader, async |mut reader| Some((reader.next().await?, reader)))))
}

struct Reader {
    site: Data<Site>,
    viewer: Viewer,
    record: Record,
    after: EventNumber,
    head: Receiver<EventNumber>,
}

impl Reader {
    /// `None` ends the stream, as when the viewer may no longer see it.
    async fn next(&mut self) -> Option<String> {
        while *self.head.borrow_and_update() <= self.after {
            if !moves(&mut self.head).await? {
                return Some(":\n\n".into());
            }
        }
        let events = export::events_after(&self.site.app, &self.viewer, self.record, self.after).await.ok()?;
        self.after = events.last()?.0;
        Some(events.iter().map(|(number, line)| format!("id: {number}\ndata: {line}\n\n")).collect())
    }
}

/// Waits for news. False if it is time to keep the connection alive, and `None` if the server is stopping.
async fn moves(head: &mut Receiver<EventNumber>) -> Option<bool> {
    tokio::time::timeout(KEEP_ALIVE, head.changed()).await.map_or(Some(false), |changed| changed.ok().map(|()| true))
}

fn respond(place: Place, messages: impl Stream<Item = String> + 'static) -> HttpResponse {
    let messages = stream::iter(["retry: 2000\n".to_owned()]).chain(messages).take_until(tokio::time::sleep(LONGEST));
    // A compressor would hold the messages back.
    let mut response = HttpResponse::Ok();
    response
        .content_type("text/event-stream")
        .insert_header(ContentEncoding::Identity)
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .insert_header(("X-Accel-Buffering", "no"));
    response.streaming(messages.map(move |message| {
        let _kept_with_the_stream = &place;
        Ok::<_, Infallible>(Bytes::from(message))
    }))
}
