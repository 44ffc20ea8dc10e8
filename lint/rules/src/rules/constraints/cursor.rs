//! The places that a constraint's path passes through.

use adflint_semantic::dataflow::Step;
use adflint_semantic::index::Setting;
use adflint_semantic::model::Activity;
use adflint_semantic::pipeline::DataAccess;
use adflint_syntax::json::{Json, JsonKind};
use adflint_syntax::script::{Expr, ExprKind};
use adflint_syntax::text::Span;

/// What a path has reached.
#[derive(Clone, Copy)]
pub(super) enum Node<'s, 'a> {
    Unknown,
    Absent,
    Activity(&'s Activity<'a>),
    /// The `properties` of a resource.
    Owner(Setting<'a>),
    Setting(Setting<'a>),
    /// A data flow's step, and its entry among the sources or sinks.
    Step(&'s Step<'a>, Json<'a>),
    Expr(&'a Expr<'a>),
    Word(&'a str),
}

/// A [`Node`], with the way in which it was reached.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'s, 'a> {
    pub node: Node<'s, 'a>,
    /// The access whose arguments fill in the node's expressions.
    pub access: Option<&'s DataAccess<'a>>,
    /// The last key or reference on the way that is in the file being checked.
    pub anchor: Span,
}

/// An item of a list or an object. Most are ruled out before a [`Cursor`] is made for them.
#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Written(Json<'a>),
    Stored(&'a str, Setting<'a>),
    Expr(&'a Expr<'a>),
}

/// Where a path starts.
#[derive(Clone, Copy)]
pub(super) struct Start<'s, 'a> {
    pub at: &'s Cursor<'s, 'a>,
    /// If there is one, the path starts at this item of `at`.
    pub item: Option<&'s Item<'a>>,
}

impl<'s, 'a> Cursor<'s, 'a> {
    pub fn new(node: Node<'s, 'a>, anchor: Span) -> Self {
        Self { node, access: None, anchor }
    }

    pub fn with(self, node: Node<'s, 'a>) -> Self {
        Self { node, ..self }
    }

    /// `None` if only the run can tell the items.
    pub fn items(self) -> Option<impl Iterator<Item = Item<'a>>> {
        let (mut written, mut stored, mut expressions) = (None, None, [].iter());
        match self.node {
            Node::Absent => {}
            Node::Setting(list) if matches!(list.kind(), JsonKind::Array | JsonKind::Object) => {
                match list.json() {
                    Some(json) => written = Some((json.elements(), json.members())),
                    None => stored = Some(list.children()),
                }
            }
            Node::Expr(Expr { kind: ExprKind::List(items), .. }) => expressions = items.iter(),
            _ => return None,
        }
        Some(std::iter::from_fn(move || match (&mut written, &mut stored) {
            (Some((elements, members)), _) => {
                elements.next().or_else(|| Some(members.next()?.value)).map(Item::Written)
            }
            (_, Some(children)) => children.next().map(|(key, value)| Item::Stored(key, value)),
            _ => expressions.next().map(Item::Expr),
        }))
    }
}
