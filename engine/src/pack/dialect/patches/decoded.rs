//! A decoded patch file that owns its memory, so that several plans can share it.

use std::sync::Arc;

use bumpalo::Bump;
use self_cell::{MutBorrow, self_cell};

use crate::diagnostic::Diagnostic;
use crate::edit::patch::{self, PatchFile, Reading, Rejection};
use crate::pack::catalog::File;
use crate::pack::source::key;
use crate::pack::workspace::Workspace;

pub(super) struct Decoded<'a> {
    pub text: &'a str,
    pub file: Result<PatchFile<'a>, Box<Rejection>>,
}

self_cell!(
    struct Owned {
        owner: MutBorrow<Bump>,
        #[covariant]
        dependent: Decoded,
    }
);

impl<'a> Decoded<'a> {
    fn new(arena: &'a Bump, text: &'a str, reading: Reading) -> Self {
        Self { text, file: patch::decode(arena, text, reading) }
    }

    /// The file as it was saved.
    pub fn saved(workspace: &'a Workspace, file: &File, reading: Reading) -> Result<&'a Self, Box<Diagnostic>> {
        let catalog = &workspace.catalog;
        workspace.budget.check()?;
        let inputs = key((catalog.version(&file.supply), reading));
        let owned = match catalog.memo.find(inputs) {
            Some(owned) => owned,
            None => {
                let owned = Owned::try_new(MutBorrow::new(Bump::new()), |arena| {
                    let arena = &*arena.borrow_mut();
                    catalog.read(file, arena).map(|content| Decoded::new(arena, content.text(arena), reading))
                })?;
                catalog.memo.insert(inputs, owned)
            }
        };
        let decoded = workspace.keep(owned).borrow_dependent();
        workspace.count_text(file, decoded.text);
        Ok(decoded)
    }

    /// A text that other patches have made.
    pub fn edited(workspace: &'a Workspace, text: &str, reading: Reading) -> &'a Self {
        let owned = Owned::new(MutBorrow::new(Bump::new()), |arena| {
            let arena = &*arena.borrow_mut();
            Decoded::new(arena, arena.alloc_str(text), reading)
        });
        workspace.keep(Arc::new(owned)).borrow_dependent()
    }
}
