//! Replays an export's streams through the rules, and holds a tournament's record against its matches' own.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Contents, Findings, Flaw};
use crate::common::{EventNumber, MatchId, TournamentId};
use crate::ledger::chain::{Damage, Hash, Head, Link};
use crate::matches::{self, CardSets, Match, MatchResult};
use crate::text::{count, tidy};
use crate::tournament::{Event, Incident, Tournament};
use crate::views::ResultView;

/// A match, with its hash and its result after each event.
pub(super) struct Replayed {
    pub record: Match,
    history: Vec<(Hash, Option<MatchResult>)>,
}

impl Replayed {
    /// Whether the match had this hash and result after that event.
    pub fn stood_at(&self, number: EventNumber, hash: &str, result: &Option<MatchResult>) -> bool {
        let then = self.history.get((number as usize).wrapping_sub(1));
        then.is_some_and(|(own, then)| own.to_string() == hash && then == result)
    }
}

fn no_events(stream: Uuid) -> Damage {
    Damage { stream, number: 1, cause: "it is missing".into() }
}

pub fn replay(contents: &Contents) -> Result<Findings, Flaw> {
    let (mut findings, mut matches) = (Findings::default(), HashMap::new());
    let subject = &contents.streams[&contents.subject];
    let is_tournament = subject.first().is_some_and(|first| first.open::<Event>(Head::default()).is_ok());
    for (&id, links) in contents.streams.iter().filter(|(id, _)| !is_tournament || **id != contents.subject) {
        let replayed = fold_match(id, links, &contents.sets)?;
        let names = contents.people.names(&replayed.record.terms.players);
        for ruling in &replayed.record.rulings {
            let kind = if ruling.is_correction() { "Correction" } else { "Ruling" };
            findings.rulings.push(format!(
                "{kind} by {} in {}: {}",
                contents.people.actor(ruling.stamp.actor),
                names.join(" v "),
                tidy(ruling.reason.as_str())
            ));
        }
        if id == contents.subject {
            let result = replayed
                .record
                .result()
                .map_or("no result".to_owned(), |result| ResultView::of(&result, &names).sentence);
            findings.outcome.push(format!("{}: {result}", names.join(" v ")));
        }
        matches.insert(MatchId(id), replayed);
    }
    let plays: Vec<_> =
        matches.values().flat_map(|replayed| &replayed.record.games).filter_map(|game| game.play.as_ref()).collect();
    let steps = || plays.iter().flat_map(|play| &play.steps);
    findings.checked.push(format!(
        "The rules allow every move: {} in {}.",
        count(steps().count(), "action"),
        count(plays.len(), "recorded game")
    ));
    let dealers = matches.values().flat_map(|replayed| &replayed.record.games).filter_map(|game| game.dealer.as_ref());
    let (seeded, unseeded) = dealers.fold((0, 0), |(yes, no), dealer| (yes + dealer.checked.0, no + dealer.checked.1));
    findings.checked.extend(
        (seeded > 0).then(|| format!("Each shuffle and roll follows from its committed seed: {seeded} in all.")),
    );
    findings
        .unchecked
        .extend((unseeded > 0).then(|| format!("Shuffles and rolls whose seed is not shown yet: {unseeded} in all.")));
    let adjustments = steps().filter(|step| step.action.is_adjustment()).count();
    findings
        .unchecked
        .extend((adjustments > 0).then(|| format!("{}, which no rule can check.", count(adjustments, "adjustment"))));
    let written: usize = matches.values().map(|replayed| replayed.record.write_ins.len()).sum();
    findings.unchecked.extend(
        (written > 0).then(|| format!("{}, whose numbers are the players' word.", count(written, "write-in card"))),
    );
    let sealed: usize = contents.streams.values().flatten().map(Link::withheld).sum();
    findings.unchecked.extend((sealed > 0).then(|| {
        format!("{}, such as closed lists, of which the file has only the digest.", count(sealed, "sealed part"))
    }));
    if is_tournament {
        replay_tournament(subject, &matches, contents, &mut findings)?;
    }
    Ok(findings)
}

