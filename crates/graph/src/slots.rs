//! A table of values that are computed once, for ids that appear while threads are running.

use std::sync::OnceLock;

const FIRST_BUCKET_BITS: u32 = 6;

pub struct Slots<T> {
    /// Each bucket is twice the size of the one before, so nothing ever moves.
    buckets: [OnceLock<Box<[OnceLock<T>]>>; 27],
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { buckets: [const { OnceLock::new() }; 27] }
    }
}

impl<T> Slots<T> {
    /// `compute` must not ask for the same id, nor start parallel work that might.
    #[inline]
    pub fn get_or_init(&self, id: impl Into<usize>, compute: impl FnOnce() -> T) -> &T {
        self.slot(id.into()).get_or_init(compute)
    }

    pub fn get(&self, id: impl Into<usize>) -> Option<&T> {
        self.slot(id.into()).get()
    }

    #[inline]
    fn slot(&self, id: usize) -> &OnceLock<T> {
        let shifted = id + (1 << FIRST_BUCKET_BITS);
        let size = 1 << shifted.ilog2();
        let bucket = &self.buckets[(shifted.ilog2() - FIRST_BUCKET_BITS) as usize];
        &bucket.get_or_init(|| (0..size).map(|_| OnceLock::new()).collect())[shifted - size]
    }
}
