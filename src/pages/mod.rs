//! The HTML pages. Every form posts to its own page, so that a refused one comes back as it was typed.

mod account;
mod administration;
mod assets;
mod audit;
mod cards;
mod decks;
mod desk;
mod embed;
mod failures;
mod form;
mod friendly;
mod hall;
mod history;
mod home;
mod links;
mod list;
mod matches;
mod page;
mod penalties;
mod play;
mod players;
mod record;
mod replay;
mod ruling;
mod series;
mod settings;
mod settings_form;
mod tournament;
mod webhooks;

use actix_web::web::ServiceConfig;

pub use failures::{explain_failures, not_found};

pub fn routes(config: &mut ServiceConfig) {
    // A fixed path such as `/matches/new` comes before the `/matches/{id}` that would swallow it. Otherwise the
    // busiest come first, since routes are tried in turn.
    let site =
        [assets::routes, home::routes, account::routes, links::routes, cards::routes, decks::routes, audit::routes];
    let tournaments = [
        settings::routes,
        tournament::routes,
        desk::routes,
        players::routes,
        penalties::routes,
        list::routes,
        hall::routes,
        webhooks::routes,
    ];
    let matches = [friendly::routes, matches::routes, play::routes, record::routes, replay::routes, ruling::routes];
    let public = [history::routes, series::routes, embed::routes, administration::routes];
    tournaments.into_iter().chain(matches).chain(site).chain(public).for_each(|routes| routes(config));
}
