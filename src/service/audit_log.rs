//! A tournament's public log, read from its events.

use std::collections::BTreeSet;

use super::cache::Folded;
use super::load::{self, Access};
use super::{App, Failure, Outcome};
use crate::common::{EventNumber, PersonId, TournamentId, Viewer};
use crate::ledger::chain::Head;
use crate::ledger::store;
use crate::queries;
use crate::tournament::{Event, Tournament};
use crate::views::{AuditLog, Backdrop, TournamentScene};

const PAGE: EventNumber = 200;

pub async fn read(
    app: &App,
    viewer: &Viewer,
    id: TournamentId,
    cursor: Option<EventNumber>,
) -> Outcome<(TournamentScene, AuditLog)> {
    let mut db = app.db().await?;
    let Folded::<Tournament> { state, stream } = app.load(&mut db, id.0, Access::Read).await?;
    let through = cursor.map_or(stream.head.number, |cursor| cursor.min(stream.head.number));
    let after = through.saturating_sub(PAGE);
    // One event more is read, since the first of the page is checked against its hash.
    let (mut head, mut events) = (Head::default(), Vec::new());
    for link in store::read(&mut db, id.0, after.saturating_sub(1), through).await? {
        events.extend((link.number > after).then(|| link.open::<Event>(head)).transpose()?);
        head = link.head();
    }
    let (mut cast, mut ruled) = (Backdrop::cast(&state).collect::<Vec<PersonId>>(), BTreeSet::new());
    for (stamp, event) in &events {
        cast.extend(stamp.actor.into_iter().chain(event.person()));
        match *event {
            Event::RulingNoted { r#match, .. } => _ = ruled.insert(r#match),
            // It may be for an appeal against a ruling that is on an earlier page.
            Event::MatchRecorded { r#match, .. } if state.repeated_results.contains(&stamp.number) => {
                _ = ruled.insert(r#match)
            }
            _ => {}
        }
    }
    let ruled = load::sound_matches(app, &mut db, ruled).await?;
    let (people, cards) = (load::people(&mut db, &cast).await?, app.card_set(&mut db, &state.plan.cards).await?);
    let scene = TournamentScene::new(Backdrop::new(state, stream.head.number, people, cards), viewer)
        .ok_or(Failure::NotFound("tournament"))?;
    scene.require_log()?;
    let items = scene.log_entries(&events, &ruled).into_iter().rev().collect();
    let damaged = queries::checks::damaged_in(&mut db, id).await?;
    Ok((scene, AuditLog { items, next: (after > 0).then(|| after.to_string()), damaged }))
}
