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

/// One for each guest, in the order given.
pub async fn issue_guest_links(db: &mut PgConnection, guests: &[PersonId]) -> sqlx::Result<Vec<Token>> {
    let tokens: Vec<Token> = guests.iter().map(|_| Token::fresh()).collect();
    let issued = sqlx::query!(
        "INSERT INTO credentials (hash, id, person, kind, label, expires_at)
         SELECT hash, gen_random_uuid(), person, $3, '', now() + make_interval(days => $4)
         FROM unnest($1::bytea[], $2::uuid[]) given (hash, person)",
        &tokens.iter().map(Token::hash).collect::<Vec<_>>(),
        &guests.iter().map(|guest| guest.0).collect::<Vec<_>>(),
        Kind::GuestLink.as_str(),
        Kind::GuestLink.days()
    );
    issued.execute(db).await.map(|_| tokens)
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

/// A token, and the kinds that it may be.
pub type Shown = (Token, &'static [Kind]);

/// Whom each token stands for, in the order given.
pub async fn holders(db: &mut PgConnection, shown: &[Shown]) -> sqlx::Result<Vec<Option<(Viewer, Grant)>>> {
    let rows = sqlx::query!(
        r#"SELECT place AS "place!", found.* FROM unnest((SELECT $1::bytea[])) WITH ORDINALITY shown (wanted, place), LATERAL (
               SELECT people.id AS "id!", name AS "name!", is_guest AS "is_guest!", is_admin AS "is_admin!", kind AS "kind!",
                      scope AS "scope!", tournament, array(SELECT id FROM people guest WHERE guest.claimed_by = people.id) AS "claimed!"
               FROM credentials JOIN people ON people.id = person
               WHERE hash = wanted AND NOT erased AND (expires_at IS NULL OR expires_at > now()) LIMIT 1) found"#,
        &shown.iter().map(|(token, _)| token.hash()).collect::<Vec<_>>()
    );
    let mut holders = vec![None; shown.len()];
    for row in rows.fetch_all(db).await? {
        let index = row.place as usize - 1;
        let viewer = Viewer {
            looking: false,
            id: Some(PersonId(row.id)),
            claimed: row.claimed.into_iter().map(PersonId).collect(),
            name: row.name,
            has_account: !row.is_guest,
            is_admin: row.is_admin,
        };
        let fits = shown[index].1.iter().any(|kind| kind.as_str() == row.kind);
        holders[index] = fits.then(|| (viewer, grant(&row.scope, row.tournament)));
    }
    Ok(holders)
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
