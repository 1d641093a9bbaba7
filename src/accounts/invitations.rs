//! Links that work once: to join a tournament's staff, or to become the site's administrator.

use sqlx::PgConnection;
use uuid::Uuid;

use super::Token;

pub const VALID_DAYS: i32 = 7;

/// With no field, the invitation is to be an administrator.
#[derive(Default)]
pub struct Invitation {
    pub tournament: Option<Uuid>,
    pub role: Option<String>,
    pub issuer: Option<Uuid>,
}

pub async fn issue(db: &mut PgConnection, invitation: &Invitation) -> sqlx::Result<Token> {
    let token = Token::fresh();
    sqlx::query!(
        "INSERT INTO invitations (hash, tournament, role, expires_at, issuer)
         VALUES ($1, $2, $3, now() + make_interval(days => $4), $5)",
        token.hash(),
        invitation.tournament,
        invitation.role,
        VALID_DAYS,
        invitation.issuer
    )
    .execute(db)
    .await?;
    Ok(token)
}

pub async fn find(db: &mut PgConnection, token: &Token) -> sqlx::Result<Option<Invitation>> {
    sqlx::query_as!(
        Invitation,
        "SELECT tournament, role, issuer FROM invitations WHERE hash = $1 AND expires_at > now()",
        token.hash()
    )
    .fetch_optional(db)
    .await
}

pub async fn use_up(db: &mut PgConnection, token: &Token) -> sqlx::Result<Option<Invitation>> {
    let used = sqlx::query_as!(
        Invitation,
        "DELETE FROM invitations WHERE hash = $1 AND expires_at > now() RETURNING tournament, role, issuer",
        token.hash()
    );
    used.fetch_optional(db).await
}

/// False if there is no such invitation, or it has already let someone sign up.
pub async fn admit_one(db: &mut PgConnection, token: &Token) -> sqlx::Result<bool> {
    let admitted = sqlx::query!(
        "UPDATE invitations SET signed_up = true WHERE hash = $1 AND expires_at > now() AND NOT signed_up",
        token.hash()
    );
    Ok(admitted.execute(db).await?.rows_affected() == 1)
}

pub async fn withdraw_admin_links(db: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM invitations WHERE tournament IS NULL").execute(db).await.map(drop)
}
