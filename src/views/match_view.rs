//! A match's page: its score, its games, and what this viewer can do there.

use serde::Serialize;
use utoipa::ToSchema;

use super::cards::{Copies, sorted_copies};
use super::pairings::match_label;
use super::result::{ResultView, winners_sentence};
use super::rulings::{CallView, RulingView};
use super::{MatchScene, PersonView};
use crate::common::{EventNumber, MatchId, Time, TournamentId};
use crate::matches::{GameRecord, Party, Reason, Remedy, Role};
use crate::rules::{GameKind, Seat};
use crate::tournament::Visibility;

#[derive(Debug, Serialize, ToSchema)]
pub struct MatchView {
    pub id: MatchId,
    pub game: GameKind,
    pub best_of: u8,
    /// It cannot be drawn.
    pub decisive: bool,
    /// Names the match as it is now, for confirming what was seen.
    pub version: EventNumber,
    pub placement: Option<Placement>,
    pub seats: Vec<MatchSeat>,
    pub result: Option<ResultView>,
    pub voided: bool,
    pub games: Vec<GameSummary>,
    /// A ruling, or a score from the staff, has given it a result that its games do not add up to.
    pub games_overruled: bool,
    /// The game being played or due next.
    pub current_game: Option<usize>,
    /// How that game can be played.
    pub modes: Vec<Mode>,
    /// The server plays one of the seats.
    pub practice: bool,
    /// When this table's clock runs out, extensions included.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub ends_at: Option<Time>,
    /// `ends_at` has passed.
    #[serde(skip)]
    pub out_of_time: bool,
    pub time_called: bool,
    /// What is still to be played, once time is called.
    #[schema(example = "Finish this turn, and play 3 more.")]
    pub left_to_play: Option<String>,
    pub extra_turns: u8,
    /// Reports that nobody has agreed to yet. For the players and staff.
    pub reports: Vec<ReportView>,
    /// For the players and judges.
    pub calls: Vec<CallView>,
    pub rulings: Vec<RulingView>,
    /// For judges: these players' penalties so far in the tournament.
    pub penalties: Vec<String>,
    /// Who has looked at its hidden cards, and when.
    pub looks: Vec<String>,
    pub you: You,
    #[serde(skip)]
    pub head: EventNumber,
    #[serde(skip)]
    zone: chrono_tz::Tz,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Placement {
    pub tournament: TournamentId,
    pub tournament_name: String,
    #[schema(example = "Semifinals")]
    pub round_name: String,
    pub table: u32,
    pub featured: bool,
    pub results_only: bool,
    /// How the first player of a game is chosen.
    pub who_starts: &'static str,
    #[serde(skip)]
    pub visibility: Visibility,
    #[serde(skip)]
    hall_names: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct MatchSeat {
    pub seat: Seat,
    pub player: PersonView,
    pub wins: u8,
    pub won: bool,
    /// At a table of 3 or 4: they cannot win, and the others play on.
    pub out: bool,
    /// Whether they have a list that this viewer may open.
    pub list_shown: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = GameMode)]
pub enum Mode {
    Online,
    Table,
    ResultOnly,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct GameSummary {
    pub number: usize,
    pub mode: Mode,
    pub finished: bool,
    pub winners: Vec<Seat>,
    /// A game counts once it is confirmed.
    pub confirmed: bool,
    /// A ruling gave it its result.
    pub ruled: bool,
    /// It does not count: after a ruling about an earlier game, the match is won before it.
    pub surplus: bool,
    pub sentence: String,
    /// How a recorded game ended, where its board does not show it.
    #[schema(example = "Time ended the game: Drawn.")]
    pub epilogue: Option<String>,
    /// How many actions stand. Absent for a viewer who may not see them.
    pub action_count: Option<usize>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct ReportView {
    pub seat: Seat,
    pub by: String,
    pub result: ResultView,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = MatchViewer)]
pub struct You {
    pub seat: Option<Seat>,
    /// Your role here. Staff have none in their own match.
    pub role: Option<Role>,
    pub can_record: bool,
    pub can_export: bool,
    pub can_rule: bool,
    /// There are hidden cards that you may see, with `?hidden=true`. The look is recorded.
    pub can_look: bool,
    pub can_check_decks: bool,
    pub can_swap: bool,
    /// You opened this friendly match, and it has seats whose link you can hand out.
    pub can_invite: bool,
    pub can_watch: bool,
    pub can_call_time: bool,
    /// Who is ready to play the next game online, while you are not.
    pub ready_online: Vec<String>,
    /// Your next table in the tournament, once it is up.
    pub next: Option<NextTable>,
    /// What your confirmation would make count.
    pub to_confirm: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct NextTable {
    pub round_name: String,
    pub table: u32,
    #[serde(rename = "match")]
    pub match_id: MatchId,
}

/// What a player chooses their next game's deck from.
#[derive(Debug, Serialize, ToSchema)]
pub struct SwapView {
    pub game: usize,
    /// The deck as it stands for that game.
    pub deck: Vec<Copies>,
    /// The registered deck and side deck together.
    pub pool: Vec<Copies>,
    pub entered: bool,
}

impl MatchView {
    pub fn time(&self, at: &Time) -> String {
        super::tournament::local_time(*at, self.zone)
    }

