//! Public matches outside any tournament: a friendly one between guests, and a game imported from its notation.

use std::collections::BTreeMap;

use super::accounts::person_name;
use super::execute::execute;
use super::load::{Access, Folded};
use super::settle::new_match;
use super::{App, Caller, Outcome, Receipt};
use crate::accounts::credentials::{self, Kind};
use crate::accounts::{Token, people};
use crate::common::MatchId;
use crate::matches::{Match, Refusal, Terms, require};
use crate::rules::landfight::Problem;
use crate::rules::notation::Script;
use crate::rules::{GameKind, Options, Seat, SetDigest};

pub struct Friendly {
    pub game: GameKind,
    pub best_of: u8,
    pub guests: Vec<String>,
    pub cards: Option<SetDigest>,
}

pub async fn create(app: &App, caller: &Caller, friendly: &Friendly) -> Outcome<Receipt> {
    let (opener, game, best_of) = (caller.account()?, friendly.game, friendly.best_of);
    require((2..=4).contains(&friendly.guests.len()), Refusal::Invalid, "A match has 2 to 4 players.")?;
    require([1, 3, 5].contains(&best_of), Refusal::Invalid, "A match is best of 1, 3 or 5.")?;
    let names: Vec<String> = friendly.guests.iter().map(|name| person_name(name)).collect::<Outcome<_>>()?;
    execute(app, caller, async |work| {
        let cards = app.chosen_set(work.db(), friendly.cards.as_ref(), game).await?;
        cards.require_game(game).map_err(Refusal::Invalid)?;
        let (id, players) = (new_match(), people::create_guests(work.db(), &names).await?);
        let terms = Terms {
            game,
            players,
            best_of,
            single_game: best_of == 1,
            decisive: false,
            cards: cards.digest,
            options: Options::default(),
            tournament: None,
            extra_turns: Terms::usual_extra_turns(),
        };
        work.open_match(id, Some(opener), terms).map(|()| id.0)
    })
    .await
}

/// A fresh token for each seat of a friendly match that no account has claimed. Only its opener gets them.
pub async fn seat_tokens(app: &App, caller: &Caller, id: MatchId) -> Outcome<BTreeMap<Seat, (String, Token)>> {
    let (opener, mut db) = (caller.account()?, app.db().await?);
    let Folded::<Match> { state: record, .. } = app.load(&mut db, id.0, Access::Read).await?;
    let own = record.terms.tournament.is_none() && record.opened.actor == Some(opener);
    require(own, Refusal::Forbidden, "Only whoever opened a friendly match hands out its links.")?;
    let (guests, mut tokens) = (super::load::people(&mut db, &record.terms.players).await?, BTreeMap::new());
    for seat in record.terms.seats().filter(|&seat| guests.get(record.player(seat)).account.is_none()) {
        let (_, token) = credentials::issue(&mut db, record.player(seat), Kind::GuestLink, "").await?;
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
        let (game, cards) = (script.game, app.chosen_set(work.db(), cards, script.game).await?);
        let reading = script.play(&cards)?;
        if let Some(stop) = reading.stopped {
            return Err(Refusal::Broken(vec![Problem { violation: stop.violation, line: Some(stop.line) }]).into());
        }
        let (id, players) = (new_match(), people::create_guests(work.db(), &names).await?);
        let terms = Terms {
            game,
            players,
            best_of: 1,
            single_game: true,
            decisive: false,
            cards: cards.digest.clone(),
            options: reading.setup.options(),
            tournament: None,
            extra_turns: Terms::usual_extra_turns(),
        };
        work.open_match(id, Some(importer), terms)?;
        let events = work.lock_match(id).await?.state.adopt(&cards, reading);
        work.append_to_match(id, Some(importer), events).await.map(|()| id.0)
    })
    .await
}
