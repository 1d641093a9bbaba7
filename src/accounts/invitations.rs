//! Links that work once: to join a tournament's staff, or to become the site's administrator.

use sqlx::PgConnection;
use uuid::Uuid;

use super::Token;

pub const VALID_DAYS: i32 = 7;

/// With neither field, the invitation is to be an administrator.
pub struct Invitation {
    pub tournament: Option<Uuid>,
    pub role: Option<String>,
}

pub async fn issue(db: &mut PgConnection, invitation: &Invitation) -> sqlx::Result<Token> {
    let token = Token::fresh();
    sqlx::query!(
        "INSERT INTO invitations (hash, tournament, role, expires_at) VALUES ($1, $2, $3, now() + make_interval(days => $4))",
        token.hash(),
        invitation.tournament,
        invitation.role,
        VALID_DAYS
    )
    .execute(db)
    .await?;
    Ok(token)
}

pub async fn find(db: &mut PgConnection, token: &Token) -> sqlx::Result<Option<Invitation>> {
    sqlx::query_as!(
        Invitation,
        "SELECT tournament, role FROM invitations WHERE hash = $1 AND expires_at > now()",
        token.hash()
    )
    .fetch_optional(db)
    .await
}

pub async fn use_up(db: &mut PgConnection, token: &Token) -> sqlx::Result<Option<Invitation>> {
    let used = sqlx::query_as!(
        Invitation,
        "DELETE FROM invitations WHERE hash = $1 AND expires_at > now() RETURNING tournament, role",
        token.hash()
    );
    used.fetch_optional(db).await
}

pub async fn withdraw_admin_links(db: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM invitations WHERE tournament IS NULL").execute(db).await.map(drop)
}