    pub fn title(&self) -> String {
        self.seats.iter().map(|seat| seat.player.name.as_str()).collect::<Vec<_>>().join(" v ")
    }

    /// What a receipt for it is called.
    pub fn label(&self) -> String {
        match &self.placement {
            Some(placement) => match_label(&self.title(), &placement.tournament_name, &placement.round_name),
            None => self.title(),
        }
    }

    /// What a link to it unfurls with.
    pub fn blurb(&self) -> String {
        let result = self.result.as_ref().map_or("Being played", |result| &result.sentence);
        match &self.placement {
            Some(placement) => {
                format!("{result}. {}, {}. {}", placement.tournament_name, placement.round_name, self.game)
            }
            None => format!("{result}. A friendly match of {}", self.game),
        }
    }

    pub fn visibility(&self) -> Visibility {
        let friendly = if self.practice { Visibility::Unlisted } else { Visibility::Public };
        self.placement.as_ref().map_or(friendly, |placement| placement.visibility)
    }

    /// The stream that its pages follow. A player who has finished here is waiting for the tournament's next round.
    /// A stream shows what a stranger sees, which is no use without names.
    pub fn offers_overlay(&self) -> bool {
        let is_wanted =
            self.placement.as_ref().is_none_or(|placement| self.you.role.is_some() && !placement.hall_names);
        is_wanted && self.visibility() != Visibility::Private
    }

    pub fn live_path(&self) -> String {
        match &self.placement {
            Some(placement) if self.you.seat.is_some() && !self.you.can_record => {
                format!("/api/v1/tournaments/{}/live", placement.tournament)
            }
            _ => format!("/api/v1/matches/{}/live", self.id),
        }
    }

    pub fn offers_online(&self) -> bool {
        self.modes.contains(&Mode::Online)
    }

    pub fn offers_table(&self) -> bool {
        self.modes.contains(&Mode::Table)
    }

    /// Each way in which a game can end, as a form sends it and in words.
    pub fn game_endings(&self) -> Vec<(String, String)> {
        let names: Vec<String> = self.seats.iter().map(|seat| seat.player.name.clone()).collect();
        let mut endings: Vec<Vec<Seat>> =
            Seat::subsets(names.len()).filter(|seats| seats.len() < names.len()).collect();
        endings.sort_by_key(Vec::len);
        let option = |seats: Vec<Seat>| (seats.iter().map(Seat::to_string).collect(), winners_sentence(&seats, &names));
        endings.into_iter().map(option).chain([("drawn".to_owned(), "Drawn".to_owned())]).collect()
    }

    pub fn summary_of(&self, game: usize) -> Option<&GameSummary> {
        self.games.iter().find(|summary| summary.number == game)
    }

    pub fn has_recorded_game(&self) -> bool {
        self.games.iter().any(GameSummary::is_recorded)
    }

    pub fn has_surplus_game(&self) -> bool {
        self.games.iter().any(|game| game.surplus)
    }

    pub fn readers(&self) -> &'static str {
        super::tournament::readers(self.placement.as_ref().is_some_and(|placement| placement.hall_names))
    }

    pub fn ruling(&self, event: &EventNumber) -> Option<&RulingView> {
        self.rulings.iter().find(|ruling| ruling.event == *event)
    }

    pub fn appeal_against(&self, ruling: &RulingView) -> Option<&CallView> {
        self.calls.iter().find(|call| call.appeal == Some(ruling.event))
    }

    /// For a player: the last ruling, until play has gone on.
    pub fn fresh_ruling(&self) -> Option<&RulingView> {
        self.rulings
            .last()
            .filter(|ruling| self.you.seat.is_some() && self.result.is_none() && ruling.event >= self.version)
    }

    pub fn are_you_out(&self) -> bool {
        self.seats.iter().any(|seat| seat.out && Some(seat.seat) == self.you.seat)
    }

    /// Whether the result counts more games than are listed.
    pub fn has_unlisted_games(&self) -> bool {
        let played = |result: &ResultView| result.wins.iter().sum::<u8>() + result.draws;
        let reported = self.result.as_ref().filter(|result| result.reason == Reason::Played && self.seats.len() == 2);
        !self.games.is_empty() && reported.is_some_and(|result| usize::from(played(result)) > self.games.len())
    }

