//! The buttons that record a game at the table. They come from the legal actions, so they offer nothing illegal,
//! and from the enforced lists alone, so they give no closed list away.

use super::landfight_words::{choice_words, creature_in, target_words};
use super::result::name_of;
use super::{Board, CardView, MatchScene};
use crate::matches::{Command, Refusal};
use crate::rules::landfight::{self, LandFight};
use crate::rules::take_the_land::{self, TakeTheLand};
use crate::rules::{Cards, Game, Position, Seat};

#[derive(Debug, Default)]
pub struct Recorder {
    /// The board with the unfinished line played so far, and the choice that it is waiting for.
    pub asking: Option<(Board, String)>,
    pub groups: Vec<MoveGroup>,
    pub hands: Vec<Hand>,
    /// Conceding, which is kept out of the way of a stray thumb.
    pub concessions: Vec<Move>,
    /// The `manual` cards that an adjustment can cite.
    pub citable: Vec<CardView>,
    pub can_undo: bool,
}

#[derive(Debug)]
pub struct Move {
    pub label: String,
    pub line: String,
}

#[derive(Debug)]
pub struct MoveGroup {
    pub title: String,
    pub moves: Vec<Move>,
}

/// The cards that one seat could play now.
#[derive(Debug)]
pub struct Hand {
    pub title: String,
    pub to_play: bool,
    pub cards: Vec<Playable>,
}

#[derive(Debug)]
pub struct Playable {
    pub card: CardView,
    /// The seat has shown it earlier in this match.
    pub familiar: bool,
    pub moves: Vec<Move>,
}

/// What the players announce before a game. A game with nothing to announce has no Lands here.
#[derive(Debug, Default)]
pub struct SetupChoices {
    pub lands: Vec<String>,
    /// Each seat's Land in the game before, or else on a list that the viewer may see.
    pub likely: Vec<String>,
}

impl MatchScene {
    pub fn setup_choices(&self, number: usize) -> SetupChoices {
        let Cards::LandFight(cards) = &self.given.cards.cards else { return SetupChoices::default() };
        let lands: Vec<String> =
            cards.iter().filter(|(_, card)| card.is_land()).map(|(_, card)| card.name.to_string()).collect();
        let holdings = self.record.holdings(number, &self.given);
        let likely = |seat: Seat| {
            let listed = holdings.get(&seat).filter(|deck| self.shows_list(seat) && deck.is_full_size()).cloned();
            let earlier =
                || (1..=number).rev().find_map(|game| self.record.play(game)).map(|play| play.start.seen(seat));
            let deck = listed.or_else(earlier).unwrap_or_default();
            lands.iter().find(|land| deck.copies(land) > 0).cloned().unwrap_or_default()
        };
        SetupChoices { likely: self.record.terms.seats().map(likely).collect(), lands }
    }

    /// `unfinished` is a line whose card still wants choices. They are gathered before anything is recorded.
    pub fn recorder(&self, number: usize, unfinished: Option<&str>) -> Result<Recorder, Refusal> {
        let Some((game, play)) = self.recorded(number)? else { return Ok(Recorder::default()) };
        let can_undo = self.record.decide(&Command::Undo { game: number, version: game.version }, &self.given).is_ok();
        if !self.can_record(number) {
            return Ok(Recorder { can_undo, ..Recorder::default() });
        }
        let now = self.offered_position(play)?;
        // A line that the board has overtaken is simply dropped.
        let begun = unfinished.and_then(|line| now.read_action(line).ok()).and_then(|action| {
            let position = now.after(&action).ok().filter(|next| next.require_rest().is_err())?;
            Some((action.to_string(), position))
        });
        let (position, names) = (begun.as_ref().map_or(&now, |(_, position)| position), self.names());
        let mut recorder = match position {
            Position::LandFight(game) => {
                self.landfight_moves(position, game, begun.as_ref().map(|(line, _)| line.as_str()), &names)
            }
            Position::TakeTheLand(game) => take_the_land_moves(game, &names),
        };
        recorder.asking = position.question().map(|question| (Board::of(position, &names), question));
        Ok(Recorder { can_undo, ..recorder })
    }

