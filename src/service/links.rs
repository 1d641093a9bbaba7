//! Links that carry a right: a guest's, an invitation to the staff, and the first administrator's.

use super::cache::Folded;
use super::execute::execute;
use super::load::Access;
use super::{App, Caller, Failure, Outcome, accounts, tournaments};
use crate::accounts::credentials::{self, Kind};
use crate::accounts::invitations::{self, Invitation};
use crate::accounts::{Token, people};
use crate::common::{PersonId, TournamentId, Viewer};
use crate::matches::{Refusal, Role, require};
use crate::tournament::{Event, Tournament};
use crate::views::LinkView;

pub(super) const SPENT: Failure = Failure::NotFound("link. It may have been used or replaced, or it has expired");

/// New links for a tournament's guests. Naming one guest replaces their link, and signs out whoever held the old.
pub async fn guest_links(
    app: &App,
    caller: &Caller,
    id: TournamentId,
    only: Option<PersonId>,
) -> Outcome<Vec<(String, Token)>> {
    let entries = tournaments::staff_scene(app, &caller.viewer, id, Role::Organizer).await?.entries();
    let guests = entries.into_iter().map(|entry| entry.player).filter(|player| player.account.is_none());
    let (ids, names): (Vec<PersonId>, Vec<String>) = guests
        .filter(|player| only.is_none() || player.id == only)
        .filter_map(|player| Some((player.id?, player.name)))
        .unzip();
    require(only.is_none() || !ids.is_empty(), Refusal::Invalid, "That player is not a guest of this tournament.")?;
    let mut tokens = Vec::new();
    // Without the caller's key, since a retry needs links of its own.
    execute(app, &caller.viewer.clone().into(), async |work| {
        work.lock_tournament(id).await?;
        if let Some(guest) = only {
            credentials::sign_out_everywhere(work.db(), guest).await?;
        }
        tokens = credentials::issue_guest_links(work.db(), &ids).await?;
        // A link opens its guest's closed list, so the public sees who has held one.
        work.append_to_tournament(caller.viewer.id, Event::GuestLinksMade { player: only }).map(|()| id.0)
    })
    .await?;
    Ok(names.into_iter().zip(tokens).collect())
}

pub async fn guest_of(app: &App, token: &Token) -> Outcome<Viewer> {
    Ok(accounts::holder(app, token, &[Kind::GuestLink]).await?.ok_or(SPENT)?.0)
}

pub async fn invite(app: &App, caller: &Caller, id: TournamentId, role: Role) -> Outcome<Token> {
    tournaments::staff_scene(app, &caller.viewer, id, Role::Organizer).await?;
    Ok(invitations::issue(
        &mut *app.db().await?,
        &Invitation { tournament: Some(id.0), role: Some(role.id().to_owned()), issuer: Some(caller.person()?.0) },
    )
    .await?)
}

/// The link that makes the administrator, until there is one who can sign in. Each start replaces the last one's.
pub async fn admin_link(app: &App) -> Outcome<Option<Token>> {
    let mut db = app.db().await?;
    invitations::withdraw_admin_links(&mut db).await?;
    if people::first_admin(&mut db).await?.is_some_and(|(_, signs_in)| signs_in) {
        return Ok(None);
    }
    Ok(Some(invitations::issue(&mut db, &Invitation::default()).await?))
}

fn post_of(invitation: &Invitation) -> Option<(TournamentId, Role)> {
    let role = Role::ALL.into_iter().find(|role| Some(role.id()) == invitation.role.as_deref())?;
    Some((TournamentId(invitation.tournament?), role))
}

/// The tournament's name and the role that an invitation offers, or `None` for the administrator's.
pub async fn offer(app: &App, token: &Token) -> Outcome<Option<(String, Role)>> {
    let mut db = app.db().await?;
    let Some((id, role)) = post_of(&invitations::find(&mut db, token).await?.ok_or(SPENT)?) else { return Ok(None) };
    let Folded::<Tournament> { state, .. } = app.load(&mut db, id.0, Access::Read).await?;
    Ok(Some((state.details.name.as_str().to_owned(), role)))
}

/// What any kind of link is for, without using it.
pub async fn purpose(app: &App, token: &Token) -> Outcome<LinkView> {
    if let Some((guest, _)) = accounts::holder(app, token, &[Kind::GuestLink]).await? {
        return Ok(LinkView::Guest { name: guest.name });
    }
    if let Some((holder, _)) = accounts::holder(app, token, &[Kind::ResetLink]).await? {
        return Ok(LinkView::Reset { name: holder.name });
    }
    let invitation = |(tournament, role)| LinkView::Invitation { tournament, role };
    Ok(offer(app, token).await?.map_or(LinkView::Administrator, invitation))
}

/// Uses an invitation up, and returns the tournament that it was for.
pub async fn accept(app: &App, caller: &Caller, token: &Token) -> Outcome<Option<TournamentId>> {
    let person = caller.account()?;
    let invitation = invitations::find(&mut *app.db().await?, token).await?.ok_or(SPENT)?;
    let Some((id, role)) = post_of(&invitation) else {
        let mut transaction = app.begin().await?;
        invitations::use_up(&mut transaction, token).await?.ok_or(SPENT)?;
        people::make_admin(&mut transaction, person).await?;
        return Ok(transaction.commit().await.map(|()| None)?);
    };
    let join = execute(app, caller, async |work| {
        let issuer = invitation.issuer.map(PersonId).ok_or(SPENT)?;
        let issuer =
            Viewer { id: Some(issuer), is_admin: people::is_admin(work.db(), issuer).await?, ..Viewer::default() };
        let (held, stands) = work.lock_tournament(id).await.map(|tournament| {
            (tournament.staff.get(&person).copied(), tournament.authority(&issuer).has(Role::Organizer))
        })?;
        require(
            stands,
            Refusal::Forbidden,
            "Whoever made this link is no longer an organizer here. Ask for a new one.",
        )?;
        require(
            held < Some(role),
            Refusal::NotNow,
            "You are already on this tournament's staff. The link still works for someone else.",
        )?;
        invitations::use_up(work.db(), token).await?.ok_or(SPENT)?;
        work.append_to_tournament(Some(person), Event::RoleSet { person, role: Some(role) }).map(|()| id.0)
    });
    join.await.map(|_| Some(id))
}
