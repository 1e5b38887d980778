//! A robot that is fine looks fine.

use crate::window::{Window, repository};

#[test]
fn notes_are_folded_and_meters_warn_only_of_the_chosen_limits() {
    let mut window = Window::start(Some(repository("sample_models/hulk.glb")));
    window.click("Problems");
    assert!(window.codes().contains(&"penetration") && !window.has("passes into"));
    assert!(window.has(" / 1000, fine") && !window.has("past a limit"));
    let notes = window
        .app()
        .verdict()
        .unwrap()
        .assessment
        .problems
        .iter()
        .filter(|it| it.severity == matcen::report::Severity::Note && it.kind.code != "bent-face");
    window.click(&format!("{} notes, with nothing to do", notes.count()));
    assert!(window.has("passes into"));

    window.click("Inspector");
    window.click("Spawnable");
    assert!(window.has(" / 199, past a limit"));
}

#[test]
fn a_small_window_has_one_row_of_tabs_the_whole_header_and_ten_submodels() {
    let window = Window::start(Some(repository("tests/models/toomany.glb")));
    assert_eq!(window.rect("Inspector").top(), window.rect("History").top());
    assert!(window.rect("Four views").right() < window.rect("Inspector").left());
    assert_eq!(window.robot().submodels.len(), 10);
    for part in &window.robot().submodels {
        assert!(window.rect(&part.name).bottom() < window.rect("Inspector").top() - 10.0, "{}", part.name);
    }
}

#[test]
fn the_warden_opens_from_the_start_screen_with_no_problem_and_can_be_spawned() {
    let mut window = Window::start(None);
    window.click("Warden");
    window.click("Problems");
    assert!(window.has("No problems.") && window.has(" / 199, fine"), "{:?}", window.codes());
    assert!(window.robot().skeleton().is_animated() && window.robot().guns.len() == 3);
}
