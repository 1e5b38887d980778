//! The graph of which face can hide which, as rows of bits.

use fixedbitset::FixedBitSet;

use crate::geometry::Facet;

const WORD: usize = usize::BITS as usize;

/// A square table of bits in one allocation, so that it is cheap to copy for each plane that is tried.
#[derive(Clone)]
struct BitMatrix {
    row_words: usize,
    words: Vec<usize>,
}

impl BitMatrix {
    fn new(size: usize) -> Self {
        let row_words = size.div_ceil(WORD);
        Self { row_words, words: vec![0; size * row_words] }
    }

    fn row(&self, row: usize) -> &[usize] {
        &self.words[row * self.row_words..][..self.row_words]
    }

    fn set(&mut self, row: usize, column: usize, value: bool) {
        let word = &mut self.words[row * self.row_words + column / WORD];
        let bit = 1 << (column % WORD);
        *word = if value { *word | bit } else { *word & !bit };
    }

    fn set_row(&mut self, row: usize, values: impl Iterator<Item = bool>) {
        let words = &mut self.words[row * self.row_words..][..self.row_words];
        values.enumerate().for_each(|(column, value)| words[column / WORD] |= usize::from(value) << (column % WORD));
    }

    fn and(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= other);
        self
    }

    fn transposed(&self) -> Self {
        let mut transposed = Self { row_words: self.row_words, words: vec![0; self.words.len()] };
        for (row, words) in self.words.chunks(self.row_words.max(1)).enumerate() {
            ones(words, words).for_each(|column| transposed.set(column, row, true));
        }
        transposed
    }

    /// Removes and returns the first member of `set` whose bit is set in this row.
    fn take_first(&self, row: usize, set: &mut FixedBitSet) -> Option<usize> {
        let first = ones(self.row(row), set.as_slice()).next()?;
        set.remove(first);
        Some(first)
    }
}

/// The bits that are set in both.
fn ones<'a>(a: &'a [usize], b: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
    let mut word = 0;
    let mut next = 0;
    std::iter::from_fn(move || {
        while word == 0 {
            word = a.get(next)? & b[next];
            next += 1;
        }
        let bit = word.trailing_zeros() as usize;
        word &= word - 1;
        Some((next - 1) * WORD + bit)
    })
}

/// Edges run from a face to those that it can hide.
#[derive(Clone)]
pub struct Graph {
    all_faces: FixedBitSet,
    hides: BitMatrix,
    hidden_by: BitMatrix,
}

impl Graph {
    fn unconnected(size: usize) -> Self {
        let mut all_faces = FixedBitSet::with_capacity(size);
        all_faces.insert_range(..);
        Self { all_faces, hides: BitMatrix::new(size), hidden_by: BitMatrix::new(size) }
    }

    /// This is [`Facet::can_hide`] for every pair, with each facet measured against all planes at once.
    pub fn of(facets: &[&Facet], thickness: f64) -> Self {
        let mut graph = Self::unconnected(facets.len());
        let [x, y, z] = [0, 1, 2].map(|axis| Vec::from_iter(facets.iter().map(|facet| facet.plane.normal[axis])));
        let mut least = vec![0.0; facets.len()];
        let mut greatest = vec![0.0; facets.len()];
        // For each facet, the planes that it reaches in front of, and those that it reaches behind.
        let mut in_front = BitMatrix::new(facets.len());
        let mut behind = BitMatrix::new(facets.len());
        for (index, facet) in facets.iter().enumerate() {
            least.fill(f64::INFINITY);
            greatest.fill(f64::NEG_INFINITY);
            for corner in &facet.corners {
                for ((least, greatest), ((x, y), z)) in
                    least.iter_mut().zip(&mut greatest).zip(x.iter().zip(&y).zip(&z))
                {
                    let height = x * corner.x + y * corner.y + z * corner.z;
                    *least = if height < *least { height } else { *least };
                    *greatest = if height > *greatest { height } else { *greatest };
                }
            }
            in_front
                .set_row(index, facets.iter().zip(&greatest).map(|(it, height)| height - it.plane.offset > thickness));
            behind.set_row(index, facets.iter().zip(&least).map(|(it, height)| height - it.plane.offset < -thickness));
            in_front.set(index, index, false);
        }
        graph.hides = in_front.and(&behind.transposed());
        graph.hidden_by = graph.hides.transposed();
        graph
    }

