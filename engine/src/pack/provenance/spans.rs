//! Finds the bytes of values in a text. Each container is read once, however often it is asked about.

use std::cell::RefCell;
use std::ops::Range;

use ahash::AHashMap;
use bumpalo::Bump;

use crate::json::{Dialect, Peek, Reader, Step, SyntaxError};

#[derive(Clone, Debug)]
pub struct Span {
    /// `None` unless the value is an object's member.
    pub key: Option<Range<usize>>,
    pub value: Range<usize>,
}

/// By the address of each container's text, so that one cache serves several files.
#[derive(Default)]
pub struct Spans(RefCell<AHashMap<usize, Children>>);

#[derive(Default)]
struct Children {
    /// Of repeated keys the last counts, as in the tree.
    members: AHashMap<String, Span>,
    elements: Vec<Span>,
}

impl Spans {
    /// The deepest value that `steps` reach in the value at `whole`.
    pub fn find(&self, text: &str, whole: Range<usize>, dialect: Dialect, steps: &[Step]) -> Span {
        let mut known = self.0.borrow_mut();
        let mut span = Span { key: None, value: whole };
        for step in steps {
            let children = known.entry(text.as_ptr().addr() + span.value.start).or_insert_with(|| {
                let mut children = Children::default();
                // What comes before a syntax error is still worth having.
                let _ = children.read(text, span.value.clone(), dialect);
                children
            });
            let child = match *step {
                Step::Key(key) => children.members.get(key),
                Step::Index(index) => children.elements.get(index),
            };
            let Some(child) = child else { break };
            span = child.clone();
        }
        span
    }
}

impl Children {
    fn read(&mut self, text: &str, container: Range<usize>, dialect: Dialect) -> Result<(), SyntaxError> {
        let arena = Bump::new();
        let mut reader = Reader::new(&arena, &text[container.clone()], dialect);
        let in_text = |span: Range<usize>| container.start + span.start..container.start + span.end;
        // The game accepts a type file that ends with its brackets open, so such a value runs to the end.
        let next_value = |reader: &mut Reader| -> Result<(Range<usize>, bool), SyntaxError> {
            reader.peek()?;
            let rest = container.start + reader.offset()..container.end;
            Ok(reader.value().map_or((rest, true), |(_, span)| (in_text(span), false)))
        };
        let mut is_cut = false;
        match reader.peek()? {
            Peek::Object => {
                reader.enter_object()?;
                while !is_cut && let Some((name, key)) = reader.next_key()? {
                    let value;
                    (value, is_cut) = next_value(&mut reader)?;
                    self.members.insert(name.to_owned(), Span { key: Some(in_text(key)), value });
                }
            }
            Peek::Array => {
                reader.enter_array()?;
                while !is_cut && reader.next_element()? {
                    let value;
                    (value, is_cut) = next_value(&mut reader)?;
                    self.elements.push(Span { key: None, value });
                }
            }
            Peek::Scalar | Peek::End => {}
        }
        Ok(())
    }
}
