//! Makes sqlx check queries against `.sqlx/`, so that a builder's own `DATABASE_URL` is left alone.

fn main() {
    // Which build of Postgres to download.
    println!("cargo::rustc-env=TARGET={}", std::env::var("TARGET").unwrap_or_default());
    println!("cargo::rerun-if-changed=migrations");
    println!("cargo::rerun-if-env-changed=SQLX_OFFLINE");
    // `cargo sqlx prepare` sets the variable itself, and must reach its database.
    if std::env::var_os("SQLX_OFFLINE").is_none() {
        println!("cargo::rustc-env=SQLX_OFFLINE=true");
    }
}
