//! The replay of a game, which is also where a judge reviews it.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::MatchId;
use crate::service::{Failure, matches};
use crate::views::{MatchView, Moment, Replay};

pub fn routes(config: &mut ServiceConfig) {
    config.service(replay_game);
}

#[derive(Template)]
#[template(path = "match/replay.html")]
struct Game<'a> {
    page: &'a Page,
    m: MatchView,
    replay: Replay,
    scores: Vec<(String, String)>,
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
    let moment = page.query.optional("struck")?.map(Moment::Struck).or(page.query.optional("at")?.map(Moment::After));
    let scene = matches::scene(page.app(), page.viewer(), id).await?;
    let replay = scene.replay(number, moment.unwrap_or(Moment::Latest))?.ok_or(Failure::NotFound("recorded game"))?;
    page.show(&Game { page: &page, m: scene.view(), replay, scores: scene.score_options() })
}
