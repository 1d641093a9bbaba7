//! A list, or one page of it.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

pub const PAGE: u32 = 30;

/// Part of a list.
#[derive(Debug, Serialize, ToSchema)]
pub struct Listing<T> {
    pub items: Vec<T>,
    /// Send this as `cursor` for what follows. Null at the end.
    #[schema(value_type = Option<String>)]
    pub next: Option<Uuid>,
}

impl<T> Listing<T> {
    pub fn whole(items: Vec<T>) -> Self {
        Self { items, next: None }
    }

    /// `items` holds one more than a page if the list goes on.
    pub fn of(mut items: Vec<T>, id: impl Fn(&T) -> Uuid) -> Self {
        let more = items.len() > PAGE as usize;
        items.truncate(PAGE as usize);
        Self { next: items.last().filter(|_| more).map(id), items }
    }
}
