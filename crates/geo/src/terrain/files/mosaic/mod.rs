//! Many files as one ground, read a block at a time.
//!
//! A block is a function of the files alone. So what is in the cache, and which thread asks first,
//! change nothing but the time taken.

mod block;
mod cursor;
mod feather;
mod infill;
mod layer;
mod locality;
mod notes;
mod patch;
mod rect;
mod sighting;
mod survey;
mod voids;

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

pub use block::BlockKey;
use block::{Block, Form, Sheet};
pub use cursor::{Cursor, View};
use feather::FEATHER;
use layer::Layer;
use locality::Atlas;
use notes::Notes;
use patch::WideHoles;
use rect::{Post, Rect};
pub(in crate::terrain) use sighting::Sighting;
pub use survey::Survey;
use voids::{Explorer, WIDEST_CRACK};

use super::TerrainError;
use super::raster::Source;
use super::storage::{Cache, Key};
use crate::Bounds;

/// See [`Form::Mended`]. Three layers may end at one place and each be feathered in full.
const DEPTH: u8 = 2;

pub struct Mosaic {
    number: u64,
    pub sources: Vec<Source>,
    /// Finest first.
    layers: Vec<Layer>,
    atlas: Atlas,
    wide_holes: WideHoles,
    pub bounds: Option<Bounds>,
    pub cache: Cache,
    pub failure: OnceLock<TerrainError>,
    pub notes: Notes,
}

thread_local! {
    /// With the number of the mosaic that it was last used on.
    static CURSOR: RefCell<Option<(u64, Box<Cursor>)>> = const { RefCell::new(None) };
}

impl Mosaic {
    pub fn new(sources: Vec<Source>, cache: Cache, notes: Vec<String>) -> Mosaic {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let layers = layer::stack(&sources);
        Mosaic {
            number: NEXT.fetch_add(1, Ordering::Relaxed),
            notes: Notes::new(&sources, notes),
            atlas: Atlas::new(&layers),
            wide_holes: WideHoles::default(),
            bounds: bounds(&layers),
            sources,
            layers,
            cache,
            failure: OnceLock::new(),
        }
    }

    /// The metres between the rows of the finest file.
    pub fn spacing(&self) -> Option<f64> {
        self.layers.first().map(|layer| layer.spacing)
    }

    pub fn view(&self, grain: f64) -> View<'_> {
        View { mosaic: self, first_layer: 0, depth: DEPTH, grain }
    }

    #[inline]
    pub fn with_cursor<T>(&self, query: impl FnOnce(&mut Cursor) -> T) -> T {
        CURSOR.with_borrow_mut(|held| {
            held.take_if(|(number, _)| *number != self.number);
            query(&mut held.get_or_insert_with(|| (self.number, Cursor::new())).1)
        })
    }

    /// Waits for a block. Once any read has failed, every block that is asked for is empty.
    #[inline(never)]
    fn block(&self, key: BlockKey) -> Arc<Block> {
        if self.failure.get().is_some() {
            return Block::empty();
        }
        let load = || {
            let layer = &self.layers[key.layer as usize];
            let is_mended = matches!(key.form, Form::Mended(_));
            if is_mended && layer.pieces_in(key.rect().grown(FEATHER)).is_empty() {
                return Ok((Block::empty(), Cache::OVERHEAD));
            }
            let block = self.make(key)?;
            let bytes = block.bytes() + Cache::OVERHEAD;
            Ok((Arc::new(block), bytes))
        };
        self.cache.get(&Key::Block(key), load).unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            Block::empty()
        })
    }

    fn make(&self, key: BlockKey) -> Result<Block, TerrainError> {
        let (layer, rect) = (&self.layers[key.layer as usize], key.rect());
        let stride = if let Form::Sketch(shift) = key.form { 1 << shift } else { 1 };
        let raw = Block::new(layer.read(rect, stride, &self.sources, &self.cache)?);
        Ok(match key.form {
            _ if raw.is_whole() => raw,
            Form::Raw => raw,
            Form::Mended(depth) => self.mend(key, depth, &raw),
            Form::Sketch(_) => {
                let mut sheet = raw.sheet(rect);
                voids::close_cracks(&mut sheet, rect);
                sheet.block(rect)
            }
        })
    }

    /// Fills a block's voids and feathers its edges, which takes the posts around it too.
    fn mend(&self, key: BlockKey, depth: u8, raw: &Block) -> Block {
        let (layer, rect) = (&self.layers[key.layer as usize], key.rect());
        // With no void and nothing to feather into, there is nothing to do.
        if depth == 0 && !raw.has_void() {
            return raw.sheet(rect).block(rect);
        }
        let mut cursor = Cursor::new();
        let mut below = |post: Post| {
            let view =
                View { first_layer: key.layer + 1, depth: depth.checked_sub(1)?, ..self.view(0.0) };
            cursor.height(&view, layer.place(post.as_dvec2())).map(|height| height as f32)
        };
        let feathered = rect.grown(FEATHER);
        let mut explorer = Explorer::new(self, key.layer);
        let mut sheet = explorer.sheet(feathered.grown(WIDEST_CRACK));
        explorer.fill_holes(&mut sheet, feathered, depth, &mut below);
        voids::close_cracks(&mut sheet, feathered);
        if depth > 0 {
            feather::feather(&mut sheet, feathered, &mut below);
        }
        self.note_voids(layer, &sheet, rect);
        sheet.block(rect)
    }

    fn note_voids(&self, layer: &Layer, sheet: &Sheet, rect: Rect) {
        for piece in layer.pieces_in(rect) {
            let posts = piece.rect.intersection(rect).into_iter().flat_map(Rect::posts);
            self.notes.met(
                piece.source,
                &self.sources[piece.source],
                posts.map(|post| sheet.origin(post)),
            );
        }
    }
}

fn bounds(layers: &[Layer]) -> Option<Bounds> {
    let mut boxes: Vec<Bounds> = Vec::new();
    for layer in layers {
        for piece in layer.pieces.iter().filter(|piece| !piece.is_echo) {
            let [least, most] = layer.extent(piece.rect, 0.5);
            boxes.push(Bounds::spanning(least.y, most.y, least.x, most.x - least.x));
        }
    }
    // Round the Earth, a union depends on its order, and the theater's centre on the union.
    boxes.sort_by(|a, b| a.west.total_cmp(&b.west).then(a.east.total_cmp(&b.east)));
    boxes.into_iter().reduce(Bounds::union)
}
