//! The HTML pages. Every form posts to its own page, so that a refused one comes back as it was typed.

mod account;
mod assets;
mod cards;
mod desk;
mod failures;
mod form;
mod friendly;
mod hall;
mod home;
mod links;
mod list;
mod matches;
mod page;
mod players;
mod record;
mod replay;
mod ruling;
mod settings;
mod settings_form;
mod tournament;

use actix_web::web::ServiceConfig;

pub use failures::{explain_failures, not_found};
pub use links::{guest_link, invitation_link};
pub use page::session_of;

pub fn routes(config: &mut ServiceConfig) {
    // A fixed path such as `/matches/new` comes before the `/matches/{id}` that would swallow it.
    let site = [assets::routes, home::routes, account::routes, links::routes, cards::routes];
    let tournaments = [settings::routes, tournament::routes, desk::routes, players::routes, list::routes, hall::routes];
    let matches = [friendly::routes, matches::routes, record::routes, replay::routes, ruling::routes];
    site.into_iter().chain(tournaments).chain(matches).for_each(|routes| routes(config));
}
