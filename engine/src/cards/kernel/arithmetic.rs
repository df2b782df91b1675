//! One operator on every lane.

use crate::cards::language::Op;
use crate::cards::tile::LANES;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Integers(pub [i16; LANES]);

#[inline(always)]
fn zip<T: Copy, U>(a: &[T; LANES], b: &[T; LANES], out: &mut [U; LANES], apply: impl Fn(T, T) -> U) {
    for lane in 0..LANES {
        out[lane] = apply(a[lane], b[lane]);
    }
}

/// Runs `$body` with `$fixed` a constant equal to `$op`, so that each operator gets a loop of its own.
macro_rules! with_fixed_op {
    ($op:expr, $fixed:ident => $body:expr) => {
        with_fixed_op!(@ $op, $fixed, $body, Or And Less AtMost Greater AtLeast Equal Unequal Add Subtract Multiply Divide)
    };
    (@ $op:expr, $fixed:ident, $body:expr, $($variant:ident)*) => {
        match $op {
            $(Op::$variant => {
                const $fixed: Op = Op::$variant;
                $body
            })*
        }
    };
}
pub(super) use with_fixed_op;

#[inline(always)]
pub fn combine<U>(op: Op, a: &[f64; LANES], b: &[f64; LANES], out: &mut [U; LANES], convert: impl Fn(f64) -> U) {
    with_fixed_op!(op, OP => zip(a, b, out, |a, b| convert(OP.apply(a, b))));
}

/// Only the lanes of wide boards can overflow, and nothing reads those.
#[inline(always)]
pub fn combine_integers(op: Op, a: &[i16; LANES], b: &[i16; LANES], out: &mut [i16; LANES]) {
    match op {
        Op::Or => zip(a, b, out, |a, b| a | b),
        Op::And => zip(a, b, out, |a, b| a & b),
        Op::Less => zip(a, b, out, |a, b| (a < b).into()),
        Op::AtMost => zip(a, b, out, |a, b| (a <= b).into()),
        Op::Equal => zip(a, b, out, |a, b| (a == b).into()),
        Op::Unequal => zip(a, b, out, |a, b| (a != b).into()),
        Op::Add => zip(a, b, out, i16::wrapping_add),
        Op::Subtract => zip(a, b, out, i16::wrapping_sub),
        Op::Multiply => zip(a, b, out, i16::wrapping_mul),
        Op::Greater | Op::AtLeast | Op::Divide => unreachable!("the compiler rewrites these"),
    }
}
