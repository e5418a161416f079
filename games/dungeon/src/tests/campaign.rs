//! A few of the campaigns that `benches/balance.rs` plays by the hundred.

use turnpike_engine::host::Rules;

use super::*;

#[test]
fn a_bot_that_uses_the_town_wins_and_one_that_does_not_is_stopped() {
    for initiative in SYSTEMS {
        let options = typed(&json!({"initiative": initiative}));
        let play = |is_a_miser, trips| {
            steward::play(Rules::of::<Dungeon>(), &options, "test", is_a_miser, trips)
        };
        let (spender, miser) = (play(false, 30), play(true, 20));
        assert!(
            spender.trips.len() == 5 && spender.level >= 9 && spender.turns > 200,
            "{initiative}"
        );
        assert!(miser.trips[0] == 1 && miser.trips.len() <= 2 && miser.wipes > 3, "{initiative}");
    }
}
