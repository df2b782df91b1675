//! Crysknife's routing rules and comment tags.
