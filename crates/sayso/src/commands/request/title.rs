//! Takes the request out of the process list, where `pkill -f NAME` would find it and other users could read it.

/// Blanks every argument but the program's name. Nothing may read the arguments afterwards.
#[cfg(target_os = "linux")]
pub fn hide_arguments() {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    // Fields 48 and 49 bound the arguments, and field 3 is the first after the process's name.
    let fields = status.rsplit_once(')').unwrap_or_default().1.split_whitespace();
    let bounds: Vec<usize> = fields.skip(45).take(2).filter_map(|field| field.parse().ok()).collect();
    let lengths: Vec<usize> = std::env::args_os().map(|argument| argument.len() + 1).collect();
    // Under an emulator or a loader, the kernel's arguments are not ours.
    if let (&[start, end], Some(name)) = (&bounds[..], lengths.first())
        && end.checked_sub(start) == Some(lengths.iter().sum())
    {
        // SAFETY: the kernel placed the arguments in this writable part of the stack, and no reference points there.
        unsafe { std::ptr::with_exposed_provenance_mut::<u8>(start + name).write_bytes(0, end - start - name) };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn hide_arguments() {}
