//! Matcen is a console program, so that commands can print and shells wait for them. Its manifest tells Windows not
//! to open a console on a double click. Versions before Windows 11 24H2 open one anyway, so the editor closes it.

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

/// Closes the console, unless a shell shares it.
pub(super) fn close_if_ours() {
    let mut processes = [0; 2];
    // SAFETY: the count is that of the array, and `FreeConsole` takes nothing.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
            FreeConsole();
        }
    }
}
