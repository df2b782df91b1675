//! Reads the cells of a column, in whichever Arrow type a data frame chose for it. Null cells are passed over.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Decimal32Type, Decimal64Type, Decimal128Type, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type,
    UInt8Type, UInt16Type, UInt32Type, UInt64Type,
};
use arrow_array::{Array, ArrowPrimitiveType, downcast_dictionary_array};
use arrow_buffer::ArrowNativeType;
use arrow_buffer::bit_iterator::BitIndexIterator;
use arrow_schema::DataType;

#[derive(Clone, Copy)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    fn of_decimal(digits: i128, scale: i8) -> Self {
        if scale == 0 { Self::Whole(digits) } else { Self::Real(digits as f64 / 10_f64.powi(scale.into())) }
    }

    /// A real number with no fraction counts too: pandas turns a column of integers with gaps into one of those.
    #[inline(always)]
    pub fn whole<T: TryFrom<i128>>(self) -> Option<T> {
        match self {
            Self::Whole(number) => number.try_into().ok(),
            Self::Real(number) => (number.fract() == 0.0).then(|| (number as i128).try_into().ok())?,
        }
    }

    pub fn real(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:?}"),
        }
    }
}

pub fn is_number(kind: &DataType) -> bool {
    use DataType::{Decimal32, Decimal64, Decimal128, Float32, Float64};
    kind.is_integer() || matches!(kind, Float32 | Float64 | Decimal32(..) | Decimal64(..) | Decimal128(..))
}

pub fn is_text(kind: &DataType) -> bool {
    let kind = if let DataType::Dictionary(_, values) = kind { values } else { kind };
    matches!(kind, DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View)
}

/// The type of a list's elements, if `kind` is a list.
pub fn element_type(kind: &DataType) -> Option<&DataType> {
    match kind {
        DataType::List(element) | DataType::LargeList(element) | DataType::FixedSizeList(element, _) => {
            Some(element.data_type())
        }
        _ => None,
    }
}

#[inline(always)]
pub fn each_valid(array: &dyn Array, range: Range<usize>, mut visit: impl FnMut(usize)) {
    let Some(nulls) = array.nulls().filter(|nulls| nulls.null_count() > 0) else { return range.for_each(visit) };
    for index in BitIndexIterator::new(nulls.validity(), nulls.offset() + range.start, range.len()) {
        visit(range.start + index);
    }
}

/// Booleans count as 1 and 0.
pub fn each_number(array: &dyn Array, range: Range<usize>, mut visit: impl FnMut(usize, Number)) {
    fn each<T: ArrowPrimitiveType>(
        (array, range, visit): (&dyn Array, Range<usize>, &mut impl FnMut(usize, Number)),
        number: impl Fn(T::Native) -> Number,
    ) {
        let values = &array.as_primitive::<T>().values()[..];
        each_valid(array, range, |index| visit(index, number(values[index])));
    }
    fn whole(number: impl Into<i128>) -> Number {
        Number::Whole(number.into())
    }
    let cells = (array, range.clone(), &mut visit);
    match *array.data_type() {
        DataType::Int8 => each::<Int8Type>(cells, whole),
        DataType::Int16 => each::<Int16Type>(cells, whole),
        DataType::Int32 => each::<Int32Type>(cells, whole),
        DataType::Int64 => each::<Int64Type>(cells, whole),
        DataType::UInt8 => each::<UInt8Type>(cells, whole),
        DataType::UInt16 => each::<UInt16Type>(cells, whole),
        DataType::UInt32 => each::<UInt32Type>(cells, whole),
        DataType::UInt64 => each::<UInt64Type>(cells, whole),
        DataType::Float32 => each::<Float32Type>(cells, |number| Number::Real(number.into())),
        DataType::Float64 => each::<Float64Type>(cells, Number::Real),
        DataType::Decimal32(_, scale) => each::<Decimal32Type>(cells, |n| Number::of_decimal(n.into(), scale)),
        DataType::Decimal64(_, scale) => each::<Decimal64Type>(cells, |n| Number::of_decimal(n.into(), scale)),
        DataType::Decimal128(_, scale) => each::<Decimal128Type>(cells, |n| Number::of_decimal(n, scale)),
        DataType::Boolean => {
            let values = array.as_boolean().values();
            each_valid(array, range, |index| visit(index, whole(values.value(index))));
        }
        _ => {}
    }
}

/// Visits what each text means. A text that recurs is mostly looked at once.
pub fn each_text<'a, T: Copy>(
    array: &'a dyn Array,
    range: Range<usize>,
    meaning: impl Fn(&'a str) -> T,
    visit: impl FnMut(usize, T),
) {
    Recent::new((range.len() / 8).clamp(16, 512)).each_text(array, range, meaning, visit);
}

/// What some short texts meant, by their [keys](Texts::key).
pub struct Recent<T>(Vec<Cell<Option<(u128, T)>>>);

impl<T: Copy> Recent<T> {
    pub fn new(room: usize) -> Self {
        Self(vec![Cell::new(None); room.next_power_of_two()])
    }

