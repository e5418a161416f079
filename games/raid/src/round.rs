//! One round. The turn, the preview and the solver all play it here.

use turnpike_raid_types::{Ability, AttackKind, Class, Event};

use crate::{
    board::{Board, CLASSES, Moves, Spot},
    heroes::{self, STORM_ROUNDS},
    script::{Attack, Script},
};

/// Who hears of what happens. The solver wants none of it, and should not pay for it.
pub(crate) trait Witness {
    fn see(&mut self, event: impl FnOnce() -> Event);
}

impl Witness for () {
    fn see(&mut self, _: impl FnOnce() -> Event) {}
}

impl Witness for Vec<Event> {
    fn see(&mut self, event: impl FnOnce() -> Event) {
        self.push(event());
    }
}

/// Damage for each hero, in the order of [`CLASSES`].
type Blows = [u8; 4];

struct Round<'a, W> {
    script: &'a Script,
    board: Board,
    witness: &'a mut W,
    /// Another hero than the Paladin has been hurt.
    vengeance: bool,
}

/// The board as the next round starts, or as the raid ended. `moves` are each within reach.
pub(crate) fn play(
    script: &Script,
    board: Board,
    moves: Moves,
    witness: &mut impl Witness,
) -> Board {
    let mut round = Round { script, board, witness, vengeance: false };
    let moved = round.take_places(moves);
    let used = round.use_abilities();
    round.let_the_storm_strike(used[Class::Mage as usize]);
    if !round.board.is_won() {
        round.let_the_boss_attack();
    }
    round.end(moved, used)
}

