//! The `landledger` binary.

fn main() -> std::process::ExitCode {
    landledger::main()
}
