//! Hands each event, in the order that it came, to the camera, the tool in use or the action table.

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};

use super::cameras::Steering;
use super::context::PanelContext;
use super::view_state::ViewState;
use super::{actions, editor_screen};
use crate::edit::EdgePath;
use crate::edit::tools::{Input, Select, gizmo};
use crate::session::{Screen, Session};

/// All that an event can act on.
struct Targets<'a> {
    session: &'a mut Session,
    view: &'a mut ViewState,
    egui: &'a egui::Context,
}

impl Targets<'_> {
    fn is_modal(&self) -> bool {
        self.view.is_modal(self.session)
    }

    /// Runs an action and its commands at once, so that the next event finds their result.
    fn act(&mut self, action: impl FnOnce(&mut PanelContext)) {
        PanelContext::scope(self.session, self.view, self.egui, action);
    }
}

pub fn handle(session: &mut Session, view: &mut ViewState, context: &egui::Context) {
    let targets = &mut Targets { session, view, egui: context };
    if targets.is_modal() {
        targets.view.cameras.steering = None;
        return;
    }
    let (events, modifiers) = context.input(|input| (input.events.clone(), input.modifiers));
    // egui takes the focus from a field on Escape before this runs. The last frame's focus tells that the key was meant
    // for the field.
    let was_typing = std::mem::replace(&mut targets.view.cameras.was_typing, context.text_edit_focused());
    if was_typing != targets.view.cameras.was_typing {
        context.request_repaint();
    }
    let is_taken = targets.view.cameras.was_typing || egui::Popup::is_any_open(context);
    let events: Vec<Event> = events.into_iter().filter(|event| !matches!(event, Event::MouseMoved(_))).collect();
    for (index, event) in events.iter().enumerate() {
        match event {
            // Moves that follow each other are one move, so that a fast mouse costs no more than a slow one.
            Event::PointerMoved(_) if matches!(events.get(index + 1), Some(Event::PointerMoved(_))) => {}
            Event::PointerMoved(place) => handle_move(targets, *place, modifiers),
            Event::PointerGone => targets.view.cameras.is_hovered = false,
            Event::ModifiersChanged(modifiers) => feed(targets, Input::Move, *modifiers),
            Event::PointerButton { pos, button, pressed: true, modifiers } if !is_taken => {
                handle_move(targets, *pos, *modifiers);
                targets.view.cameras.alt_press =
                    Some(*pos).filter(|_| modifiers.alt && targets.view.cameras.is_hovered);
                handle_press(targets, *button, *modifiers);
            }
            Event::PointerButton { pos, button, pressed: false, modifiers } => {
                handle_release(targets, *pos, *button, *modifiers)
            }
            _ if is_taken || targets.is_modal() => {}
            Event::Key { key: Key::Escape, .. } if was_typing => {}
            Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                let is_used = handle_key(targets, *key, *physical_key, sign(events.get(index + 1)), *modifiers);
                if is_used {
                    keep_from_widgets(targets, event);
                }
            }
            // A typed symbol that egui has no key for arrives only as text.
            Event::Text(_) if !matches!(events[..index].last(), Some(Event::Key { pressed: true, .. })) => {
                if let Some(sign) = sign(Some(event)).filter(|_| targets.session.editor.tool().is_some()) {
                    feed(targets, Input::Key(sign), modifiers);
                }
            }
            Event::Copy => targets.act(|cx| actions::COPY.run(cx)),
            Event::Cut => targets.act(|cx| actions::CUT.run(cx)),
            Event::Paste(text) if targets.session.screen == Screen::Editor => {
                targets.act(|cx| actions::paste(cx, text))
            }
            _ => {}
        }
    }
    if targets.view.cameras.steer_by_wheel_and_keys(context) {
        feed(targets, Input::Move, modifiers);
    }
}

/// The arithmetic symbol that an event types. The text is used, because the keys for these depend on the keyboard
/// layout.
fn sign(event: Option<&Event>) -> Option<char> {
    let Some(Event::Text(text)) = event else { return None };
    text.parse().ok().filter(|&sign| "+-*/().,".contains(sign))
}

/// A key that the editor has used must not also press the button that has the focus, or move the focus to one.
fn keep_from_widgets(targets: &Targets, event: &Event) {
    targets.egui.input_mut(|input| input.events.retain(|other| other != event));
    targets.egui.memory_mut(|memory| {
        memory.move_focus(egui::FocusDirection::None);
        memory.focused().into_iter().for_each(|id| memory.surrender_focus(id));
    });
}

fn feed(targets: &mut Targets, input: Input, modifiers: Modifiers) {
    // A tool that was chosen from a menu waits until the pointer is back in a view.
    if targets.view.cameras.is_hovered || targets.view.cameras.is_held || input != Input::Move {
        targets.session.editor.feed(input, &targets.view.cameras.pointer(modifiers));
        targets.view.cameras.is_held = targets.session.editor.tool().is_some_and(|tool| tool.holds_view());
    }
}