    pub fn awaits_a_judge(&self) -> bool {
        self.placement.is_some() && self.calls.iter().any(|call| call.open)
    }

    pub fn awaits_your_ruling(&self) -> bool {
        self.you.can_rule && self.awaits_a_judge()
    }

    pub fn hears_appeals(&self) -> bool {
        self.you.role >= Some(Role::HeadJudge)
    }

    pub fn is_results_only(&self) -> bool {
        self.placement.as_ref().is_some_and(|placement| placement.results_only)
    }
}

impl GameSummary {
    pub fn is_recorded(&self) -> bool {
        self.mode != Mode::ResultOnly
    }

    pub fn way(&self) -> &'static str {
        match self.mode {
            Mode::Online => "Online",
            Mode::Table => "At the table",
            Mode::ResultOnly if self.ruled => "No moves recorded",
            Mode::ResultOnly => "Result only",
        }
    }
}

impl MatchScene {
    pub fn view(&self) -> MatchView {
        let (record, names) = (&self.record, self.names());
        let result = record.result();
        let wins = result.as_ref().map_or_else(|| record.tally(true).0, |result| result.wins.clone());
        let seat = |seat: Seat| MatchSeat {
            seat,
            player: self.people.get(record.player(seat)),
            wins: wins.get(seat.index()).copied().unwrap_or(0),
            won: result.as_ref().is_some_and(|result| result.winner() == Some(seat)),
            out: result.is_none() && record.barred(None).contains(&seat),
            list_shown: self.given.lists.contains_key(&seat) && (self.may_look() || self.shows_list(seat)),
        };
        let report = |(&seat, result): (&Seat, _)| ReportView {
            seat,
            by: self.people.name(record.player(seat)),
            result: ResultView::of(result, &names),
        };
        MatchView {
            id: record.id,
            game: record.terms.game,
            best_of: record.terms.best_of,
            decisive: record.terms.decisive,
            version: record.version,
            placement: self.placement(),
            seats: record.terms.seats().map(seat).collect(),
            result: result.as_ref().map(|result| ResultView::of(result, &names)),
            voided: record.voided,
            games: (1..)
                .zip(&record.games)
                .filter(|(_, game)| !game.is_unbegun())
                .map(|(number, game)| self.game_summary(number, game, &names))
                .collect(),
            games_overruled: record.is_overruled(),
            current_game: record.current_game(),
            modes: self.modes(),
            practice: !record.terms.online.practice.is_empty(),
            ends_at: record.ends(self.given.round_ends).filter(|_| result.is_none() && !record.voided),
            out_of_time: record.ends(self.given.round_ends).is_some_and(|ends| ends <= self.given.now),
            time_called: record.time_called,
            left_to_play: self.left_to_play(),
            extra_turns: record.terms.extra_turns,
            reports: record.standing_reports().filter(|_| self.given.party != Party::Spectator).map(report).collect(),
            calls: self.calls(),
            rulings: self.rulings(),
            penalties: self.penalties(),
            looks: super::match_scene::looks_into(record, self.tournament.as_deref())
                .map(|stamp| format!("{}, {}", self.people.actor(stamp.actor), self.clock_time(stamp.at)))
                .collect(),
            you: self.you(&names),
            head: self.head,
            zone: self.zone(),
        }
    }

    fn modes(&self) -> Vec<Mode> {
        let Some(game) = self.record.current_game() else { return Vec::new() };
        let table = !(self.record.is_bound_online(game) || self.given.results_only);
        let modes =
            [(self.record.is_online(game, &self.given), Mode::Online), (table, Mode::Table), (true, Mode::ResultOnly)];
        modes.into_iter().filter_map(|(open, mode)| open.then_some(mode)).collect()
    }

    fn placement(&self) -> Option<Placement> {
        let (tournament, pairing) = self.pairing()?;
        let loser_chooses = tournament.plan.loser_chooses && self.record.tally(false).0.iter().any(|&wins| wins > 0);
        Some(Placement {
            tournament: tournament.id,
            tournament_name: tournament.details.name.as_str().to_owned(),
            round_name: super::pairings::round_name(tournament, pairing),
            table: pairing.table.number,
            featured: pairing.featured,
            visibility: tournament.visibility(),
            hall_names: tournament.plan.hall_names,
            results_only: tournament.plan.results_only,
            who_starts: if loser_chooses {
                "The loser of the last decided game chooses."
            } else {
                "Each player rolls a d20, and the highest chooses."
            },
        })
    }

    fn left_to_play(&self) -> Option<String> {
        let game = self.record.current_game().filter(|_| self.record.time_called)?;
        Some(match self.record.play(game).map(|play| play.turns_left()) {
            None => format!("Game {game} is still to be decided."),
            Some(None) => "Play this game out.".to_owned(),
            Some(Some(..0)) => format!("Play on until one {} is the highest.", self.record.terms.game.score_name()),
            Some(Some(0)) => "This is the last of the extra turns.".to_owned(),
            Some(Some(turns)) => format!("Finish this turn, and play {turns} more."),
        })
    }

