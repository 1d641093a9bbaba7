//! Going through an export's lines. It holds the tournament and one match at a time, so a file of any length will do.

use std::collections::HashSet;
use std::iter::once;

use uuid::Uuid;

use super::replay::{MatchReplay, TournamentReplay};
use super::{Findings, Flaw, ensure};
use crate::common::{MatchId, PersonId, Text, Time};
use crate::ledger::chain::{Head, Link};
use crate::matches::{CardSets, Match, Ruling};
use crate::rules::CardSet;
use crate::text::{count, quoted, tidy};
use crate::tournament::{Event, Incident};
use crate::views::{People, ResultView, changes_of, surplus_sentence};

#[derive(Default)]
struct Counts {
    events: usize,
    games: usize,
    at_table: usize,
    actions: usize,
    struck: usize,
    adjustments: usize,
    write_ins: usize,
    seeded: usize,
    unseeded: usize,
    sealed: usize,
}

#[derive(Default)]
pub struct Contents {
    subject: Uuid,
    sets: CardSets,
    people: People,
    pub streams: HashSet<Uuid>,
    tournament: Option<TournamentReplay>,
    current: Option<MatchReplay>,
    counts: Counts,
    rulings: Vec<(Time, String)>,
    findings: Findings,
}

impl Contents {
    pub fn of(subject: Uuid) -> Self {
        Self { subject, ..Self::default() }
    }

    pub fn add_set(&mut self, source: &str) {
        self.sets.extend(CardSet::from_toml(source).ok().map(|set| (set.digest.clone(), set)));
    }

    pub fn add_person(&mut self, id: PersonId, name: &str) {
        self.people.add([(id, tidy(name), None)]);
    }

    pub fn add_event(&mut self, link: &Link) -> Result<(), Flaw> {
        self.counts.events += 1;
        self.counts.sealed += link.withheld();
        match (&mut self.current, &mut self.tournament) {
            (Some(replay), _) if replay.record.id.0 == link.stream => Ok(replay.push(link, &self.sets)?),
            (None, Some(replay)) if link.stream == self.subject => Ok(replay.push(link)?),
            _ => self.begin_stream(link),
        }
    }

    fn begin_stream(&mut self, first: &Link) -> Result<(), Flaw> {
        let (stream, leads) = (first.stream, self.streams.is_empty());
        if !self.streams.insert(stream) || leads != (stream == self.subject) {
            return Err(first.damage("it is out of its place in the file").into());
        }
        if leads && first.open::<Event>(Head::default()).is_ok() {
            self.tournament = Some(TournamentReplay::begin(first)?);
            return Ok(());
        }
        let claims = self.tournament.as_mut().and_then(|replay| replay.claims.remove(&MatchId(stream)));
        let next = MatchReplay::begin(first, claims.unwrap_or_default())?;
        self.end_match()?;
        self.current = Some(next);
        Ok(())
    }

    fn end_match(&mut self) -> Result<(), Flaw> {
        let Some(replay) = self.current.take() else { return Ok(()) };
        let record = replay.end("its match has another head or result")?;
        let pairing = self.tournament.as_ref().and_then(|replay| replay.tournament.pairing(record.id));
        let agrees = pairing
            .is_none_or(|pairing| record.terms.players == pairing.table.players && record.result() == pairing.result);
        ensure(agrees, || {
            format!("Match {} has other players or another result than the tournament says.", record.id)
        })?;
        self.counts.add(&record);
        let names = self.people.names(&record.terms.players);
        // A penalty that was only served here is listed with the tournament's, and so is its appeal.
        let served = |number| {
            let mut penalties = self.tournament.iter().flat_map(|replay| replay.tournament.penalties.iter());
            penalties.any(|penalty| penalty.case.is_some() && penalty.ruling == Some((record.id, number)))
        };
        let is_own = |ruling: &&Ruling| !served(ruling.verdict.map_or(ruling.stamp.number, |verdict| verdict.ruling));
        for ruling in record.rulings.iter().filter(is_own) {
            let kind = match ruling.verdict {
                Some(verdict) => on_appeal(verdict.upheld),
                None if ruling.is_correction() => "Correction",
                None => "Ruling",
            };
            let (judge, reason) = (self.people.actor(ruling.stamp.actor), said(&ruling.reason));
            let lifted = if record.is_overturned(ruling) { ", overturned on appeal" } else { "" };
            let heading = format!("{kind} by {judge} in {}{lifted}: {reason}", names.join(" v "));
            // A verdict's first change is the verdict, which the heading has given.
            let changes = changes_of(&record, ruling, &names, true).into_iter().skip(ruling.verdict.is_some().into());
            self.rulings.push((ruling.stamp.at, once(heading).chain(changes).collect::<Vec<_>>().join(" ")));
        }
        if record.id.0 == self.subject {
            let result =
                record.result().map_or("no result".to_owned(), |result| ResultView::of(&result, &names).sentence);
            self.findings.outcome.push(format!("{}: {result}", names.join(" v ")));
            self.findings.outcome.extend(record.surplus_games().into_iter().map(surplus_sentence));
        }
        Ok(())
    }

