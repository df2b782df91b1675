//! The tree.
//!
//! A parsed container is a slice in the arena, so cloning it is free and threads can share it. The first edit below
//! a container moves that one level to the heap; everything off the edited path stays shared.

use bumpalo::Bump;

use super::array::EditedArray;
use super::object::{EditedObject, Member, Object};

/// A JSON value that borrows from its source text and an arena.
///
/// The arena runs no `Drop`, so `EditedArray` and `EditedObject` must never be stored in it.
#[derive(Clone, Debug, Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    /// An integer of any size, spelled as strict JSON spells it.
    Integer(&'a str),
    /// A float, spelled as strict JSON spells it, with a fraction or an exponent.
    Float(&'a str),
    /// NaN or an infinity, which strict JSON can hold only as a string.
    NonFinite(f64),
    String(&'a str),
    Array(&'a [Value<'a>]),
    /// Members with distinct keys.
    Object(&'a [Member<'a>]),
    EditedArray(Box<EditedArray<'a>>),
    EditedObject(Box<EditedObject<'a>>),
}

const _: () = assert!(size_of::<Value<'_>>() == 3 * size_of::<usize>() || size_of::<usize>() < 8);

/// A number's value. Most numbers are only copied, so the tree keeps their text and converts on demand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number<'a> {
    Integer(i64),
    /// An integer beyond 64 bits, in decimal.
    BigInteger(&'a str),
    Float(f64),
}

impl Number<'_> {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::BigInteger(digits) => digits.parse().unwrap_or(f64::NAN),
            Self::Float(float) => float,
        }
    }
}

impl<'a> Value<'a> {
    /// A float in the shortest spelling that reads back as the same number.
    pub fn float(arena: &'a Bump, float: f64) -> Self {
        if float.is_finite() {
            Self::Float(arena.alloc_str(zmij::Buffer::new().format_finite(float)))
        } else {
            Self::NonFinite(float)
        }
    }

    pub fn as_str(&self) -> Option<&'a str> {
        match *self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<Number<'a>> {
        match *self {
            Self::Integer(digits) => Some(digits.parse().map_or(Number::BigInteger(digits), Number::Integer)),
            Self::Float(text) => text.parse().ok().map(Number::Float),
            Self::NonFinite(float) => Some(Number::Float(float)),
            _ => None,
        }
    }

    #[inline]
    pub fn as_array(&self) -> Option<&[Value<'a>]> {
        match self {
            Self::Array(elements) => Some(elements),
            Self::EditedArray(elements) => Some(elements),
            _ => None,
        }
    }

    #[inline]
    pub fn as_object(&self) -> Option<Object<'_, 'a>> {
        match self {
            Self::Object(members) => Some(Object::parsed(members)),
            Self::EditedObject(object) => Some(object.view()),
            _ => None,
        }
    }

    #[inline]
    pub fn is_container(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Object(_) | Self::EditedArray(_) | Self::EditedObject(_))
    }

    /// The value under `key`, if this is an object that has it.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        self.as_object()?.get(key)
    }

    /// Opens an array for editing.
    pub fn array_mut(&mut self) -> Option<&mut EditedArray<'a>> {
        if let Self::Array(elements) = *self {
            *self = Self::EditedArray(Box::new(elements.to_vec().into()));
        }
        match self {
            Self::EditedArray(elements) => Some(elements),
            _ => None,
        }
    }

    /// Opens an object for editing.
    pub fn object_mut(&mut self) -> Option<&mut EditedObject<'a>> {
        if let Self::Object(members) = *self {
            *self = Self::EditedObject(Box::new(EditedObject::new(members)));
        }
        match self {
            Self::EditedObject(object) => Some(object),
            _ => None,
        }
    }

    /// How many containers deep the tree goes: 0 for a scalar, 1 for `[]` or `[1]`.
    pub fn depth(&self) -> usize {
        let deepest = match (self.as_array(), self.as_object()) {
            (Some(elements), _) => elements.iter().map(Self::depth).max(),
            (_, Some(object)) => object.iter().map(|member| member.value.depth()).max(),
            _ => return 0,
        };
        1 + deepest.unwrap_or(0)
    }

    /// The kind of value with its article, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Integer(_) | Self::Float(_) | Self::NonFinite(_) => "a number",
            Self::String(_) => "a text",
            Self::Array(_) | Self::EditedArray(_) => "an array",
            Self::Object(_) | Self::EditedObject(_) => "an object",
        }
    }
}

/// Key order and number kind count; a number's spelling does not.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::String(a), Self::String(b)) | (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b || self.as_number() == other.as_number(),
            (Self::NonFinite(a), Self::NonFinite(b)) => a == b || (a.is_nan() && b.is_nan()),
            _ => match (self.as_object(), other.as_object()) {
                (Some(a), Some(b)) => a.iter().eq(b.iter()),
                _ => self.as_array().is_some_and(|a| other.as_array() == Some(a)),
            },
        }
    }
}
