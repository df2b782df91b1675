//! Routes a plugin and all that it depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use ahash::{AHashMap, AHashSet};

use super::apply::{self, Applied, Transfer};
use super::layers::{Folder, Loader};
use super::route::Route;
use crate::diagnostic::{Code, nearest};
use crate::folder::files_below;
use crate::rules::config::Config;
use crate::rules::context::Context;
use crate::rules::fold::Folded;
use crate::rules::limits::{DEPENDENCY_DEPTH, PLUGIN_LOADS};
use crate::rules::origin::{Origin, quoted};
use crate::rules::rule::{File, Routed};
use crate::rules::scopes::Scopes;
use crate::{Diagnostic, Result};

/// Scopes without files that are searched for a near miss, since each search reads every path.
const SCOPES_SEARCHED: usize = 16;

/// Where every file of a plugin and of its dependencies goes.
#[derive(Clone, Debug)]
pub struct Routing {
    variables: BTreeMap<String, String>,
    /// Each plugin's `SourcePatch` folder and routes, dependencies first.
    plugins: Vec<(PathBuf, Vec<Route>)>,
    warnings: Vec<Diagnostic>,
    root: PathBuf,
    engine: PathBuf,
}

impl Routing {
    pub(super) fn new(loader: &Loader, folder: Folder, context: &mut Context) -> Result<Self> {
        let mut dependencies = Dependencies {
            loader,
            chain: Vec::new(),
            loaded: AHashSet::new(),
            places: AHashMap::new(),
            listings: Vec::new(),
        };
        let config = dependencies.visit(folder, None, context)?;
        Ok(Self {
            variables: config.variables.values(),
            plugins: dependencies.listings.into_iter().map(Listing::finish).collect(),
            warnings: Vec::new(),
            root: loader.engine.root.clone(),
            engine: loader.engine.folder.clone(),
        })
    }

    pub(super) fn with_warnings(self, warnings: Vec<Diagnostic>) -> Self {
        Self { warnings, ..self }
    }

    /// The plugin's own variables, fully resolved.
    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    /// Every file: dependencies first, then by source in byte order.
    ///
    /// A dependency that is reached twice with different overrides may list a file once for each of its targets.
    pub fn files(&self) -> impl Iterator<Item = &Route> + Clone {
        self.plugins.iter().flat_map(|(_, routes)| routes)
    }

    /// What looks wrong in the configs. A warning never changes a route.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Copies each file that is not skipped to its target. Where two plugins share a target, the later one wins.
    ///
    /// A target that differs is replaced only if packmill put it there and it has not changed since.
    ///
    /// # Errors
    /// Before anything is written: a target holds someone else's content, two files of one plugin collide, something is
    /// in a target's way, or a link leads out of the root. After that: a file cannot be read or written. No target is
    /// ever left half written.
    pub fn apply(&self) -> Result<Applied> {
        self.copy(false)
    }

    /// As [`apply`](Self::apply), but it also replaces targets that hold someone else's content.
    ///
    /// # Errors
    /// The other errors of `apply`.
    pub fn force_apply(&self) -> Result<Applied> {
        self.copy(true)
    }

    fn copy(&self, is_forced: bool) -> Result<Applied> {
        let transfers = self.plugins.iter().enumerate().flat_map(|(plugin, (folder, routes))| {
            routes.iter().filter_map(move |route| {
                Some(Transfer { plugin, route, source: folder.join(&route.source), target: route.target.as_deref()? })
            })
        });
        apply::run(&self.root, &self.engine, &transfers.collect::<Vec<_>>(), is_forced)
    }
}

/// A depth-first walk over the dependencies.
struct Dependencies<'l> {
    loader: &'l Loader<'l>,
    /// The plugins that are being loaded, outermost first.
    chain: Vec<Folder>,
    /// Loading a plugin again with the same overrides could add nothing.
    loaded: AHashSet<(PathBuf, String)>,
    /// Each plugin's place in `listings`.
    places: AHashMap<PathBuf, usize>,
    listings: Vec<Listing>,
}

