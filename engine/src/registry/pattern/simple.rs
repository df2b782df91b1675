//! Nearly all regular expressions in packs are only words, `.*` and alternatives. As globs they cost next to nothing
//! to compile.

use std::iter::Peekable;
use std::str::Chars;

const MAX_GLOBS: usize = 128;
const MAX_NESTING: usize = 4;
const MAX_LENGTH: usize = 2000;

/// Globs of which one matches whenever `^regex$` does, if the expression is that simple.
pub fn as_globs(regex: &str) -> Option<Vec<String>> {
    let unanchored = regex.strip_prefix('*');
    let mut rest = unanchored.unwrap_or(regex).chars().peekable();
    if regex.len() > MAX_LENGTH {
        return None;
    }
    let branches = branches(&mut rest, 0).filter(|_| rest.next().is_none())?;
    // The anchors are not grouped: `^` belongs to the first branch alone, and `$` to the last.
    let last = branches.len() - 1;
    let mut globs = Vec::new();
    for (at, branch) in branches.iter().enumerate() {
        let start = if at > 0 || unanchored.is_some() { "*" } else { "" };
        let end = if at < last { "*" } else { "" };
        globs.extend(branch.iter().map(|glob| [start, glob, end].concat()));
    }
    Some(globs)
}

/// The globs of each alternative, up to a closing bracket or the end.
fn branches(rest: &mut Peekable<Chars>, nesting: usize) -> Option<Vec<Vec<String>>> {
    let mut done = Vec::new();
    let mut globs = vec![String::new()];
    while let Some(character) = rest.next_if(|&next| next != ')') {
        match character {
            '|' => done.push(std::mem::replace(&mut globs, vec![String::new()])),
            '.' => {
                rest.next_if_eq(&'*')?;
                globs.iter_mut().for_each(|glob| glob.push('*'));
            }
            '(' if nesting < MAX_NESTING => {
                if rest.next_if_eq(&'?').is_some() {
                    rest.next_if_eq(&':')?;
                }
                let endings = branches(rest, nesting + 1)?.concat();
                rest.next()?;
                if globs.len() * endings.len() > MAX_GLOBS {
                    return None;
                }
                globs = globs.iter().flat_map(|glob| endings.iter().map(move |end| format!("{glob}{end}"))).collect();
            }
            _ if character.is_alphanumeric() || "-_/:".contains(character) => {
                globs.iter_mut().for_each(|glob| glob.push(character));
            }
            _ => return None,
        }
    }
    done.push(globs);
    Some(done)
}
