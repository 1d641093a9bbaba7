//! Signing up and in, and API tokens.

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;

use super::execute::Work;
use super::{App, Caller, Failure, Outcome};
use crate::accounts::credentials::{self, Issued, Kind};
use crate::accounts::people::{self, Login};
use crate::accounts::{Grant, Scope, Token, invitations, oversight, password};
use crate::common::{PersonId, Time, TournamentId, Viewer};
use crate::matches::{Refusal, require};
use crate::queries;
use crate::text::{excerpt, tidy};

const LONGEST_PASSWORD: usize = 256;

#[derive(Debug, Serialize, ToSchema)]
pub struct TokenView {
    pub id: Uuid,
    pub label: String,
    pub scope: Scope,
    /// The one tournament that it is good for.
    pub tournament: Option<TournamentId>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Time,
    /// The token itself, which is shown only when it is made.
    pub token: Option<String>,
}

impl TokenView {
    fn of(Issued { id, label, grant, created_at }: Issued, token: Option<Token>) -> Self {
        Self {
            id,
            label,
            scope: grant.scope,
            tournament: grant.tournament,
            created_at,
            token: token.map(|token| token.0),
        }
    }
}

pub(super) fn person_name(typed: &str) -> Outcome<String> {
    let name = tidy(typed);
    require((1..=60).contains(&name.chars().count()), Refusal::Invalid, "A name has 1 to 60 characters.")?;
    Ok(name)
}

fn username(typed: &str) -> Outcome<String> {
    let username = typed.trim().trim_start_matches('@').to_lowercase();
    let plain = username.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    require(
        plain && (2..=30).contains(&username.len()),
        Refusal::Invalid,
        "A username has 2 to 30 letters a to z, digits, dots, dashes or underscores.",
    )?;
    Ok(username)
}

async fn hashed(password: &str) -> Outcome<String> {
    let fits = (8..=LONGEST_PASSWORD).contains(&password.chars().count());
    require(fits, Refusal::Invalid, format!("A password has 8 to {LONGEST_PASSWORD} characters."))?;
    Ok(password::hash(password.to_owned()).await?)
}

pub(super) async fn find_account(db: &mut PgConnection, typed: &str) -> Outcome<Login> {
    people::by_username(db, &username(typed)?)
        .await?
        .ok_or_else(|| Failure::invalid(format!("No account has the username {}.", excerpt(typed))))
}

pub(super) async fn holder(app: &App, token: &Token, kinds: &'static [Kind]) -> Outcome<Option<(Viewer, Grant)>> {
    let look_up = async |app: App, shown: Vec<_>| Ok(credentials::holders(&mut *app.db().await?, &shown).await?);
    app.lanes.holders.join(app, (token.clone(), kinds), look_up).await
}

pub async fn by_session(app: &App, token: &Token) -> Outcome<Option<Viewer>> {
    Ok(holder(app, token, &[Kind::Session]).await?.map(|(viewer, _)| viewer))
}

