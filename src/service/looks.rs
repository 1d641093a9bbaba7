//! A judge sees hidden cards only through here, where the look is committed before anything is shown.

use super::cache::Folded;
use super::execute::execute;
use super::load::Access;
use super::{App, Caller, Failure, Outcome, Receipt, matches, tournaments};
use crate::common::{MatchId, PersonId, TournamentId, Viewer};
use crate::matches::{Order, Refusal};
use crate::tournament::{Command, Event, Secret, Tournament};
use crate::views::{DeckCheckView, MatchScene, TournamentScene};

/// The viewer, cleared to see `secret` if there is one to see.
async fn look(app: &App, viewer: &Viewer, secret: Option<(TournamentId, Secret)>) -> Outcome<Viewer> {
    let (Some(judge), Some((id, secret))) = (viewer.id, secret) else { return Ok(viewer.clone()) };
    execute(app, &viewer.clone().into(), async |work| {
        if !work.lock_tournament(id).await?.has_just_seen(judge, secret, work.now) {
            work.append_to_tournament(Some(judge), Event::SecretSeen { secret })?;
        }
        Ok(id.0)
    })
    .await?;
    Ok(Viewer { looking: true, ..viewer.clone() })
}

/// The match with all that the viewer is entitled to see of it.
pub async fn at_match(app: &App, viewer: &Viewer, id: MatchId) -> Outcome<MatchScene> {
    let scene = matches::scene(app, viewer, id).await?;
    // The same scene is opened, since a fresh one could hold secrets that came after the look.
    Ok(scene.opened_to(&look(app, viewer, scene.secret()).await?))
}

/// The caller, cleared to name hidden cards in an online game's adjustments if the ruling has any.
pub(super) async fn for_ruling(app: &App, caller: &Caller, id: MatchId, order: &Order) -> Outcome<Caller> {
    let Some(game) = order.game.filter(|_| !order.adjustments.is_empty()) else { return Ok(caller.clone()) };
    let scene = matches::scene(app, &caller.viewer, id).await?;
    let secret = scene.secret().filter(|_| scene.names_hidden_card(game, &order.adjustments));
    Ok(Caller { viewer: look(app, &caller.viewer, secret).await?, ..caller.clone() })
}

/// The tournament, with one player's list if the viewer is entitled to it.
pub async fn at_list(app: &App, viewer: &Viewer, id: TournamentId, player: PersonId) -> Outcome<TournamentScene> {
    let scene = tournaments::scene(app, viewer, id).await?;
    let viewer = look(app, viewer, scene.secret_list(player).map(|secret| (id, secret))).await?;
    Ok(scene.opened_to(&viewer))
}

/// The viewer, cleared for a whole tournament's secrets if they are entitled to them.
pub(super) async fn at_everything(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<Viewer> {
    let Folded::<Tournament> { state, .. } = app.load(&mut *app.db().await?, id.0, Access::Read).await?;
    let authority = state.authority(viewer);
    let closed =
        state.entries.values().any(|entry| entry.listed().is_some() && !state.shows_list_to(entry.player, authority));
    let hides = closed || state.open_pairings().next().is_some();
    look(app, viewer, (authority.may_look() && hides).then_some((id, Secret::Everything))).await
}

/// Orders a deck check, of a table drawn by lot if none is named.
pub async fn order_deck_check(
    app: &App,
    caller: &Caller,
    id: TournamentId,
    table: Option<MatchId>,
) -> Outcome<(MatchId, Receipt)> {
    let receipt = tournaments::command(app, caller, id, Command::CheckDecks(table)).await?;
    let Folded::<Tournament> { state, .. } = app.load(&mut *app.db().await?, id.0, Access::Read).await?;
    let ordered = state.deck_checks.iter().rfind(|(stamp, _)| stamp.number <= receipt.number);
    Ok((ordered.ok_or(Failure::NotFound("deck check"))?.1, receipt))
}

/// What each player should be holding.
pub async fn deck_check(app: &App, viewer: &Viewer, id: MatchId) -> Outcome<(MatchScene, DeckCheckView)> {
    viewer.id.ok_or(Failure::SIGN_IN)?;
    let scene = at_match(app, viewer, id).await?;
    let check = scene.deck_check();
    Ok((scene, check.ok_or_else(|| Refusal::Forbidden("Decks are checked by a judge who is not playing.".into()))?))
}
