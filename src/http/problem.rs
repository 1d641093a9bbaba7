//! Failures as RFC 9457 problems.

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, ResponseError};
use serde::Serialize;
use utoipa::ToSchema;

use crate::matches::Refusal;
use crate::rules::Rule;
use crate::service::Failure;
use crate::views::{GameState, ViolationView, name_seats};

const DAMAGED: &str = "/receipts#damaged";

/// Why a request was refused. Nothing was changed.
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// For a broken rule, its place on the rules page; for a damaged record, `/receipts#damaged`; for an action on a board
    /// that has changed, `/api/docs/#stale`. Otherwise `about:blank`.
    #[schema(example = "/rules#one-large")]
    pub r#type: String,
    pub title: &'static str,
    pub status: u16,
    /// What is wrong, in words for whoever sent it.
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// The line of the text that was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Every problem found, where there can be several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<ViolationView>,
    /// With a stale action: the game as it now stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Box<GameState>>,
    /// In seconds.
    #[serde(skip)]
    pub retry_after: Option<u64>,
}

impl Problem {
    pub fn name_seats(&mut self, names: &[String]) {
        for problem in self.problems.iter_mut().filter(|problem| problem.rule.is_some()) {
            problem.message = name_seats(&problem.message, names);
        }
        if let Some(first) = self.problems.first().filter(|first| first.rule.is_some()) {
            self.detail.clone_from(&first.message);
        }
    }

    pub fn of(failure: &Failure) -> Self {
        let problems: Vec<ViolationView> = match failure {
            Failure::Refused(Refusal::Broken(problems)) => {
                problems.iter().map(|problem| ViolationView::of(&problem.violation, problem.line)).collect()
            }
            Failure::Refused(Refusal::Unreadable(mistakes)) => mistakes
                .iter()
                .map(|mistake| ViolationView { line: mistake.line, rule: None, message: mistake.message.clone() })
                .collect(),
            _ => Vec::new(),
        };
        let status = failure.status_code();
        let detail = match failure {
            Failure::Damaged(damage) => {
                format!("This record has been altered outside Landledger, so it is not shown: {damage}.")
            }
            _ if status == StatusCode::SERVICE_UNAVAILABLE => {
                "The database cannot be reached just now. Try again in a moment.".to_owned()
            }
            Failure::Database(_) | Failure::Fault(_) | Failure::Outgrown => {
                "Something went wrong on the server, and its log says what. Try again.".to_owned()
            }
            refusal => refusal.to_string(),
        };
        let (rule, line) = problems.first().map_or((None, None), |first| (first.rule, first.line));
        let reason = status.canonical_reason().unwrap_or("Error");
        let (r#type, title) = match (rule, failure) {
            (Some(rule), _) => (format!("/rules#{rule}"), reason),
            (None, Failure::Damaged(_)) => (DAMAGED.to_owned(), "This record is damaged"),
            (None, Failure::Refused(Refusal::Stale)) => ("/api/docs/#stale".to_owned(), "The game has moved on"),
            (None, _) => ("about:blank".to_owned(), reason),
        };
        let retry_after = match failure {
            Failure::TooMany { seconds, .. } => Some(*seconds),
            _ => failure.is_outage().then_some(2),
        };
        Self { r#type, title, status: status.as_u16(), detail, rule, line, problems, state: None, retry_after }
    }

    pub fn is_damage(&self) -> bool {
        self.r#type == DAMAGED
    }

    pub fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    /// Gives an answer in any form this problem's status, and says when to try again.
    pub fn mark(&self, mut response: HttpResponse) -> HttpResponse {
        *response.status_mut() = self.status();
        if let Some(seconds) = self.retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        response
    }

    pub fn response(&self) -> HttpResponse {
        let mut response = HttpResponse::Ok();
        if self.status() == StatusCode::UNAUTHORIZED {
            response.insert_header((header::WWW_AUTHENTICATE, "Bearer"));
        }
        self.mark(response.content_type("application/problem+json").json(self))
    }
}

impl ResponseError for Failure {
    fn status_code(&self) -> StatusCode {
        match self {
            Failure::Refused(Refusal::Broken(_) | Refusal::Unreadable(_) | Refusal::Invalid(_)) => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            Failure::Refused(Refusal::NotNow(_) | Refusal::Stale) | Failure::Damaged(_) => StatusCode::CONFLICT,
            Failure::Refused(Refusal::Forbidden(_)) => StatusCode::FORBIDDEN,
            Failure::NotFound(_) => StatusCode::NOT_FOUND,
            Failure::NotSignedIn(_) => StatusCode::UNAUTHORIZED,
            Failure::TooMany { .. } => StatusCode::TOO_MANY_REQUESTS,
            Failure::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            _ if self.is_outage() => StatusCode::SERVICE_UNAVAILABLE,
            Failure::Database(_) | Failure::Fault(_) | Failure::Outgrown => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    fn error_response(&self) -> HttpResponse {
        if self.status_code().is_server_error() || matches!(self, Failure::Damaged(_)) {
            tracing::error!(failure = %self, "a request failed");
        }
        Problem::of(self).response()
    }
}
