//! Asking for memory early, which changes no result.

/// Starts to bring a value into the cache, and does not wait for it.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        const LINE: usize = 64;
        let (start, size) = (std::ptr::from_ref(value).cast::<i8>(), size_of_val(value));
        let ask = |at| sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(at);
        (0..size).step_by(LINE).for_each(|offset| ask(start.wrapping_add(offset)));
        if size > align_of_val(value) {
            ask(start.wrapping_add(size - 1));
        }
    }
    let _ = value;
}
