//! Paths into a tree: their spelling as JSON pointers, and their place in a text.

use std::ops::Range;

use bumpalo::Bump;

use super::{Dialect, Peek, Reader, SyntaxError};

/// One level of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// The path as an RFC 6901 pointer. The root's is empty.
pub fn spell_pointer(steps: &[Step<'_>]) -> String {
    let mut pointer = String::with_capacity(12 * steps.len());
    for step in steps {
        pointer.push('/');
        match *step {
            Step::Index(index) => pointer.push_str(itoa::Buffer::new().format(index)),
            Step::Key(key) if key.bytes().any(|byte| matches!(byte, b'~' | b'/')) => {
                pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
            }
            Step::Key(key) => pointer.push_str(key),
        }
    }
    pointer
}

/// The span of the value at a path. Of repeated keys the last counts, as in the tree. Reads the whole text.
pub fn locate(text: &str, dialect: Dialect, steps: &[Step<'_>]) -> Option<Range<usize>> {
    find(&mut Reader::new(&Bump::new(), text, dialect), steps).ok()?
}

/// Consumes one value, and gives the span of what `steps` lead to inside it.
fn find(reader: &mut Reader<'_>, steps: &[Step<'_>]) -> Result<Option<Range<usize>>, SyntaxError> {
    let mut found = None;
    let mut visit = |reader: &mut Reader<'_>, step: Step<'_>| {
        if step == steps[0] { find(reader, &steps[1..]).map(|span| found = span) } else { reader.value().map(drop) }
    };
    match (steps.first(), reader.peek()?) {
        (Some(Step::Key(_)), Peek::Object) => {
            reader.enter_object()?;
            while let Some((key, _)) = reader.next_key()? {
                visit(reader, Step::Key(key))?;
            }
        }
        (Some(Step::Index(_)), Peek::Array) => {
            reader.enter_array()?;
            let mut index = 0;
            while reader.next_element()? {
                visit(reader, Step::Index(index))?;
                index += 1;
            }
        }
        _ => return reader.value().map(|(_, span)| steps.is_empty().then_some(span)),
    }
    Ok(found)
}
