//! The `landledger` binary.

// The system's takes an eighth of the server's time for an append.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    landledger::main()
}
