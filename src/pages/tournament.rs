//! A tournament's public pages: its front, rounds, standings and bracket.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{get, route};
use askama::Template;

use super::page::{Page, Reply, rendered, unknown_deed};
use crate::common::{MatchId, PersonId, TournamentId};
use crate::service::{Failure, Outcome, Receipt, entries, matches, penalties, receipts, series, tournaments};
use crate::tournament::{Command, EntryChange};
use crate::views::{
    BracketView, EntryView, FieldView, OwnTable, PairingView, PlaceView, RoundView, SeriesSummary, StageView,
    StandingRow, StandingsView, TournamentScene, TournamentView,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(front)
        .service(one_round)
        .service(all_standings)
        .service(tiebreak_working)
        .service(whole_bracket)
        .service(open_lists);
}

#[derive(Template)]
#[template(path = "tournament/front.html")]
struct Front<'a> {
    page: &'a Page,
    t: TournamentView,
    bracket: Option<BracketView>,
    is_large: bool,
    seasons: Vec<SeriesSummary>,
    tables: Vec<PairingView>,
    own_tables: Vec<PairingView>,
    own_table: Option<OwnTable>,
    own_notice: Option<(String, MatchId)>,
    /// How the appeal against the viewer's disqualification stands.
    own_appeal: Option<&'static str>,
    /// And whether it is shared.
    own_place: Option<(u32, bool)>,
    places: Vec<PlaceView>,
    disqualified: Vec<String>,
    ruled: Vec<PairingView>,
    ruled_count: usize,
    may_change: bool,
}

#[route("/tournaments/{id}", method = "GET", method = "POST")]
async fn front(mut page: Page, id: Path<TournamentId>) -> Reply {
    if page.posted {
        let outcome = take_part(&page, *id).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(said));
        }
    }
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    // A whole hall loads this page at once, so in a large event it leaves the field to the other tabs.
    let (mut t, is_large) = (scene.view(), scene.is_large());
    let bracket = if is_large { None } else { scene.bracket(None) };
    let own_table = matches::own_table(page.app(), t.you.pairing.as_ref()).await?;
    t.ends_at = own_table.as_ref().and_then(|table| table.ends_at).or(t.ends_at);
    let finished = t.has_finished();
    let tables = if finished || is_large || bracket.is_some() { Vec::new() } else { scene.current_tables() };
    // In case the match's own page is not opened again.
    if let Some((last, head, label)) = scene.own_last_record() {
        let receipt = receipts::for_event(page.app(), last.0, head).await.ok();
        page.keep = receipt.map(|receipt| (receipt, label));
    }
    let seasons = series::list(page.app(), Some(*id), None).await?.items;
    let own = t.you.entry.as_ref().and_then(|entry| entry.player.id);
    let own_tables = own.map(|own| scene.pairings_of(own)).unwrap_or_default();
    let own_notice = scene.own_correction(&t.notices);
    let own_appeal = match own.filter(|_| t.you.entry.as_ref().is_some_and(|entry| entry.is("disqualified"))) {
        Some(own) => penalties::appeal_against_disqualification(page.app(), &scene, own).await?,
        None => None,
    };
    let (ruled, ruled_count) = scene.ruled_tables();
    let may_change = tournaments::may_change(page.app(), &scene, &t).await?;
    page.show(&Front {
        may_change,
        page: &page,
        t,
        bracket,
        is_large,
        seasons,
        tables,
        own_tables,
        own_notice,
        own_appeal,
        own_table,
        ruled,
        ruled_count,
        own_place: own.and_then(|own| scene.final_place(own)),
        places: if finished && !is_large { scene.places() } else { Vec::new() },
        disqualified: if finished && !is_large { scene.disqualified() } else { Vec::new() },
    })
}

async fn take_part(page: &Page, id: TournamentId) -> Outcome<&'static str> {
    let (change, said) = match page.deed() {
        "enter" => return entries::enter_self(page.app(), &page.caller, id).await.map(|_| "You have entered."),
        "check-in" => (EntryChange::CheckIn(true), "You are checked in."),
        "drop" => (EntryChange::Drop, "You have left the tournament."),
        _ => return unknown_deed(),
    };
    let command = Command::ChangeEntry { player: PersonId(page.form.required("player")?), change };
    tournaments::command(page.app(), &page.caller, id, command).await.map(|_| said)
}

#[derive(Template)]
#[template(path = "tournament/round.html")]
struct Round<'a> {
    page: &'a Page,
    t: TournamentView,
    round: u32,
    /// The viewer's table, where the list is too long to look for it.
    own: Vec<PairingView>,
}

