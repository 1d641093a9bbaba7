//! Bringing in a Swiss event that was begun elsewhere, from its results file.

use std::collections::HashSet;

use super::accounts::person_name;
use super::entries::at_line;
use super::execute::execute;
use super::settle::new_match;
use super::{App, Caller, Outcome, Receipt};
use crate::accounts::people;
use crate::common::{PersonId, TournamentId};
use crate::matches::{self, Reason, Role, Score};
use crate::tournament::Event;
use crate::tournament::results_file::{ResultRow, Results};

/// Enters the file's players as guests and its rounds as played, all or nothing. The next round can then be paired.
pub async fn import(app: &App, caller: &Caller, id: TournamentId, text: &str) -> Outcome<Receipt> {
    execute(app, caller, async |work| {
        let (tournament, actor) = (work.lock_visible(caller, id).await?, caller.viewer.id);
        tournament.authority(&caller.viewer).require(Role::Organizer)?;
        tournament.require_importable()?;
        drop(tournament);
        let results = Results::read(text)?;
        for row in &results.tables {
            row.players
                .iter()
                .try_for_each(|&player| person_name(&results.names[player]).map(drop))
                .map_err(at_line(row.line))?;
        }
        let players = people::create_guests(work.db(), &results.names).await?;
        let entered = players.iter().map(|&player| Event::PlayerEntered { player, waiting: false });
        work.record(
            actor,
            entered
                .chain([Event::ListLockSet { locked: true }, Event::StageBegun { players: players.clone() }])
                .collect(),
        )
        .await?;
        for round in results.rounds() {
            let seated = |row: &ResultRow| row.players.iter().map(|&player| players[player]).collect::<Vec<PersonId>>();
            let events = work.tournament()?.adopt_round(round.iter().map(seated).collect(), &new_match);
            let opened = events.iter().find_map(|event| {
                if let Event::RoundPublished { matches } = event { Some(matches.clone()) } else { None }
            });
            work.record(actor, events).await?;
            for (row, id) in round.iter().filter(|row| row.players.len() > 1).zip(opened.unwrap_or_default()) {
                let reason = Some(row.result.reason).filter(|&reason| reason == Reason::DoubleLoss);
                let unplayed = reason.is_none() && row.result.draws == 0 && row.result.wins == [0, 0];
                let score = Score {
                    wins: row.result.wins.clone(),
                    draws: row.result.draws,
                    reason: reason.or(unplayed.then_some(Reason::AgreedDraw)),
                };
                let result = work
                    .lock_match(id)
                    .await?
                    .state
                    .terms
                    .result_of(&score)
                    .map_err(|refusal| at_line(row.line)(refusal.into()))?;
                work.append_to_match(id, actor, vec![matches::Event::ResultDeclared { result }]).await?;
                work.record_head(id, actor).await?;
            }
        }
        let active: HashSet<usize> = results.active().into_iter().collect();
        let dropped = players.iter().enumerate().filter(|(index, _)| !active.contains(index));
        work.record(actor, dropped.map(|(_, &player)| Event::PlayerDropped { player, missed: None }).collect()).await?;
        Ok(id.0)
    })
    .await
}
