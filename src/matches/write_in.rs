//! Cards that the set lacks, entered at the table. They last for the match, and the engine takes their numbers on trust.

use super::{Conditions, Event, Match, Refusal, require};
use crate::rules::{CardRow, CardSet};

impl Match {
    /// The set that the game now due is played with.
    pub fn cards(&self, given: &Conditions) -> CardSet {
        let begun = self.current_game().and_then(|game| self.play(game)).map(|play| play.cards.clone());
        begun.or_else(|| given.cards.with_write_ins(&self.write_ins).ok()).unwrap_or_else(|| given.cards.clone())
    }

    /// Writing a card in again mends it, until it has been played.
    pub(super) fn write_in(&self, card: &CardRow, given: &Conditions) -> Result<Event, Refusal> {
        self.require_undecided()?;
        require(given.write_ins && !self.terms.online.required, Refusal::NotNow, "This match takes no write-ins.")?;
        let online = self.current_game().is_some_and(|game| self.is_bound_online(game));
        require(!online, Refusal::NotNow, "A write-in cannot be played online.")?;
        let cards = self.cards(given);
        require(!cards.prints(&card.name), Refusal::Invalid, format!("The set already has {}.", card.name))?;
        let played = format!("{} has been played as it was first written. Write it in under another name.", card.name);
        require(!self.has_played(card) || self.write_ins.contains(card), Refusal::NotNow, played)?;
        cards.with_write_ins(&self.write_ins_with(card)).map_err(Refusal::Invalid)?;
        Ok(Event::CardWrittenIn { card: card.clone() })
    }

    /// The events for those of these cards that the match does not know yet, and the set that it then has.
    pub(super) fn write_in_all(&self, rows: &[CardRow], given: &Conditions) -> Result<(Vec<Event>, CardSet), Refusal> {
        let cards = self.cards(given).with_write_ins(&[&self.write_ins, rows].concat()).map_err(Refusal::Invalid)?;
        let fresh = cards.write_ins.iter().filter(|row| !self.write_ins.contains(row));
        Ok((fresh.map(|row| self.write_in(row, given)).collect::<Result<_, _>>()?, cards))
    }

    fn has_played(&self, card: &CardRow) -> bool {
        let mut plays = self.games.iter().filter_map(|game| game.play.as_ref());
        let written = self.write_ins.iter().any(|row| row.is_named(&card.name));
        written
            && plays.any(|play| {
                let placed =
                    self.terms.seats().any(|seat| play.start.seen(seat).iter().any(|(land, _)| card.is_named(land)));
                placed || play.steps.iter().flat_map(|step| step.action.cards()).any(|name| card.is_named(name))
            })
    }

    fn write_ins_with(&self, card: &CardRow) -> Vec<CardRow> {
        let mut rows = self.write_ins.clone();
        match rows.iter_mut().find(|row| row.is_named(&card.name)) {
            Some(earlier) => earlier.clone_from(card),
            None => rows.push(card.clone()),
        }
        rows
    }

    pub(super) fn fold_write_in(&mut self, card: &CardRow) -> Result<(), String> {
        if self.has_played(card) && !self.write_ins.contains(card) {
            return Err("a card is rewritten after it was played".into());
        }
        self.write_ins = self.write_ins_with(card);
        for play in self.games.iter_mut().filter_map(|game| game.play.as_mut()).filter(|play| !play.setup.is_dealt()) {
            play.use_cards(play.cards.with_write_ins(&self.write_ins)?);
        }
        Ok(())
    }
}