impl<W: Witness> Round<'_, W> {
    /// Gives who moved. One who has to stay may be in the way of another, so it goes round again.
    fn take_places(&mut self, mut moves: Moves) -> [bool; 4] {
        let (before, board) = (self.board.standing_still(), &mut self.board);
        for _ in CLASSES {
            let wanted = moves;
            for hero in board.living().filter(|&hero| {
                wanted[hero as usize] != before[hero as usize]
                    && board.in_the_way(&wanted, hero).is_some()
            }) {
                moves[hero as usize] = before[hero as usize];
                self.witness.see(|| Event::Blocked { hero });
            }
            if moves == wanted {
                break;
            }
        }
        for hero in board.living().filter(|&hero| moves[hero as usize] != before[hero as usize]) {
            board[hero].at = moves[hero as usize];
            self.witness.see(|| Event::Moved { hero, to: moves[hero as usize].tile() });
        }
        CLASSES.map(|hero| board[hero].at != before[hero as usize])
    }

    /// All are chosen from the same positions and health.
    fn use_abilities(&mut self) -> [Option<Ability>; 4] {
        let before = self.board;
        CLASSES.map(|hero| {
            let ability = before.is_alive(hero).then(|| heroes::ability(&before, hero))??;
            let damage = heroes::damage(ability);
            self.board.boss_hp = self.board.boss_hp.saturating_sub(damage);
            self.board[hero].rp -= heroes::cost(ability);
            if ability == Ability::Heal {
                heroes::patients(&before).for_each(|patient| self.board[patient].hp += 1);
            }
            self.witness.see(|| {
                let with = match ability {
                    Ability::Heal => heroes::patients(&before).collect(),
                    Ability::Flank => heroes::flanker(&before).into_iter().collect(),
                    _ => Vec::new(),
                };
                Event::Ability { hero, ability, damage: damage.into(), with }
            });
            Some(ability)
        })
    }

    fn let_the_storm_strike(&mut self, spell: Option<Ability>) {
        if self.board.storm > 0 {
            self.board.storm -= 1;
            self.board.boss_hp = self.board.boss_hp.saturating_sub(1);
            self.witness.see(|| Event::Storm { damage: 1 });
        }
        if spell == Some(Ability::CallLightning) {
            self.board.storm = STORM_ROUNDS;
        }
    }

    /// Kind by kind. Attacks of one kind go off together, so their order in a level does not matter,
    /// except where they move someone.
    fn let_the_boss_attack(&mut self) {
        let attacks = self.script.going_off_in(self.board.round);
        for together in attacks.chunk_by(|one, other| one.kind == other.kind) {
            let mut blows = Blows::default();
            for attack in together {
                if attack.is_live(&self.board) && !self.board.is_over() {
                    self.announce(attack);
                    self.set_off(attack, &mut blows);
                }
            }
            self.hurt(blows);
        }
    }

    fn announce(&mut self, attack: &Attack) {
        let (board, size) = (&self.board, self.script.size);
        self.witness.see(|| {
            let bearers =
                attack.on.iter().filter(|&&hero| board.is_alive(hero)).map(|&hero| board[hero].at);
            let range =
                matches!(attack.kind, AttackKind::Fire | AttackKind::Share | AttackKind::Leap)
                    .into();
            let centres = bearers.chain(attack.tiles.iter().copied());
            let mut tiles: Vec<_> =
                centres.flat_map(|centre| size.around(centre, range)).map(Spot::tile).collect();
            tiles.sort_unstable();
            tiles.dedup();
            Event::Attack { name: attack.name.clone(), symbol: attack.symbol(), tiles }
        });
    }

    fn set_off(&mut self, attack: &Attack, blows: &mut Blows) {
        let board = self.board;
        let mut strike = |hero: Class, damage: u8| {
            blows[hero as usize] = blows[hero as usize].saturating_add(damage)
        };
        let near =
            |centre: Spot| board.living().filter(move |&hero| board[hero].at.distance(centre) <= 1);
        let bearers =
            attack.on.iter().filter(|&&hero| board.is_alive(hero)).map(|&hero| board[hero].at);
        match attack.kind {
            AttackKind::Area => {
                let struck = board
                    .living()
                    .filter(|&hero| attack.tiles.binary_search(&board[hero].at).is_ok());
                struck.for_each(|hero| strike(hero, attack.damage));
            }
            AttackKind::Tower => {
                for _ in attack.tiles.iter().filter(|&&tower| board.hero_on(tower).is_none()) {
                    board.living().for_each(|hero| strike(hero, attack.damage));
                }
            }
            AttackKind::Fire => bearers.flat_map(near).for_each(|hero| strike(hero, attack.damage)),
            AttackKind::Share => {
                for sharers in bearers.map(near) {
                    let each = attack.damage / sharers.clone().count() as u8;
                    sharers.for_each(|hero| strike(hero, each));
                }
            }
            AttackKind::Tether
                if board[attack.on[0]].at.distance(board[attack.on[1]].at) < attack.distance =>
            {
                attack.on.iter().for_each(|&hero| strike(hero, attack.damage));
            }
            AttackKind::Knockback => self.knock_back(attack, strike),
            AttackKind::Leap => {
                near(attack.tiles[0]).for_each(|hero| strike(hero, attack.damage));
                self.leap(attack.tiles[0]);
            }
            _ => {}
        }
    }

    /// The furthest go first, so that a hero is stopped only by one who has stopped.
    fn knock_back(&mut self, attack: &Attack, mut strike: impl FnMut(Class, u8)) {
        let (origin, mut order) = (attack.tiles[0], CLASSES);
        order.sort_by_key(|&hero| -self.board[hero].at.distance(origin));
        let before = self.board;
        for hero in order.into_iter().filter(|&hero| before.is_alive(hero)) {
            let from = self.board[hero].at;
            for _ in 0..attack.distance {
                let next = self.board[hero].at.away_from(origin);
                if !self.script.size.holds(next) {
                    strike(hero, attack.damage);
                    break;
                }
                if next == self.board.boss_at || self.board.hero_on(next).is_some() {
                    break;
                }
                self.board[hero].at = next;
            }
            if let to = self.board[hero].at
                && to != from
            {
                self.witness.see(|| Event::Pushed { hero, to: to.tile() });
            }
        }
    }

    /// Whoever stands there is thrown to where the boss was.
    fn leap(&mut self, to: Spot) {
        let from = std::mem::replace(&mut self.board.boss_at, to);
        self.witness.see(|| Event::BossMoved { to: to.tile() });
        if let Some(hero) = self.board.hero_on(to) {
            self.board[hero].at = from;
            self.witness.see(|| Event::Pushed { hero, to: from.tile() });
        }
    }

    fn hurt(&mut self, blows: Blows) {
        for (hero, damage) in CLASSES.into_iter().zip(blows).filter(|&(_, damage)| damage > 0) {
            let hp = self.board[hero].hp.saturating_sub(damage);
            self.board[hero].hp = hp;
            self.vengeance |= hero != Class::Paladin;
            self.witness.see(|| Event::Hurt { hero, damage, hp });
        }
    }

    fn end(mut self, moved: [bool; 4], used: [Option<Ability>; 4]) -> Board {
        if !self.board.is_over() && self.board.round == self.script.last_round() {
            self.witness.see(|| Event::Ultimate);
            self.hurt(self.board.heroes.map(|hero| hero.hp));
        }
        let mut board = self.board;
        if !board.is_over() {
            (board.round, board.vengeance) = (board.round + 1, self.vengeance);
            for hero in board.living() {
                board[hero].rp =
                    heroes::next_rp(&board, hero, moved[hero as usize], used[hero as usize]);
            }
        }
        board
    }
}