    /// Those that were made away from any table.
    fn add_tournament_rulings(&mut self) {
        let Some(TournamentReplay { tournament, .. }) = &self.tournament else { return };
        for (stamp, incident) in &tournament.incidents {
            if let Incident::DraftEdited { round, players } = incident {
                let (by, moved) = (self.people.actor(stamp.actor), self.people.names(players).join(" and "));
                self.rulings.push((
                    stamp.at,
                    format!("The draft of round {round} was edited by {by}: {moved} changed places."),
                ));
            }
        }
        for penalty in tournament.penalties.iter() {
            let Some(case) = &penalty.case else { continue };
            let (by, player) = (self.people.actor(penalty.stamp.actor), self.people.name(penalty.player));
            let lifted = if penalty.lifted { ", overturned on appeal" } else { "" };
            let given = format!("{by} gave {player} {}{lifted}: {}", penalty.sanction, said(&case.reason));
            self.rulings.push((penalty.stamp.at, given));
            self.rulings.extend(case.verdict.as_ref().map(|(stamp, reason)| {
                let (verdict, by) = (on_appeal(!penalty.lifted), self.people.actor(stamp.actor));
                (stamp.at, format!("{verdict} by {by}, for {player}'s penalty: {}", said(reason)))
            }));
        }
    }

    pub fn end(&mut self) -> Result<Findings, Flaw> {
        ensure(!self.streams.is_empty(), || format!("Stream {} has no events.", self.subject))?;
        self.end_match()?;
        self.add_tournament_rulings();
        self.rulings.sort_by_key(|&(at, _)| at);
        let mut findings = std::mem::take(&mut self.findings);
        findings.rulings = self.rulings.drain(..).map(|(_, ruling)| ruling).collect();
        self.counts.report(self.streams.len(), &mut findings);
        let Some(TournamentReplay { tournament, best_rounds, adopted_rounds, .. }) = &self.tournament else {
            return Ok(findings);
        };
        findings.checked.push(
            "Each result in the tournament is its match's own, and each cut and bracket match follows from those before it."
                .into(),
        );
        findings.checked.extend(
            counted(*best_rounds, "Swiss draft")
                .map(|drafts| format!("No better pairing existed for {drafts}, before any edit. A round that was paired again or added to has several.")),
        );
        findings.unchecked.extend(
            counted(*adopted_rounds, "round").map(|rounds| format!("The pairings of {rounds}, made elsewhere.")),
        );
        let matches = tournament.pairings.iter().filter_map(|pairing| pairing.match_id);
        let withheld = counted(matches.filter(|id| !self.streams.contains(&id.0)).count(), "table");
        findings
            .unchecked
            .extend(withheld.map(|tables| format!("The games and rulings of {tables}, which the file leaves out.")));
        findings.outcome.extend(tournament.places().into_iter().map(|row| {
            let place = row.place.map_or("in".to_owned(), |place| place.to_string());
            format!("{place:>4}  {}", self.people.name(row.player))
        }));
        let disqualified = tournament.entries.keys().filter(|&&player| tournament.is_disqualified(player));
        findings.outcome.extend(disqualified.map(|&player| format!("Disqualified: {}", self.people.name(player))));
        Ok(findings)
    }
}

fn said(reason: &Text) -> String {
    quoted(&tidy(reason.as_str()))
}

fn counted(number: usize, noun: &str) -> Option<String> {
    (number > 0).then(|| count(number, noun))
}

impl Counts {
    fn add(&mut self, record: &Match) {
        for play in record.games.iter().filter_map(|game| game.play.as_ref()) {
            self.games += 1;
            self.at_table += usize::from(record.terms.tournament.is_some() && !play.setup.is_dealt());
            let steps = play.last_entries();
            self.actions += steps.len();
            self.struck += steps.len() - play.length;
            self.adjustments += steps.values().filter(|step| step.action.is_adjustment()).count();
        }
        for dealer in record.games.iter().filter_map(|game| game.dealer.as_ref()) {
            self.seeded += dealer.checked.0;
            self.unseeded += dealer.checked.1;
        }
        self.write_ins += record.write_ins.len();
    }

    fn report(&self, streams: usize, findings: &mut Findings) {
        let &Self { events, games, at_table, actions, struck, adjustments, write_ins, seeded, unseeded, sealed } = self;
        let checked = [
            Some(format!("The chains hold: {} in {}.", count(events, "event"), count(streams, "stream"))),
            Some(match games {
                0 => "It holds results only, and no moves to check.".to_owned(),
                _ => format!(
                    "The rules allow every move, struck ones too: {} in {}.{}",
                    count(actions, "action"),
                    count(games, "recorded game"),
                    if struck > 0 { format!(" Struck: {struck}.") } else { String::new() }
                ),
            }),
            (seeded > 0).then(|| format!("Each shuffle and roll follows from its committed seed: {seeded} in all.")),
        ];
        let unchecked = [
            (unseeded > 0).then(|| format!("Shuffles and rolls whose seed is not shown yet: {unseeded} in all.")),
            counted(at_table, "game").map(|some| {
                format!("Whether {some} recorded at a table kept to any bans and deck lists. That is for a judge.")
            }),
            counted(adjustments, "adjustment").map(|some| format!("{some}, which no rule can check.")),
            counted(write_ins, "write-in card").map(|some| format!("{some}, whose numbers are the players' word.")),
            counted(sealed, "sealed part").map(|some| {
                format!(
                    "{some}, of which the file has only the digest. Calls, judges' notes and closed lists are sealed."
                )
            }),
        ];
        findings.checked.extend(checked.into_iter().flatten());
        findings.unchecked.extend(unchecked.into_iter().flatten());
    }
}

fn on_appeal(upheld: bool) -> &'static str {
    if upheld { "Upheld on appeal" } else { "Overturned on appeal" }
}
