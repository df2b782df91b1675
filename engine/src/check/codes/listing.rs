//! The registry of a pack, for programs.

use std::fmt;

use bumpalo::Bump;
use serde::Serialize;

use super::story::{self, CodeHistory};
use crate::check::JsonText;
use crate::check::content::caveats;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::pack::documents::Documents;
use crate::pack::planner::Planned;
use crate::pack::{self, Pack, Side};
use crate::registry::{BadPattern, Class, Entry, Pattern, Registry as Expanded, full_code, split_code};

self_cell::self_cell!(
    struct Loaded {
        owner: Planned,
        #[not_covariant]
        dependent: Expanded,
    }
);

/// The blocks, items and entities that the game will have.
///
/// ```no_run
/// # let pack = packmill::pack::Pack::default();
/// let registry = pack.registry()?;
/// for bread in registry.matching("game:bread-*")? {
///     println!("{} {:?}", bread.code, bread.resolve());
/// }
/// # Ok::<(), packmill::Error>(())
/// ```
pub struct Registry {
    loaded: Loaded,
    unreadable: Vec<Diagnostic>,
}

/// One block, item or entity. It serialises as the command line's `"type":"code"` line.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "type", rename = "code")]
#[non_exhaustive]
pub struct RegisteredCode<'r> {
    /// Whether it is a block, an item or an entity.
    pub class: Class,
    /// With its domain.
    pub code: &'r str,
    /// Its type's file, as `domain:path`. `None` if it is built into the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asset: Option<&'r str>,
    /// The mod that ships that file, or `game`.
    #[serde(rename = "mod")]
    pub mod_id: &'r str,
    #[serde(skip)]
    entry: Entry<'r>,
    #[serde(skip)]
    registry: &'r Registry,
}

impl Pack {
    /// Patches every type file and expands it into codes. The server does that, whatever the pack's side.
    pub fn registry(&self) -> Result<Registry> {
        let planned = Planned::once(&Self { side: Side::Server, ..self.clone() })?;
        let mut unreadable = Vec::new();
        let loaded = Loaded::new(planned, |planned| {
            let (registry, problems) = pack::registry::load(&Documents::new(planned.plan()));
            unreadable = problems;
            registry
        });
        let plan = loaded.borrow_owner().plan();
        plan.workspace.budget.check().map_err(|problem| *problem)?;
        plan.check_growth()?;
        Ok(Registry { loaded, unreadable })
    }
}

impl Registry {
    /// Blocks, then items, then entities, each in the order in which the game registers them.
    pub fn codes(&self) -> Vec<RegisteredCode<'_>> {
        self.select(|_| Ok(true)).unwrap_or_default()
    }

    /// The codes that a pattern of the game matches: `*` is any text, and `@` starts a regular expression.
    ///
    /// Without a domain it matches in every domain.
    pub fn matching(&self, pattern: &str) -> Result<Vec<RegisteredCode<'_>>> {
        let (domain, path) = pattern.split_once(':').filter(|_| !pattern.starts_with('@')).unwrap_or(("*", pattern));
        let (domain, path) = (Pattern::new(domain), Pattern::new(path));
        let matches = |code: &str| {
            let (its_domain, its_path) = split_code(code);
            Ok(path.matches(its_path)? && domain.matches(its_domain)?)
        };
        self.select(matches).map_err(|problem| {
            let reason = if let BadPattern::Invalid(reason) = &problem { reason } else { "it takes too many steps" };
            Diagnostic::error(Code::BadRegex, format!("the regular expression `{pattern}` cannot be run: {reason}"))
                .with_help("correct it, or use a pattern with `*`, such as game:plank-*")
                .into()
        })
    }

    /// Whether a reference to `code` finds something. `game:` may be left out.
    pub fn contains(&self, class: Class, code: &str) -> bool {
        self.loaded.with_dependent(|_, registry| registry.contains(class, &full_code(code, "game")))
    }

    /// How a code is made, once for each class that has it; or else why it does not exist.
    ///
    /// A code without a domain is looked for in `game`, and then in every domain. With a `pointer`, only what
    /// concerns that value of the finished document is told.
    pub fn explain(&self, code: &str, pointer: Option<&str>) -> Vec<CodeHistory> {
        self.loaded
            .with_dependent(|planned, registry| story::of(Documents::new(planned.plan()), registry, code, pointer))
    }

    /// Why codes may be missing: a type file is unreadable, refused or over a limit, or the loader would not finish.
    pub fn caveats(&self) -> Vec<Diagnostic> {
        let faults = self.loaded.with_dependent(|planned, registry| caveats(Documents::new(planned.plan()), registry));
        self.unreadable.iter().cloned().chain(faults).collect()
    }

    fn select(
        &self,
        is_wanted: impl Fn(&str) -> Result<bool, BadPattern>,
    ) -> Result<Vec<RegisteredCode<'_>>, BadPattern> {
        self.loaded.with_dependent(|planned, registry| {
            let documents = Documents::new(planned.plan());
            let owner = |asset| documents.find(asset).map_or("game", |asset| documents.plan.owner(asset.file));
            let owners: Vec<_> = registry.types.iter().map(|of| owner(of.asset)).collect();
            let mut codes = Vec::new();
            for class in Class::ALL {
                for &entry in registry.entries(class) {
                    if is_wanted(entry.code)? {
                        let asset = registry.type_of(entry).map(|of| of.asset);
                        let mod_id = owners.get(entry.type_index as usize).copied().unwrap_or("game");
                        codes.push(RegisteredCode { class, code: entry.code, asset, mod_id, entry, registry: self });
                    }
                }
            }
            Ok(codes)
        })
    }
}

impl RegisteredCode<'_> {
    /// Its document after inheritance, ByType and placeholders. `None` if it is built into the game.
    pub fn resolve(&self) -> Option<JsonText> {
        self.registry.loaded.with_dependent(|_, registry| {
            let arena = Bump::new();
            let resolved = registry.type_of(self.entry)?.resolve(self.entry.variant, &registry.patterns, &arena);
            Some(JsonText::of(&resolved.document))
        })
    }
}

impl fmt::Debug for RegisteredCode<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.class, self.code)
    }
}
