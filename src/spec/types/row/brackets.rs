//! Balanced brackets, for `string(n, "()[]", balanced)`. A symbol at an even index of the alphabet
//! opens, and the one after it closes it.

use crate::spec::value::{Atoms, Int};

/// The first bracket that has no partner.
pub fn unmatched(items: &Atoms) -> Option<usize> {
    let mut open = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if item % 2 == 0 {
            open.push(index);
        } else if open.pop().is_none_or(|start| items.get(start) + 1 != item) {
            return Some(index);
        }
    }
    open.first().copied()
}

/// Changes only the brackets that could not be matched. A sequence of even length ends up balanced.
pub fn balance(items: &mut [Int]) {
    let (mut open, len) = (Vec::new(), items.len());
    for (index, item) in items.iter_mut().enumerate() {
        let may_open = open.len() < len - index;
        if (*item % 2 == 0 && may_open) || open.is_empty() {
            *item -= *item % 2;
            open.push(*item);
        } else {
            *item = open.pop().map_or(*item, |opening| opening + 1);
        }
    }
}
