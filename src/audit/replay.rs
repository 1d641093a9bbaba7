//! Replaying one stream an event at a time, and working out again what its events merely claim.

use std::collections::HashMap;

use uuid::Uuid;

use crate::common::{EventNumber, MatchId, TournamentId};
use crate::ledger::chain::{Damage, Head, Link};
use crate::matches::{self, CardSets, Match, MatchResult};
use crate::tournament::{Event, Tournament};

/// What a tournament says that a match's hash and result were after one of the match's events.
pub struct Claim {
    /// The event to blame if it does not hold.
    pub by: (Uuid, EventNumber),
    pub number: EventNumber,
    pub hash: String,
    pub result: Option<MatchResult>,
}

pub struct MatchReplay {
    pub record: Match,
    head: Head,
    unmet: Vec<Claim>,
}

impl MatchReplay {
    pub fn begin(first: &Link, claims: Vec<Claim>) -> Result<Self, Damage> {
        let (stamp, event) = first.open::<matches::Event>(Head::default())?;
        let record = Match::open(MatchId(first.stream), stamp, event).map_err(|cause| first.damage(cause))?;
        let mut replay = Self { record, head: Head::default(), unmet: claims };
        replay.reach(first.head());
        Ok(replay)
    }

    pub fn push(&mut self, link: &Link, sets: &CardSets) -> Result<(), Damage> {
        let (stamp, event) = link.open::<matches::Event>(self.head)?;
        self.record.apply(stamp, event, sets).map_err(|cause| link.damage(cause))?;
        self.reach(link.head());
        Ok(())
    }

    fn reach(&mut self, head: Head) {
        self.head = head;
        self.unmet.retain(|claim| {
            claim.number != head.number || claim.hash != head.hash.to_string() || claim.result != self.record.result()
        });
    }

    /// The match, if every claim held. Otherwise the first one's event is damaged, for this cause.
    pub fn end(self, cause: &str) -> Result<Match, Damage> {
        match self.unmet.first() {
            Some(&Claim { by: (stream, number), .. }) => Err(Damage { stream, number, cause: cause.into() }),
            None => Ok(self.record),
        }
    }
}

pub struct TournamentReplay {
    pub tournament: Tournament,
    head: Head,
    /// How many of its Swiss drafts were shown to be the best.
    pub best_rounds: usize,
    /// How many were made elsewhere, and claim nothing.
    pub adopted_rounds: usize,
    pub claims: HashMap<MatchId, Vec<Claim>>,
}

impl TournamentReplay {
    pub fn begin(first: &Link) -> Result<Self, Damage> {
        let (stamp, event) = first.open::<Event>(Head::default())?;
        let tournament =
            Tournament::create(TournamentId(first.stream), stamp, event).map_err(|cause| first.damage(cause))?;
        Ok(Self { tournament, head: first.head(), best_rounds: 0, adopted_rounds: 0, claims: HashMap::new() })
    }

    pub fn push(&mut self, link: &Link) -> Result<(), Damage> {
        let (stamp, event) = link.open::<Event>(self.head)?;
        self.head = link.head();
        self.question(&event).and_then(|()| self.tournament.apply(stamp, event)).map_err(|cause| link.damage(cause))
    }

    fn question(&mut self, event: &Event) -> Result<(), String> {
        let tournament = &self.tournament;
        let (holds, otherwise) = match event {
            Event::MatchRecorded { r#match, result, number, hash } => {
                let by = (tournament.id.0, self.head.number);
                let claim = Claim { by, number: *number, hash: hash.clone(), result: result.clone() };
                self.claims.entry(*r#match).or_insert_with(|| Vec::with_capacity(1)).push(claim);
                return Ok(());
            }
            Event::RoundDrafted { round, tables, lot: Some(lot) } => {
                let best = tournament.is_best_pairing(*round, tables, *lot);
                self.best_rounds += usize::from(best.is_some());
                (best != Some(false), "a better Swiss pairing existed")
            }
            Event::RoundDrafted { lot: None, .. } => {
                self.adopted_rounds += usize::from(tournament.stage_plan().format.is_paired_by_points());
                return Ok(());
            }
            Event::StageBegun { players } if !tournament.stages.is_empty() => {
                (*players == tournament.qualifiers(tournament.stages.len()), "the standings give another cut")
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
}
