//! What proves who someone is: a log-in's cookie, an API token or a guest's link.

use sqlx::PgConnection;
use uuid::Uuid;

use super::Token;
use crate::common::{PersonId, Time, Viewer};

pub const SESSION_DAYS: i32 = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Session,
    ApiToken,
    /// It also serves as the guest's API token.
    GuestLink,
}

impl Kind {
    fn as_str(self) -> &'static str {
        match self {
            Kind::Session => "session",
            Kind::ApiToken => "api-token",
            Kind::GuestLink => "guest-link",
        }
    }
}

pub struct Issued {
    pub id: Uuid,
    pub label: String,
    pub created_at: Time,
}

pub async fn issue(db: &mut PgConnection, person: PersonId, kind: Kind, label: &str) -> sqlx::Result<(Issued, Token)> {
    let token = Token::fresh();
    let issued = sqlx::query_as!(
        Issued,
        "INSERT INTO credentials (hash, id, person, kind, label, expires_at)
         VALUES ($1, $2, $3, $4, $5, now() + make_interval(days => $6)) RETURNING id, label, created_at",
        token.hash(),
        Uuid::new_v4(),
        person.0,
        kind.as_str(),
        label,
        (kind == Kind::Session).then_some(SESSION_DAYS)
    );
    Ok((issued.fetch_one(db).await?, token))
}

pub async fn holder(db: &mut PgConnection, token: &Token, kinds: &[Kind]) -> sqlx::Result<Option<Viewer>> {
    let row = sqlx::query!(
        r#"SELECT people.id, name, is_guest, is_admin, array(SELECT id FROM people guest WHERE guest.claimed_by = people.id) AS "claimed!"
           FROM credentials JOIN people ON people.id = person
           WHERE hash = $1 AND kind = ANY($2) AND (expires_at IS NULL OR expires_at > now())"#,
        token.hash(),
        &kinds.iter().map(|kind| kind.as_str().to_owned()).collect::<Vec<_>>()
    );
    Ok(row.fetch_optional(db).await?.map(|row| Viewer {
        id: Some(PersonId(row.id)),
        claimed: row.claimed.into_iter().map(PersonId).collect(),
        name: row.name,
        has_account: !row.is_guest,
        is_admin: row.is_admin,
    }))
}

pub async fn api_tokens(db: &mut PgConnection, person: PersonId) -> sqlx::Result<Vec<Issued>> {
    let tokens = sqlx::query_as!(
        Issued,
        "SELECT id, label, created_at FROM credentials WHERE person = $1 AND kind = 'api-token' ORDER BY created_at",
        person.0
    );
    tokens.fetch_all(db).await
}

/// False if the person has no such credential.
pub async fn revoke(db: &mut PgConnection, person: PersonId, id: Uuid) -> sqlx::Result<bool> {
    Ok(sqlx::query!("DELETE FROM credentials WHERE person = $1 AND id = $2", person.0, id)
        .execute(db)
        .await?
        .rows_affected()
        == 1)
}

pub async fn revoke_token(db: &mut PgConnection, token: &Token) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM credentials WHERE hash = $1", token.hash()).execute(db).await.map(drop)
}

/// Ends a person's log-ins and guest links. API tokens are revoked one by one.
pub async fn sign_out_everywhere(db: &mut PgConnection, person: PersonId) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM credentials WHERE person = $1 AND kind <> 'api-token'", person.0)
        .execute(db)
        .await
        .map(drop)
}
