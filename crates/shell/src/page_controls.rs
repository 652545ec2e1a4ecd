//! Mirrors the controls as elements of the page. That is how a screen reader, the Tab key and a
//! phone's keyboard find them. `web/controls.js` is the other half.

use std::collections::HashMap;

use egui::accesskit::{self, ActionData, Node, NodeId, Role, Toggled, TreeUpdate};
use lifesoup_base::page;
use winit::{
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoopProxy},
    window::Window,
};

use super::Message;

#[derive(PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Control {
    id: String,
    kind: Kind,
    /// Whether a screen reader should say it unasked.
    is_news: bool,
    name: String,
    value: String,
    is_on: Option<bool>,
    has_focus: bool,
    /// Left, top, width and height, in physical pixels.
    area: [i32; 4],
}

#[derive(PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Button,
    Slider,
    Field,
    Text,
}

#[derive(Default)]
pub struct ScreenReader {
    shown: Vec<Control>,
}

impl ScreenReader {
    pub fn new(_: &ActiveEventLoop, _: &Window, _: EventLoopProxy<Message>) -> Self {
        Self::default()
    }

    /// A page cannot tell.
    pub fn is_listening(&self) -> bool {
        true
    }

    pub fn note(&mut self, _: &Window, _: &WindowEvent) {}

    pub fn show(&mut self, tree: TreeUpdate, pixels_per_point: f32) {
        let nodes: HashMap<NodeId, Node> = tree.nodes.into_iter().collect();
        let (mut controls, mut open) =
            (Vec::new(), Vec::from_iter(tree.tree.map(|it| (it.root, ""))));
        while let Some((id, group)) = open.pop() {
            let Some(node) = nodes.get(&id) else { continue };
            let kind = match node.role() {
                Role::Button | Role::CheckBox => Kind::Button,
                Role::Slider => Kind::Slider,
                Role::TextInput => Kind::Field,
                Role::Label => Kind::Text,
                _ => {
                    let group =
                        if group.is_empty() { node.label().unwrap_or_default() } else { group };
                    open.extend(node.children().iter().rev().map(|&child| (child, group)));
                    continue;
                }
            };
            let area = node.bounds().unwrap_or_default();
            controls.push(Control {
                id: id.0.to_string(),
                kind,
                is_news: group == "Message" || node.live().is_some(),
                name: node.label().unwrap_or_default().into(),
                value: node.value().unwrap_or_default().into(),
                is_on: node.toggled().map(|it| it == Toggled::True),
                has_focus: id == tree.focus,
                area: [area.x0, area.y0, area.width(), area.height()]
                    .map(|it| (it * f64::from(pixels_per_point)) as i32),
            });
        }
        if controls != self.shown {
            page::show_controls(&serde_json::to_string(&controls).unwrap_or_default());
            self.shown = controls;
        }
    }
}

/// What the user has done with a control's element, as `web/controls.js` names it.
pub fn event_for(id: &str, deed: &str, text: String) -> Option<egui::Event> {
    let key = |key| {
        let modifiers = egui::Modifiers::NONE;
        Some(egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers })
    };
    let (action, data) = match deed {
        "click" => (accesskit::Action::Click, None),
        "focus" => (accesskit::Action::Focus, None),
        "more" => (accesskit::Action::Increment, None),
        "less" => (accesskit::Action::Decrement, None),
        "text" => (accesskit::Action::SetValue, Some(ActionData::Value(text.into()))),
        "enter" => return key(egui::Key::Enter),
        _ => return key(egui::Key::Escape),
    };
    let (target_node, target_tree) = (NodeId(id.parse().ok()?), accesskit::TreeId::ROOT);
    Some(egui::Event::AccessKitActionRequest(accesskit::ActionRequest {
        action,
        target_tree,
        target_node,
        data,
    }))
}
