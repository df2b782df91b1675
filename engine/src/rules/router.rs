//! The rules as a pack build uses them: over output paths, with no file system.

use super::config::{Config, Layer, Rank};
use super::context::{Context, Facts};
use super::ini;
use super::paths::Bounds;
use super::rule::Routed;
use super::scopes::Scopes;
use crate::diagnostic::Code;
use crate::{Diagnostic, Location, Result};

/// What a pack's rules may ask about.
pub struct PackFacts<'a> {
    /// The game's version, if it is known.
    pub version: Option<[u32; 3]>,
    /// Whether the sources hold this file or folder. Gets a normalised relative path with `/`.
    pub target_exists: &'a dyn Fn(&str) -> bool,
    /// Each `-D` argument.
    pub defines: &'a [String],
}

impl PackFacts<'_> {
    /// Loads `layers` over the built-in defaults and hands the result to `job`.
    pub(super) fn with_config<T>(
        &self,
        layers: &[(&str, &str)],
        warnings: &mut Vec<Diagnostic>,
        job: impl FnOnce(&Config, &mut Context) -> Result<T>,
    ) -> Result<T> {
        let target_exists = |path: &str| Bounds::Output.place(path).is_some_and(|path| (self.target_exists)(&path));
        let mut context = Context::new(Facts {
            version: self.version,
            version_help: "give the game's version with --game-version",
            name: "",
            target_exists: &target_exists,
        });
        let outcome = self.load(layers, &mut context).and_then(|config| job(&config, &mut context));
        warnings.extend(context.into_warnings());
        outcome
    }

    fn load(&self, files: &[(&str, &str)], context: &mut Context) -> Result<Config> {
        let mut layers = vec![Layer::defaults(context)?];
        for (file, text) in files {
            layers.push(Layer { rank: Rank::Main, sections: ini::parse(file, text, context)? });
        }
        layers.push(Layer::defines(false, self.defines, context)?);
        Config::new(layers, ["."; 3], context)
    }
}

/// Decides where each file of a pack goes.
#[derive(Debug)]
pub struct Router(Scopes);

impl Router {
    /// `layers` are each file's name and text, lowest first. `warnings` grows even if loading fails.
    pub fn for_pack(layers: &[(&str, &str)], pack_facts: &PackFacts, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        pack_facts.with_config(layers, warnings, |config, context| {
            for section in &config.dependency_sections {
                context.warn(Code::IgnoredSection, &section.origin, "", || {
                    let message = "`[Dependencies]` means nothing in a pack's rules, so it is ignored";
                    (message.into(), "remove it; a mod names its dependencies in modinfo.json".into())
                });
            }
            Scopes::new(&config.rules, &config.variables, context).map(Self)
        })
    }

    /// Routes an output path. Allocates nothing for a file that stays or is skipped.
    pub fn route<'p>(&self, path: &'p str) -> Result<Routed<'p, '_>> {
        self.0.route(path, &Bounds::Output)
    }

    /// True if no rule can skip or move anything at or below this folder, so that a build need not list it.
    ///
    /// The built-in rule that skips `Crysknife*.ini` holds everywhere and is not counted. Files from other folders may
    /// still be moved into this one.
    pub fn leaves_alone(&self, folder: &str) -> bool {
        !self.0.can_act_in(folder)
    }

    /// Each scope but the global one, with the place of its title.
    pub fn scopes(&self) -> impl Iterator<Item = (&str, &Location)> {
        self.0.named().iter().map(|scope| (scope.path.as_str(), &scope.location))
    }
}