fn handle_move(targets: &mut Targets, place: Pos2, modifiers: Modifiers) {
    targets.view.cameras.is_held &= targets.session.editor.tool().is_some();
    let is_covered = targets.egui.layer_id_at(place).is_some_and(|layer| layer.order != egui::Order::Background);
    targets.view.cameras.point_at(place, is_covered || targets.session.screen != Screen::Editor);
    if targets.view.cameras.steering.is_none() {
        feed(targets, Input::Move, modifiers);
    }
}

fn handle_press(targets: &mut Targets, button: PointerButton, modifiers: Modifiers) {
    if !targets.view.cameras.is_hovered && !targets.view.cameras.is_held {
        return;
    }
    targets.view.cameras.allows_menu =
        button == PointerButton::Secondary && !(targets.view.cameras.is_held && targets.session.editor.cancel());
    match button {
        PointerButton::Secondary if targets.view.cameras.allows_menu => {
            targets.view.cameras.steering = Some(Steering::Fly)
        }
        PointerButton::Middle => targets.view.cameras.steering = Some(Steering::chosen_by(modifiers)),
        PointerButton::Primary if modifiers.alt => targets.view.cameras.steering = Some(Steering::chosen_by(modifiers)),
        PointerButton::Primary => {
            let pointer = targets.view.cameras.pointer(modifiers);
            let grabbed = gizmo::grabbed(
                &editor_screen::handles(&targets.session.editor, targets.view.gizmo, &pointer.view),
                pointer.place,
            );
            targets.view.cameras.clicks_selected =
                (targets.view.cameras.clicks_selected + 1) * usize::from(targets.session.editor.tool().is_none());
            if let Some((motion, lock)) = targets
                .session
                .editor
                .gizmo(targets.view.gizmo)
                .map(|it| it.0)
                .zip(grabbed)
                .filter(|_| targets.session.editor.tool().is_none())
            {
                targets.session.editor.start(|_| Ok(Select::gripping(&pointer, motion, lock)));
            }
            feed(targets, Input::Press, modifiers);
        }
        _ => {}
    }
}

fn handle_release(targets: &mut Targets, place: Pos2, button: PointerButton, modifiers: Modifiers) {
    let is_alt_click = targets.view.cameras.alt_press.take().is_some_and(|pressed| pressed.distance(place) < 3.0);
    if is_alt_click && button == PointerButton::Primary && targets.session.editor.tool().is_none() {
        targets.session.editor.select_edge_path(
            &targets.view.cameras.pointer(modifiers),
            if modifiers.command { EdgePath::Ring } else { EdgePath::Loop },
        );
    }
    if targets.view.cameras.steering.take().is_none()
        && button == PointerButton::Primary
        && targets.view.cameras.is_held
    {
        feed(targets, Input::Release, modifiers);
    }
}

/// Returns whether the key was used.
fn handle_key(
    targets: &mut Targets,
    key: Key,
    physical: Option<Key>,
    sign: Option<char>,
    modifiers: Modifiers,
) -> bool {
    if targets.view.cameras.steering == Some(Steering::Fly) {
        targets.view.cameras.allows_menu = false;
        return true;
    }
    if key == Key::Escape && targets.view.texturing.replacing.take().is_some() {
        return true;
    }
    // In the paint mode, Escape drops the stroke that is under way, or else ends the mode.
    let is_between_strokes = targets.session.editor.tool().is_some_and(|tool| tool.is_painting() && !tool.holds_view());
    if key == Key::Escape && is_between_strokes {
        targets.view.texturing.is_painting = false;
    }
    if key == Key::Escape && targets.session.editor.cancel() {
        targets.egui.stop_dragging();
        return true;
    }
    if key == Key::Escape && targets.session.editor.playback.take().is_some() {
        return true;
    }
    // In shortcuts, the digit keys go by their physical position, whatever Shift or the keyboard layout makes of them.
    let digit = physical.filter(|key| key.name().parse::<u8>().is_ok());
    let is_for_tool = targets
        .session
        .editor
        .tool()
        .is_some_and(|tool| !modifiers.command && !modifiers.alt && (tool.takes_digits() || digit.is_none()));
    let input = match key {
        _ if !is_for_tool => None,
        Key::Enter => Some(Input::Confirm),
        Key::Backspace => Some(Input::Erase),
        Key::Space => Some(Input::Key(' ')),
        Key::Minus => Some(Input::Key(sign.unwrap_or('-'))),
        Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight => None,
        _ => sign.or_else(|| key.symbol_or_name().to_lowercase().parse().ok()).map(Input::Key),
    };
    let tool = targets.session.editor.tool();
    let input = input.filter(|input| match (input, tool) {
        (&Input::Key(key), Some(tool)) => tool.takes_key(key, modifiers.shift),
        _ => true,
    });
    match (input, actions::for_key(digit.unwrap_or(key), modifiers)) {
        (Some(input), _) => feed(targets, input, modifiers),
        (None, Some(action)) => {
            let mut is_used = false;
            targets.act(|cx| {
                // Outside the editor, a key that does nothing is left to the widgets.
                is_used = cx.is_editing() || action.is_enabled(cx);
                if is_used {
                    action.run(cx);
                }
            });
            if !is_used {
                return false;
            }
            feed(targets, Input::Move, modifiers);
        }
        (None, None) => return false,
    }
    true
}
