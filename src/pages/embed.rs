//! Pages for another site's frame or a stream's overlay. They show what a stranger sees, whoever is signed in.

use actix_web::http::header;
use actix_web::web::{Path, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse, get};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::{MatchId, TournamentId, Viewer};
use crate::http::EMBED_POLICY;
use crate::service::{Failure, Outcome, matches, tournaments};
use crate::views::{BracketView, Chart, MatchView, Moment, Replay, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(framed_replay).service(framed_bracket).service(overlay);
}

fn as_stranger(request: &HttpRequest) -> Outcome<Page> {
    let page = Page::visit_as(request, Viewer::default())?;
    page.site.admit(request, None).map(|_| page)
}

fn framed(template: &impl Template) -> Reply {
    let html = template.render().map_err(anyhow::Error::from)?;
    let mut response = HttpResponse::Ok();
    Ok(response
        .insert_header((header::CONTENT_SECURITY_POLICY, EMBED_POLICY))
        .content_type("text/html; charset=utf-8")
        .body(html))
}

#[derive(Template)]
#[template(path = "embed/replay.html")]
struct Game<'a> {
    page: &'a Page,
    m: MatchView,
    replay: Replay,
    chart: Chart,
    link: &'static str,
}

#[get("/embed/matches/{id}/games/{n}")]
async fn framed_replay(request: HttpRequest, path: Path<(MatchId, usize)>) -> Reply {
    let page = as_stranger(&request)?;
    let scene = matches::scene(page.app(), page.viewer(), path.0).await?;
    let moment = Moment::After(page.query.optional("at")?.unwrap_or(0));
    let replay = scene.replay(path.1, moment)?.ok_or(Failure::NotFound("recorded game"))?;
    let chart = scene.chart(&replay.scores, Some(replay.state.at), "?at=");
    framed(&Game { page: &page, m: scene.view(), replay, chart, link: "?" })
}

#[derive(Template)]
#[template(path = "embed/bracket.html")]
struct Bracket {
    t: TournamentView,
    bracket: Option<BracketView>,
}

#[get("/embed/tournaments/{id}/bracket")]
async fn framed_bracket(request: HttpRequest, id: Path<TournamentId>) -> Reply {
    let page = as_stranger(&request)?;
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    framed(&Bracket { t: scene.view(), bracket: scene.bracket(page.query.optional("round")?) })
}

#[derive(Template)]
#[template(path = "embed/overlay.html")]
struct Overlay {
    m: MatchView,
    scores: Vec<i32>,
}

#[get("/embed/matches/{id}/overlay")]
async fn overlay(request: HttpRequest, id: Path<MatchId>) -> Reply {
    let page = as_stranger(&request)?;
    let scene = matches::scene(page.app(), page.viewer(), *id).await?;
    framed(&Overlay { m: scene.view(), scores: scene.live_scores() })
}
