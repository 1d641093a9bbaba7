//! A match's page: its place in a tournament, its seats and its score.

use serde::Serialize;
use utoipa::ToSchema;

use super::game_summary::{GameSummary, Mode};
use super::match_viewer::You;
use super::pairings::match_label;
use super::result::{ResultView, winners_sentence};
use super::rulings::{CallView, RulingView};
use super::{MatchScene, PersonView};
use crate::common::{EventNumber, MatchId, Time, TournamentId};
use crate::matches::{Command, Party, Reason, Role};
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
    /// What judges and outages have added to this table's clock.
    pub extra_minutes: i64,
    /// `ends_at` has passed.
    #[serde(skip)]
    pub out_of_time: bool,
    /// `ends_at` is a deadline, at which no time is called.
    #[serde(skip)]
    pub in_league: bool,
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
    private_names: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct MatchSeat {
    pub seat: Seat,
    pub player: PersonView,
    pub wins: u8,
    pub won: bool,
    /// At a table of 3 or 4: they cannot win, and the others play on.
    pub out: bool,
    /// They did not come.
    pub no_show: bool,
    /// You could take back their no-show.
    pub can_return: bool,
    /// Whether they registered a list that this viewer may open. One brought to this match alone does not count.
    pub list_shown: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct ReportView {
    pub seat: Seat,
    pub by: String,
    pub result: ResultView,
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

    /// A video stream shows what a stranger sees, which is no use without names.
    pub fn offers_overlay(&self) -> bool {
        let is_wanted =
            self.placement.as_ref().is_none_or(|placement| self.you.role.is_some() && !placement.private_names);
        is_wanted && self.visibility() != Visibility::Private
    }

    /// The stream that its pages follow. A player who has finished here is waiting for the tournament's next round.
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

    /// The game that is due has begun, and is being recorded.
    pub fn is_under_way(&self) -> bool {
        self.current_game.and_then(|game| self.summary_of(game)).is_some_and(GameSummary::is_recorded)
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

    /// It has ended, and does not count yet.
    pub fn awaits_confirmation(&self, game: &GameSummary) -> bool {
        game.finished && !game.confirmed && self.result.is_none()
    }

    pub fn has_recorded_game(&self) -> bool {
        self.games.iter().any(GameSummary::is_recorded)
    }

    pub fn has_surplus_game(&self) -> bool {
        self.games.iter().any(|game| game.surplus)
    }

    pub fn readers(&self) -> &'static str {
        super::tournament::readers(self.placement.as_ref().is_some_and(|placement| placement.private_names))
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

    /// Your next match has the same players as this one.
    pub fn meets_again(&self) -> bool {
        let is_here = |opponent: &PersonView| self.seats.iter().any(|seat| seat.player == *opponent);
        let is_same =
            |opponents: &[PersonView]| opponents.len() + 1 == self.seats.len() && opponents.iter().all(is_here);
        self.you.next.as_ref().is_some_and(|next| is_same(&next.opponents))
    }

    pub fn shares_the_win(&self, seat: &MatchSeat) -> bool {
        self.seats.len() > 2 && self.result.as_ref().is_some_and(|result| result.winners.contains(&seat.seat))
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
            no_show: record.is_no_show(seat),
            can_return: record.decide(&Command::WithdrawNoShow(seat), &self.given).is_ok()
                && self.tournament.as_ref().is_none_or(|event| !event.is_disqualified(record.player(seat))),
            list_shown: self.tournament.as_ref().is_some_and(|event| event.list_of(record.player(seat)).is_some())
                && (self.may_look() || self.shows_list(seat)),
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
            extra_minutes: record.extension().num_minutes(),
            ends_at: record.ends(self.given.round_ends).filter(|_| result.is_none() && !record.voided),
            out_of_time: record.is_out_of_time(&self.given),
            in_league: self.given.in_league,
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
            private_names: tournament.plan.private_names,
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
        let play = self.record.play(game).filter(|_| self.shows_actions());
        Some(match play.map(|play| play.turns_left()) {
            None => format!("Game {game} is still to be decided."),
            Some(None) => "Play this game out.".to_owned(),
            Some(Some(..0)) if play.is_some_and(|play| play.position.has_manual_at_work()) => format!(
                "A manual card is at work, so finish this turn. Then the highest {} wins.",
                self.record.terms.game.score_name()
            ),
            Some(Some(..0)) => format!(
                "Play on until one {} is the highest. That ends the game at once, even by a cost that you pay.",
                self.record.terms.game.score_name()
            ),
            Some(Some(0)) => "This is the last of the extra turns.".to_owned(),
            Some(Some(turns)) => format!("Finish this turn, and play {turns} more."),
        })
    }
}