    fn landfight_moves(
        &self,
        position: &Position,
        game: &LandFight,
        begun: Option<&str>,
        names: &[String],
    ) -> Recorder {
        use landfight::Action;
        let citable = game.citable().into_iter().map(|card| CardView::landfight(&game.cards()[card])).collect();
        let (mut recorder, (_, to_play, _)) = (Recorder { citable, ..Recorder::default() }, game.turn());
        let mut seats: Vec<Seat> = self.record.terms.seats().collect();
        seats.sort_by_key(|&seat| seat != to_play);
        for seat in seats {
            let (name, mut cards) = (name_of(names, seat), Vec::<Playable>::new());
            let shown: Vec<_> =
                self.record.games.iter().filter_map(|game| Some(game.play.as_ref()?.position.seen(seat))).collect();
            for action in game.legal_actions(seat) {
                let line = position.line_of(&crate::rules::Action::LandFight(action.clone()));
                let (card, label) = match &action {
                    Action::Summon { card, sacrifice: Some(zone), .. } => {
                        (card, format!("Destroy {}", creature_in(game, *zone)))
                    }
                    Action::Summon { card, .. } => (card, "Summon".to_owned()),
                    Action::Play { card, .. } => (card, "Play".to_owned()),
                    Action::Choose { choice, .. } => {
                        let line = begun.map_or_else(
                            || line.clone(),
                            |begun| line.replacen(&format!("{seat} choose"), &format!("{begun} ->"), 1),
                        );
                        let label = if let landfight::Choice::Die(value) = choice {
                            value.to_string()
                        } else {
                            choice_words(choice, game, names)
                        };
                        recorder.add(format!("{name}'s choice"), label, line);
                        continue;
                    }
                    Action::Attack { attacker, target, .. } => {
                        recorder.add(
                            format!("{} attacks", creature_in(game, *attacker)),
                            target_words(*target, game, names),
                            line,
                        );
                        continue;
                    }
                    Action::Concede { .. } => {
                        recorder.concessions.push(Move { label: format!("{name} concedes the game"), line });
                        continue;
                    }
                    _ => {
                        recorder.add(String::new(), format!("End {name}'s turn"), line);
                        continue;
                    }
                };
                if let Some(id) =
                    game.cards().find(card).filter(|_| cards.last().is_none_or(|last| last.card.name != **card))
                {
                    let familiar = shown.iter().any(|seen| seen.copies(card) > 0);
                    cards.push(Playable { card: CardView::landfight(&game.cards()[id]), familiar, moves: Vec::new() });
                }
                cards
                    .last_mut()
                    .into_iter()
                    .for_each(|playable| playable.moves.push(Move { label: label.clone(), line: line.clone() }));
            }
            cards.sort_by(|one, other| (!one.familiar, &one.card.name).cmp(&(!other.familiar, &other.card.name)));
            let title =
                if seat == to_play { format!("{name} plays a card") } else { format!("{name} plays an Interrupt") };
            recorder.hands.extend((!cards.is_empty()).then_some(Hand { title, to_play: seat == to_play, cards }));
        }
        recorder
    }
}

fn take_the_land_moves(game: &TakeTheLand, names: &[String]) -> Recorder {
    let manual = game.turns().iter().map(|turn| &game.lands()[turn.land]).filter(|land| !land.manual.is_empty());
    let mut recorder = Recorder { citable: manual.map(CardView::take_the_land).collect(), ..Recorder::default() };
    for seat in game.seats() {
        for action in game.legal_actions(seat) {
            match &action {
                take_the_land::Action::Turn { land } if seat == Seat::A => {
                    recorder.add("Which Land is turned over?".into(), land.to_string(), action.to_string())
                }
                take_the_land::Action::Play { number, .. } => {
                    recorder.add(format!("{} plays", name_of(names, seat)), number.to_string(), action.to_string())
                }
                _ => {}
            }
        }
    }
    recorder
}

impl Recorder {
    /// The board to draw: with the unfinished line played so far, if there is one.
    pub fn board<'a>(&'a self, replay: &'a super::Replay) -> &'a Board {
        self.asking.as_ref().map_or(&replay.state.board, |(board, _)| board)
    }

    fn add(&mut self, title: String, label: String, line: String) {
        match self.groups.last_mut().filter(|group| group.title == title) {
            Some(group) => group.moves.push(Move { label, line }),
            None => self.groups.push(MoveGroup { title, moves: vec![Move { label, line }] }),
        }
    }
}
