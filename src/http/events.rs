//! Server-sent events that say only "look again", with the number of the stream's last event.

use std::convert::Infallible;
use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::http::header::{self, ContentEncoding};
use actix_web::web::Bytes;
use futures_util::stream;
use uuid::Uuid;

use crate::service::{App, Outcome, live};

/// Often enough for proxies to keep the connection, and for a closed one to be noticed.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

/// The caller must already have checked that the viewer may know of the stream.
pub async fn follow(app: &App, id: Uuid) -> Outcome<HttpResponse> {
    let mut head = live::watch(app, id).await?;
    head.mark_changed();
    let messages = stream::unfold(head, async |mut head| {
        let message = match tokio::time::timeout(KEEP_ALIVE, head.changed()).await {
            Ok(changed) => {
                changed.ok().map(|()| format!("retry: 2000\nid: {0}\ndata: {0}\n\n", *head.borrow_and_update()))?
            }
            Err(_) => ":\n\n".to_owned(),
        };
        Some((Ok::<_, Infallible>(Bytes::from(message)), head))
    });
    // A compressor would hold the messages back.
    let mut response = HttpResponse::Ok();
    response
        .content_type("text/event-stream")
        .insert_header(ContentEncoding::Identity)
        .insert_header((header::CACHE_CONTROL, "no-store"));
    Ok(response.insert_header(("X-Accel-Buffering", "no")).streaming(messages))
}
