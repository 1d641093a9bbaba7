//! The site's settings, its people, and its health.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, delete, get, post, put};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::{Accepted, Call, Paging, Reply, accepted, done, ok};
use crate::common::{PersonId, TournamentId};
use crate::http::metrics;
use crate::http::tokens;
use crate::service::Outcome;
use crate::service::administration::{Administrator, FoundPerson, SiteSettings};
use crate::views::Listing;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(get_site_settings)
        .service(set_site_settings)
        .service(find_people)
        .service(hide_name)
        .service(erase_person)
        .service(make_reset_link)
        .service(hide_tournament)
        .service(get_metrics);
}

fn admin(call: &Call) -> Outcome<Administrator<'_>> {
    Administrator::check(call.app(), &call.caller)
}

/// See the site's settings
#[utoipa::path(tag = "Administration", responses((status = 200, body = SiteSettings)), security(("token" = [])))]
#[get("/api/v1/admin/settings")]
async fn get_site_settings(call: Call) -> Reply {
    admin(&call)?.settings().await.map(ok)
}

/// Open or close registration
#[utoipa::path(tag = "Administration", request_body = SiteSettings, responses((status = 204)))]
#[put("/api/v1/admin/settings")]
async fn set_site_settings(call: Call) -> Reply {
    admin(&call)?.set(&call.json()?).await.map(done)
}

#[derive(Deserialize, IntoParams)]
struct Named {
    /// Part of a name, or a whole username or id.
    #[serde(default)]
    q: String,
}

/// Find accounts and guests
#[utoipa::path(tag = "Administration", params(Named, Paging), responses((status = 200, body = Listing<FoundPerson>)), security(("token" = [])))]
#[get("/api/v1/admin/people")]
async fn find_people(call: Call, named: Query<Named>, paging: Query<Paging>) -> Reply {
    admin(&call)?.people(&named.q, paging.cursor).await.map(ok)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Hiding {
    hidden: bool,
}

/// Overwrite an abusive name, or allow a new one
#[utoipa::path(tag = "Administration", params(("id" = PersonId, Path)), request_body = Hiding, responses((status = 204)))]
#[put("/api/v1/admin/people/{id}/hidden")]
async fn hide_name(call: Call, id: Path<PersonId>) -> Reply {
    admin(&call)?.hide_name(*id, call.json::<Hiding>()?.hidden).await.map(done)
}

/// Erase a person, as they could themselves
#[utoipa::path(tag = "Administration", params(("id" = PersonId, Path)), responses((status = 204)))]
#[delete("/api/v1/admin/people/{id}")]
async fn erase_person(call: Call, id: Path<PersonId>) -> Reply {
    admin(&call)?.erase(*id).await.map(done)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewResetLink {
    username: String,
}

#[derive(Serialize, ToSchema)]
struct ResetLink {
    /// It works once, within a day.
    link: String,
}

/// Make a link that sets an account's password
#[utoipa::path(tag = "Administration", request_body = NewResetLink, responses((status = 201, body = ResetLink)))]
#[post("/api/v1/admin/reset-links")]
async fn make_reset_link(call: Call) -> Reply {
    let token = admin(&call)?.reset_link(&call.json::<NewResetLink>()?.username).await?;
    Ok(HttpResponse::Created().json(ResetLink { link: tokens::reset_link(&call.base_url, &token) }))
}

/// Hide an abusive tournament from all but its players and staff, or show it again
#[utoipa::path(
    tag = "Administration",
    params(("id" = TournamentId, Path)),
    request_body = Hiding,
    responses((status = 201, body = Accepted)),
)]
#[put("/api/v1/admin/tournaments/{id}/hidden")]
async fn hide_tournament(call: Call, id: Path<TournamentId>) -> Reply {
    admin(&call)?.hide_tournament(*id, call.json::<Hiding>()?.hidden).await.map(accepted)
}

/// Read this server's metrics, for Prometheus
#[utoipa::path(
    tag = "Administration",
    responses((status = 200, body = String, content_type = "application/openmetrics-text")),
    security(("token" = [])),
)]
#[get("/api/v1/admin/metrics")]
async fn get_metrics(call: Call) -> Reply {
    let text = call.site.metrics.text(&admin(&call)?.gauges().await?).map_err(anyhow::Error::from)?;
    Ok(HttpResponse::Ok().content_type(metrics::CONTENT_TYPE).body(text))
}
