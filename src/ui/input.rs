//! Hands each event, in the order that it came, to the camera, the tool in use or the action table.

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};

use super::actions;
use super::app::App;
use super::viewport::Steering;
use crate::edit::Run;
use crate::edit::tools::{Input, Select, gizmo};

pub fn handle(app: &mut App) {
    let context = app.context.clone();
    if app.dialog.is_some() || app.is_blocked() {
        app.views.steering = None;
        return;
    }
    let (events, modifiers) = context.input(|input| (input.events.clone(), input.modifiers));
    // Escape has taken the focus from a field before this runs, but is still meant for the field.
    let was_typing = std::mem::replace(&mut app.views.was_typing, context.text_edit_focused());
    if was_typing != app.views.was_typing {
        context.request_repaint();
    }
    let is_taken = app.views.was_typing || egui::Popup::is_any_open(&context);
    let events: Vec<Event> = events.into_iter().filter(|event| !matches!(event, Event::MouseMoved(_))).collect();
    for (index, event) in events.iter().enumerate() {
        match event {
            // Moves that follow each other are one move, so that a fast mouse costs no more than a slow one.
            Event::PointerMoved(_) if matches!(events.get(index + 1), Some(Event::PointerMoved(_))) => {}
            Event::PointerMoved(place) => moved(app, *place, modifiers),
            Event::PointerGone => app.views.is_hovered = false,
            Event::ModifiersChanged(modifiers) => feed(app, Input::Move, *modifiers),
            Event::PointerButton { pos, button, pressed: true, modifiers } if !is_taken => {
                moved(app, *pos, *modifiers);
                app.views.alt_press = Some(*pos).filter(|_| modifiers.alt && app.views.is_hovered);
                pressed(app, *button, *modifiers);
            }
            Event::PointerButton { pos, button, pressed: false, modifiers } => released(app, *pos, *button, *modifiers),
            _ if is_taken || app.dialog.is_some() || app.is_blocked() => {}
            Event::Key { key: Key::Escape, .. } if was_typing => {}
            Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                let is_used = keyed(app, *key, *physical_key, sign(events.get(index + 1)), *modifiers);
                if is_used {
                    keep_from_widgets(app, event);
                }
            }
            // A sign that egui has no key for.
            Event::Text(_) if !matches!(events[..index].last(), Some(Event::Key { pressed: true, .. })) => {
                if let Some(sign) = sign(Some(event)).filter(|_| app.editor.tool().is_some()) {
                    feed(app, Input::Key(sign), modifiers);
                }
            }
            Event::Copy => actions::COPY.run(app),
            Event::Cut => actions::CUT.run(app),
            Event::Paste(text) if app.start.is_none() => actions::paste(app, text),
            _ => {}
        }
    }
    if app.views.steer_by_wheel_and_keys(&context) {
        feed(app, Input::Move, modifiers);
    }
}

/// The sign of a sum that an event types. Which keys give these depends on the layout.
fn sign(event: Option<&Event>) -> Option<char> {
    let Some(Event::Text(text)) = event else { return None };
    text.parse().ok().filter(|&sign| "+-*/().,".contains(sign))
}

/// A key that the editor has used must not also press the button that has the focus, or move the focus to one.
fn keep_from_widgets(app: &App, event: &Event) {
    app.context.input_mut(|input| input.events.retain(|other| other != event));
    app.context.memory_mut(|memory| {
        memory.move_focus(egui::FocusDirection::None);
        memory.focused().into_iter().for_each(|id| memory.surrender_focus(id));
    });
}

fn feed(app: &mut App, input: Input, modifiers: Modifiers) {
    // A tool that was chosen from a menu waits until the pointer is back in a view.
    if app.views.is_hovered || app.views.is_held || input != Input::Move {
        app.editor.feed(input, &app.views.pointer(modifiers));
        app.views.is_held = app.editor.tool().is_some_and(|tool| tool.holds_view());
    }
}

fn moved(app: &mut App, place: Pos2, modifiers: Modifiers) {
    app.views.is_held &= app.editor.tool().is_some();
    let is_covered = app.context.layer_id_at(place).is_some_and(|layer| layer.order != egui::Order::Background);
    app.views.point_at(place, is_covered || app.start.is_some());
    if app.views.steering.is_none() {
        feed(app, Input::Move, modifiers);
    }
}

fn pressed(app: &mut App, button: PointerButton, modifiers: Modifiers) {
    if !app.views.is_hovered && !app.views.is_held {
        return;
    }
    app.views.allows_menu = button == PointerButton::Secondary && !(app.views.is_held && app.editor.cancel());
    match button {
        PointerButton::Secondary if app.views.allows_menu => app.views.steering = Some(Steering::Fly),
        PointerButton::Middle => app.views.steering = Some(Steering::chosen_by(modifiers)),
        PointerButton::Primary if modifiers.alt => app.views.steering = Some(Steering::chosen_by(modifiers)),
        PointerButton::Primary => {
            let pointer = app.views.pointer(modifiers);
            let grabbed = gizmo::grabbed(&super::viewport::handles(app, &pointer.view), pointer.place);
            app.views.clicks_selected = (app.views.clicks_selected + 1) * usize::from(app.editor.tool().is_none());
            if let Some((motion, lock)) =
                app.editor.gizmo(app.gizmo).map(|it| it.0).zip(grabbed).filter(|_| app.editor.tool().is_none())
            {
                app.editor.start(|_| Ok(Select::gripping(&pointer, motion, lock)));
            }
            feed(app, Input::Press, modifiers);
        }
        _ => {}
    }
}

fn released(app: &mut App, place: Pos2, button: PointerButton, modifiers: Modifiers) {
    let is_alt_click = app.views.alt_press.take().is_some_and(|pressed| pressed.distance(place) < 3.0);
    if is_alt_click && button == PointerButton::Primary && app.editor.tool().is_none() {
        app.editor.select_run(&app.views.pointer(modifiers), if modifiers.command { Run::Ring } else { Run::Loop });
    }
    if app.views.steering.take().is_none() && button == PointerButton::Primary && app.views.is_held {
        feed(app, Input::Release, modifiers);
    }
}

/// Returns whether the key was used.
fn keyed(app: &mut App, key: Key, physical: Option<Key>, sign: Option<char>, modifiers: Modifiers) -> bool {
    if app.views.steering == Some(Steering::Fly) {
        app.views.allows_menu = false;
        return true;
    }
    if key == Key::Escape && app.editor.cancel() {
        app.context.stop_dragging();
        return true;
    }
    if key == Key::Escape && app.editor.playback.take().is_some() {
        return true;
    }
    // As shortcuts, the digit keys are known by their place, whatever Shift or the layout makes of them.
    let digit = physical.filter(|key| key.name().parse::<u8>().is_ok());
    let is_for_tool = app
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
    match (input, actions::for_key(digit.unwrap_or(key), modifiers)) {
        (Some(input), _) => feed(app, input, modifiers),
        (None, Some(action)) if app.start.is_none() || action.is_enabled(app) => {
            action.run(app);
            feed(app, Input::Move, modifiers);
        }
        _ => return false,
    }
    true
}
