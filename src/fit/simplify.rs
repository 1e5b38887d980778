//! Simplifies a whole robot step by step, always where that shows least.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::collapse::Collapser;
use crate::mesh;
use crate::model::{PointId, Robot, SubmodelId};
use crate::report::{Cancelled, Progress};

/// One way to lose points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Point(PointId),
    WholeChunk,
}

#[derive(Clone)]
pub struct Simplifier<'a> {
    robot: &'a Robot,
    /// None once dropped.
    chunks: Vec<Option<(SubmodelId, Collapser)>>,
    /// By cost, whose bits sort as it does since it is never negative. A cost may be out of date.
    queue: BinaryHeap<Reverse<(u64, usize, Loss)>>,
}

impl<'a> Simplifier<'a> {
    pub fn new(robot: &'a Robot) -> Self {
        let textured: Vec<bool> = robot.materials.iter().map(|material| material.texture().is_some()).collect();
        let (mut chunks, mut queue) = (Vec::new(), BinaryHeap::new());
        for (index, (id, _, chunk)) in robot.chunks().enumerate() {
            let collapser = Collapser::new(chunk, textured.clone());
            queue.extend(collapser.point_ids().filter_map(|point| entry(&collapser, index, point)));
            queue.push(Reverse(((chunk.bounds().radius() / 2.0).powi(2).to_bits(), index, Loss::WholeChunk)));
            chunks.push(Some((id, collapser)));
        }
        Self { robot, chunks, queue }
    }

    pub fn points(&self) -> usize {
        self.chunks.iter().flatten().map(|(_, collapser)| collapser.points_left()).sum()
    }

    /// Goes down to `goal` points, or as near as it can.
    pub fn reduce_to(&mut self, goal: usize, progress: &Progress) -> Result<(), Cancelled> {
        let (start, mut points) = (self.points(), self.points());
        while points > goal
            && let Some(Reverse((queued_cost, index, loss))) = self.queue.pop()
        {
            progress.report("Simplifying", (start - points) as f32 / (start - goal) as f32)?;
            let Some((id, collapser)) = &self.chunks[index] else { continue };
            let (id, before) = (*id, collapser.points_left());
            match loss {
                Loss::WholeChunk if self.chunks.iter().flatten().filter(|other| other.0 == id).nth(1).is_some() => {
                    self.chunks[index] = None;
                    points -= before;
                }
                Loss::WholeChunk => {}
                Loss::Point(from) => {
                    let Some((_, collapser)) = &mut self.chunks[index] else { continue };
                    let Some((cost, to)) = collapser.best_move(from) else { continue };
                    // If it has changed, the point was queued again at its new cost.
                    if cost.to_bits() == queued_cost {
                        collapser.collapse(from, to);
                        points -= before - collapser.points_left();
                        let changed = collapser.neighbours(to).into_iter().chain([to]);
                        self.queue.extend(changed.filter_map(|point| entry(collapser, index, point)));
                    } else if cost.to_bits() > queued_cost {
                        self.queue.push(Reverse((cost.to_bits(), index, loss)));
                    }
                }
            }
        }
        Ok(())
    }

    /// The robot as it is now.
    pub fn robot(&self) -> Robot {
        let (mut robot, tolerance) = (self.robot.clone(), self.robot.tolerance());
        robot.submodels.iter_mut().for_each(|submodel| submodel.chunks.clear());
        for (id, collapser) in self.chunks.iter().flatten() {
            let mut chunk = collapser.chunk();
            mesh::join(&mut chunk, &tolerance, &|material| self.robot[material].texture().is_some());
            robot[*id].chunks.push(Arc::new(chunk));
        }
        robot
    }
}

fn entry(collapser: &Collapser, index: usize, point: PointId) -> Option<Reverse<(u64, usize, Loss)>> {
    collapser.best_move(point).map(|(cost, _)| Reverse((cost.to_bits(), index, Loss::Point(point))))
}