/// Whom a token acts as in an operation that takes this scope, about this match or tournament if any.
pub async fn by_bearer(app: &App, token: &Token, needed: Scope, about: Option<Uuid>) -> Outcome<Viewer> {
    let holder = holder(app, token, &[Kind::ApiToken, Kind::GuestLink]).await?;
    let (viewer, grant) = holder.ok_or(Failure::NotSignedIn("That token is not valid. It may have been revoked."))?;
    let narrow =
        format!("That takes a token with the scope “{}”, and this one has “{}”.", needed.id(), grant.scope.id());
    require(grant.scope >= needed, Refusal::Forbidden, narrow)?;
    let within = match (grant.tournament, about) {
        (None, _) => true,
        (Some(tournament), Some(id)) => {
            id == tournament.0 || queries::matches::is_in(&mut *app.db().await?, id, tournament).await?
        }
        (Some(_), None) => false,
    };
    require(within || needed == Scope::Read, Refusal::Forbidden, "This token is good for one tournament alone.")?;
    Ok(if within { viewer } else { Viewer::default() })
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAccount {
    pub username: String,
    /// The name that others see. Without it, the username.
    #[serde(default)]
    pub name: String,
    pub password: String,
    /// The last part of an invitation's link, which lets one person in while registration is closed.
    pub invitation: Option<String>,
}

/// A guest who signs up takes their entry with them.
pub async fn sign_up(app: &App, viewer: &Viewer, new: &NewAccount) -> Outcome<PersonId> {
    let NewAccount { username: typed, name, password, invitation } = new;
    let username = username(typed)?;
    let (name, hash) = (person_name(if name.trim().is_empty() { typed } else { name })?, hashed(password).await?);
    let mut work = Work::begin(app).await?;
    let admitted = viewer.is_admin
        || oversight::is_registration_open(work.db()).await?
        || invitations::admit_one(work.db(), &Token(invitation.clone().unwrap_or_default())).await?;
    let closed = "This site is not taking new accounts. Ask its administrator, or play as a guest.";
    require(admitted, Refusal::Forbidden, closed)?;
    let account = people::create_account(work.db(), &name, Some(&username), Some(&hash)).await?;
    let account = account
        .ok_or_else(|| Refusal::NotNow(format!("The username “{username}” is taken. Choose another, or sign in.")))?;
    if let Some(guest) = viewer.id.filter(|_| !viewer.has_account) {
        work.take_over(guest, account, &Viewer::default()).await?;
    }
    work.commit(&[]).await?;
    Ok(account)
}

pub async fn is_registration_open(app: &App) -> Outcome<bool> {
    Ok(oversight::is_registration_open(&mut *app.db().await?).await?)
}

pub async fn check_password(app: &App, typed: &str, password: &str) -> Outcome<PersonId> {
    let login = match username(typed) {
        Ok(username) => {
            app.limits.try_password(username.clone())?;
            people::by_username(&mut *app.db().await?, &username).await?
        }
        Err(_) => None,
    };
    let (account, stored) = login.map(|login| (login.id, login.password_hash)).unzip();
    let matches =
        password.len() <= 4 * LONGEST_PASSWORD && password::verify(password.to_owned(), stored.flatten()).await?;
    account
        .filter(|_| matches)
        .ok_or_else(|| Refusal::Forbidden("The username or the password is wrong.".into()).into())
}

pub async fn start_session(app: &App, person: PersonId) -> Outcome<Token> {
    Ok(credentials::issue(&mut *app.db().await?, person, Kind::Session).await?)
}

pub async fn end_session(app: &App, token: &Token) -> Outcome<()> {
    Ok(credentials::revoke_token(&mut *app.db().await?, token).await?)
}

pub async fn rename(app: &App, caller: &Caller, name: &str) -> Outcome<()> {
    let renamed = people::rename(&mut *app.db().await?, caller.account()?, &person_name(name)?).await?;
    Ok(require(renamed, Refusal::Forbidden, "An administrator has hidden your name. Ask them to allow a new one.")?)
}

pub async fn end_log_ins(app: &App, caller: &Caller) -> Outcome<()> {
    Ok(credentials::sign_out_everywhere(&mut *app.db().await?, caller.account()?).await?)
}

pub(super) async fn confirm_password(app: &App, account: PersonId, typed: &str) -> Outcome<()> {
    app.limits.try_password(account.to_string())?;
    let stored = people::password_hash(&mut *app.db().await?, account).await?;
    Ok(require(
        password::verify(typed.to_owned(), stored).await?,
        Refusal::Forbidden,
        "The present password is wrong.",
    )?)
}

pub async fn change_password(app: &App, caller: &Caller, old: &str, new: &str) -> Outcome<()> {
    confirm_password(app, caller.account()?, old).await?;
    set_password(app, caller.account()?, new).await
}

/// Also ends every log-in and reset link, since whoever knew the old password may hold one.
async fn set_password(app: &App, account: PersonId, new: &str) -> Outcome<()> {
    let (hash, mut transaction) = (hashed(new).await?, app.begin().await?);
    people::set_password_hash(&mut transaction, account, &hash).await?;
    credentials::sign_out_everywhere(&mut transaction, account).await?;
    Ok(transaction.commit().await?)
}

/// The caller must be an administrator, or the command line.
pub async fn reset_link(app: &App, username: &str) -> Outcome<Token> {
    let mut db = app.db().await?;
    let account = find_account(&mut db, username).await?.id;
    Ok(credentials::issue(&mut db, account, Kind::ResetLink).await?)
}

pub async fn holder_of_reset(app: &App, token: &Token) -> Outcome<Viewer> {
    let holder = holder(app, token, &[Kind::ResetLink]).await?;
    Ok(holder.ok_or(super::links::SPENT)?.0)
}

pub async fn reset_password(app: &App, token: &Token, new: &str) -> Outcome<PersonId> {
    let account = Caller::from(holder_of_reset(app, token).await?).account()?;
    set_password(app, account, new).await.map(|()| account)
}

pub async fn create_token(app: &App, account: PersonId, label: &str, grant: Grant) -> Outcome<TokenView> {
    let label = tidy(label);
    require(label.chars().count() <= 60, Refusal::Invalid, "A token's label has at most 60 characters.")?;
    let mut db = app.db().await?;
    if let Some(id) = grant.tournament {
        let known = queries::tournaments::among(&mut db, &[id.0]).await?;
        known.first().ok_or(Failure::NotFound("tournament"))?;
    }
    let (issued, token) = credentials::issue_api_token(&mut db, account, &label, grant).await?;
    Ok(TokenView::of(issued, Some(token)))
}

pub async fn tokens(app: &App, caller: &Caller) -> Outcome<Vec<TokenView>> {
    Ok(credentials::api_tokens(&mut *app.db().await?, caller.account()?)
        .await?
        .into_iter()
        .map(|issued| TokenView::of(issued, None))
        .collect())
}

pub async fn revoke_token(app: &App, caller: &Caller, id: Uuid) -> Outcome<()> {
    credentials::revoke(&mut *app.db().await?, caller.account()?, id)
        .await?
        .then_some(())
        .ok_or(Failure::NotFound("token"))
}

/// A token for the first administrator. If there is none yet, one is made who has no password.
pub async fn admin_token(app: &App) -> Outcome<Token> {
    let mut transaction = app.begin().await?;
    let admin = match people::first_admin(&mut transaction).await? {
        Some((admin, _)) => Some(admin),
        None => people::create_account(&mut transaction, "Administrator", None, None).await?,
    };
    let admin = admin.ok_or_else(|| anyhow::anyhow!("an account without a username cannot clash"))?;
    people::make_admin(&mut transaction, admin).await?;
    let (_, token) = credentials::issue_api_token(&mut transaction, admin, "Command line", Grant::default()).await?;
    transaction.commit().await?;
    Ok(token)
}
