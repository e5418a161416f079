use std::process::ExitCode;

use turnpike_road::Road;
use turnpike_server::Server;

fn main() -> ExitCode {
    Server::new().game::<Road>().run()
}
