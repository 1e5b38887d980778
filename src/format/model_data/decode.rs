//! Runs model data as the game does, and notes what it would draw.
//!
//! Real files have unreachable bytes between sequences, so the only way to read one is to follow its jumps.

use std::collections::HashMap;
use std::io::Cursor;

use binrw::BinRead;
use glam::{DVec2, DVec3, dvec2};

use super::{Face, Purpose, Record};
use crate::geometry::Plane;
use crate::geometry::tolerance::NORMAL_LENGTH;
use crate::model::{
    DrawnPolygon, FixVec, Glow, Joint, Paint, Program, Rgb555, Skeleton, Sort, Step, StoredModel, SubmodelId, limits,
};

/// Real models nest planes 32 deep. The limit keeps the stack safe.
const MAX_DEPTH: usize = 400;
/// How many times over one walk may read the data. Shared branches could otherwise take exponential time.
const MAX_PASSES: usize = 8;

/// Model data that the game could not run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("byte {byte} of the model data: {reason}")]
pub struct DataError {
    /// Where the record at fault starts.
    pub byte: usize,
    /// What is wrong with it.
    pub reason: String,
}

/// What the engine's rules ask about model data, beyond what it draws.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataFacts {
    /// The highest point slot, plus one.
    pub point_count: usize,
    /// The highest point slot of the debris entries, plus one. Those entries are all that the spawn effect reads.
    pub spawn_points: usize,
    /// Calls to submodels, in drawing the whole model.
    pub calls: usize,
    /// Each submodel's points, in its own frame.
    pub points: Vec<Vec<FixVec>>,
    /// Slots that are filled more than once.
    pub redefined_slots: usize,
    /// Polygons that use another submodel's points.
    pub borrowing_polygons: usize,
    /// Polygons whose stored normal is not of unit length.
    pub bad_normals: usize,
    /// The longest jump.
    pub longest_jump: usize,
    /// The last byte at which a branch starts.
    pub last_target: usize,
    /// The highest glow number.
    pub highest_glow: Option<u16>,
    /// Rod bitmaps, which Matcen does not show.
    pub rods: usize,
    /// Calls to a submodel that the record does not list as a child of the caller. The game draws by the calls alone,
    /// so what they draw is read as part of the caller.
    pub unlisted_calls: usize,
    /// What the data says that it was written for.
    pub purpose: Purpose,
}

/// Decodes a model's data. Flaws that the game survives are left for the checks.
pub fn decode(model: &StoredModel) -> Result<(Program, DataFacts), DataError> {
    let submodels = &model.polymodel.submodels;
    let mut walk = Walk {
        data: &model.polymodel.data,
        skeleton: skeleton(model)?,
        polygons: Vec::new(),
        polygon_at: HashMap::new(),
        run: Run::new(submodels.len()),
    };
    let steps = walk.sequence(0, SubmodelId::ROOT, 0)?;
    let mut facts = std::mem::take(&mut walk.run.facts);
    facts.purpose = Purpose::of(walk.data);
    let mut debris = Vec::new();
    for id in walk.skeleton.ids() {
        debris.push(walk.debris(id, submodels[id.index()].entry as usize));
        facts.spawn_points = facts.spawn_points.max(walk.run.facts.point_count);
    }
    let mut program =
        Program { skeleton: walk.skeleton, polygons: walk.polygons, undercoat: Vec::new(), steps, debris };
    while let Some(length) = undercoat_length(&program) {
        program.undercoat.extend(program.steps.drain(..length));
    }
    Ok((program, facts))
}

/// How many of the first steps are an undercoat: debris of a submodel that later steps paint over in full.
fn undercoat_length(program: &Program) -> Option<usize> {
    let id = program.submodels_in(&program.steps).next()?;
    let debris = program.debris[id.index()].as_deref().filter(|steps| !steps.is_empty())?;
    program.submodels_in(program.steps.strip_prefix(debris)?).any(|later| later == id).then_some(debris.len())
}

