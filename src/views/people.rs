//! People, by the names that a viewer may know them by.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::common::PersonId;
use crate::matches::Role;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct PersonView {
    /// Absent where names are shown only in the hall.
    pub id: Option<PersonId>,
    pub name: String,
    /// The id of their player page. A guest has none.
    pub account: Option<PersonId>,
}

#[derive(Debug, Clone, Default)]
pub struct People(Arc<HashMap<PersonId, PersonView>>);

impl People {
    pub fn named(known: impl IntoIterator<Item = (PersonId, String, Option<PersonId>)>) -> Self {
        let mut people = Self::default();
        people.add(known);
        people
    }

    /// Each is an id, a name and an account.
    pub fn add(&mut self, known: impl IntoIterator<Item = (PersonId, String, Option<PersonId>)>) {
        let views = known.into_iter().map(|(id, name, account)| (id, PersonView { id: Some(id), name, account }));
        Arc::make_mut(&mut self.0).extend(views);
    }

    pub fn knows(&self, id: PersonId) -> bool {
        self.0.contains_key(&id)
    }

    /// "Player 1", "Player 2": enough to follow the results, and nothing that leads to a child.
    pub fn numbered(players: impl IntoIterator<Item = PersonId>) -> Self {
        let unnamed = |(id, number): (PersonId, u32)| {
            (id, PersonView { id: None, name: format!("Player {number}"), account: None })
        };
        Self(Arc::new(players.into_iter().zip(1..).map(unnamed).collect()))
    }

    pub fn get(&self, id: PersonId) -> PersonView {
        self.0.get(&id).cloned().unwrap_or_else(|| PersonView { id: None, name: self.name(id), account: None })
    }

    pub fn name(&self, id: PersonId) -> String {
        self.0.get(&id).map_or("Someone", |person| &person.name).to_owned()
    }

    pub fn names(&self, ids: &[PersonId]) -> Vec<String> {
        ids.iter().map(|&id| self.name(id)).collect()
    }

    /// Who did something. The server's own events have no actor.
    pub fn actor(&self, id: Option<PersonId>) -> String {
        id.map_or_else(|| "Landledger".to_owned(), |id| self.name(id))
    }
}

/// What a link is for.
#[derive(Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum LinkView {
    Guest { name: String },
    Reset { name: String },
    Invitation { tournament: String, role: Role },
    Administrator,
}
