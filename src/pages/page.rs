//! A request for a page: who is asking, what they sent, and the answers that all pages share.

use actix_web::cookie::time::Duration;
use actix_web::cookie::{Cookie, SameSite};
use actix_web::dev::Payload;
use actix_web::http::StatusCode;
use actix_web::http::header::{self, AcceptEncoding, Encoding, Header};
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest, HttpResponse, HttpResponseBuilder};
use askama::Template;
use futures_util::future::LocalBoxFuture;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use uuid::Uuid;

use super::form::Form;
use crate::accounts::credentials::SESSION_DAYS;
use crate::accounts::{Token, random};
use crate::common::{PersonId, Viewer};
use crate::http::piece::Piece;
use crate::http::problem::Problem;
use crate::http::tokens::{SESSION, session_of};
use crate::http::{Site, body};
use crate::matches::{Refusal, require};
use crate::service::{App, Caller, Failure, Outcome, Receipt, Retry, accounts};

pub type Reply = Outcome<HttpResponse>;

/// A cookie that comes with a log-in, since the server keeps nothing of one that has ended.
const HAD_LOG_IN: &str = "landledger-in";

pub struct Page {
    pub site: Data<Site>,
    pub caller: Caller,
    /// What was posted, or else the query.
    pub form: Form,
    pub query: Form,
    pub posted: bool,
    /// Why the form that was posted is being shown again.
    pub problem: Option<Problem>,
    /// What the last form achieved.
    pub flash: Option<String>,
    /// This device had a log-in, which was ended from elsewhere.
    pub signed_out: bool,
    /// A receipt for the device to keep, and what to call it.
    pub keep: Option<(Receipt, String)>,
    pub path: String,
    /// The path with its query.
    pub here: String,
    pub base_url: String,
    /// The hidden field of every form: a CSRF token, and a mark that lets a second click count as a retry.
    pub csrf: String,
    /// Every visitor has one, which anchors their CSRF token. It is stored only once they sign in.
    session: Token,
    is_new_visitor: bool,
    /// Whether there is a log-in now, if this request began or ended one.
    switched: Option<bool>,
    takes_gzip: bool,
}

fn holds_token(path: &str) -> bool {
    ["/guest/", "/join/", "/reset/"].iter().any(|link| path.starts_with(link))
}

/// The cookie that brings a message to this address. Each tournament and match has its own, since tabs share cookies.
fn flash_cookie(address: &str) -> String {
    let subject = address.split(['/', '?', '#']).nth(2).and_then(|id| Uuid::parse_str(id).ok());
    subject.map_or_else(|| "landledger-said".to_owned(), |id| format!("landledger-said-{id}"))
}

/// A refresh shows no message, and so must not use one up.
fn is_refresh(request: &HttpRequest) -> bool {
    request.headers().contains_key("Landledger-Refresh")
}

fn csrf_of(session: &Token) -> String {
    let token = Sha256::new().chain_update("csrf\n").chain_update(&session.0).finalize();
    format!("{}.{}", hex::encode(&token[..16]), hex::encode(random::<8>()))
}

impl FromRequest for Page {
    type Error = Failure;
    type Future = LocalBoxFuture<'static, Outcome<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let mut page = Self::visit(&request).await?;
            page.site.admit(&request, page.viewer().id)?;
            if !request.method().is_safe() {
                let body = body::read(&request, payload).await?;
                let fingerprint = body::fingerprint(&request, &body);
                (page.form, page.posted) = (Form::from_body(&request, body).await?, true);
                let token = |field: &str| field.split('.').next().unwrap_or_default().to_owned();
                let genuine = token(page.form.get("csrf")).as_bytes().ct_eq(token(&page.csrf).as_bytes()).into();
                require(
                    genuine,
                    Refusal::Forbidden,
                    "That form was out of date, or came from another site. Go back, reload the page and send it again.",
                )?;
                page.caller.retry = Some(Retry { key: hex::encode(fingerprint), fingerprint });
            }
            Ok(page)
        })
    }
}

impl Page {
    /// The request as if it had no body.
    pub(super) async fn visit(request: &HttpRequest) -> Outcome<Self> {
        let viewer = match session_of(request) {
            Some(session) => accounts::by_session(&Site::of(request)?.app, &session).await?.unwrap_or_default(),
            None => Viewer::default(),
        };
        let signed_out = viewer.id.is_none() && request.cookie(HAD_LOG_IN).is_some() && !is_refresh(request);
        Ok(Self { signed_out, ..Self::visit_as(request, viewer)? })
    }

    /// As [`Page::visit`], with no need of the database.
    pub(super) fn visit_as(request: &HttpRequest, viewer: Viewer) -> Outcome<Self> {
        let (site, known) = (Site::of(request)?, session_of(request));
        let (is_new_visitor, session) = (known.is_none(), known.unwrap_or_else(Token::fresh));
        let flash = request.cookie(&flash_cookie(request.path())).filter(|_| !is_refresh(request));
        Ok(Self {
            caller: viewer.into(),
            form: Form::from_query(request.query_string().as_bytes())?,
            query: Form::from_query(request.query_string().as_bytes())?,
            posted: false,
            problem: None,
            signed_out: false,
            keep: None,
            flash: flash.and_then(|cookie| String::from_utf8(hex::decode(cookie.value()).ok()?).ok()),
            path: request.path().to_owned(),
            here: request.uri().path_and_query().map_or("/", |target| target.as_str()).to_owned(),
            base_url: site.base_url(request),
            csrf: csrf_of(&session),
            site,
            session,
            is_new_visitor,
            switched: None,
            takes_gzip: AcceptEncoding::parse(request).is_ok_and(|accepted| {
                accepted.negotiate([Encoding::gzip(), Encoding::identity()].iter()) == Some(Encoding::gzip())
            }),
        })
    }

