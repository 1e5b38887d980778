//! What a click or a drop of a bitmap, colour or material does.

use super::context::PanelContext;
use crate::edit::tools::Brush;
use crate::edit::{PaintSource, ops};
use crate::model::MaterialId;

pub fn has_brush(cx: &PanelContext) -> bool {
    cx.session.editor.tool().is_some_and(|tool| tool.source().is_some())
}

/// Starts the brush, with the last paint source or else the active material.
pub fn start_brush(cx: &mut PanelContext) {
    let texturing = &cx.view.texturing;
    let mut sources = texturing.source.clone().into_iter().chain([PaintSource::Material(texturing.active)]);
    let source = sources.find(|source| source.look(&cx.state().robot).is_some());
    cx.start_tool(|document| Ok(Brush::new(document, source)));
}

/// Paints the selected polygons with a source that was clicked, or starts the brush if there are none.
pub fn use_source(cx: &mut PanelContext, source: PaintSource) {
    if let Some(id) = cx.view.texturing.replacing.take() {
        return replace_material(cx, id, &source);
    }
    cx.view.texturing.source = Some(source.clone());
    if cx.session.facts.materials.is_empty() || has_brush(cx) {
        start_brush(cx);
    } else {
        cx.edit("Paint", move |draft| ops::paint_with(draft, &source));
    }
}

pub fn replace_material(cx: &mut PanelContext, id: MaterialId, source: &PaintSource) {
    if let Some(look) = source.look(&cx.state().robot) {
        cx.edit("Replace material", move |draft| ops::replace_look(draft, id, look));
        cx.view.texturing.active = id;
    }
}
