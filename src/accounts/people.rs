//! Accounts and guests.

use sqlx::PgConnection;
use uuid::Uuid;

use crate::common::PersonId;
use crate::text::fold;

/// A person as others know them. A claimed guest goes by the name of the account that claimed them.
pub struct Known {
    pub id: PersonId,
    pub name: String,
    pub account: Option<PersonId>,
}

pub struct Login {
    pub id: PersonId,
    pub name: String,
    pub password_hash: Option<String>,
}

/// `None` if the username is taken. An account with no username and password is reached by token alone.
pub async fn create_account(
    db: &mut PgConnection,
    name: &str,
    username: Option<&str>,
    password_hash: Option<&str>,
) -> sqlx::Result<Option<PersonId>> {
    let created = sqlx::query_scalar!(
        "INSERT INTO people (id, name, is_guest, username, password_hash, words) VALUES ($1, $2, false, $3, $4, $5)
         ON CONFLICT (username) DO NOTHING RETURNING id",
        Uuid::new_v4(),
        name,
        username,
        password_hash,
        fold(name)
    );
    Ok(created.fetch_optional(db).await?.map(PersonId))
}

pub async fn create_guests(db: &mut PgConnection, names: &[String]) -> sqlx::Result<Vec<PersonId>> {
    let ids: Vec<Uuid> = names.iter().map(|_| Uuid::new_v4()).collect();
    sqlx::query!(
        "INSERT INTO people (id, name, is_guest) SELECT *, true FROM unnest($1::uuid[], $2::text[])",
        &ids,
        names
    )
    .execute(db)
    .await?;
    Ok(ids.into_iter().map(PersonId).collect())
}

pub async fn by_username(db: &mut PgConnection, username: &str) -> sqlx::Result<Option<Login>> {
    let row = sqlx::query!("SELECT id, name, password_hash FROM people WHERE username = $1", username)
        .fetch_optional(db)
        .await?;
    Ok(row.map(|row| Login { id: PersonId(row.id), name: row.name, password_hash: row.password_hash }))
}

pub async fn password_hash(db: &mut PgConnection, id: PersonId) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar!("SELECT password_hash FROM people WHERE id = $1", id.0).fetch_one(db).await
}

pub async fn set_password_hash(db: &mut PgConnection, id: PersonId, hash: &str) -> sqlx::Result<()> {
    sqlx::query!("UPDATE people SET password_hash = $2 WHERE id = $1", id.0, hash).execute(db).await.map(drop)
}

/// False if an administrator has hidden their name. A guest has no `words`, so no search finds them.
pub async fn rename(db: &mut PgConnection, id: PersonId, name: &str) -> sqlx::Result<bool> {
    let renamed = sqlx::query!(
        "UPDATE people SET name = $2, words = CASE WHEN NOT is_guest THEN $3 END WHERE id = $1 AND NOT name_hidden",
        id.0,
        name,
        fold(name)
    );
    Ok(renamed.execute(db).await?.rows_affected() == 1)
}

pub async fn known(db: &mut PgConnection, ids: &[PersonId]) -> sqlx::Result<Vec<Known>> {
    let rows = sqlx::query!(
        r#"SELECT person.id AS "id!", coalesce(owner.name, person.name) AS "name!",
                  CASE WHEN person.is_guest THEN person.claimed_by ELSE person.id END AS account
           FROM people person LEFT JOIN people owner ON owner.id = person.claimed_by WHERE person.id = ANY($1)"#,
        &ids.iter().map(|id| id.0).collect::<Vec<_>>()
    );
    Ok(rows
        .fetch_all(db)
        .await?
        .into_iter()
        .map(|row| Known { id: PersonId(row.id), name: row.name, account: row.account.map(PersonId) })
        .collect())
}

/// An account's own id, and those of the guests that it has claimed.
pub async fn ids_of(db: &mut PgConnection, account: PersonId) -> sqlx::Result<Vec<PersonId>> {
    let ids =
        sqlx::query_scalar!("SELECT id FROM people WHERE (id = $1 AND NOT is_guest) OR claimed_by = $1", account.0);
    Ok(ids.fetch_all(db).await?.into_iter().map(PersonId).collect())
}

/// False if someone claimed the guest first.
pub async fn claim(db: &mut PgConnection, guest: PersonId, account: PersonId) -> sqlx::Result<bool> {
    let claimed = sqlx::query!(
        "UPDATE people SET claimed_by = $2 WHERE id = $1 AND is_guest AND claimed_by IS NULL",
        guest.0,
        account.0
    );
    Ok(claimed.execute(db).await?.rows_affected() == 1)
}

/// False if nobody had claimed the guest.
pub async fn undo_claim(db: &mut PgConnection, guest: PersonId) -> sqlx::Result<bool> {
    let undone = sqlx::query!("UPDATE people SET claimed_by = NULL WHERE id = $1 AND claimed_by IS NOT NULL", guest.0);
    Ok(undone.execute(db).await?.rows_affected() == 1)
}

pub async fn is_admin(db: &mut PgConnection, id: PersonId) -> sqlx::Result<bool> {
    sqlx::query_scalar!("SELECT is_admin FROM people WHERE id = $1", id.0).fetch_one(db).await
}

pub async fn make_admin(db: &mut PgConnection, id: PersonId) -> sqlx::Result<()> {
    sqlx::query!("UPDATE people SET is_admin = true WHERE id = $1", id.0).execute(db).await.map(drop)
}

/// The longest-standing administrator, and whether any can sign in to the pages.
pub async fn first_admin(db: &mut PgConnection) -> sqlx::Result<Option<(PersonId, bool)>> {
    let row = sqlx::query!(
        r#"SELECT id, bool_or(password_hash IS NOT NULL) OVER () AS "signs_in!" FROM people WHERE is_admin ORDER BY created_at LIMIT 1"#
    );
    Ok(row.fetch_optional(db).await?.map(|row| (PersonId(row.id), row.signs_in)))
}
