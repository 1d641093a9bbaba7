//! A match's score as a slip has it: the usual ones to choose from, and reasons to doubt one.

use super::pairings::round_name;
use super::result::{ResultView, winners_sentence};
use super::{MatchScene, TournamentScene};
use crate::common::{EventNumber, MatchId};
use crate::matches::{Command, MatchResult, Refusal, Score, require};
use crate::rules::Seat;

impl MatchScene {
    /// The usual scores that a ruling could give this match, each as a slip has it and in words.
    pub fn score_options(&self) -> Vec<(String, String)> {
        self.scores_where(|_| true)
    }

    /// Those of them that fit the games so far.
    pub fn scores_to_report(&self) -> Vec<(String, String)> {
        self.scores_where(|result| !self.record.leaves_out_a_game(result))
    }

    fn scores_where(&self, fits: impl Fn(&MatchResult) -> bool) -> Vec<(String, String)> {
        let (terms, names) = (&self.record.terms, self.names());
        let (players, needed) = (terms.players.len(), terms.wins_needed());
        let mut slips: Vec<String> = Vec::new();
        if players > 2 {
            let won_by = |seat| {
                terms
                    .seats()
                    .map(|other| if other == seat { needed } else { 0 }.to_string())
                    .collect::<Vec<_>>()
                    .join("-")
            };
            slips.extend(terms.seats().map(won_by));
            let sharing = Seat::subsets(players).filter(|seats| seats.len() > 1 && terms.single_game);
            slips.extend(sharing.map(|seats| seats.iter().map(Seat::to_string).collect::<String>()));
        } else {
            let won = || {
                (0..needed)
                    .map(|lost| format!("{needed}-{lost}"))
                    .chain((0..needed).map(|lost| format!("{lost}-{needed}")))
            };
            slips.extend(won());
            let leads = (0..needed).flat_map(|more| (0..more).map(move |fewer| (more, fewer)));
            let trails = leads.clone().map(|(more, fewer)| (fewer, more));
            let short = leads.chain(trails).chain((0..needed).map(|each| (each, each)));
            slips.extend(
                short
                    .flat_map(|(one, other)| [format!("{one}-{other}"), format!("{one}-{other}-1")])
                    .chain(won().map(|slip| slip + "-1"))
                    .chain(["0-0-3".to_owned()]),
            );
            if self.given.party.is_staff() {
                let forfeits = ["no-show", "conceded", "penalty"]
                    .into_iter()
                    .flat_map(|why| [format!("{needed}-0 {why}"), format!("0-{needed} {why}")]);
                slips.extend(forfeits.chain(["0-0 no-show".to_owned(), "0-0 double-loss".to_owned()]));
            }
        }
        let out = if self.record.result().is_none() { self.record.barred(None) } else { Vec::new() };
        let possible = |slip: String| Some((terms.result_of(&Score::read(&slip, players).ok()?).ok()?, slip));
        slips
            .into_iter()
            .filter_map(possible)
            .filter(|(result, _)| fits(result) && !result.winners.iter().any(|winner| out.contains(winner)))
            .map(|(result, slip)| (slip, ResultView::of(&result, &names).sentence))
            .collect()
    }

    /// Why whoever types this slip should look at it again.
    pub fn doubt_about(&self, score: &Score) -> Option<String> {
        let (record, (tournament, pairing)) = (&self.record, self.pairing()?);
        let (typed, names) = (record.terms.result_of(score).ok().filter(|_| record.result().is_none())?, self.names());
        // A slip that will be refused is not first questioned.
        record.decide(&Command::ReportResult(score.clone()), &self.given).ok()?;
        if record.standing_reports().any(|(_, reported)| !reported.same_score(&typed)) {
            let said = |result| ResultView::of(result, &names).sentence;
            let report = |(seat, result): (&Seat, _)| format!("{} reported “{}”", names[seat.index()], said(result));
            let reports: Vec<String> = record.standing_reports().map(report).collect();
            let call = if record.open_calls().next().is_some() { " The table is waiting for a judge." } else { "" };
            return Some(format!("{}, and this slip says “{}”.{call}", reports.join(", "), said(&typed)));
        }
        if record.games_deny(&typed) {
            let endings = (1..).zip(&record.games).filter_map(|(number, game)| Some((number, game.ending.as_ref()?)));
            let games: Vec<String> = endings
                .map(|(number, ending)| format!("game {number}: {}", winners_sentence(&ending.winners, &names)))
                .collect();
            let typed = ResultView::of(&typed, &names).sentence;
            return Some(format!("The table entered “{}”, and this slip says “{typed}”.", games.join("; ")));
        }
        let (table, now) =
            (pairing.table.number, format!("{} ({})", names.join(" v "), round_name(tournament, pairing)));
        if let Some(other) = tournament.left_behind().find(|other| other.table.number == table) {
            let round = round_name(tournament, other);
            return Some(format!(
                "This slip would go to {now}. Table {table}'s reopened match of {round} takes its result on its own page."
            ));
        }
        // A bracket's tables are used again as its matches end, so a slip that is typed twice would decide another match.
        let mut earlier =
            tournament.pairings_of(pairing.stage).filter(|other| other.slot.is_some() && other.table.number == table);
        earlier.rfind(|other| !other.is_open())?.result.as_ref().filter(|last| last.same_score(&typed))?;
        Some(format!("The last match at table {table} had this same score, and the table now seats {now}."))
    }
}

impl TournamentScene {
    /// Slips then name winners, and not scores.
    pub fn has_pods(&self) -> bool {
        self.tournament.stage_plan().format.has_pods()
    }

    /// The open match at this table and its players' names, if it was already there at the event `seen`.
    pub fn match_for_slip(&self, table: u32, seen: EventNumber) -> Result<(MatchId, Vec<String>), Refusal> {
        let tables = self.current_tables();
        let seated = tables.iter().find(|seated| seated.table == table);
        let found =
            seated.and_then(|seated| Some((seated, seated.match_id?, self.tournament.pairing(seated.match_id?)?)));
        let Some((seated, id, pairing)) = found else {
            let advice = match &tables[..] {
                [only] if only.result.is_none() => {
                    format!("{} ({}) is at table {}.", only.names(), only.round_name, only.table)
                }
                _ => "Check the slip's round.".to_owned(),
            };
            return Err(Refusal::Invalid(format!("No match is at table {table} now. {advice}")));
        };
        let (names, round) = (seated.names(), &seated.round_name);
        let is_new = format!("Table {table} has a new match: {names} ({round}). If the slip is theirs, type it again.");
        require(pairing.seated_by <= seen, Refusal::Invalid, is_new)?;
        if let Some(ResultView { sentence, .. }) = &seated.result {
            return Err(Refusal::Invalid(format!("{names} has its result: {sentence}. Open the match to correct it.")));
        }
        Ok((id, self.people.names(&pairing.table.players)))
    }
}
