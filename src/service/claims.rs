//! A guest's entry becoming an account's, and a guest's again. The log says both, since either changes the name on it.

use std::collections::HashSet;

use super::execute::{Work, execute};
use super::links::{SPENT, guest_of};
use super::{App, Caller, Outcome, Receipt};
use crate::accounts::{Token, credentials, oversight, people};
use crate::common::{PersonId, TournamentId, Viewer};
use crate::matches::{Refusal, Role, require};
use crate::queries::{self, Window};
use crate::tournament::Event;
use crate::views::TournamentScene;

/// Makes a guest's entry and matches the caller's own.
pub async fn claim(app: &App, caller: &Caller, token: &Token) -> Outcome<()> {
    let (account, guest) = (caller.account()?, guest_of(app, token).await?.id.ok_or(SPENT)?);
    let mut work = Work::begin(app).await?;
    work.take_over(guest, account, &caller.viewer).await?;
    work.commit(&[]).await
}

/// For organizers: the name under which a guest was entered. Everywhere else a claim has replaced it.
pub async fn entered_as(app: &App, scene: &TournamentScene, player: PersonId) -> Outcome<Option<String>> {
    if !scene.is_organizer() || !scene.entry(player).is_some_and(|entry| entry.is_claimed()) {
        return Ok(None);
    }
    let found = oversight::with_guests(&mut *app.db().await?, player).await?;
    Ok(found.into_iter().find(|person| person.id == player.0).map(|person| person.name))
}

/// For when the account that claimed an entry was not its player's.
pub async fn undo(app: &App, caller: &Caller, id: TournamentId, player: PersonId) -> Outcome<Receipt> {
    execute(app, caller, async |work| {
        let tournament = work.lock_visible(caller, id).await?;
        tournament.authority(&caller.viewer).require(Role::Organizer)?;
        let undone = tournament.entries.contains_key(&player) && people::undo_claim(work.db(), player).await?;
        require(undone, Refusal::NotNow, "That is not a guest's entry that an account has claimed.")?;
        queries::statistics::outdate_person(work.db(), player).await?;
        work.append_to_tournament(caller.viewer.id, Event::ClaimUndone { player }).map(|()| id.0)
    })
    .await
}

impl Work<'_> {
    /// `holder` is the account as it was before.
    pub(super) async fn take_over(&mut self, guest: PersonId, account: PersonId, holder: &Viewer) -> Outcome<()> {
        // A guest is made for one entry, so there is one tournament at most.
        if let Some(digest) = queries::tournaments::of_person(self.db(), &[guest], Window::ALL).await?.pop() {
            let free = self.lock_tournament(digest.id).await?.authority(holder).player.is_none();
            require(free, Refusal::NotNow, "You already have an entry in this guest's tournament.")?;
            self.append_to_tournament(Some(guest), Event::GuestClaimed { player: guest })?;
        }
        let own: HashSet<PersonId> = holder.ids().collect();
        let matches = queries::matches::of_person(self.db(), &[guest], Window::ALL).await?;
        let faced = matches.iter().any(|listed| listed.summary.players.iter().any(|player| own.contains(player)));
        require(!faced, Refusal::NotNow, "You already have a seat in this guest's match.")?;
        let first = people::claim(self.db(), guest, account).await?;
        require(first, Refusal::NotNow, "Someone has already claimed this entry.")?;
        queries::statistics::outdate_person(self.db(), guest).await?;
        Ok(credentials::sign_out_everywhere(self.db(), guest).await?)
    }
}
