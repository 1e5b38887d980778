"""What Blender's own tools do in place of a fit: Decimate, Smart UV Project and a bake of the base colour.

    blender --background --factory-startup --python tests/bench/blender_fit.py -- IN.glb OUT.glb

The result has at most the game's 1000 points, and the texels of eight of its bitmaps. The script prints the wall and
CPU seconds of each stage as JSON. Blender's start-up is in none of them.
"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy

# The glTF importer of Blender 3.4 uses this name, which Debian 12's numpy has dropped.
vars(numpy).setdefault("bool", bool)

POINTS = 1000
IMAGE_SIDE = 181
# Base colour has no noise, so samples only smooth edges. Cycles' default of 4096 would waste nearly all of its time.
SAMPLES = 4

seconds: dict[str, dict[str, float]] = {}


@contextmanager
def stage(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    seconds[name] = {"wall": round(time.perf_counter() - wall, 3), "cpu": round(time.process_time() - cpu, 3)}


def select(objects: list[bpy.types.Object]) -> None:
    """The last becomes the active one."""
    bpy.ops.object.select_all(action="DESELECT")
    for each in objects:
        each.select_set(True)
    bpy.context.view_layer.objects.active = objects[-1]


def import_as_one_mesh(path: str) -> bpy.types.Object:
    bpy.ops.import_scene.gltf(filepath=path)
    select([each for each in bpy.context.scene.objects if each.type == "MESH"])
    bpy.ops.object.convert(target="MESH")
    bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    bpy.ops.object.join()
    bpy.context.object.animation_data_clear()
    bpy.ops.object.transform_apply()
    return bpy.context.object


def decimated_copy(source: bpy.types.Object) -> bpy.types.Object:
    select([source])
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    # glTF splits points at every seam, and Decimate would tear the surface there.
    copy.modifiers.new("Weld", "WELD").merge_threshold = max(source.dimensions) * 1e-5
    bpy.ops.object.convert(target="MESH")
    decimate, points = copy.modifiers.new("Decimate", "DECIMATE"), len(copy.data.vertices)
    while points > POINTS and decimate.ratio > 0.001:
        decimate.ratio *= 0.995 * POINTS / points
        points = len(copy.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices)
    bpy.ops.object.convert(target="MESH")
    return copy


def unwrap(target: bpy.types.Object) -> None:
    while target.data.uv_layers:
        target.data.uv_layers.remove(target.data.uv_layers[0])
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project(island_margin=1 / IMAGE_SIDE)
    bpy.ops.object.mode_set(mode="OBJECT")


def bake(source: bpy.types.Object, target: bpy.types.Object) -> None:
    # Metal has no diffuse colour, and would bake black.
    for material in source.data.materials:
        if shader := material.node_tree.nodes.get("Principled BSDF"):
            for link in shader.inputs["Metallic"].links:
                material.node_tree.links.remove(link)
            shader.inputs["Metallic"].default_value = 0
    baked = bpy.data.materials.new("Baked")
    baked.use_nodes = True
    nodes = baked.node_tree.nodes
    texture = nodes.active = nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Baked", IMAGE_SIDE, IMAGE_SIDE)
    target.data.materials.clear()
    target.data.materials.append(baked)
    bpy.context.scene.render.engine = "CYCLES"
    bpy.context.scene.cycles.samples = SAMPLES
    bpy.context.scene.cycles.use_denoising = False
    select([source, target])
    reach = max(source.dimensions) * 0.01
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"COLOR"}, use_selected_to_active=True, cage_extrusion=reach)
    baked.node_tree.links.new(texture.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])


def main(source_path: str, result_path: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    with stage("import"):
        source = import_as_one_mesh(source_path)
    with stage("decimate"):
        result = decimated_copy(source)
    with stage("unwrap"):
        unwrap(result)
    with stage("bake"):
        bake(source, result)
    with stage("export"):
        select([result])
        bpy.ops.export_scene.gltf(filepath=result_path, use_selection=True, export_colors=False, export_animations=False)
    print(json.dumps({"points": len(result.data.vertices), "seconds": seconds}))


main(*sys.argv[sys.argv.index("--") + 1 :])