pub(super) fn fold_match(id: Uuid, links: &[Link], sets: &CardSets) -> Result<Replayed, Damage> {
    let (mut head, mut replayed) = (Head::default(), None::<Replayed>);
    for link in links {
        let (stamp, event) = link.open::<matches::Event>(head)?;
        let replayed = match &mut replayed {
            Some(replayed) => replayed.record.apply(stamp, event, sets).map(|()| replayed),
            empty => Match::open(MatchId(id), stamp, event)
                .map(|record| empty.insert(Replayed { record, history: Vec::new() })),
        }
        .map_err(|cause| link.damage(cause))?;
        replayed.history.push((link.hash, replayed.record.result()));
        head = link.head();
    }
    replayed.ok_or_else(|| no_events(id))
}

/// The tournament, and how many of its Swiss drafts were shown to be the best.
pub(super) fn fold_tournament(
    id: Uuid,
    links: &[Link],
    matches: &HashMap<MatchId, Replayed>,
) -> Result<(Tournament, usize), Damage> {
    let (mut head, mut folded, mut best_rounds) = (Head::default(), None::<Tournament>, 0);
    for link in links {
        let (stamp, event) = link.open::<Event>(head)?;
        match &mut folded {
            Some(tournament) => {
                question(tournament, &event, matches, &mut best_rounds).and_then(|()| tournament.apply(stamp, event))
            }
            None => Tournament::create(TournamentId(link.stream), stamp, event).map(|created| folded = Some(created)),
        }
        .map_err(|cause| link.damage(cause))?;
        head = link.head();
    }
    Ok((folded.ok_or_else(|| no_events(id))?, best_rounds))
}

fn replay_tournament(
    links: &[Link],
    matches: &HashMap<MatchId, Replayed>,
    contents: &Contents,
    findings: &mut Findings,
) -> Result<(), Flaw> {
    let (tournament, best_rounds) = fold_tournament(contents.subject, links, matches)?;
    for (stamp, incident) in &tournament.incidents {
        if let Incident::DraftEdited { round, .. } = incident {
            findings
                .rulings
                .push(format!("The draft of round {round} was edited by {}.", contents.people.actor(stamp.actor)));
        }
    }
    let mut withheld = 0;
    for (pairing, id) in tournament.pairings.iter().filter_map(|pairing| Some((pairing, pairing.match_id?))) {
        match matches.get(&id) {
            Some(Replayed { record, .. }) => {
                let agrees = record.terms.players == pairing.table.players && record.result() == pairing.result;
                super::ensure(agrees, || {
                    format!("Match {id} has other players or another result than the tournament says.")
                })?;
            }
            None => withheld += 1,
        }
    }
    findings.checked.push(
        "Each result in the tournament is its match's own, and each bracket match follows from those before it.".into(),
    );
    findings.checked.extend(
        (best_rounds > 0)
            .then(|| format!("No better pairing existed for {}, before any edit.", count(best_rounds, "Swiss draft"))),
    );
    findings.unchecked.extend(
        (withheld > 0).then(|| format!("The games of {}, which the file leaves out.", count(withheld, "table"))),
    );
    let place = |place: Option<u32>| place.map_or("in".to_owned(), |place| place.to_string());
    findings.outcome.extend(
        tournament
            .places()
            .into_iter()
            .map(|row| format!("{:>4}  {}", place(row.place), contents.people.name(row.player))),
    );
    Ok(())
}

/// Works out again what an event merely claims.
fn question(
    tournament: &Tournament,
    event: &Event,
    matches: &HashMap<MatchId, Replayed>,
    best_rounds: &mut usize,
) -> Result<(), String> {
    let (holds, otherwise) = match event {
        Event::MatchRecorded { r#match, result, number, hash } => {
            let then = |replayed: &Replayed| replayed.stood_at(*number, hash, result);
            (matches.get(r#match).is_none_or(then), "its match has another head or result")
        }
        Event::RoundDrafted { round, tables, lot: Some(lot) } => {
            let best = tournament.is_best_pairing(*round, tables, *lot);
            *best_rounds += usize::from(best.is_some());
            (best != Some(false), "a better Swiss pairing existed")
        }
        Event::SlotPaired { slot, table, .. } => {
            let due =
                tournament.bracket(tournament.stage()).and_then(|bracket| bracket.standings.get(*slot)?.players());
            (due.as_ref() == Some(&table.players), "the bracket puts other players there")
        }
        _ => return Ok(()),
    };
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
