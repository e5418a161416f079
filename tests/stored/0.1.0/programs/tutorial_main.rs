use std::process::ExitCode;

fn main() -> ExitCode {
    turnpike_server::Server::new().game::<heist::Heist>().run()
}