    fn game_summary(&self, number: usize, game: &GameRecord, names: &[String]) -> GameSummary {
        let last_ruling = self.record.rulings.iter().rfind(|ruling| ruling.game() == Some(number));
        let ruled = last_ruling.is_some_and(|ruling| {
            ruling.verdict.is_none() && ruling.remedies.iter().any(|remedy| matches!(remedy, Remedy::GameResult { .. }))
        });
        let epilogue = game.play.as_ref().and_then(|play| {
            let Some(ending) = &game.ending else {
                return self
                    .record
                    .current_game()
                    .is_none()
                    .then(|| "The match ended before this game did.".to_owned());
            };
            let cause = match ending.declared {
                _ if ruled => "A ruling decided the game",
                true => "The game's result was reported",
                false => "Time ended the game",
            };
            let shown = play.position.winners().as_ref() == Some(&ending.winners);
            (!shown).then(|| format!("{cause}: {}.", winners_sentence(&ending.winners, names)))
        });
        GameSummary {
            number,
            ruled,
            surplus: self.record.surplus_games().contains(&number),
            epilogue,
            mode: match (&game.play, &game.dealer) {
                (Some(_), Some(_)) => Mode::Online,
                (Some(_), None) => Mode::Table,
                (None, _) => Mode::ResultOnly,
            },
            finished: game.ending.is_some(),
            winners: game.ending.as_ref().map(|ending| ending.winners.clone()).unwrap_or_default(),
            confirmed: game.ending.as_ref().is_some_and(|ending| ending.confirmed),
            sentence: match &game.ending {
                Some(ending) => winners_sentence(&ending.winners, names),
                None if self.record.current_game().is_some() => "Being played".to_owned(),
                None => "Not finished".to_owned(),
            },
            action_count: game.play.as_ref().filter(|_| self.shows_actions()).map(|play| play.length),
        }
    }

    fn next_table(&self) -> Option<NextTable> {
        let (tournament, _) = self.pairing()?;
        let player = self.record.player(self.record.seat_of(&self.viewer)?);
        let pairing = tournament.pairings_with(player).rfind(|pairing| pairing.is_open())?;
        let match_id = pairing.match_id.filter(|&id| id != self.record.id)?;
        Some(NextTable {
            round_name: super::pairings::round_name(tournament, pairing),
            table: pairing.table.number,
            match_id,
        })
    }

    fn you(&self, names: &[String]) -> You {
        let (record, party) = (&self.record, self.given.party);
        let can_record =
            party != Party::Spectator && !record.has_left(party) && record.result().is_none() && !record.voided;
        let game = |number| {
            Some(format!("Game {number}: {}", winners_sentence(&record.game(number)?.ending.as_ref()?.winners, names)))
        };
        You {
            seat: self.own_seat(),
            role: if let Party::Staff(role) = party { Some(role) } else { None },
            can_record,
            can_export: self.may_export(),
            next: self.next_table(),
            can_rule: party.is_judge() && !record.voided,
            can_look: self.secret().is_some(),
            can_check_decks: can_record && self.may_look() && !self.given.lists.is_empty(),
            can_swap: self.swap().is_some(),
            can_invite: can_record
                && record.terms.tournament.is_none()
                && record.opened.actor.is_some()
                && record.opened.actor == self.viewer.id
                && record.open_seats().any(|seat| self.people.get(record.player(seat)).account.is_none()),
            ready_online: self.ready_without_you(),
            can_watch: self.shows_actions(),
            can_call_time: record.ends(self.given.round_ends).is_some()
                && record.decide(&crate::matches::Command::CallTime, &self.given).is_ok(),
            to_confirm: match record.report_to_confirm(party) {
                _ if !can_record => Vec::new(),
                Some(result) => vec![ResultView::of(result, names).sentence],
                None => record.games_to_confirm(party).into_iter().filter_map(game).collect(),
            },
        }
    }

    /// The viewer's own swap, if one is possible now.
    pub fn swap(&self) -> Option<SwapView> {
        let Party::Player(seat) = self.given.party else { return None };
        let (game, list) = (self.record.swap_game(seat)?, self.given.lists.get(&seat)?);
        let swapped = |game| self.record.swaps.get(&(game, seat))?.value();
        let deck = self.record.latest_deck(game, seat).unwrap_or(&list.deck);
        let copies = |deck| sorted_copies(deck, &self.given.cards);
        Some(SwapView { game, deck: copies(deck), pool: copies(&list.pool()), entered: swapped(game).is_some() })
    }
}
