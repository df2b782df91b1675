//! An engine's folders and version.

use std::path::{Path, PathBuf};

use bumpalo::Bump;

use super::files::{TextFile, absolute, last_part, read_text, unusable};
use crate::diagnostic::{Code, SourceText, display_path};
use crate::json::{self, Dialect, Number};
use crate::rules::paths::{Bounds, join};
use crate::{Diagnostic, Error, Location, Result};

type Version = [u32; 3];

/// All paths are absolute.
pub struct Engine {
    pub folder: PathBuf,
    pub name: String,
    /// The folder that holds the engine. Nothing is written outside it.
    pub root: PathBuf,
    pub source: PathBuf,
    pub plugins: PathBuf,
    pub is_unity: bool,
    pub version: Option<Version>,
}

impl Engine {
    pub fn open(folder: &Path) -> Result<Self> {
        let folder = absolute(folder)?;
        if !folder.is_dir() {
            let help = "give the engine's folder, which holds `Source` and `Plugins`";
            return Err(unusable(&folder, "there is no such engine folder", help));
        }
        let is_unity = folder.join("jam").is_file();
        Ok(Self {
            name: last_part(&folder),
            root: folder.parent().unwrap_or(&folder).to_owned(),
            source: if is_unity { folder.clone() } else { folder.join("Source") },
            plugins: folder.join(if is_unity { "Modules" } else { "Plugins" }),
            is_unity,
            version: if is_unity { unity_version(&folder) } else { unreal_version(&folder) }?,
            folder,
        })
    }

    pub fn bounds(&self) -> Bounds {
        let source = join(&self.name, if self.is_unity { "" } else { "Source" });
        Bounds::Engine { root: display_path(&self.root), source }
    }

    pub fn version_help(&self) -> &'static str {
        if self.is_unity {
            "check that the engine has Configuration/BuildConfig.pm"
        } else {
            "check that the engine has Source/Runtime/Launch/Resources/Version.h or Build/Build.version"
        }
    }
}

fn unreal_version(engine: &Path) -> Result<Option<Version>> {
    if let Some(header) = read_text(&engine.join("Source/Runtime/Launch/Resources/Version.h"))? {
        let wanted = "`#define` lines for ENGINE_MAJOR_VERSION, ENGINE_MINOR_VERSION and ENGINE_PATCH_VERSION in a row";
        return header_version(&header.text).map(Some).ok_or_else(|| no_version(&header, wanted));
    }
    read_text(&engine.join("Build/Build.version"))?.map(|file| build_version(&file)).transpose()
}

fn header_version(text: &str) -> Option<Version> {
    let number = |line: &str, name: &str| {
        let rest = line.trim_start().strip_prefix("#define")?.trim_start().strip_prefix(name)?;
        rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    let lines: Vec<_> = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).collect();
    lines.windows(3).find_map(|lines| {
        Some([
            number(lines[0], "ENGINE_MAJOR_VERSION")?,
            number(lines[1], "ENGINE_MINOR_VERSION")?,
            number(lines[2], "ENGINE_PATCH_VERSION")?,
        ])
    })
}

fn build_version(file: &TextFile) -> Result<Version> {
    let arena = Bump::new();
    let root = json::parse(&arena, &file.text, Dialect::Game)
        .map_err(|error| error.to_diagnostic(&file.name, &SourceText::new(&file.text)))?
        .root;
    let number = |key| match root.get(key)?.as_number()? {
        Number::Integer(number) => u32::try_from(number).ok(),
        _ => None,
    };
    match ["MajorVersion", "MinorVersion", "PatchVersion"].map(number) {
        [Some(major), Some(minor), Some(patch)] => Ok([major, minor, patch]),
        _ => Err(no_version(file, "the numbers MajorVersion, MinorVersion and PatchVersion")),
    }
}

fn unity_version(engine: &Path) -> Result<Option<Version>> {
    let Some(file) = read_text(&engine.join("Configuration/BuildConfig.pm"))? else { return Ok(None) };
    let assigned = |after: &str| {
        let value =
            after.trim_start().strip_prefix('=')?.trim_start_matches('>').trim_start().strip_prefix(['"', '\''])?;
        let digits = value.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        let mut parts = digits.split('.').map_while(|part| part.parse().ok());
        Some([parts.next()?, parts.next().unwrap_or(0), parts.next().unwrap_or(0)])
    };
    let version = file.text.split("unityVersion").skip(1).find_map(assigned);
    version.map(Some).ok_or_else(|| no_version(&file, "a line such as `$unityVersion = \"2022.3.10f1\"`"))
}

fn no_version(file: &TextFile, wanted: &str) -> Error {
    let problem = Diagnostic::error(Code::BadVersion, "this file does not give the engine's version");
    problem.at(Location::file(&file.name)).with_help(format!("it needs {wanted}")).into()
}
