//! The layout of a recipe: a grid of letters, or layers of voxels.

use std::collections::BTreeSet;

use crate::json::Value;
use crate::registry::references::facts::{RecipeKind, RecipeProblem};
use crate::registry::references::fields::{text, text_field};

const DEFAULT_GRID_SIDE: i64 = 3;
const VOXELS_A_SIDE: usize = 16;

/// The letters that a grid's pattern uses, and the problem with its length if it has one.
pub fn grid_letters(recipe: &Value, pattern: &Value) -> (BTreeSet<char>, Option<RecipeProblem>) {
    let cells = text(pattern).unwrap_or_default().chars().filter(|cell| !matches!(cell, ',' | '\t' | '\r' | '\n'));
    let side = |name| {
        let number = text_field(recipe, name).and_then(|digits| digits.trim().parse::<f64>().ok());
        number.map_or(DEFAULT_GRID_SIDE, |number| number.round_ties_even() as i64)
    };
    let (width, height) = (side("width"), side("height"));
    let length = cells.clone().map(char::len_utf16).sum();
    let fits = width.checked_mul(height) == i64::try_from(length).ok();
    let letters = cells.filter(|cell| !matches!(cell, ' ' | '_')).collect();
    (letters, (!fits).then_some(RecipeProblem::PatternLength { width, height, length }))
}

/// The first part of a voxel pattern that is too large, or sized differently from its first layer and row.
pub fn voxel_fault<'t>(pattern: &'t Value<'t>, kind: RecipeKind) -> Option<(&'t Value<'t>, RecipeProblem)> {
    let most_layers = match kind {
        RecipeKind::Knapping => 1,
        RecipeKind::Smithing => 6,
        _ => VOXELS_A_SIDE,
    };
    let rows = |layer: &'t Value<'t>| layer.as_array().unwrap_or_default();
    let length_of = |row| text(row).map(|row| row.encode_utf16().count());
    let layers = pattern.as_array()?;
    let first_layer = layers.first().map(rows).unwrap_or_default();
    let Some(length) = first_layer.first().and_then(length_of) else {
        return Some((pattern, RecipeProblem::RaggedPattern));
    };
    if layers.len() > most_layers || first_layer.len().max(length) > VOXELS_A_SIDE {
        return Some((pattern, RecipeProblem::OversizedPattern { most_layers }));
    }
    let odd_part = |layer: &'t Value<'t>| match rows(layer) {
        rows if rows.len() != first_layer.len() => Some(layer),
        rows => rows.iter().find(|row| length_of(row) != Some(length)),
    };
    Some((layers.iter().find_map(odd_part)?, RecipeProblem::RaggedPattern))
}
