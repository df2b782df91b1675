//! Runs edits on one file. Building, planning and explaining all go through here.

use std::sync::atomic::Ordering;

use bumpalo::Bump;

use super::catalog::{File, Role};
use super::plan::{EditId, Plan};
use crate::diagnostic::{Code, Diagnostic, SourceText};
use crate::edit::{Editor, Observer, Outcome};
use crate::json::{self, Dialect, Oddities};

/// The bytes that edits may add to all of a pack's documents together.
const MAX_PACK_GROWTH: usize = 1 << 30;

pub struct Replay<'p, 'a, O> {
    plan: &'p Plan<'a>,
    pub editor: Editor<'a, O>,
    pub oddities: Oddities,
    /// Its growth does not count towards the pack's, because a job has run these edits already.
    is_rehearsal: bool,
}

impl<'p, 'a, O: Observer<'a>> Replay<'p, 'a, O> {
    /// `text` is the content of `file`.
    pub fn parse(
        plan: &'p Plan<'a>,
        file: &File,
        text: &'a str,
        arena: &'a Bump,
        observer: O,
    ) -> Result<Self, Box<Diagnostic>> {
        let catalog = &plan.workspace.catalog;
        let dialect = catalog.dialect(file);
        // A plain tree's `assets` may be another game's.
        let as_plain_document = |error| match (dialect, catalog.role(file)) {
            (Dialect::Game, Role::Document) => json::parse(arena, text, Dialect::Gson).map_err(|_| error),
            _ => Err(error),
        };
        let document = json::parse(arena, text, dialect).or_else(as_plain_document).map_err(|error| {
            error.to_diagnostic(&catalog.display(&file.supply), &SourceText::new(text)).in_mod(plan.owner(file))
        })?;
        let mut editor = Editor::new(arena, document.root, observer);
        editor.starts_with_comment = dialect == Dialect::Game && document.oddities.leading_comment.is_some();
        Ok(Self { plan, editor, oddities: document.oddities, is_rehearsal: false })
    }

    /// Another run from where this one stands. It is free while nothing is edited.
    pub fn rehearsal<P: Observer<'a>>(&self, observer: P) -> Replay<'p, 'a, P> {
        let mut editor = Editor::new(self.editor.arena, self.editor.root.clone(), observer);
        editor.starts_with_comment = self.editor.starts_with_comment;
        Replay { plan: self.plan, editor, oddities: self.oddities.clone(), is_rehearsal: true }
    }

    pub fn apply(&mut self, id: EditId) -> Outcome {
        let plan = self.plan;
        if plan.has_overgrown() || plan.is_only_listed(id) {
            return Outcome::default();
        }
        let before = self.editor.growth();
        let outcome = plan.edit(id).action.apply(&mut self.editor);
        // Counted in whole megabytes, so that threads rarely touch the shared total.
        let megabytes = (self.editor.growth() >> 20) - (before >> 20);
        if megabytes > 0 && !self.is_rehearsal {
            plan.growth.fetch_add(megabytes << 20, Ordering::Relaxed);
        }
        outcome
    }
}

impl Plan<'_> {
    /// A plan that ignores settings lists every conditional patch, but must read patch files as the world leaves them.
    fn is_only_listed(&self, id: EditId) -> bool {
        let edit = self.edit(id);
        let condition = edit.patch().and_then(|patch| patch.condition).filter(|_| self.options.ignore_settings);
        condition.is_some_and(|condition| {
            let actual = condition.when.and_then(|name| self.settings.get(name)).map(|(_, text)| text.to_lowercase());
            actual.is_none() || (!condition.use_value && actual != condition.is_value.map(str::to_lowercase))
        })
    }

    /// Once true, edits do nothing and the job must fail.
    fn has_overgrown(&self) -> bool {
        self.growth.load(Ordering::Relaxed) > MAX_PACK_GROWTH
    }

    /// Ends a run of the jobs, so that the next one counts from nothing.
    pub fn check_growth(&self) -> crate::Result<()> {
        if self.growth.swap(0, Ordering::Relaxed) <= MAX_PACK_GROWTH {
            return Ok(());
        }
        self.memo().spoil();
        let message = format!("edits grow the pack by more than the limit of {} GiB", MAX_PACK_GROWTH >> 30);
        Err(Diagnostic::error(Code::Limit, message).with_help("look for a `copy` of a value into itself").into())
    }
}