fn skeleton(model: &StoredModel) -> Result<Skeleton, DataError> {
    let submodels = &model.polymodel.submodels;
    let joint = |index: usize| Joint {
        parent: submodels[index].parent.filter(|parent| index > 0 && parent.index() < submodels.len()),
        pivot: DVec3::ZERO,
        poses: model.poses.as_ref().and_then(|poses| poses.get(index).copied()).unwrap_or_default(),
    };
    let mut skeleton = Skeleton { joints: (0..submodels.len()).map(joint).collect() };
    let rootless = skeleton.ids().find(|&id| !skeleton.is_within(id, SubmodelId::ROOT));
    if let Some(id) = rootless.or(submodels.is_empty().then_some(SubmodelId::ROOT)) {
        return Err(DataError { byte: 0, reason: format!("the parents of submodel {id} do not lead to submodel 0") });
    }
    for id in skeleton.ids() {
        let below_root = skeleton.lineage(id).filter(|&above| above != SubmodelId::ROOT);
        skeleton.joints[id.index()].pivot = below_root.map(|above| submodels[above.index()].offset.to_dvec3()).sum();
    }
    Ok(skeleton)
}

struct Walk<'a> {
    data: &'a [u8],
    skeleton: Skeleton,
    polygons: Vec<DrawnPolygon>,
    polygon_at: HashMap<(usize, SubmodelId), usize>,
    run: Run,
}

/// The state of one run from one entry.
struct Run {
    slots: HashMap<u16, (SubmodelId, FixVec)>,
    bytes_read: usize,
    alone: bool,
    /// The sum of the offsets of the unlisted calls that are being run.
    shift: DVec3,
    facts: DataFacts,
}

impl Run {
    fn new(submodels: usize) -> Self {
        let facts = DataFacts { points: vec![Vec::new(); submodels], ..DataFacts::default() };
        Self { slots: HashMap::new(), bytes_read: 0, alone: false, shift: DVec3::ZERO, facts }
    }
}

