//! Entering people in a tournament and putting them on its staff, which ties the ledger to accounts and guests.

use std::collections::HashSet;

use sqlx::PgConnection;

use super::accounts::{find_account, person_name};
use super::execute::{Work, execute, rehearse};
use super::{App, Caller, Failure, Outcome, Receipt, load};
use crate::accounts::people;
use crate::common::{PersonId, TournamentId};
use crate::matches::{Refusal, Role, require};
use crate::text::{Unreadable, excerpt};
use crate::tournament::roster_file::{self, Listed};
use crate::tournament::{Command, EntryChange, EntryStatus, Event};
use crate::views::RosterLine;

pub async fn enter_self(app: &App, caller: &Caller, id: TournamentId) -> Outcome<Receipt> {
    super::tournaments::command(app, caller, id, Command::Enter(vec![caller.account()?])).await
}

pub async fn preview_roster(app: &App, caller: &Caller, id: TournamentId, text: &str) -> Outcome<Vec<RosterLine>> {
    rehearse(app, async |work| work.enter_listed(caller, id, roster_file::read(text)?).await).await
}

/// Enters everyone on a roster, or nobody.
pub async fn enter_roster(app: &App, caller: &Caller, id: TournamentId, text: &str) -> Outcome<Receipt> {
    execute(app, caller, async |work| work.enter_listed(caller, id, roster_file::read(text)?).await.map(|_| id.0)).await
}

/// Enters a guest by name, or an account by `@username`.
pub async fn enter_one(app: &App, caller: &Caller, id: TournamentId, name: &str) -> Outcome<Receipt> {
    execute(app, caller, async |work| work.enter_listed(caller, id, vec![Listed::named(1, name)]).await.map(|_| id.0))
        .await
        .map_err(|failure| match failure {
            // One name is no file, so its mistake has no line.
            Failure::Refused(Refusal::Unreadable(mistakes)) => {
                Failure::invalid(mistakes.into_iter().map(|mistake| mistake.message).collect::<String>())
            }
            other => other,
        })
}

pub async fn appoint(app: &App, caller: &Caller, id: TournamentId, username: &str, role: Role) -> Outcome<Receipt> {
    execute(app, caller, async |work| {
        let tournament = work.lock_visible(caller, id).await?;
        tournament.authority(&caller.viewer).require(Role::Organizer)?;
        let person = find_account(work.db(), username).await?.id;
        work.instruct(&caller.viewer, Command::GiveRole { person, role: Some(role) }).await.map(|()| id.0)
    })
    .await
}

/// Mends a guest's name. The public log says that it was done, since a name stands for all their results.
pub async fn rename_guest(
    app: &App,
    caller: &Caller,
    id: TournamentId,
    player: PersonId,
    name: &str,
) -> Outcome<Receipt> {
    execute(app, caller, async |work| {
        let tournament = work.lock_visible(caller, id).await?;
        tournament.authority(&caller.viewer).require(Role::Scorekeeper)?;
        let (name, entered): (_, Vec<PersonId>) = (person_name(name)?, tournament.entries.keys().copied().collect());
        let present = load::people(work.db(), &entered).await?;
        let is_guest = entered.contains(&player) && present.get(player).account.is_none();
        require(is_guest, Refusal::Invalid, "That player is not a guest of this tournament.")?;
        let taken =
            entered.iter().any(|&other| other != player && present.name(other).to_lowercase() == name.to_lowercase());
        require(!taken, Refusal::Invalid, already_entered(&name))?;
        let renamed = people::rename(work.db(), player, &name).await?;
        require(renamed, Refusal::Forbidden, "An administrator has hidden this guest's name.")?;
        work.append_to_tournament(caller.viewer.id, Event::GuestRenamed { player }).map(|()| id.0)
    })
    .await
}

fn already_entered(name: &str) -> String {
    format!("{} has already entered. If this is someone else, add an initial to tell them apart.", excerpt(name))
}

impl Work<'_> {
    async fn enter_listed(
        &mut self,
        caller: &Caller,
        id: TournamentId,
        mut roster: Vec<Listed>,
    ) -> Outcome<Vec<RosterLine>> {
        let tournament = self.lock_visible(caller, id).await?;
        tournament.authority(&caller.viewer).require(Role::Scorekeeper)?;
        let entered: Vec<PersonId> = tournament.entries.keys().copied().collect();
        drop(tournament);
        let players = identify(self.db(), &mut roster, &entered).await?;
        self.instruct(&caller.viewer, Command::Enter(players.clone())).await?;
        let mut lines = Vec::new();
        for (Listed { line, name, username, byes, table }, player) in roster.into_iter().zip(players) {
            for change in byes
                .map(EntryChange::AwardByes)
                .into_iter()
                .chain(table.map(|table| EntryChange::FixTable(Some(table))))
            {
                self.instruct(&caller.viewer, Command::ChangeEntry { player, change }).await.map_err(at_line(line))?;
            }
            let waiting =
                self.tournament()?.entries.get(&player).is_some_and(|entry| entry.status == EntryStatus::Waiting);
            lines.push(RosterLine { line, name, username, byes, table, waiting });
        }
        Ok(lines)
    }
}

/// The account or new guest for each line. A name that is already entered is refused: it is usually the same person.
async fn identify(db: &mut PgConnection, roster: &mut [Listed], entered: &[PersonId]) -> Outcome<Vec<PersonId>> {
    let present = load::people(db, entered).await?;
    let taken: HashSet<String> = entered.iter().map(|&player| present.name(player).to_lowercase()).collect();
    let mut accounts: HashSet<PersonId> = entered.iter().filter_map(|&player| present.get(player).account).collect();
    let mut found = Vec::new();
    for listed in roster.iter_mut() {
        let account = match &listed.username {
            Some(username) => Some(find_account(db, username).await.map_err(at_line(listed.line))?),
            None => None,
        };
        listed.name = account.as_ref().map_or_else(
            || person_name(&listed.name).map_err(at_line(listed.line)),
            |account| Ok(account.name.clone()),
        )?;
        if account
            .as_ref()
            .map_or_else(|| taken.contains(&listed.name.to_lowercase()), |account| !accounts.insert(account.id))
        {
            return Err(Unreadable::at(listed.line, already_entered(&listed.name)).into());
        }
        found.push(account.map(|account| account.id));
    }
    let names: Vec<String> =
        roster.iter().filter(|listed| listed.username.is_none()).map(|listed| listed.name.clone()).collect();
    let mut guests = people::create_guests(db, &names).await?.into_iter();
    Ok(found.into_iter().filter_map(|account| account.or_else(|| guests.next())).collect())
}

/// Puts a refusal on the line of the file that caused it.
pub(super) fn at_line(line: usize) -> impl Fn(Failure) -> Failure {
    move |failure| match failure {
        Failure::Refused(refusal) => Unreadable::at(line, refusal.to_string()).into(),
        fault => fault,
    }
}
