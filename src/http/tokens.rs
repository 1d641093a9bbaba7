//! Where tokens travel outside the `Authorization` header: in links, and in the log-in's cookie.

use actix_web::HttpRequest;

use crate::accounts::Token;

pub const SESSION: &str = "landledger";

pub fn session_of(request: &HttpRequest) -> Option<Token> {
    request.cookie(SESSION).map(|cookie| Token(cookie.value().to_owned()))
}

pub fn guest_link(base_url: &str, token: &Token) -> String {
    format!("{base_url}/guest/{}", token.0)
}

pub fn invitation_link(base_url: &str, token: &Token) -> String {
    format!("{base_url}/join/{}", token.0)
}

pub fn reset_link(base_url: &str, token: &Token) -> String {
    format!("{base_url}/reset/{}", token.0)
}
