//! Public matches outside any tournament: a friendly or practice one, and a game imported from its notation.

use std::collections::BTreeMap;

use sqlx::PgConnection;

use super::accounts::person_name;
use super::cache::Folded;
use super::execute::execute;
use super::load::Access;
use super::settle::new_match;
use super::{App, Caller, Outcome, Receipt};
use crate::accounts::credentials::{self, Kind};
use crate::accounts::{Token, people};
use crate::common::{MatchId, PersonId, Viewer};
use crate::matches::{Match, OnlineTerms, Refusal, Terms, require};
use crate::queries::{self, Window};
use crate::rules::landfight::Problem;
use crate::rules::notation::Script;
use crate::rules::{GameKind, Seat, SetDigest};
use crate::tournament::Tournament;

const PRACTICE_OPPONENT: &str = "Practice opponent";

pub struct Friendly {
    pub game: GameKind,
    pub best_of: u8,
    pub cards: Option<SetDigest>,
    pub online: bool,
    /// Online, each player's time bank.
    pub bank_minutes: Option<u32>,
    /// The caller takes seat A, and the guests follow.
    pub seated: bool,
    pub guests: Vec<String>,
    /// How many of the last seats the server plays.
    pub practice_opponents: usize,
}

/// Someone who is signed out becomes a guest, so that a first game needs no account.
pub async fn newcomer(app: &App, name: &str) -> Outcome<Viewer> {
    let name = person_name(name)?;
    let id = people::create_guests(&mut *app.db().await?, std::slice::from_ref(&name)).await?.pop();
    Ok(Viewer { id, name, ..Viewer::default() })
}

pub async fn own_link(app: &App, guest: PersonId) -> Outcome<Token> {
    Ok(credentials::issue(&mut *app.db().await?, guest, Kind::GuestLink).await?)
}

pub async fn create(app: &App, caller: &Caller, friendly: &Friendly) -> Outcome<Receipt> {
    let &Friendly { game, best_of, online, bank_minutes, seated, practice_opponents, .. } = friendly;
    let opener = if seated { caller.person()? } else { caller.account()? };
    let people = usize::from(seated) + friendly.guests.len();
    let check = |holds, message: &str| require(holds, Refusal::Invalid, message);
    check(people > 0 && (2..=4).contains(&people.saturating_add(practice_opponents)), "A match has 2 to 4 players.")?;
    Terms::check_best_of(best_of)?;
    check(online || practice_opponents == 0, "The practice opponent plays online.")?;
    Terms::check_minutes(bank_minutes)?;
    let mut names: Vec<String> = friendly.guests.iter().map(|name| person_name(name)).collect::<Outcome<_>>()?;
    names.extend((1..=practice_opponents).map(|number| match practice_opponents {
        1 => PRACTICE_OPPONENT.to_owned(),
        _ => format!("Opponent {number}"),
    }));
    execute(app, caller, async |work| {
        if practice_opponents == 0 && !caller.viewer.has_account {
            require_public_name(app, work.db(), opener).await?;
        }
        let cards = app.chosen_set(work.db(), friendly.cards.as_ref(), game).await?;
        cards.require_game(game).map_err(Refusal::Invalid)?;
        let has_deck = practice_opponents == 0 || !game.has_decks() || cards.is_shipped();
        check(has_deck, "The practice opponent has a deck only in Landledger's own set.")?;
        let guests = people::create_guests(work.db(), &names).await?;
        let terms = Terms::friendly(&cards, seated.then_some(opener).into_iter().chain(guests).collect(), best_of);
        let practice: Vec<Seat> = terms.seats().skip(people).collect();
        let bank_minutes = bank_minutes.filter(|_| online && people > 1);
        let (id, online) = (new_match(), OnlineTerms { required: online, bank_minutes, ready_minutes: None, practice });
        work.open_match(id, Some(opener), Terms { online, ..terms })?;
        let (_, given) = work.situation(&caller.viewer, id).await?;
        work.do_duties(id, &given).await.map(|()| id.0)
    })
    .await
}

/// A guest of an event that hides its names may well be a child, and a friendly match is public.
async fn require_public_name(app: &App, db: &mut PgConnection, guest: PersonId) -> Outcome<()> {
    for digest in queries::tournaments::of_person(db, &[guest], Window::ALL).await? {
        let Folded::<Tournament> { state, .. } = app.load(db, digest.id.0, Access::Read).await?;
        let hidden = "Your event keeps your name hidden, and a friendly match would show it to everyone. Practise instead, or sign out and play under a nickname.";
        require(!state.plan.private_names, Refusal::Forbidden, hidden)?;
    }
    Ok(())
}

/// A fresh token for each guest's seat of a friendly match, for its opener. Once a seat has been dealt in, it gets no more.
pub async fn seat_tokens(app: &App, caller: &Caller, id: MatchId) -> Outcome<BTreeMap<Seat, (String, Token)>> {
    let (opener, mut db) = (caller.person()?, app.db().await?);
    let Folded::<Match> { state: record, .. } = app.load(&mut db, id.0, Access::Read).await?;
    let own = record.terms.tournament.is_none() && record.opened.actor == Some(opener);
    require(own, Refusal::Forbidden, "Only whoever opened a friendly match hands out its links.")?;
    let (guests, mut tokens) = (super::load::people(&mut db, &record.terms.players).await?, BTreeMap::new());
    for seat in record.open_seats().filter(|&seat| guests.get(record.player(seat)).account.is_none()) {
        let token = credentials::issue(&mut db, record.player(seat), Kind::GuestLink).await?;
        tokens.insert(seat, (guests.name(record.player(seat)), token));
    }
    Ok(tokens)
}

/// Makes a one-game match of a legal game, with an event for each action.
pub async fn import(app: &App, caller: &Caller, text: &str, cards: Option<&SetDigest>) -> Outcome<Receipt> {
    let importer = caller.account()?;
    execute(app, caller, async |work| {
        let script = Script::parse(text)?;
        let named = |(seat, name): (Seat, &String)| {
            if name.is_empty() { Ok(format!("Seat {seat}")) } else { person_name(name) }
        };
        let names: Vec<String> = Seat::ALL.into_iter().zip(&script.names).map(named).collect::<Outcome<_>>()?;
        let cards = app.chosen_set(work.db(), cards, script.game).await?;
        let cards = cards.with_write_ins(&script.write_ins).map_err(Refusal::Invalid)?;
        let reading = script.play(&cards)?;
        if let Some(stop) = reading.stopped {
            return Err(Refusal::Broken(vec![Problem { violation: stop.violation, line: Some(stop.line) }]).into());
        }
        let (id, players) = (new_match(), people::create_guests(work.db(), &names).await?);
        let terms = Terms { options: reading.setup.options(), ..Terms::friendly(&cards, players, 1) };
        work.open_match(id, Some(importer), terms)?;
        let events = work.lock_match(id).await?.state.adopt(&cards, reading);
        work.append_to_match(id, Some(importer), events).await.map(|()| id.0)
    })
    .await
}
