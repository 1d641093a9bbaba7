//! The fields of a posted form, or of a page's query.

use std::fmt::Display;
use std::str::FromStr;

use actix_web::HttpRequest;
use actix_web::web::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::service::{Failure, Outcome};
use crate::text::{decode, excerpt};

#[derive(Debug, Default)]
pub struct Form {
    fields: Vec<(String, String)>,
    /// The one file that a form can carry.
    file: Option<Vec<u8>>,
}

fn garbled<E>(_: E) -> Failure {
    Failure::invalid("The form did not arrive whole. Send it again.")
}

impl Form {
    pub fn from_query(query: &[u8]) -> Outcome<Self> {
        let fields: Vec<(String, String)> = serde_urlencoded::from_bytes(query).map_err(garbled)?;
        Ok(Self {
            fields: fields.into_iter().map(|(name, value)| (name, value.replace("\r\n", "\n"))).collect(),
            file: None,
        })
    }

    pub async fn from_body(request: &HttpRequest, body: Bytes) -> Outcome<Self> {
        if actix_web::HttpMessage::content_type(request) != "multipart/form-data" {
            return Self::from_query(&body);
        }
        let (mut form, mut parts) =
            (Self::default(), actix_multipart::Multipart::new(request.headers(), stream::iter([Ok(body)])));
        while let Some(part) = parts.next().await {
            let part = part.map_err(garbled)?;
            let name = part.name().unwrap_or_default().to_owned();
            let bytes = part.try_collect::<Vec<Bytes>>().await.map_err(garbled)?.concat();
            match name.as_str() {
                "file" => form.file = Some(bytes).filter(|bytes| !bytes.is_empty()),
                _ => form.fields.push((name, String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))),
            }
        }
        Ok(form)
    }

    /// Empty if there is no such field.
    pub fn get(&self, name: &str) -> &str {
        self.fields.iter().rfind(|(field, _)| field == name).map_or("", |(_, value)| value)
    }

    pub fn is(&self, name: &str, value: impl Display) -> bool {
        self.get(name) == value.to_string()
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).trim().is_empty()
    }

    pub fn text(&self, name: &str) -> String {
        self.get(name).to_owned()
    }

    pub fn set(&mut self, name: impl Into<String>, value: impl Display) {
        self.fields.push((name.into(), value.to_string()));
    }

    /// The fields whose names start with `prefix`, by the rest of the name.
    pub fn prefixed<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.fields.iter().filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, value.as_str())))
    }

    /// A number, id or the like, or `None` if it was left empty.
    pub fn optional<T: FromStr>(&self, name: &str) -> Outcome<Option<T>> {
        let typed = self.get(name).trim();
        let unfit =
            |_| Failure::invalid(format!("{} will not do for “{}”.", excerpt(typed), name.replace(['_', '-'], " ")));
        self.has(name).then(|| typed.parse().map_err(unfit)).transpose()
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Outcome<T> {
        self.optional(name)?.ok_or_else(|| Failure::invalid(format!("Fill in “{}”.", name.replace(['_', '-'], " "))))
    }

    /// One of an enum's words, as the API spells them.
    pub fn word<T: serde::de::DeserializeOwned>(&self, name: &str) -> Outcome<T> {
        serde_json::from_value(self.get(name).into())
            .map_err(|_| Failure::invalid(format!("Choose one of the options for “{name}”.")))
    }

    /// The fields that were filled in, as the API would read them from a query.
    pub fn filled<T: serde::de::DeserializeOwned>(&self) -> Outcome<T> {
        serde_urlencoded::from_str(&self.without(""))
            .map_err(|error| Failure::invalid(format!("The search has a mistake: {error}.")))
    }

    /// The fields that were filled in, but for one, as a query.
    pub fn without(&self, left_out: &str) -> String {
        let kept = self.fields.iter().filter(|(name, value)| name != left_out && !value.trim().is_empty());
        serde_urlencoded::to_string(kept.collect::<Vec<_>>()).unwrap_or_default()
    }

    /// The uploaded file, or else what was pasted. Either is then in `text`, to be mended if it is refused.
    pub fn pasted_or_uploaded(&mut self) -> Outcome<String> {
        if let Some(file) = self.file.take() {
            self.set("text", decode(&file)?);
        }
        Ok(decode(self.get("text").as_bytes())?)
    }

    /// A line of that text, since a text box shows no line numbers.
    pub fn typed_line(&self, line: Option<usize>) -> Option<String> {
        let typed = self.get("text").lines().nth(line?.checked_sub(1)?)?.trim();
        (!typed.is_empty()).then(|| typed.chars().take(100).collect())
    }
}