    /// As [`each_text`]. A text must mean the same in every call.
    pub fn each_text<'a>(
        &self,
        array: &'a dyn Array,
        range: Range<usize>,
        meaning: impl Fn(&'a str) -> T,
        mut visit: impl FnMut(usize, T),
    ) {
        let Some(texts) = Texts::of(array) else { return each_coded_text(array, range, meaning, visit) };
        let recent = &self.0[..];
        each_valid(
            array,
            range,
            #[inline(always)]
            |index| {
                let Some(key) = texts.key(index) else { return visit(index, meaning(texts.get(index))) };
                let hash = ((key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
                let slot = &recent[hash & (recent.len() - 1)];
                match slot.get() {
                    Some((known, found)) if known == key => visit(index, found),
                    _ => {
                        std::hint::cold_path();
                        let found = meaning(texts.get(index));
                        slot.set(Some((key, found)));
                        visit(index, found);
                    }
                }
            },
        );
    }
}

/// The same for a column of keys into a dictionary of texts.
fn each_coded_text<'a, T: Copy>(
    array: &'a dyn Array,
    range: Range<usize>,
    meaning: impl Fn(&'a str) -> T,
    mut visit: impl FnMut(usize, T),
) {
    let Some(dictionary) = array.as_any_dictionary_opt() else { return };
    let entries = dictionary.values().as_ref();
    let Some(texts) = Texts::of(entries) else { return };
    let look_up = |key: usize| entries.is_valid(key).then(|| meaning(texts.get(key)));
    let mut known = vec![None; entries.len().min(range.len())];
    let keys = keys(array, range.clone());
    each_valid(
        array,
        range.clone(),
        #[inline(always)]
        |index| {
            let key = keys[index - range.start];
            let found = match known.get_mut(key) {
                Some(known) => *known.get_or_insert_with(|| look_up(key)),
                None => look_up(key),
            };
            if let Some(found) = found {
                visit(index, found);
            }
        },
    );
}

fn keys(array: &dyn Array, range: Range<usize>) -> Vec<usize> {
    downcast_dictionary_array! {
        array => array.keys().values()[range].iter().map(|key| key.as_usize()).collect(),
        _ => Vec::new(),
    }
}

/// The bytes of a key that a text of each length fills.
const KEY_MASKS: [u128; 16] = {
    let mut masks = [0; 16];
    let mut len = 0;
    while len < masks.len() {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

#[derive(Clone, Copy)]
enum Texts<'a> {
    Small(&'a arrow_array::StringArray),
    Large(&'a arrow_array::LargeStringArray),
    Views(&'a arrow_array::StringViewArray),
}

impl<'a> Texts<'a> {
    fn of(array: &'a dyn Array) -> Option<Self> {
        (array.as_string_opt().map(Self::Small))
            .or_else(|| array.as_string_opt().map(Self::Large))
            .or_else(|| array.as_string_view_opt().map(Self::Views))
    }

    /// A short text and its length as one number, found with no branch on the length.
    #[inline(always)]
    fn key(self, index: usize) -> Option<u128> {
        fn of<O: ArrowNativeType>(bytes: &[u8], offsets: &[O], index: usize) -> Option<u128> {
            let (start, end) = (offsets[index].as_usize(), offsets[index + 1].as_usize());
            let mask = KEY_MASKS.get(end - start)?;
            Some(u128::from_le_bytes(*bytes.get(start..)?.first_chunk()?) & mask | ((end - start) as u128) << 120)
        }
        match self {
            Self::Small(texts) => of(texts.value_data(), texts.value_offsets(), index),
            Self::Large(texts) => of(texts.value_data(), texts.value_offsets(), index),
            // A view holds the length, and then a text of up to 12 bytes itself.
            Self::Views(texts) => {
                let view = texts.views()[index];
                (view as u32 <= 12).then_some(view >> 32 | view << 120)
            }
        }
    }

    #[inline(always)]
    fn get(self, index: usize) -> &'a str {
        match self {
            Self::Small(texts) => texts.value(index),
            Self::Large(texts) => texts.value(index),
            Self::Views(texts) => texts.value(index),
        }
    }
}

/// The elements of some cells. A cell that is not a list counts as a list of itself.
pub struct Lists<'a> {
    pub elements: &'a dyn Array,
    /// Where each cell starts among the elements, and then where the last one ends. Null cells have a place too.
    pub offsets: Vec<usize>,
}

impl<'a> Lists<'a> {
    pub fn of(array: &'a dyn Array, range: Range<usize>) -> Self {
        fn widened(offsets: &[impl ArrowNativeType]) -> Vec<usize> {
            offsets.iter().map(|offset| offset.as_usize()).collect()
        }
        let bounds = range.start..=range.end;
        if let Some(lists) = array.as_list_opt::<i32>() {
            Self { elements: lists.values(), offsets: widened(&lists.offsets()[bounds]) }
        } else if let Some(lists) = array.as_list_opt::<i64>() {
            Self { elements: lists.values(), offsets: widened(&lists.offsets()[bounds]) }
        } else if let Some(lists) = array.as_fixed_size_list_opt() {
            let length = lists.value_length().as_usize();
            Self { elements: lists.values(), offsets: bounds.map(|index| index * length).collect() }
        } else {
            Self { elements: array, offsets: bounds.collect() }
        }
    }

    /// The elements of the nth of the cells.
    #[inline]
    pub fn span(&self, nth: usize) -> Range<usize> {
        self.offsets[nth]..self.offsets[nth + 1]
    }

    pub fn all(&self) -> Range<usize> {
        self.offsets[0]..self.offsets[self.offsets.len() - 1]
    }
}
