//! What the game does after patching: it expands the types, and then resolves everything that refers to them.
//!
//! One job a file finds the references that fail. Only then is a file replayed, to see who wrote them.

mod authors;
mod client;
mod cure;
mod domains;
mod gather;
mod gathered;
mod history;
mod recipes;
mod schematics;
mod types;
mod unknown;
mod update;
mod usage;
mod writer;

pub use gathered::remaps;
pub use history::History;
pub use types::caveats;
pub use update::difference;

use self::writer::Writer;
use super::searches::Searches;
use super::{aim, unreadable};
use crate::diagnostic::Diagnostic;
use crate::pack::documents::Documents;
use crate::pack::plan::Plan;
use crate::pack::registry;

/// Only what a client cannot draw or name.
pub fn on_client(server: &Plan, client: &Plan) -> Vec<Diagnostic> {
    let documents = Documents::new(server);
    let (registry, _) = registry::load(&documents);
    client::findings(documents, Documents::new(client), &registry, &Searches::new(documents, &registry))
}

/// The problems of the server's types and of all that refers to them.
pub fn findings(server: &Plan, client: Option<&Plan>) -> Vec<Diagnostic> {
    let documents = Documents::new(server);
    let (registry, mut found) = registry::load(&documents);
    let searches = Searches::new(documents, &registry);
    let of_types = || {
        let looks = match client {
            Some(client) => client::findings(documents, Documents::new(client), &registry, &searches),
            None => unreadable::among(server, documents.below("shapes")),
        };
        [types::findings(documents, &registry, &searches), looks, aim::findings(documents, &registry, &searches)]
    };
    let of_references = || {
        let gathered = gather::everything(documents, &registry, &searches);
        Writer::new(documents, &registry).describe(gathered)
    };
    // The writer has one thread, so the others do the rest meanwhile.
    let (of_references, of_types) = rayon::join(of_references, of_types);
    found.extend(of_types.into_iter().flatten().chain(of_references));
    found
}
