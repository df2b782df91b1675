//! Finds the layers of a plugin's config.

use std::path::{Path, PathBuf};

use super::engine::Engine;
use super::files::{absolute, failed, last_part, names_in, read_rules, unusable};
use crate::diagnostic::{Code, display_path};
use crate::rules::config::{Config, Layer, Rank};
use crate::rules::context::{Context, suggest};
use crate::rules::fold::Folded;
use crate::rules::ini::{self, Section};
use crate::rules::origin::{Origin, quoted};
use crate::rules::predicates::is_truthy;
use crate::rules::redirects::Redirects;
use crate::rules::variables::Definitions;
use crate::{Diagnostic, Result};

const FILES: &str = "SourcePatch";

/// A plugin's folder.
#[derive(Clone)]
pub struct Folder {
    pub name: String,
    path: PathBuf,
    /// The path without links, which tells whether two plugins are one.
    pub identity: PathBuf,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let path = absolute(path)?;
        let identity = path.canonicalize().map_err(failed("open the plugin", &path))?;
        if !path.join(FILES).is_dir() {
            let help = "give the plugin's own folder, the one that holds `SourcePatch`";
            return Err(unusable(&path, "this plugin has no `SourcePatch` folder", help));
        }
        Ok(Self { name: last_part(&path), path, identity })
    }

    /// The folder of the files to route.
    pub fn files(&self) -> PathBuf {
        self.path.join(FILES)
    }
}

/// What all plugins of one engine share.
pub struct Loader<'e> {
    pub engine: &'e Engine,
    base: Layer,
    /// The site files, sorted by name.
    sites: Vec<Site>,
    redirects: Redirects,
    defines: Layer,
}

struct Site {
    name: String,
    layer: Layer,
}

impl<'e> Loader<'e> {
    pub fn new(engine: &'e Engine, defines: &[String], context: &mut Context) -> Result<Self> {
        let home = engine.plugins.join("Crysknife");
        let base = match read(&home.join("BaseCrysknife.ini"), context)? {
            Some(sections) => Layer { rank: Rank::Base, sections },
            None => Layer::defaults(context)?,
        };
        let mut sites = Vec::new();
        for file in names_in(&home)? {
            if let Some(name) = file.strip_prefix("BaseCrysknife").and_then(|rest| rest.strip_suffix("Local.ini"))
                && let Some(sections) = read(&home.join(&file), context)?
            {
                sites.push(Site { name: name.to_owned(), layer: Layer { rank: Rank::Base, sections } });
            }
        }
        let redirects = Redirects::new(read(&home.join("ConfigRedirects.ini"), context)?.unwrap_or_default())?;
        Ok(Self { engine, base, sites, redirects, defines: Layer::defines(engine.is_unity, defines, context)? })
    }

    /// `overrides` are what the plugin that depends on this one wrote for it.
    pub fn config(&self, folder: &Folder, overrides: Option<&Folded>, context: &mut Context) -> Result<Config> {
        let directories = [&self.engine.folder, &self.engine.source, &folder.path].map(|path| display_path(path));
        let directories = directories.each_ref().map(String::as_str);
        let site = self.active_site(directories, context)?;
        let site_file =
            site.filter(|site| !site.name.is_empty()).map(|site| format!("Crysknife{}Local.ini", site.name));
        let files = [(Rank::Main, "Crysknife.ini"), (Rank::Local, "CrysknifeLocal.ini")];
        let mut own = Vec::new();
        for (rank, file) in files.into_iter().chain(site_file.as_deref().map(|file| (Rank::Local, file))) {
            own.extend(read(&folder.files().join(file), context)?.map(|sections| Layer { rank, sections }));
        }
        own.push(self.defines.clone());
        for (item, origin) in overrides.into_iter().flat_map(Folded::items) {
            own.push(Layer { rank: Rank::Local, sections: vec![ini::parse_variables(item, origin, context)?] });
        }
        let mut layers = vec![self.base.clone()];
        layers.extend(site.map(|site| site.layer.clone()));
        for Layer { rank, sections } in own {
            layers.push(Layer { rank, sections: self.redirects.apply(sections, context)? });
        }
        Config::new(layers, directories, context)
    }

    /// The folder of the dependency that is named `key` on the line `origin`.
    pub fn dependency(&self, key: &str, origin: &Origin) -> Result<Folder> {
        let homes = [self.engine.plugins.clone(), self.engine.plugins.join("Marketplace")];
        let Some(path) = homes.iter().map(|home| home.join(key)).find(|path| path.is_dir()) else {
            let known: Vec<_> = homes.iter().flat_map(|home| names_in(home).unwrap_or_default()).collect();
            let otherwise = format!("install it in {0} or {0}/Marketplace", last_part(&self.engine.plugins));
            let help = suggest(key, known.iter().map(String::as_str), &otherwise);
            return Err(origin.error_at(
                key,
                Code::MissingDependency,
                format!("there is no plugin {}", quoted(key)),
                help,
            ));
        };
        if !path.join(FILES).is_dir() {
            let message = format!("the plugin {} has no `SourcePatch` folder", quoted(key));
            return Err(origin.error_at(key, Code::MissingDependency, message, "name only plugins that use Crysknife"));
        }
        Folder::open(&path)
    }

    fn active_site(&self, directories: [&str; 3], context: &mut Context) -> Result<Option<&Site>> {
        let mut active: Option<(&Site, Origin)> = None;
        for site in &self.sites {
            let sections = site.layer.sections.iter().filter(|section| section.title.eq_ignore_ascii_case("Variables"));
            let definitions = Definitions::fold(sections.flat_map(|section| &section.entries), directories, context)?;
            let Some(switch) = definitions.resolve_one("CRYSKNIFE_LOCAL_CONFIG_PREDICATE", context)? else { continue };
            let origin = switch.written.origin();
            if is_truthy(&switch.value, origin)?
                && let Some((_, first)) = active.replace((site, origin.clone()))
            {
                let problem = Diagnostic::error(Code::TwoSites, "two site files are active").at(origin.locate(""));
                let problem = problem.with_help("make the predicate of one of them false");
                return Err(problem.with_related("this one is active too", None, Some(first.locate(""))).into());
            }
        }
        Ok(active.map(|(site, _)| site))
    }
}

fn read(path: &Path, context: &mut Context) -> Result<Option<Vec<Section>>> {
    read_rules(path)?.map(|file| ini::parse(&file.name, &file.text, context)).transpose()
}
