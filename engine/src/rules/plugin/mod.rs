//! The rules as Crysknife uses them: a plugin's `SourcePatch` folder, routed into an engine.

mod apply;
mod engine;
mod files;
mod layers;
mod record;
mod route;
mod routing;
mod source_code;

use std::io::Read;
use std::path::PathBuf;

pub use apply::Applied;
pub use route::Route;
pub use routing::Routing;

use self::engine::Engine;
use self::layers::{Folder, Loader};
use self::source_code::SourceCode;
use super::context::{Context, Facts};
use super::tags::{Direction, Style};
use crate::{Diagnostic, Result};

/// A Crysknife plugin and the engine that it is meant for. Nothing is read until it is routed or retagged.
#[derive(Clone, Debug)]
pub struct Plugin {
    folder: PathBuf,
    engine: PathBuf,
    defines: Vec<String>,
}

/// Code with its comment tags converted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Retagged {
    /// The code, in the encoding that it came in.
    pub code: Vec<u8>,
    /// What looks wrong in the plugin's config.
    pub warnings: Vec<Diagnostic>,
}

impl Plugin {
    /// `folder` holds `SourcePatch`; `engine` holds `Source` and `Plugins`.
    pub fn new(folder: impl Into<PathBuf>, engine: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), engine: engine.into(), defines: Vec::new() }
    }

    /// Sets variables as `-D` does: `A=1`, `A=1,B=2` or `+A=more`.
    #[must_use]
    pub fn define(mut self, entries: impl Into<String>) -> Self {
        self.defines.push(entries.into());
        self
    }

    /// Works out where each file of the plugin and of its dependencies goes. Writes nothing.
    ///
    /// # Errors
    /// A config is unreadable or wrong, a dependency is missing, or a target lies outside the root.
    pub fn route(&self) -> Result<Routing> {
        let (routing, warnings) = self.run(Routing::new)?;
        Ok(routing.with_warnings(warnings))
    }

    /// Converts the plugin's comment tags in `code`, which is UTF-8, or UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// The config is unreadable or wrong, or the code is unreadable, too large or holds a marker of an unknown kind.
    pub fn retag(&self, direction: Direction, code: impl Read) -> Result<Retagged> {
        let (code, warnings) = self.run(|loader, folder, context| {
            let config = loader.config(&folder, None, context)?;
            let style = Style::new(&folder.name, &config.variables, context)?;
            let code = SourceCode::read(code)?;
            Ok(code.encode(&style.convert(direction, &code.text, context)?))
        })?;
        Ok(Retagged { code, warnings })
    }

    fn run<T>(&self, job: impl FnOnce(&Loader, Folder, &mut Context) -> Result<T>) -> Result<(T, Vec<Diagnostic>)> {
        let engine = Engine::open(&self.engine)?;
        let folder = Folder::open(&self.folder)?;
        // `..` is worked out as text, since the folder before it need not exist.
        let target_exists = |path: &str| files::absolute(&engine.source.join(path)).is_ok_and(|path| path.exists());
        let mut context = Context::new(Facts {
            version: engine.version,
            version_help: engine.version_help(),
            name: &engine.name,
            target_exists: &target_exists,
        });
        let loader = Loader::new(&engine, &self.defines, &mut context);
        let outcome = loader.and_then(|loader| job(&loader, folder, &mut context));
        context.finish(outcome)
    }
}
