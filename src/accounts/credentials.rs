//! What proves who someone is: a log-in's cookie, an API token or a guest's link.

use sqlx::PgConnection;
use uuid::Uuid;

use super::{Grant, Scope, Token};
use crate::common::{PersonId, Time, TournamentId, Viewer};

pub const SESSION_DAYS: i32 = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Session,
    ApiToken,
    /// It also serves as the guest's API token.
    GuestLink,
    /// It sets a new password, and does nothing else.
    ResetLink,
}

impl Kind {
    fn as_str(self) -> &'static str {
        match self {
            Kind::Session => "session",
            Kind::ApiToken => "api-token",
            Kind::GuestLink => "guest-link",
            Kind::ResetLink => "reset-link",
        }
    }

    fn days(self) -> Option<i32> {
        match self {
            Kind::Session => Some(SESSION_DAYS),
            Kind::ResetLink => Some(1),
            Kind::ApiToken | Kind::GuestLink => None,
        }
    }
}

pub struct Issued {
    pub id: Uuid,
    pub label: String,
    pub grant: Grant,
    pub created_at: Time,
}

fn grant(scope: &str, tournament: Option<Uuid>) -> Grant {
    Grant { scope: Scope::stored(scope), tournament: tournament.map(TournamentId) }
}

/// A log-in or a link.
pub async fn issue(db: &mut PgConnection, person: PersonId, kind: Kind) -> sqlx::Result<Token> {
    Ok(insert(db, person, kind, "", Grant::default()).await?.1)
}

pub async fn issue_api_token(
    db: &mut PgConnection,
    person: PersonId,
    label: &str,
    grant: Grant,
) -> sqlx::Result<(Issued, Token)> {
    insert(db, person, Kind::ApiToken, label, grant).await
}

async fn insert(
    db: &mut PgConnection,
    person: PersonId,
    kind: Kind,
    label: &str,
    grant: Grant,
) -> sqlx::Result<(Issued, Token)> {
    let (token, id) = (Token::fresh(), Uuid::new_v4());
    let created_at = sqlx::query_scalar!(
        "INSERT INTO credentials (hash, id, person, kind, label, expires_at, scope, tournament)
         VALUES ($1, $2, $3, $4, $5, now() + make_interval(days => $6), $7, $8) RETURNING created_at",
        token.hash(),
        id,
        person.0,
        kind.as_str(),
        label,
        kind.days(),
        grant.scope.id(),
        grant.tournament.map(|id| id.0)
    );
    Ok((Issued { id, label: label.to_owned(), grant, created_at: created_at.fetch_one(db).await? }, token))
}

pub async fn holder(db: &mut PgConnection, token: &Token, kinds: &[Kind]) -> sqlx::Result<Option<(Viewer, Grant)>> {
    let row = sqlx::query!(
        r#"SELECT people.id, name, is_guest, is_admin, scope, tournament,
                  array(SELECT id FROM people guest WHERE guest.claimed_by = people.id) AS "claimed!"
           FROM credentials JOIN people ON people.id = person
           WHERE hash = $1 AND kind = ANY($2) AND (expires_at IS NULL OR expires_at > now())"#,
        token.hash(),
        &kinds.iter().map(|kind| kind.as_str().to_owned()).collect::<Vec<_>>()
    );
    Ok(row.fetch_optional(db).await?.map(|row| {
        let viewer = Viewer {
            looking: false,
            id: Some(PersonId(row.id)),
            claimed: row.claimed.into_iter().map(PersonId).collect(),
            name: row.name,
            has_account: !row.is_guest,
            is_admin: row.is_admin,
        };
        (viewer, grant(&row.scope, row.tournament))
    }))
}

pub async fn api_tokens(db: &mut PgConnection, person: PersonId) -> sqlx::Result<Vec<Issued>> {
    let rows = sqlx::query!(
        "SELECT id, label, scope, tournament, created_at FROM credentials WHERE person = $1 AND kind = 'api-token' ORDER BY created_at",
        person.0
    );
    let rows = rows.fetch_all(db).await?.into_iter();
    Ok(rows
        .map(|row| Issued {
            id: row.id,
            grant: grant(&row.scope, row.tournament),
            label: row.label,
            created_at: row.created_at,
        })
        .collect())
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

/// Ends a person's log-ins and links. API tokens are revoked one by one.
pub async fn sign_out_everywhere(db: &mut PgConnection, person: PersonId) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM credentials WHERE person = $1 AND kind <> 'api-token'", person.0)
        .execute(db)
        .await
        .map(drop)
}
