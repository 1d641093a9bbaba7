//! Who did something in a tournament, when, and what they wrote with it.

use serde::Serialize;
use utoipa::ToSchema;

use super::TournamentScene;
use crate::common::{Stamp, Text, Time};

#[derive(Debug, Serialize, ToSchema)]
pub struct Remark {
    pub by: String,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    #[serde(skip)]
    pub time: String,
    pub text: Option<String>,
}

impl TournamentScene {
    pub(super) fn remark(&self, stamp: Stamp, text: Option<&Text>) -> Remark {
        let text = text.map(|text| text.as_str().to_owned());
        Remark { by: self.people.actor(stamp.actor), at: stamp.at, time: self.clock_time(stamp.at), text }
    }
}
