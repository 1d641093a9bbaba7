//! What only the site's administrators can do.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::execute::execute;
use super::history::window;
use super::{App, Caller, Failure, Outcome, Receipt, accounts, personal_data};
use crate::accounts::Token;
use crate::accounts::oversight::{self, OnFile};
use crate::common::{PersonId, TournamentId};
use crate::matches::{Refusal, require};
use crate::queries::{self, Window};
use crate::text::tidy;
use crate::tournament::Event;
use crate::views::Listing;

/// Proof that the caller is an administrator.
pub struct Administrator<'a> {
    app: &'a App,
    caller: &'a Caller,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SiteSettings {
    /// Anyone may create an account. Otherwise it takes an invitation or an administrator.
    pub open_registration: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct FoundPerson {
    #[serde(flatten)]
    pub person: OnFile,
    /// The latest that they were in, which tells guests of one name apart.
    pub tournament: Option<String>,
}

impl<'a> Administrator<'a> {
    pub fn check(app: &'a App, caller: &'a Caller) -> Outcome<Self> {
        caller.person()?;
        require(caller.viewer.is_admin, Refusal::Forbidden, "Only an administrator can do that.")?;
        Ok(Self { app, caller })
    }

    pub async fn settings(&self) -> Outcome<SiteSettings> {
        Ok(SiteSettings { open_registration: oversight::is_registration_open(&mut *self.app.db().await?).await? })
    }

    pub async fn set(&self, settings: &SiteSettings) -> Outcome<()> {
        Ok(oversight::set_registration(&mut *self.app.db().await?, settings.open_registration).await?)
    }

    pub async fn people(&self, words: &str, cursor: Option<Uuid>) -> Outcome<Listing<FoundPerson>> {
        let (Window { before, most }, mut db) = (window(cursor), self.app.db().await?);
        let people = oversight::find(&mut db, &tidy(words), before, most).await?;
        let ids: Vec<Uuid> = people.iter().map(|person| person.id).collect();
        let mut latest = queries::tournaments::latest_names(&mut db, &ids).await?;
        let found = people.into_iter().map(|person| FoundPerson { tournament: latest.remove(&person.id), person });
        Ok(Listing::of(found.collect(), |found| found.person.id))
    }

    pub async fn reset_link(&self, username: &str) -> Outcome<Token> {
        accounts::reset_link(self.app, username).await
    }

    pub async fn hide_name(&self, person: PersonId, hidden: bool) -> Outcome<()> {
        oversight::hide_name(&mut *self.app.db().await?, person, hidden)
            .await?
            .then_some(())
            .ok_or(Failure::NotFound("person"))
    }

    pub async fn erase(&self, person: PersonId) -> Outcome<()> {
        let own = "That is your own account. Erase it from your account page, with your password.";
        require(self.caller.viewer.id != Some(person), Refusal::NotNow, own)?;
        personal_data::erase(self.app, person).await
    }

    pub async fn hide_tournament(&self, id: TournamentId, hidden: bool) -> Outcome<Receipt> {
        execute(self.app, self.caller, async |work| {
            if work.lock_tournament(id).await?.hidden != hidden {
                work.append_to_tournament(self.caller.viewer.id, Event::HidingSet { hidden })?;
            }
            Ok(id.0)
        })
        .await
    }

    /// Each a name, a meaning and a value.
    pub async fn gauges(&self) -> Outcome<Vec<(&'static str, &'static str, i64)>> {
        let [uncounted, undelivered, damaged] = queries::backlog(&mut *self.app.db().await?).await?;
        Ok(vec![
            (
                "connections_in_use",
                "This server's busy connections to Postgres",
                i64::from(self.app.pool.size()) - self.app.pool.num_idle() as i64,
            ),
            ("live_streams", "This server's open event streams", self.app.limits.open_streams() as i64),
            ("uncounted_streams", "Changes that statistics have yet to count", uncounted),
            ("webhooks_waiting", "Deliveries that are due or will be tried again", undelivered),
            ("damaged_streams", "Matches and tournaments that failed their last check", damaged),
        ])
    }
}
