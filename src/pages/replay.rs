//! The replay of a game, which is also where a judge reviews it.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::MatchId;
use crate::service::{Failure, looks, matches};
use crate::views::{Chart, MatchView, Moment, Replay};

pub fn routes(config: &mut ServiceConfig) {
    config.service(replay_game);
}

#[derive(Template)]
#[template(path = "match/replay.html")]
struct Game<'a> {
    page: &'a Page,
    m: MatchView,
    replay: Replay,
    chart: Chart,
    scores: Vec<(String, String)>,
    /// The start of a link to another step, which keeps a judge's look open.
    link: &'static str,
}

#[route("/matches/{id}/games/{n}", method = "GET", method = "POST")]
async fn replay_game(mut page: Page, path: Path<(MatchId, usize)>) -> Reply {
    let (id, number) = *path;
    if page.posted {
        let outcome = super::matches::enter(&page, id).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(said));
        }
    }
    let moment = page.query.optional("step")?.map(Moment::Step).or(page.query.optional("at")?.map(Moment::After));
    let (app, viewer, looking) = (page.app(), page.viewer(), page.query.has("hidden"));
    let scene = if looking { looks::at_match(app, viewer, id).await? } else { matches::scene(app, viewer, id).await? };
    let replay = scene.replay(number, moment.unwrap_or(Moment::Latest))?.ok_or(Failure::NotFound("recorded game"))?;
    let link = if looking { "?hidden=on&" } else { "?" };
    let chart = scene.chart(&replay.scores, Some(replay.state.at), &format!("{link}at="));
    page.show(&Game { page: &page, m: scene.view(), replay, chart, scores: scene.score_options(), link })
}
