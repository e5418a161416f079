//! Which server is to take a match that none runs. Each works that out for itself, by rendezvous
//! hashing. If two disagree, the store gives the match to the first.

use sha2::{Digest, Sha256};
use turnpike_protocol::MatchId;

use crate::model::servers::{Requirements, ServerId, ServerInfo};

/// One that is draining is the last resort.
pub(super) fn choose<'a>(
    id: MatchId,
    requirements: &Requirements,
    servers: impl Iterator<Item = (ServerId, &'a ServerInfo)>,
) -> Option<ServerId> {
    let draw = |server: ServerId| Sha256::digest([*id.0.as_bytes(), *server.0.as_bytes()].concat());
    let able = servers.filter(|(_, about)| about.capabilities.meet(requirements));
    able.max_by_key(|&(server, about)| (!about.is_draining, draw(server))).map(|(server, _)| server)
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::model::servers::Capabilities;

    /// Each server has a version of the rules, and may be draining.
    fn places(servers: &[(u32, bool)], rules_version: u32) -> Vec<Option<u128>> {
        let about = |&(version, is_draining): &(u32, bool)| ServerInfo {
            capabilities: Capabilities { format: 1, games: [("road".into(), version)].into() },
            is_draining,
            ..ServerInfo::default()
        };
        let abouts: Vec<_> = servers.iter().map(about).collect();
        let requirements = Requirements { format: 1, game: "road".into(), rules_version };
        let ids = || (0..).map(|number| ServerId(Uuid::from_u128(number)));
        let place = |id| choose(MatchId(Uuid::from_u128(id)), &requirements, ids().zip(&abouts));
        (0..1200).map(|id| place(id).map(|server| server.0.as_u128())).collect()
    }

    #[test]
    fn a_new_server_takes_an_even_share_and_moves_nothing_among_the_others() {
        let (three, four) = (places(&[(1, false); 3], 1), places(&[(1, false); 4], 1));
        for server in 0..4 {
            let share = four.iter().filter(|place| **place == Some(server)).count();
            assert!((250..350).contains(&share), "{share}");
        }
        assert!(
            three.iter().zip(&four).all(|(before, after)| after == before || *after == Some(3))
        );
    }

    #[test]
    fn a_draining_server_takes_only_what_no_other_can() {
        for (rules_version, place) in [(1, Some(0)), (2, Some(1)), (3, None)] {
            assert_eq!(places(&[(1, false), (2, true)], rules_version), [place; 1200]);
        }
    }
}
