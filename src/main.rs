//! The `matcen` program.

fn main() -> std::process::ExitCode {
    matcen::cli::run()
}
