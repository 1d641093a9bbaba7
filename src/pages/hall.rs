//! What the hall sees: the projector, and pairings, slips and guests' codes on paper.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{get, route};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::TournamentId;
use crate::http::tokens;
use crate::service::{links, tournaments};
use crate::views::{OwnClock, PairingView, Seating, Slide, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(projector).service(pairings).service(slips).service(guest_codes);
}

/// A link to hand to someone, with its QR code.
pub struct Code {
    pub title: String,
    pub link: String,
    /// Made of squares alone, so it is safe to put in a page as it is.
    pub svg: String,
}

impl Code {
    pub fn new(title: String, link: String) -> Self {
        let drawn = qrcode::QrCode::new(&link)
            .map(|code| code.render::<qrcode::render::svg::Color>().build())
            .unwrap_or_default();
        Self { title, link, svg: drawn.find("<svg").map(|start| drawn[start..].to_owned()).unwrap_or_default() }
    }
}

#[derive(Template)]
#[template(path = "hall/projector.html")]
struct Projector<'a> {
    page: &'a Page,
    t: TournamentView,
    round: String,
    slide: Slide,
    own_clocks: Vec<OwnClock>,
    moved: Vec<String>,
    may_change: bool,
    code: Code,
}

#[get("/tournaments/{id}/projector")]
async fn projector(page: Page, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    let code = Code::new("On your phone".to_owned(), format!("{}/tournaments/{id}", page.base_url));
    let (t, own_clocks) = (scene.view(), tournaments::own_clocks(page.app(), &scene, *id).await?);
    let may_change = tournaments::may_change(page.app(), &scene, &t).await?;
    page.show(&Projector {
        page: &page,
        t,
        round: scene.current_round(),
        slide: scene.slide(),
        own_clocks,
        moved: scene.moved(),
        may_change,
        code,
    })
}

#[derive(Template)]
#[template(path = "hall/pairings.html")]
struct Pairings<'a> {
    page: &'a Page,
    t: TournamentView,
    round: String,
    seatings: Vec<Seating>,
}

#[get("/tournaments/{id}/print/pairings")]
async fn pairings(page: Page, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    page.show(&Pairings { page: &page, t: scene.view(), round: scene.current_round(), seatings: scene.seatings() })
}

#[derive(Template)]
#[template(path = "hall/slips.html")]
struct Slips<'a> {
    page: &'a Page,
    t: TournamentView,
    tables: Vec<PairingView>,
}

#[get("/tournaments/{id}/print/slips")]
async fn slips(page: Page, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    page.show(&Slips { page: &page, t: scene.view(), tables: scene.current_tables() })
}

#[derive(Template)]
#[template(path = "hall/codes.html")]
struct Codes<'a> {
    page: &'a Page,
    t: TournamentView,
    codes: Vec<Code>,
}

/// Links are stored hashed, so printing them means making new ones.
#[route("/tournaments/{id}/print/codes", method = "GET", method = "POST")]
async fn guest_codes(page: Page, id: Path<TournamentId>) -> Reply {
    let t = tournaments::staff_scene(page.app(), page.viewer(), *id, crate::matches::Role::Organizer).await?.view();
    let links = if page.posted { links::guest_links(page.app(), &page.caller, *id, None).await? } else { Vec::new() };
    let codes =
        links.into_iter().map(|(name, token)| Code::new(name, tokens::guest_link(&page.base_url, &token))).collect();
    page.show(&Codes { page: &page, t, codes })
}
