//! Asking for memory early, which changes no result.

/// Starts to bring a value into the cache, and does not wait for it.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    const LINE: usize = 64;
    let (start, size) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    (0..size).step_by(LINE).for_each(|offset| ask(start.wrapping_add(offset)));
    if size > align_of_val(value) {
        ask(start.wrapping_add(size - 1));
    }
}

/// The same for the start of an element, which need not exist.
#[inline(always)]
pub fn prefetch_at<T>(values: &[T], index: usize) {
    ask(values.as_ptr().wrapping_add(index).cast());
}

#[inline(always)]
fn ask(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

/// For a loop over a column that is seldom in the cache: asks for the row that is some way ahead.
#[inline(always)]
pub fn look_ahead<T>(column: &[T], row: usize) {
    const ROWS: usize = crate::batch::BATCH;
    let start = column.as_ptr().wrapping_add(row + ROWS).cast::<u8>();
    (0..size_of::<T>()).step_by(64).for_each(|offset| ask(start.wrapping_add(offset)));
}
