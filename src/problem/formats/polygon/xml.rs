//! Finds things in `problem.xml`.

use std::str::FromStr;

use anyhow::{Context, Error, Result};
use roxmltree::Node;

/// The elements that a path of tags, such as `names/name`, leads to.
pub fn select<'a, 'x>(node: Node<'a, 'x>, tags: &str) -> Vec<Node<'a, 'x>> {
    let mut nodes = vec![node];
    for tag in tags.split('/') {
        nodes = nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect();
    }
    nodes
}

/// The element whose attribute has this value, or else the first.
pub fn preferred<'a, 'x>(nodes: Vec<Node<'a, 'x>>, attribute: &str, value: &str) -> Option<Node<'a, 'x>> {
    nodes.iter().find(|node| node.attribute(attribute) == Some(value)).or(nodes.first()).copied()
}

pub fn text<'a>(node: Node<'a, '_>, tag: &str) -> Result<&'a str> {
    let text = select(node, tag).first().and_then(Node::text);
    text.map(str::trim).with_context(|| format!("<{tag}> is missing"))
}

pub fn quantity<T: FromStr<Err = String>>(node: Node, tag: &str, unit: &str) -> Result<T> {
    format!("{} {unit}", text(node, tag)?).parse().map_err(Error::msg)
}
