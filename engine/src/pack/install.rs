//! Finds an installed game.

use std::env;
use std::path::PathBuf;

/// The game's folder as modders' tools find it: `VINTAGE_STORY` if that is set, else the platform's usual place.
pub fn find_game() -> Option<PathBuf> {
    let named = env::var_os("VINTAGE_STORY").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    named.or_else(|| usual_places().into_iter().flatten().find(|folder| folder.join("assets").is_dir()))
}

fn usual_places() -> Vec<Option<PathBuf>> {
    let below = |variable: &str, path: &str| env::var_os(variable).map(|folder| PathBuf::from(folder).join(path));
    if cfg!(windows) {
        vec![below("APPDATA", "Vintagestory"), below("ProgramFiles", "Vintagestory")]
    } else if cfg!(target_os = "macos") {
        vec![Some("/Applications/Vintage Story.app".into()), Some("/Applications/vintagestory.app".into())]
    } else {
        const FLATPAK: &str = "flatpak/app/at.vintagestory.VintageStory/current/active/files/extra/vintagestory";
        vec![
            below("HOME", ".local/share/vintagestory"),
            below("HOME", "ApplicationData/vintagestory"),
            below("HOME", &format!(".local/share/{FLATPAK}")),
            Some(PathBuf::from("/var/lib").join(FLATPAK)),
            Some("/usr/share/vintagestory".into()),
            Some("/opt/vintagestory".into()),
        ]
    }
}