impl Walk<'_> {
    fn debris(&mut self, submodel: SubmodelId, entry: usize) -> Option<Vec<Step>> {
        self.run = Run { alone: true, ..Run::new(self.skeleton.joints.len()) };
        let opens_with_points = matches!(self.record(entry), Ok(Record::Points { points, .. }) if !points.is_empty());
        let known = self.polygons.len();
        let steps = opens_with_points.then(|| self.sequence(entry, submodel, 0).ok()).flatten();
        if steps.is_none() {
            self.polygons.truncate(known);
            self.polygon_at.retain(|_, index| *index < known);
        }
        steps
    }

    fn record(&mut self, byte: usize) -> Result<Record, DataError> {
        let fault = |reason: String| DataError { byte, reason };
        let rest = self.data.get(byte..).unwrap_or_default();
        let record = Record::read(&mut Cursor::new(rest)).map_err(|_| match rest.first_chunk() {
            Some(&opcode) if u16::from_le_bytes(opcode) > Record::LAST_OPCODE => {
                fault(format!("unknown opcode {}", u16::from_le_bytes(opcode)))
            }
            _ => fault(format!("the data ends at byte {}, in the middle of a sequence", self.data.len())),
        })?;
        self.run.bytes_read += record.size();
        if self.run.bytes_read > MAX_PASSES * self.data.len() {
            return Err(fault("its jumps run the same records over and over".into()));
        }
        Ok(record)
    }

    fn branch(&mut self, byte: usize, jump: u16, submodel: SubmodelId, depth: usize) -> Result<Vec<Step>, DataError> {
        if jump == 0 || depth >= MAX_DEPTH {
            return Err(DataError { byte, reason: format!("its jumps loop, or nest more than {MAX_DEPTH} deep") });
        }
        let facts = &mut self.run.facts;
        let target = byte + usize::from(jump);
        facts.longest_jump = facts.longest_jump.max(jump.into());
        facts.last_target = facts.last_target.max(target);
        self.sequence(target, submodel, depth + 1)
    }

    fn sequence(&mut self, mut byte: usize, submodel: SubmodelId, depth: usize) -> Result<Vec<Step>, DataError> {
        let mut steps = Vec::new();
        let mut glow = None;
        loop {
            let record = self.record(byte)?;
            let size = record.size();
            match record {
                Record::End => return Ok(steps),
                Record::PointsFromZero { points } => self.define(0, points, submodel),
                Record::Points { first, points } => self.define(first, points, submodel),
                Record::Flat(face) => steps.push(self.polygon(byte, face, None, submodel, glow.take())?),
                Record::Textured { face, uvls } => {
                    let uvs = uvls.iter().map(|[u, v, _]| dvec2(u.to_f64(), v.to_f64())).collect();
                    steps.push(self.polygon(byte, face, Some(uvs), submodel, glow.take())?);
                }
                Record::Sort { normal, point, front, back } => {
                    let front = self.branch(byte, front, submodel, depth)?;
                    let back = self.branch(byte, back, submodel, depth)?;
                    // With one branch empty the plane decides nothing: it is only a way to call a sequence.
                    if front.is_empty() || back.is_empty() {
                        steps.extend(front.into_iter().chain(back));
                    } else {
                        let plane = self.plane(normal, point, submodel);
                        steps.push(Step::Sort(Box::new(Sort { submodel, plane, front, back })));
                    }
                }
                Record::Call { submodel: child, offset, jump } => {
                    steps.extend(self.call(byte, jump, [submodel, SubmodelId(child.into())], offset, depth)?);
                }
                Record::Rod(_) => self.run.facts.rods += 1,
                Record::Glow(number) => {
                    glow = Some(Glow(number));
                    self.run.facts.highest_glow = self.run.facts.highest_glow.max(Some(number));
                }
            }
            byte += size;
        }
    }

    /// Runs a call. The game draws by the call's pivot, whatever the record says.
    fn call(
        &mut self,
        byte: usize,
        jump: u16,
        [from, to]: [SubmodelId; 2],
        offset: FixVec,
        depth: usize,
    ) -> Result<Vec<Step>, DataError> {
        let is_child = self.skeleton.joints.get(to.index()).is_some_and(|joint| joint.parent == Some(from));
        if to.index() >= limits::SUBMODELS || self.run.alone && is_child {
            return Err(DataError { byte, reason: format!("submodel {from} calls {to}, which is not its child") });
        }
        self.run.facts.calls += 1;
        let outer_shift = self.run.shift;
        let shift = outer_shift + offset.to_dvec3();
        if is_child {
            self.skeleton.joints[to.index()].pivot = self.skeleton[from].pivot + shift;
        } else {
            self.run.facts.unlisted_calls += 1;
        }
        self.run.shift = if is_child { DVec3::ZERO } else { shift };
        let steps = self.branch(byte, jump, if is_child { to } else { from }, depth);
        self.run.shift = outer_shift;
        steps
    }

    fn define(&mut self, first: u16, mut points: Vec<FixVec>, submodel: SubmodelId) {
        points.iter_mut().for_each(|point| *point = FixVec::nearest(point.to_dvec3() + self.run.shift));
        let facts = &mut self.run.facts;
        facts.point_count = facts.point_count.max(usize::from(first) + points.len());
        for (slot, &point) in (first..=u16::MAX).zip(&points) {
            facts.redefined_slots += usize::from(self.run.slots.insert(slot, (submodel, point)).is_some());
        }
        facts.points[submodel.index()].extend(points);
    }

    fn plane(&self, normal: FixVec, point: FixVec, submodel: SubmodelId) -> Plane {
        let origin = self.skeleton[submodel].pivot + self.run.shift;
        Plane::new(normal.to_dvec3().normalize_or_zero(), point.to_dvec3() + origin)
    }

    fn polygon(
        &mut self,
        byte: usize,
        face: Face,
        uvs: Option<Vec<DVec2>>,
        submodel: SubmodelId,
        glow: Option<Glow>,
    ) -> Result<Step, DataError> {
        let fault = |reason: String| DataError { byte, reason };
        if face.slots.len() < 3 {
            return Err(fault(format!("a polygon has {} corners, and needs at least 3", face.slots.len())));
        }
        let defined = |slot: &u16| {
            let undefined = || fault(format!("a polygon uses point {slot}, which no point list has defined"));
            self.run.slots.get(slot).copied().ok_or_else(undefined)
        };
        let points = face.slots.iter().map(defined).collect::<Result<Vec<_>, _>>()?;
        self.run.facts.borrowing_polygons += usize::from(points.iter().any(|point| point.0 != submodel));
        self.run.facts.bad_normals += usize::from((face.normal.to_dvec3().length() - 1.0).abs() > NORMAL_LENGTH);
        let index = *self.polygon_at.entry((byte, submodel)).or_insert(self.polygons.len());
        if index == self.polygons.len() {
            self.polygons.push(DrawnPolygon {
                byte,
                submodel,
                corners: points.iter().map(|&(owner, point)| point.to_dvec3() + self.skeleton[owner].pivot).collect(),
                plane: self.plane(face.normal, face.point, submodel),
                paint: if uvs.is_some() { Paint::Texture(face.paint) } else { Paint::Colour(Rgb555(face.paint)) },
                uvs: uvs.unwrap_or_else(|| vec![DVec2::ZERO; points.len()]),
                slots: face.slots,
                glow,
            });
        }
        Ok(Step::Polygon(index))
    }
}
