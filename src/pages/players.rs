//! A tournament's players, and all that the staff do to an entry.

use actix_web::route;
use actix_web::web::{Path, ServiceConfig};
use askama::Template;

use super::hall::Code;
use super::page::{Page, Reply, unknown_deed};
use crate::common::{PersonId, TournamentId};
use crate::http::tokens;
use crate::matches::Role;
use crate::service::entries;
use crate::service::{Failure, Outcome, claims, links, tournaments};
use crate::tournament::{Command, EntryChange};
use crate::views::{EntryView, PairingView, RosterLine, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(players).service(one_entry);
}

#[derive(Template)]
#[template(path = "tournament/players.html")]
struct Players<'a> {
    page: &'a Page,
    t: TournamentView,
    entries: Vec<EntryView>,
    /// A roster as it would be entered.
    preview: Option<Vec<RosterLine>>,
}

impl Players<'_> {
    fn someone_is_not_checked_in(&self) -> bool {
        self.entries.iter().any(|entry| entry.is("active") && !entry.checked_in)
    }
}

#[route("/tournaments/{id}/players", method = "GET", method = "POST")]
async fn players(mut page: Page, id: Path<TournamentId>) -> Reply {
    let mut preview = None;
    if page.posted && page.deed() == "preview" {
        let outcome = async {
            let text = page.form.pasted_or_uploaded()?;
            entries::preview_roster(page.app(), &page.caller, *id, &text).await
        }
        .await;
        preview = page.settle(outcome)?;
    } else if page.posted {
        let outcome = change_field(&page, *id).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.back(&format!("{said}{}", sequel(&page, *id).await?)));
        }
    }
    let scene = tournaments::scene(page.app(), page.viewer(), *id).await?;
    page.show(&Players { page: &page, t: scene.view(), entries: scene.entries(), preview })
}

async fn change_field(page: &Page, id: TournamentId) -> Outcome<&'static str> {
    let (app, caller, form) = (page.app(), &page.caller, &page.form);
    match page.deed() {
        "add" => entries::enter_one(app, caller, id, form.get("name")).await.map(|_| "They have entered."),
        "roster" => entries::enter_roster(app, caller, id, form.get("text")).await.map(|_| "The roster is entered."),
        "check-in-all" => {
            tournaments::command(app, caller, id, Command::CheckInEveryone).await.map(|_| "Everyone is checked in.")
        }
        "shuffle" => tournaments::command(app, caller, id, Command::Seed(None)).await.map(|_| "The seeds are drawn."),
        "seed" => {
            let seeded = |(player, _): (&str, &str)| {
                Ok((
                    form.required::<u32>(&format!("seed-{player}"))?,
                    PersonId(player.parse().or_else(|_| unknown_deed())?),
                ))
            };
            let mut seeds: Vec<(u32, PersonId)> = form.prefixed("seed-").map(seeded).collect::<Outcome<_>>()?;
            // Of two with the same number, the one from further down was moved there, and goes first.
            seeds.reverse();
            seeds.sort_by_key(|(seed, _)| *seed);
            let order = seeds.into_iter().map(|(_, player)| player).collect();
            tournaments::command(app, caller, id, Command::Seed(Some(order))).await.map(|_| "The seeds are saved.")
        }
        _ => change_entry(page, id, PersonId(form.required("player")?)).await,
    }
}

/// What a change to the field means while rounds are being played.
async fn sequel(page: &Page, id: TournamentId) -> Outcome<&'static str> {
    let scene = tournaments::scene(page.app(), page.viewer(), id).await?;
    let (t, player) = (scene.view(), page.form.optional("player")?.map(PersonId));
    let is_playing = player.is_some_and(|player| scene.pairings_of(player).iter().any(|table| table.result.is_none()));
    Ok(match page.deed() {
        "drop" if is_playing => {
            " Their table still needs its result: enter the score, or a concession if they have gone."
        }
        "add" | "roster" if scene.can_give_late_bye() => {
            " Nobody is free to play them. Give them a bye from the Desk, or this round counts as a loss."
        }
        "add" | "roster" | "return" if scene.can_seat_latecomers() && !is_playing => {
            " Seat them in this round from the Desk, or they play from the next. A missed round is a loss."
        }
        "add" | "roster" | "return" if t.round > 0 && !t.is_in_bracket() && !is_playing => {
            " They play from the next round, and each round that they missed is a loss."
        }
        _ => "",
    })
}

#[derive(Template)]
#[template(path = "tournament/entry.html")]
struct Entry<'a> {
    page: &'a Page,
    t: TournamentView,
    entry: EntryView,
    pairings: Vec<PairingView>,
    link: Option<Code>,
    entered_as: Option<String>,
}

#[route("/tournaments/{id}/players/{player}", method = "GET", method = "POST")]
async fn one_entry(mut page: Page, path: Path<(TournamentId, PersonId)>) -> Reply {
    let ((id, player), mut link) = (*path, None);
    if page.posted && page.deed() == "link" {
        let made = links::guest_links(page.app(), &page.caller, id, Some(player)).await?.pop();
        link = made.map(|(name, token)| Code::new(name, tokens::guest_link(&page.base_url, &token)));
    } else if page.posted {
        let outcome = change_entry(&page, id, player).await;
        if let Some(said) = page.settle(outcome)? {
            return Ok(page.go(&format!("/tournaments/{id}/players"), said));
        }
    }
    let scene = tournaments::staff_scene(page.app(), page.viewer(), id, Role::Scorekeeper).await?;
    let entry = scene.entry(player).ok_or(Failure::NotFound("entry"))?;
    let entered_as = claims::entered_as(page.app(), &scene, player).await?;
    page.show(&Entry { page: &page, t: scene.view(), entry, pairings: scene.pairings_of(player), link, entered_as })
}

async fn change_entry(page: &Page, id: TournamentId, player: PersonId) -> Outcome<&'static str> {
    let form = &page.form;
    let (change, said) = match page.deed() {
        "rename" => {
            return entries::rename_guest(page.app(), &page.caller, id, player, form.get("name"))
                .await
                .map(|_| "The name is saved.");
        }
        "unclaim" => {
            return claims::undo(page.app(), &page.caller, id, player)
                .await
                .map(|_| "They are a guest again, and need a new link.");
        }
        "check-in" => (EntryChange::CheckIn(true), ""),
        "check-out" => (EntryChange::CheckIn(false), ""),
        "drop" => (EntryChange::Drop, "They have left the tournament."),
        "return" => (EntryChange::Return, "They are in."),
        "byes" => (EntryChange::AwardByes(form.optional("byes")?.unwrap_or(0)), "The byes are saved."),
        "table" => (EntryChange::FixTable(form.optional("table")?), "The table is saved."),
        _ => return unknown_deed(),
    };
    tournaments::command(page.app(), &page.caller, id, Command::ChangeEntry { player, change }).await.map(|_| said)
}
