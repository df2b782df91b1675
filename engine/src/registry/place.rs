//! Where a value stands. Walks carry no paths: the few values at fault are found afterwards, by their address.

use ahash::AHashMap;

use crate::json::{Step, Value};

/// A value in an asset, as the patches left that asset.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place<'a> {
    /// Such as `game:blocktypes/soil.json`.
    pub asset: &'a str,
    pub steps: Vec<Step<'a>>,
}

#[cfg(test)]
impl Place<'_> {
    pub fn pointer(&self) -> String {
        crate::json::spell_pointer(&self.steps)
    }
}

/// For the address of each value in a tree, the address of its container and its position there.
#[derive(Debug)]
pub(super) struct Containers(AHashMap<usize, (usize, usize)>);

pub(super) fn address(value: &Value) -> usize {
    std::ptr::from_ref(value).addr()
}

impl Containers {
    pub fn new(root: &Value) -> Self {
        let mut containers = AHashMap::new();
        let mut waiting = vec![root];
        while let Some(container) = waiting.pop() {
            let members = container.as_object().into_iter().flat_map(|object| object.iter());
            let children = members.map(|member| &member.value).chain(container.as_array().unwrap_or_default());
            for (position, child) in children.enumerate() {
                if containers.insert(address(child), (address(container), position)).is_none() && child.is_container() {
                    waiting.push(child);
                }
            }
        }
        Self(containers)
    }

    pub fn steps_to<'a>(&self, root: &Value<'a>, value: &Value) -> Vec<Step<'a>> {
        let outwards = std::iter::successors(self.0.get(&address(value)), |(container, _)| self.0.get(container));
        let positions: Vec<_> = outwards.map(|&(_, position)| position).collect();
        let mut container = root;
        let step = |&position: &usize| {
            let member = match container {
                Value::Object(members) => members.get(position),
                _ => container.as_object().and_then(|object| object.iter().nth(position)),
            };
            if let Some(member) = member {
                container = &member.value;
                return Some(Step::Key(member.key));
            }
            container = container.as_array()?.get(position)?;
            Some(Step::Index(position))
        };
        positions.iter().rev().map_while(step).collect()
    }
}

/// Finds the values of one tree. It costs nothing until it is first asked.
pub struct Places<'v, 'a> {
    root: &'v Value<'a>,
    containers: std::sync::OnceLock<Containers>,
}

impl<'v, 'a> Places<'v, 'a> {
    pub fn new(root: &'v Value<'a>) -> Self {
        Self { root, containers: std::sync::OnceLock::new() }
    }

    /// The way to `value`, which must be a reference into the tree. Empty if it is not.
    pub fn steps_to(&self, value: &Value) -> Vec<Step<'a>> {
        self.containers.get_or_init(|| Containers::new(self.root)).steps_to(self.root, value)
    }
}