    pub fn app(&self) -> &App {
        &self.site.app
    }

    pub fn viewer(&self) -> &Viewer {
        &self.caller.viewer
    }

    /// A guest is offered nothing that takes an account. Someone who is signed out is, and is then asked to sign in.
    pub fn is_guest(&self) -> bool {
        self.viewer().id.is_some() && !self.viewer().has_account
    }

    /// Whether this is a guest's link, an invitation or a reset link.
    pub fn is_link(&self) -> bool {
        holds_token(&self.path)
    }

    /// A tab stands for every page of its part of a tournament, such as each round's.
    pub fn is_under_tab(&self, tab: &str) -> bool {
        self.path.split('/').take(4).eq(tab.split('/').take(4))
    }

    /// Which of the page's forms or buttons was used.
    pub fn deed(&self) -> &str {
        self.form.get("do")
    }

    /// The answer to a post that worked. A refusal is kept, for the page to show above the form as it was typed.
    pub fn settle<T>(&mut self, outcome: Outcome<T>) -> Outcome<Option<T>> {
        match outcome {
            Err(refused @ (Failure::Refused(_) | Failure::TooMany { .. })) => {
                self.problem = Some(Problem::of(&refused))
            }
            other => return other.map(Some),
        }
        Ok(None)
    }

    pub fn show(&self, template: &impl Template) -> Reply {
        let response = self.html().body(rendered(template)?);
        Ok(self.problem.iter().fold(response, |response, problem| problem.mark(response)))
    }

    pub fn show_around(&self, template: &impl Template, piece: &Piece) -> Reply {
        let mut response = self.html();
        if self.takes_gzip {
            response.insert_header(header::ContentEncoding::Gzip).insert_header((header::VARY, "accept-encoding"));
        }
        Ok(response.body(piece.within(&rendered(template)?, self.takes_gzip)))
    }

    fn html(&self) -> HttpResponseBuilder {
        let mut response = self.response(StatusCode::OK);
        // The token would reach a proxy's log with each request for an asset.
        if self.is_link() || holds_token(self.next()) {
            response.insert_header((header::REFERRER_POLICY, "no-referrer"));
        }
        if self.flash.is_some() {
            response.cookie(self.cookie(flash_cookie(&self.path), String::new(), Duration::ZERO));
        }
        if self.signed_out {
            response.cookie(self.cookie(HAD_LOG_IN.to_owned(), String::new(), Duration::ZERO));
        }
        response.content_type("text/html; charset=utf-8");
        response
    }

    /// Sends the browser on, where it is told `said` if that is not empty.
    pub fn go(&self, to: &str, said: &str) -> HttpResponse {
        let mut response = self.response(StatusCode::SEE_OTHER);
        if !said.is_empty() {
            response.cookie(self.cookie(flash_cookie(to), hex::encode(said), Duration::minutes(1)));
        }
        response.insert_header((header::LOCATION, to)).finish()
    }

    pub fn back(&self, said: &str) -> HttpResponse {
        self.go(&self.here, said)
    }

    /// Ends the present log-in, and begins one for `person` under a new cookie.
    pub async fn switch_to(&mut self, person: Option<PersonId>) -> Outcome<()> {
        accounts::end_session(self.app(), &self.session).await?;
        self.session = match person {
            Some(person) => accounts::start_session(self.app(), person).await?,
            None => Token::fresh(),
        };
        (self.is_new_visitor, self.csrf) = (true, csrf_of(&self.session));
        (self.switched, self.signed_out) = (Some(person.is_some()), false);
        Ok(())
    }

    /// Where to go after signing in. Only a path of this site is taken.
    pub fn next(&self) -> &str {
        let next = self.query.get("next");
        let own = next.starts_with('/')
            && !next.starts_with("//")
            && next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        if own { next } else { "/" }
    }

    fn response(&self, status: StatusCode) -> HttpResponseBuilder {
        let mut response = HttpResponse::build(status);
        let life = Duration::days(SESSION_DAYS.into());
        if self.is_new_visitor {
            response.cookie(self.cookie(SESSION.to_owned(), self.session.0.clone(), life));
        }
        if let Some(is_in) = self.switched {
            response.cookie(self.cookie(
                HAD_LOG_IN.to_owned(),
                "1".to_owned(),
                if is_in { life } else { Duration::ZERO },
            ));
        }
        response
    }

    /// A hall is plain HTTP, where a `Secure` cookie would never come back.
    fn cookie(&self, name: String, value: String, life: Duration) -> Cookie<'static> {
        Cookie::build(name, value)
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.base_url.starts_with("https:"))
            .max_age(life)
            .finish()
    }
}

pub fn rendered(template: &impl Template) -> Outcome<String> {
    Ok(template.render().map_err(anyhow::Error::from)?)
}

/// The answer to a `do` that no form of the page sends.
pub fn unknown_deed<T>() -> Outcome<T> {
    Err(Failure::invalid("This page has no such button. Reload it and try again."))
}