    /// The subgraph of the `kept` faces, renumbered by their index in `kept`.
    pub fn among(&self, kept: &[usize]) -> Self {
        let mut graph = Self::unconnected(kept.len());
        let mut indices = vec![0; self.all_faces.len()];
        let mut members = FixedBitSet::with_capacity(indices.len());
        for (index, &face) in kept.iter().enumerate() {
            indices[face] = index;
            members.insert(face);
        }
        for (index, &top) in kept.iter().enumerate() {
            self.under(top, &members).for_each(|under| graph.set(index, indices[under], true));
        }
        graph
    }

    pub fn all_faces(&self) -> &FixedBitSet {
        &self.all_faces
    }

    pub fn set(&mut self, top: usize, under: usize, hides: bool) {
        self.hides.set(top, under, hides);
        self.hidden_by.set(under, top, hides);
    }

    /// The faces in `among` that `top` can hide.
    pub fn under<'a>(&'a self, top: usize, among: &'a FixedBitSet) -> impl Iterator<Item = usize> + 'a {
        ones(self.hides.row(top), among.as_slice())
    }

    /// The faces in `among` that can hide `under`.
    pub fn over<'a>(&'a self, under: usize, among: &'a FixedBitSet) -> impl Iterator<Item = usize> + 'a {
        ones(self.hidden_by.row(under), among.as_slice())
    }

    /// How many faces in `among` can both hide `face` and be hidden by it.
    pub fn mutual_count(&self, face: usize, among: &FixedBitSet) -> usize {
        let words = self.hides.row(face).iter().zip(self.hidden_by.row(face)).zip(among.as_slice());
        words.map(|((under, over), among)| (under & over & among).count_ones() as usize).sum()
    }

    /// Each pair that hide each other, once.
    pub fn mutual_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let partners =
            |face| ones(self.hides.row(face), self.hidden_by.row(face)).take_while(move |&other| other < face);
        self.all_faces.ones().flat_map(move |face| partners(face).map(move |other| [face, other]))
    }

    /// The strongly connected components of `members`, in an order to paint them in: hidden first (Kosaraju).
    pub fn components(&self, members: &FixedBitSet) -> Components {
        let mut unseen = members.clone();
        let mut finished = Vec::with_capacity(members.len());
        let mut path = Vec::new();
        while let Some(start) = unseen.minimum() {
            unseen.remove(start);
            path.push(start);
            while let Some(&face) = path.last() {
                match self.hidden_by.take_first(face, &mut unseen) {
                    Some(next) => path.push(next),
                    None => finished.extend(path.pop()),
                }
            }
        }
        unseen.clone_from(members);
        let mut components = Components { faces: Vec::with_capacity(finished.len()), starts: vec![0] };
        for &start in finished.iter().rev() {
            if !unseen.contains(start) {
                continue;
            }
            unseen.remove(start);
            let mut next = components.faces.len();
            components.faces.push(start);
            while let Some(&face) = components.faces.get(next) {
                components.faces.extend(std::iter::from_fn(|| self.hides.take_first(face, &mut unseen)));
                next += 1;
            }
            components.starts.push(next);
        }
        components
    }
}

/// Strongly connected components: groups of faces that hide each other in a cycle. A face in no cycle is a group of
/// one.
pub struct Components {
    faces: Vec<usize>,
    starts: Vec<usize>,
}

impl Components {
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        self.starts.windows(2).map(|range| &self.faces[range[0]..range[1]])
    }
}
