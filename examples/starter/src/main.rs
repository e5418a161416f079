use std::process::ExitCode;

use turnpike_server::Server;

fn main() -> ExitCode {
    Server::new().game::<rules::Rules>().version(env!("CARGO_PKG_VERSION")).run()
}
