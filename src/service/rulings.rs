//! Rulings and corrections. A preview is the ruling itself, carried out and then rolled back.

use std::sync::Arc;

use super::execute::{Work, execute, rehearse};
use super::matches::Reach;
use super::{App, Caller, Failure, Outcome, Receipt, load, looks};
use crate::common::{MatchId, PersonId, Viewer};
use crate::matches::{Command, Match, Order, Refusal, Severity, require};
use crate::tournament::{Event, Tournament};
use crate::views::{Consequences, MatchScene, RulingPreview};

/// Also says whether the result changed after later pairings had been made on it.
async fn rule(
    work: &mut Work<'_>,
    viewer: &Viewer,
    id: MatchId,
    order: &Order,
    pair_again: bool,
) -> Outcome<(Consequences, bool)> {
    work.lock_tournament_of(id).await?;
    let before = work.lock_match(id).await?.state;
    let disqualified = order.penalty.filter(|penalty| penalty.severity == Severity::Disqualification);
    if let (Some(&player), Ok(tournament)) =
        (disqualified.and_then(|penalty| before.terms.players.get(penalty.seat.index())), work.tournament())
    {
        tournament.require_removable(player, tournament.authority(viewer))?;
    }
    work.carry_out(viewer, id, &Command::Rule(order.clone()), Reach::Tournament).await?;
    let record = work.lock_match(id).await?.state;
    let later = |tournament: Arc<Tournament>| {
        tournament.pairing(id).is_some_and(|pairing| {
            pairing.slot.is_none() && (pairing.round < tournament.last_round() || pairing.stage < tournament.stage())
        })
    };
    let overtaken =
        record.result().is_some() && record.result() != before.result() && work.tournament().is_ok_and(later);
    if pair_again {
        require(
            overtaken,
            Refusal::NotNow,
            "No later pairing depends on this ruling, so there is nothing to pair again.",
        )?;
        work.pair_again(viewer).await?;
    }
    Ok((work.consequences(Some(id)), overtaken))
}

/// Carries the last ruling into the tournament, with its penalty or the lifting of one.
pub(super) async fn note_ruling(work: &mut Work<'_>, actor: Option<PersonId>, record: &Match) -> Outcome<()> {
    let Some(last) = record.rulings.last() else { return Ok(()) };
    work.record(actor, vec![Event::RulingNoted { r#match: record.id, ruling: last.stamp.number }]).await?;
    let overturned = last.verdict.filter(|verdict| !verdict.upheld).and_then(|verdict| record.ruling(verdict.ruling));
    let Some(penalty) = overturned.unwrap_or(last).penalty() else { return Ok(()) };
    let (player, r#match, ruling) = (record.player(penalty.seat), record.id, overturned.unwrap_or(last).stamp.number);
    let noted = if overturned.is_some() {
        Event::PenaltyLifted { r#match, ruling }
    } else {
        Event::PenaltyNoted { player, r#match, ruling, penalty }
    };
    work.record(actor, vec![noted]).await?;
    if penalty.severity == Severity::Disqualification {
        let change = match overturned {
            Some(_) => work.tournament()?.reinstatement(player, None),
            None => Some(Event::PlayerDisqualified { player, reason: last.reason.clone() }),
        };
        work.record(actor, change.into_iter().collect()).await?;
    }
    Ok(())
}

/// The match, for someone who may rule on it or correct its score.
pub async fn scene(app: &App, caller: &Caller, id: MatchId) -> Outcome<MatchScene> {
    caller.person()?;
    let scene = super::matches::scene(app, &caller.viewer, id).await?;
    let staff = scene.view().you.role.is_some();
    require(staff, Refusal::Forbidden, "Only staff who are not playing in this match rule on it.")?;
    Ok(scene)
}

pub async fn preview(
    app: &App,
    caller: &Caller,
    id: MatchId,
    order: &Order,
    pair_again: bool,
) -> Outcome<RulingPreview> {
    caller.person()?;
    let caller = &looks::for_ruling(app, caller, id, order).await?;
    rehearse(app, async |work| {
        let tournament = work.lock_tournament_of(id).await?;
        let (folded, now) = (work.lock_match(id).await?, work.now);
        let everyone: Vec<_> = tournament.iter().flat_map(|tournament| tournament.people()).collect();
        let scene = super::matches::scene_of(app, work.db(), &caller.viewer, folded, tournament, now).await?;
        let (consequences, overtaken) = rule(work, &caller.viewer, id, order, pair_again).await?;
        let people = load::people(work.db(), &everyone).await?;
        let can_pair_again = pair_again
            || (overtaken
                && match work.pair_again(&caller.viewer).await {
                    Err(Failure::Refused(_)) => false,
                    other => other.map(|()| true)?,
                });
        Ok(scene.preview(&consequences, order.game, can_pair_again, &people))
    })
    .await
}

/// With a `basis` from a preview, the ruling is refused unless it still does what the preview showed.
pub async fn make(
    app: &App,
    caller: &Caller,
    id: MatchId,
    order: &Order,
    pair_again: bool,
    basis: Option<&str>,
) -> Outcome<Receipt> {
    caller.person()?;
    let caller = &looks::for_ruling(app, caller, id, order).await?;
    execute(app, caller, async |work| {
        rule(work, &caller.viewer, id, order, pair_again).await?.0.require_basis(basis)?;
        Ok(id.0)
    })
    .await
}
