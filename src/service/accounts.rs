//! Signing up and in, and API tokens.

use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{App, Caller, Failure, Outcome};
use crate::accounts::credentials::{self, Issued, Kind};
use crate::accounts::people::{self, Login};
use crate::accounts::{Token, password};
use crate::common::{PersonId, Time, Viewer};
use crate::matches::{Refusal, require};
use crate::text::{excerpt, tidy};

const LONGEST_PASSWORD: usize = 256;

#[derive(Debug, Serialize, ToSchema)]
pub struct TokenView {
    pub id: Uuid,
    pub label: String,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Time,
    /// The token itself, which is shown only when it is made.
    pub token: Option<String>,
}

impl TokenView {
    fn of(Issued { id, label, created_at }: Issued, token: Option<Token>) -> Self {
        Self { id, label, created_at, token: token.map(|token| token.0) }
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

pub async fn by_session(app: &App, token: &Token) -> Outcome<Option<Viewer>> {
    Ok(credentials::holder(&mut *app.db().await?, token, &[Kind::Session]).await?)
}

pub async fn by_bearer(app: &App, token: &Token) -> Outcome<Viewer> {
    let holder = credentials::holder(&mut *app.db().await?, token, &[Kind::ApiToken, Kind::GuestLink]).await?;
    holder.ok_or(Failure::NotSignedIn("That token is not valid. It may have been revoked."))
}

/// A guest who signs up takes their entry with them.
pub async fn sign_up(app: &App, viewer: &Viewer, typed: &str, name: &str, password: &str) -> Outcome<PersonId> {
    let username = username(typed)?;
    let (name, hash) = (person_name(if name.trim().is_empty() { typed } else { name })?, hashed(password).await?);
    let mut transaction = app.pool.begin().await?;
    let account = people::create_account(&mut transaction, &name, Some(&username), Some(&hash)).await?;
    let account = account
        .ok_or_else(|| Refusal::NotNow(format!("The username “{username}” is taken. Choose another, or sign in.")))?;
    if let Some(guest) = viewer.id.filter(|_| !viewer.has_account) {
        super::links::take_over(&mut transaction, guest, account).await?;
    }
    transaction.commit().await?;
    Ok(account)
}

pub async fn check_password(app: &App, typed: &str, password: &str) -> Outcome<PersonId> {
    let login = match username(typed) {
        Ok(username) => people::by_username(&mut *app.db().await?, &username).await?,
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
    Ok(credentials::issue(&mut *app.db().await?, person, Kind::Session, "").await?.1)
}

pub async fn end_session(app: &App, token: &Token) -> Outcome<()> {
    Ok(credentials::revoke_token(&mut *app.db().await?, token).await?)
}

pub async fn rename(app: &App, caller: &Caller, name: &str) -> Outcome<()> {
    Ok(people::rename(&mut *app.db().await?, caller.account()?, &person_name(name)?).await?)
}

/// Also ends every log-in, since whoever knew the old password may hold one.
pub async fn change_password(app: &App, caller: &Caller, old: &str, new: &str) -> Outcome<()> {
    let account = caller.account()?;
    let stored = people::password_hash(&mut *app.db().await?, account).await?;
    require(password::verify(old.to_owned(), stored).await?, Refusal::Forbidden, "The present password is wrong.")?;
    let (hash, mut transaction) = (hashed(new).await?, app.pool.begin().await?);
    people::set_password_hash(&mut transaction, account, &hash).await?;
    credentials::sign_out_everywhere(&mut transaction, account).await?;
    Ok(transaction.commit().await?)
}

pub async fn create_token(app: &App, account: PersonId, label: &str) -> Outcome<TokenView> {
    let label = tidy(label);
    require(label.chars().count() <= 60, Refusal::Invalid, "A token's label has at most 60 characters.")?;
    let (issued, token) = credentials::issue(&mut *app.db().await?, account, Kind::ApiToken, &label).await?;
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
    let mut transaction = app.pool.begin().await?;
    let admin = match people::first_admin(&mut transaction).await? {
        Some((admin, _)) => Some(admin),
        None => people::create_account(&mut transaction, "Administrator", None, None).await?,
    };
    let admin = admin.ok_or_else(|| anyhow::anyhow!("an account without a username cannot clash"))?;
    people::make_admin(&mut transaction, admin).await?;
    let (_, token) = credentials::issue(&mut transaction, admin, Kind::ApiToken, "Command line").await?;
    transaction.commit().await?;
    Ok(token)
}