impl Dependencies<'_> {
    fn visit(&mut self, folder: Folder, overrides: Option<&Folded>, context: &mut Context) -> Result<Config> {
        let config = self.loader.config(&folder, overrides, context)?;
        let scopes = Scopes::new(&config.rules, &config.variables, context)?;
        self.chain.push(folder.clone());
        for (key, overrides) in config.dependencies(context)? {
            let origin = overrides.origin_at(0);
            let dependency = self.loader.dependency(&key, origin)?;
            self.check_chain(&dependency, origin)?;
            if self.loaded.insert((dependency.identity.clone(), overrides.text().to_owned())) {
                self.visit(dependency, Some(&overrides), context)?;
            }
        }
        self.chain.pop();
        let place = *self.places.entry(folder.identity.clone()).or_insert(self.listings.len());
        if place == self.listings.len() {
            let sources = files_below(&folder.files())?;
            point_out_slips(&scopes, &sources, context);
            self.listings.push(Listing { folder, routes: vec![Vec::new(); sources.len()], sources });
        }
        self.listings[place].route(&scopes, self.loader)?;
        Ok(config)
    }

    fn check_chain(&self, next: &Folder, origin: &Origin) -> Result<()> {
        if let Some(start) = self.chain.iter().position(|folder| folder.identity == next.identity) {
            let names: Vec<_> = self.chain[start..].iter().chain([next]).map(|folder| &*folder.name).collect();
            let message = format!("a plugin depends on itself: {}", names.join(" -> "));
            return Err(origin.error(Code::DependencyCycle, message, "remove one of these dependencies"));
        }
        if self.chain.len() >= DEPENDENCY_DEPTH {
            let message = format!("plugins depend on one another more than {DEPENDENCY_DEPTH} deep");
            return Err(origin.error(Code::Limit, message, "shorten the chain"));
        }
        if self.loaded.len() >= PLUGIN_LOADS {
            let message = format!("the dependencies need more than {PLUGIN_LOADS} plugins to be loaded");
            return Err(origin.error(Code::Limit, message, "give a shared dependency the same overrides everywhere"));
        }
        Ok(())
    }
}

/// One plugin's files, with what each of its loads made of them.
struct Listing {
    folder: Folder,
    sources: Vec<String>,
    /// For each source, its distinct targets, or one skip if no load keeps it.
    routes: Vec<Vec<Route>>,
}

impl Listing {
    fn route(&mut self, scopes: &Scopes, loader: &Loader) -> Result<()> {
        let bounds = loader.engine.bounds();
        for (source, routes) in self.sources.iter().zip(&mut self.routes) {
            let Routed { target, decided_by } = scopes.route(source, &bounds)?;
            if routes.iter().any(|known| target.is_none() || known.target.as_deref() == target.as_deref()) {
                continue;
            }
            routes.retain(|known| known.target.is_some());
            routes.push(Route {
                plugin: self.folder.name.clone(),
                source: source.clone(),
                target: target.map(String::from),
                decided_by: decided_by.cloned(),
            });
        }
        Ok(())
    }

    fn finish(self) -> (PathBuf, Vec<Route>) {
        (self.folder.files(), self.routes.into_iter().flatten().collect())
    }
}

/// Warns of a scope that governs nothing but nearly would. Other scopes without files are common and harmless.
fn point_out_slips(scopes: &Scopes, sources: &[String], context: &mut Context) {
    let stems = sources.iter().map(|source| File::new(source).stem);
    let paths: BTreeSet<_> =
        stems.flat_map(|stem| stem.match_indices('/').map(|(at, _)| &stem[..at]).chain([stem])).collect();
    for (index, scope) in scopes.named().iter().filter(|scope| !paths.contains(&*scope.path)).enumerate() {
        let patched = paths.get(File::new(&scope.path).stem).copied();
        let search = || nearest(&scope.path, paths.iter().copied().chain(["Global"]));
        if let Some(meant) = patched.or_else(|| (index < SCOPES_SEARCHED).then(search)?) {
            context.warn(Code::UnusedScope, &scope.origin, &scope.path, || {
                (format!("{} matches no file", quoted(&scope.path)), format!("did you mean {}?", quoted(meant)))
            });
        }
    }
}
