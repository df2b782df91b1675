//! Digests of all that a file's results depend on, for the [`Memo`].

use super::{EditId, Plan};
use crate::pack::catalog::File;
use crate::pack::source::{Digest, Memo, key};

impl Plan<'_> {
    pub fn memo(&self) -> &Memo {
        &self.workspace.catalog.memo
    }

    /// Stands for a file as its edits leave it.
    pub fn version(&self, file: &File) -> Digest {
        let catalog = &self.workspace.catalog;
        let edits = Vec::from_iter(self.edits_on(file).iter().map(|&id| self.edit(id).digest));
        key((catalog.version(&file.supply), &file.path, catalog.role(file), edits, self.options.ignore_settings))
    }

    /// Also stands for how the file came to be so: the files that it replaces, and who wrote each edit where.
    pub fn history(&self, file: &File) -> Digest {
        let catalog = &self.workspace.catalog;
        let supplies = file.replaced.iter().chain([file.original()]);
        let supplies = supplies.map(|supply| (catalog.version(supply), &catalog.sources[supply.source].owner));
        let of_script = |ids: &[EditId]| {
            let script = self.script(ids[0]);
            let edits = Vec::from_iter(ids.iter().map(|&id| (id, self.edit(id).index, self.edit(id).assumed)));
            let file = script.asset.file;
            key((self.version(file), script.asset.path, self.owner(file), script.kind, script.edits_seen, edits))
        };
        let scripts = self.edits_on(file).chunk_by(|a, b| a.script == b.script).map(of_script);
        key((self.version(file), Vec::from_iter(supplies), Vec::from_iter(scripts)))
    }
}
