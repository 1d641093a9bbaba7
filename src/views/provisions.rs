//! The rule behind an action, for the review.

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Provision {
    #[schema(example = "A Medium creature costs 2 Land Life.")]
    pub text: String,
    /// Its part of the rules page.
    #[schema(example = "/rules#summoning")]
    pub link: String,
}

impl Provision {
    pub(super) fn under(heading: &str, text: impl Into<String>) -> Self {
        Self { text: text.into().trim_end().to_owned(), link: format!("/rules#{heading}") }
    }

    pub(super) fn adjustment() -> Self {
        Self::under(
            "adjustments",
            "An adjustment carries out a manual card or a ruling, and the engine takes it on trust.",
        )
    }
}
