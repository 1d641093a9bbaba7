//! The stylesheet, the scripts and the icon, from inside the binary.

use std::sync::LazyLock;

use actix_web::http::header;
use actix_web::web::{self, Path, ServiceConfig};
use actix_web::{HttpResponse, get};
use sha2::{Digest, Sha256};

use super::page::Reply;
use crate::service::Failure;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: &[(&str, &str, &str)] = &[
    ("site.css", "text/css; charset=utf-8", include_str!("../../assets/site.css")),
    ("site.js", SCRIPT, include_str!("../../assets/site.js")),
    ("live.js", SCRIPT, include_str!("../../assets/live.js")),
    ("attention.js", SCRIPT, include_str!("../../assets/attention.js")),
    ("autoplay.js", SCRIPT, include_str!("../../assets/autoplay.js")),
    ("element.js", SCRIPT, include_str!("../../assets/element.js")),
    ("morph.js", SCRIPT, include_str!("../../assets/morph.js")),
    ("pad.js", SCRIPT, include_str!("../../assets/pad.js")),
    ("projector.js", SCRIPT, include_str!("../../assets/projector.js")),
    ("queue.js", SCRIPT, include_str!("../../assets/queue.js")),
    ("receipts.js", SCRIPT, include_str!("../../assets/receipts.js")),
    ("slips.js", SCRIPT, include_str!("../../assets/slips.js")),
    ("stepper.js", SCRIPT, include_str!("../../assets/stepper.js")),
    ("stored.js", SCRIPT, include_str!("../../assets/stored.js")),
    ("icon.svg", "image/svg+xml", include_str!("../../assets/icon.svg")),
];

/// Where the assets are. It changes with them, so that browsers can keep each for good and still get the next.
pub fn folder() -> &'static str {
    static FOLDER: LazyLock<String> = LazyLock::new(|| {
        let digest = FILES.iter().fold(Sha256::new(), |digest, (.., text)| digest.chain_update(text)).finalize();
        format!("/assets/{}", hex::encode(&digest[..6]))
    });
    &FOLDER
}

pub fn routes(config: &mut ServiceConfig) {
    config.service(asset).service(web::redirect("/favicon.ico", format!("{}/icon.svg", folder())));
}

#[get("/assets/{version}/{name}")]
async fn asset(path: Path<(String, String)>) -> Reply {
    let (_, content_type, text) = FILES.iter().find(|(name, ..)| *name == path.1).ok_or(Failure::NotFound("file"))?;
    // During an upgrade, one server may be asked for another's version.
    let lasting = if folder().ends_with(&path.0) { "public, max-age=31536000, immutable" } else { "no-cache" };
    Ok(HttpResponse::Ok().content_type(*content_type).insert_header((header::CACHE_CONTROL, lasting)).body(*text))
}