#[derive(Template)]
#[template(ext = "html", source = r#"{% import "ui.html" as ui %}{{ ui::pairings(round.pairings) }}"#)]
struct Tables {
    round: RoundView,
}

#[get("/tournaments/{id}/rounds/{round}")]
async fn one_round(page: Page, path: Path<(TournamentId, u32)>) -> Reply {
    let (id, round) = *path;
    let scene = tournaments::scene(page.app(), page.viewer(), id).await?;
    let render = async |scene: &TournamentScene| {
        rendered(&Tables { round: scene.round(round).ok_or(Failure::NotFound("round"))? })
    };
    let tables = page.site.pieces.get(format!("{id} round {round}"), &scene, render).await?;
    let own = scene.own_table(round).filter(|_| scene.is_large()).into_iter().collect();
    page.show_around(&Round { page: &page, t: scene.view(), round, own }, &tables)
}

#[derive(Template)]
#[template(path = "tournament/standings.html")]
struct Standings<'a> {
    page: &'a Page,
    t: TournamentView,
    is_large: bool,
    may_change: bool,
}

#[derive(Template)]
#[template(path = "tournament/ranking.html")]
struct Ranking<'a> {
    id: TournamentId,
    last_round: u32,
    has_finished: bool,
    /// Those that have begun.
    stages: Vec<&'a StageView>,
    standings: Option<StandingsView>,
    places: Vec<PlaceView>,
    disqualified: Vec<String>,
    seal: Receipt,
}

#[get("/tournaments/{id}/standings")]
async fn all_standings(page: Page, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    let (t, stage, round) = (scene.view(), page.query.optional("stage")?, page.query.optional("round")?);
    let may_change = tournaments::may_change(page.app(), &scene, &t).await?;
    let by_place =
        page.query.has("places") || (t.has_finished() && t.is_in_bracket() && (stage, round) == (None, None));
    let render = async |scene: &TournamentScene| {
        let seal = receipts::for_event(page.app(), id.0, t.head).await?;
        let standings = scene.standings(stage, round, None).filter(|_| !by_place);
        let places = if standings.is_none() { scene.places() } else { Vec::new() };
        rendered(&Ranking {
            id: *id,
            last_round: t.round,
            has_finished: t.has_finished(),
            stages: t.stages.iter().filter(|stage| stage.begun).collect(),
            standings,
            places,
            disqualified: scene.disqualified(),
            seal,
        })
    };
    let ranking =
        page.site.pieces.get(format!("{id} standings {stage:?} {round:?} {by_place}"), &scene, render).await?;
    page.show_around(&Standings { may_change, page: &page, t, is_large: scene.is_large() }, &ranking)
}

#[derive(Template)]
#[template(path = "tournament/working.html")]
struct Working<'a> {
    page: &'a Page,
    t: TournamentView,
    entry: EntryView,
    /// And whether it is shared.
    place: Option<(u32, bool)>,
    /// With its round. A bracket has no standings, and a disqualified player leaves them.
    row: Option<(u32, StandingRow)>,
    pairings: Vec<PairingView>,
}

#[get("/tournaments/{id}/standings/{player}")]
async fn tiebreak_working(page: Page, path: Path<(TournamentId, PersonId)>) -> Reply {
    let scene = tournaments::scene(page.app(), page.viewer(), path.0).await?;
    let standings = scene.standings(page.query.optional("stage")?, page.query.optional("round")?, Some(path.1));
    let row = standings.and_then(|standings| {
        Some((standings.round, standings.rows.into_iter().find(|row| row.player.id == Some(path.1))?))
    });
    page.show(&Working {
        page: &page,
        t: scene.view(),
        entry: scene.entry(path.1).ok_or(Failure::NotFound("player in this tournament"))?,
        place: scene.final_place(path.1),
        row,
        pairings: scene.pairings_of(path.1),
    })
}

#[derive(Template)]
#[template(path = "tournament/bracket_page.html")]
struct Bracket<'a> {
    page: &'a Page,
    t: TournamentView,
    bracket: BracketView,
}

#[get("/tournaments/{id}/bracket")]
async fn whole_bracket(page: Page, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    let bracket = scene.bracket(page.query.optional("round")?).ok_or(Failure::NotFound("bracket"))?;
    page.show(&Bracket { page: &page, t: scene.view(), bracket })
}

#[derive(Template)]
#[template(path = "tournament/field.html")]
struct Field<'a> {
    page: &'a Page,
    t: TournamentView,
    field: FieldView,
}

#[get("/tournaments/{id}/field")]
async fn open_lists(page: Page, id: Path<TournamentId>) -> Reply {
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    page.show(&Field { page: &page, t: scene.view(), field: scene.field() })
}
