//! One course that a run has taken, as images and the commands between them.

use std::collections::VecDeque;
use std::sync::Arc;

use theatrum_core::saved::Image;
use theatrum_core::{Fault, Input, World};

use crate::Basis;

/// A command takes more room in memory than as text.
const BYTES_A_LETTER: usize = 4;

pub(super) struct Order {
    pub input: Input,
    bytes: usize,
}

impl Order {
    pub fn new(input: Input) -> Arc<Self> {
        let letters = serde_json::to_vec(&input.command).map_or(0, |text| text.len());
        Arc::new(Self { input, bytes: size_of::<Self>() + letters * BYTES_A_LETTER })
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// Lines share what they had before they forked.
#[derive(Default)]
pub(super) struct Line {
    pub number: u32,
    /// The frame at which it forked, and the one that it has reached.
    pub from: u64,
    pub end: u64,
    /// Each is from before the commands of its frame. The earliest is first.
    pub images: Vec<Arc<Image>>,
    pub orders: Vec<Arc<Order>>,
    /// Another line's orders, to be given again.
    pub awaited: VecDeque<Input>,
}

impl Line {
    /// The earliest frame that can be reached.
    pub fn start(&self) -> u64 {
        self.images.first().map_or(self.end, |image| image.frame())
    }

    /// Its share of the memory that it holds.
    pub fn bytes(&self) -> usize {
        let images = self.images.iter().map(|image| image.bytes() / Arc::strong_count(image));
        images.chain(self.orders.iter().map(|order| order.bytes / Arc::strong_count(order))).sum()
    }

    /// Whether anything has happened on it that did not on the line that it forked from.
    pub fn has_gone_its_own_way(&self) -> bool {
        self.end > self.from || self.first_order_at(self.from) < self.orders.len()
    }

    /// The index of the first order that was given at this frame or later.
    pub fn first_order_at(&self, frame: u64) -> usize {
        self.orders.partition_point(|order| order.input.frame < frame)
    }

    /// The last image that is not after a frame, or else the first.
    pub fn image_for(&self, frame: u64) -> &Image {
        &self.images[self.images.partition_point(|image| image.frame() <= frame).max(1) - 1]
    }

    /// A new line with the same past up to a frame.
    pub fn fork(&self, number: u32, frame: u64, repeats_orders: bool) -> Self {
        let (before, after) = self.orders.split_at(self.first_order_at(frame));
        let later = after.iter().map(|order| &order.input).chain(&self.awaited);
        Self {
            number,
            from: frame,
            end: frame,
            images: self.images.iter().filter(|image| image.frame() <= frame).cloned().collect(),
            orders: before.to_vec(),
            awaited: later.filter(|_| repeats_orders).cloned().collect(),
        }
    }

    /// Forgets what came before its second image.
    pub fn forget_start(&mut self) {
        self.images.remove(0);
        self.orders.drain(..self.first_order_at(self.start()));
    }

    /// The world as it was before the commands of a frame.
    pub fn world_at(&self, frame: u64, basis: &Basis) -> Result<World, Fault> {
        let (mut world, _) = basis.restore(self.image_for(frame))?;
        while world.frame() < frame {
            self.give_orders(&mut world);
            world.step()?;
        }
        Ok(world)
    }

    /// Gives a world the commands of its frame.
    pub fn give_orders(&self, world: &mut World) {
        let frame = world.frame();
        let orders = self.orders[self.first_order_at(frame)..].iter();
        for order in orders.take_while(|order| order.input.frame == frame) {
            // One that is refused was refused the first time too, half way.
            drop(world.apply(order.input.command.clone()));
        }
    }
}
