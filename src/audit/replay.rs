//! Replays an export's streams through the rules, and holds a tournament's record against its matches' own.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Contents, Findings, Flaw};
use crate::common::{MatchId, TournamentId};
use crate::ledger::chain::{Hash, Head, Link};
use crate::matches::{self, Match, MatchResult};
use crate::text::{count, tidy};
use crate::tournament::{Event, Tournament};
use crate::views::ResultView;

/// A match, with its hash and its result after each event.
struct Replayed {
    record: Match,
    history: Vec<(Hash, Option<MatchResult>)>,
}

pub fn replay(contents: &Contents) -> Result<Findings, Flaw> {
    let (mut findings, mut matches) = (Findings::default(), HashMap::new());
    let subject = &contents.streams[&contents.subject];
    let is_tournament = subject.first().is_some_and(|first| first.open::<Event>(Head::default()).is_ok());
    for (&id, links) in contents.streams.iter().filter(|(id, _)| !is_tournament || **id != contents.subject) {
        let replayed = replay_match(id, links, contents)?;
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
    let adjustments = steps().filter(|step| step.action.is_adjustment()).count();
    findings
        .unchecked
        .extend((adjustments > 0).then(|| format!("{}, which no rule can check.", count(adjustments, "adjustment"))));
    let sealed: usize = contents.streams.values().flatten().map(Link::withheld).sum();
    findings.unchecked.extend((sealed > 0).then(|| {
        format!("{}, such as closed lists, of which the file has only the digest.", count(sealed, "sealed part"))
    }));
    if is_tournament {
        replay_tournament(subject, &matches, contents, &mut findings)?;
    }
    Ok(findings)
}

fn replay_match(id: Uuid, links: &[Link], contents: &Contents) -> Result<Replayed, Flaw> {
    let (mut head, mut replayed) = (Head::default(), None::<Replayed>);
    for link in links {
        let (stamp, event) = link.open::<matches::Event>(head)?;
        let replayed = match &mut replayed {
            Some(replayed) => replayed.record.apply(stamp, event, &contents.sets).map(|()| replayed),
            empty => Match::open(MatchId(id), stamp, event)
                .map(|record| empty.insert(Replayed { record, history: Vec::new() })),
        }
        .map_err(|cause| link.damage(cause))?;
        replayed.history.push((link.hash, replayed.record.result()));
        head = link.head();
    }
    replayed.ok_or_else(|| Flaw(format!("Stream {id} has no events.")))
}

fn replay_tournament(
    links: &[Link],
    matches: &HashMap<MatchId, Replayed>,
    contents: &Contents,
    findings: &mut Findings,
) -> Result<(), Flaw> {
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
    let tournament = folded.ok_or_else(|| Flaw("The tournament has no events.".into()))?;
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
            let then = |replayed: &Replayed| {
                replayed
                    .history
                    .get((*number as usize).wrapping_sub(1))
                    .is_some_and(|(own, then)| own.to_string() == *hash && then == result)
            };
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
