//! The stylesheet, the script and the icon, from inside the binary.

use std::sync::LazyLock;

use actix_web::HttpResponse;
use actix_web::http::header;
use actix_web::web::{self, ServiceConfig};
use sha2::{Digest, Sha256};

const FILES: [(&str, &str, &str); 3] = [
    ("/assets/site.css", "text/css; charset=utf-8", include_str!("../../assets/site.css")),
    ("/assets/site.js", "text/javascript; charset=utf-8", include_str!("../../assets/site.js")),
    ("/assets/icon.svg", "image/svg+xml", include_str!("../../assets/icon.svg")),
];

/// Part of each asset's address, so that browsers can keep one for good and still get the next.
pub fn version() -> &'static str {
    static VERSION: LazyLock<String> =
        LazyLock::new(|| hex::encode(&Sha256::digest(FILES.map(|(.., text)| text).concat())[..6]));
    &VERSION
}

pub fn routes(config: &mut ServiceConfig) {
    for (path, content_type, text) in FILES {
        let lasting = (header::CACHE_CONTROL, "public, max-age=31536000, immutable");
        config.route(
            path,
            web::get().to(move || {
                std::future::ready(
                    HttpResponse::Ok().content_type(content_type).insert_header(lasting.clone()).body(text),
                )
            }),
        );
    }
    config.service(web::redirect("/favicon.ico", "/assets/icon.svg"));
}
