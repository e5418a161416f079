//! Chooses the server for a match with no owner. Each server computes this itself, by rendezvous
//! hashing. If two disagree, the store gives the match to the first that claims it.

use sha2::{Digest, Sha256};
use turnpike_protocol::MatchId;

use crate::model::{Requirements, ServerId, ServerInfo};

/// A draining server is chosen only if no other can run the match.
pub(super) fn choose<'a>(
    id: MatchId,
    requirements: &Requirements,
    servers: impl Iterator<Item = (ServerId, &'a ServerInfo)>,
) -> Option<ServerId> {
    let draw = |server: ServerId| Sha256::digest([*id.0.as_bytes(), *server.0.as_bytes()].concat());
    let able = servers.filter(|(_, info)| info.capabilities.meet(requirements));
    able.max_by_key(|&(server, info)| (!info.is_draining, draw(server))).map(|(server, _)| server)
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::model::Capabilities;

    /// Each server has a version of the rules, and may be draining.
    fn places(servers: &[(u32, bool)], rules_version: u32) -> Vec<Option<u128>> {
        let info = |&(version, is_draining): &(u32, bool)| ServerInfo {
            capabilities: Capabilities {
                format: 1,
                games: [("road".into(), version)].into(),
                runs_scripts: false,
            },
            is_draining,
            ..ServerInfo::default()
        };
        let infos: Vec<_> = servers.iter().map(info).collect();
        let requirements =
            Requirements { format: 1, game: "road".into(), rules_version, is_on_a_script: false };
        let ids = || (0..).map(|number| ServerId(Uuid::from_u128(number)));
        let place = |id| choose(MatchId(Uuid::from_u128(id)), &requirements, ids().zip(&infos));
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
