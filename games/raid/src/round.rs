//! One round. The turn, the preview and the solver all play it here.

use turnpike_raid_types::{Ability, AttackKind, Class, Event};

use crate::{
    board::{Board, CLASSES, Moves, Spot},
    heroes::{self, STORM_ROUNDS},
    script::{Attack, Script},
};

/// Receives a round's events. The solver passes `()`, so that its events are never built.
pub(crate) trait EventSink {
    fn emit(&mut self, event: impl FnOnce() -> Event);
}

impl EventSink for () {
    fn emit(&mut self, _: impl FnOnce() -> Event) {}
}

impl EventSink for Vec<Event> {
    fn emit(&mut self, event: impl FnOnce() -> Event) {
        self.push(event());
    }
}

/// Damage for each hero, in the order of [`CLASSES`].
type Damages = [u8; 4];

struct Round<'a, W> {
    script: &'a Script,
    board: Board,
    sink: &'a mut W,
    /// A hero other than the Paladin has been hurt in this round.
    vengeance: bool,
}

/// Plays a round, and returns the board after it. Each of `moves` must be within its hero's reach.
pub(crate) fn play(
    script: &Script,
    board: Board,
    moves: Moves,
    sink: &mut impl EventSink,
) -> Board {
    let mut round = Round { script, board, sink, vengeance: false };
    let moved = round.move_heroes(moves);
    let used = round.use_abilities();
    round.resolve_storm(used[Class::Mage as usize]);
    if !round.board.is_won() {
        round.resolve_boss_attacks();
    }
    round.end(moved, used)
}

impl<W: EventSink> Round<'_, W> {
    /// Returns who moved. A blocked hero stays put and may block another, so the check repeats.
    fn move_heroes(&mut self, mut moves: Moves) -> [bool; 4] {
        let (before, board) = (self.board.standing_still(), &mut self.board);
        for _ in CLASSES {
            let wanted = moves;
            for hero in board.living().filter(|&hero| {
                wanted[hero as usize] != before[hero as usize]
                    && board.in_the_way(&wanted, hero).is_some()
            }) {
                moves[hero as usize] = before[hero as usize];
                self.sink.emit(|| Event::Blocked { hero });
            }
            if moves == wanted {
                break;
            }
        }
        for hero in board.living().filter(|&hero| moves[hero as usize] != before[hero as usize]) {
            board[hero].at = moves[hero as usize];
            self.sink.emit(|| Event::Moved { hero, to: moves[hero as usize].tile() });
        }
        CLASSES.map(|hero| board[hero].at != before[hero as usize])
    }

    /// Every ability is chosen from the board as it was before any of them took effect.
    fn use_abilities(&mut self) -> [Option<Ability>; 4] {
        let before = self.board;
        CLASSES.map(|hero| {
            let ability = before.is_alive(hero).then(|| heroes::ability(&before, hero))??;
            let damage = heroes::damage(ability);
            self.board.boss_hp = self.board.boss_hp.saturating_sub(damage);
            self.board[hero].rp -= heroes::cost(ability);
            if ability == Ability::Heal {
                heroes::heal_targets(&before).for_each(|target| self.board[target].hp += 1);
            }
            self.sink.emit(|| {
                let with = match ability {
                    Ability::Heal => heroes::heal_targets(&before).collect(),
                    Ability::Flank => heroes::flanker(&before).into_iter().collect(),
                    _ => Vec::new(),
                };
                Event::Ability { hero, ability, damage: damage.into(), with }
            });
            Some(ability)
        })
    }

    fn resolve_storm(&mut self, spell: Option<Ability>) {
        if self.board.storm > 0 {
            self.board.storm -= 1;
            self.board.boss_hp = self.board.boss_hp.saturating_sub(1);
            self.sink.emit(|| Event::Storm { damage: 1 });
        }
        if spell == Some(Ability::CallLightning) {
            self.board.storm = STORM_ROUNDS;
        }
    }

    /// Attacks go off one kind at a time. Those of one kind are simultaneous, so their order in a
    /// level matters only if they move someone.
    fn resolve_boss_attacks(&mut self) {
        let attacks = self.script.going_off_in(self.board.round);
        for together in attacks.chunk_by(|one, other| one.kind == other.kind) {
            let mut damages = Damages::default();
            for attack in together {
                if attack.is_live(&self.board) && !self.board.is_over() {
                    self.announce(attack);
                    self.resolve_attack(attack, &mut damages);
                }
            }
            self.hurt(damages);
        }
    }

    fn announce(&mut self, attack: &Attack) {
        let (board, size) = (&self.board, self.script.size);
        self.sink.emit(|| {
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

    fn resolve_attack(&mut self, attack: &Attack, damages: &mut Damages) {
        let board = self.board;
        let mut strike = |hero: Class, damage: u8| {
            damages[hero as usize] = damages[hero as usize].saturating_add(damage)
        };
        let near =
            |centre: Spot| board.living().filter(move |&hero| board[hero].at.distance(centre) <= 1);
        let bearers =
            attack.on.iter().filter(|&&hero| board.is_alive(hero)).map(|&hero| board[hero].at);
        match attack.kind {
            AttackKind::Area => {
                let is_struck = |&hero: &Class| attack.tiles.binary_search(&board[hero].at).is_ok();
                board.living().filter(is_struck).for_each(|hero| strike(hero, attack.damage));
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

    /// The furthest heroes move first, so that a hero is blocked only by one who has already stopped.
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
            let to = self.board[hero].at;
            if to != from {
                self.sink.emit(|| Event::Pushed { hero, to: to.tile() });
            }
        }
    }

    /// Moves the boss. A hero on its landing tile swaps places with it.
    fn leap(&mut self, to: Spot) {
        let from = std::mem::replace(&mut self.board.boss_at, to);
        self.sink.emit(|| Event::BossMoved { to: to.tile() });
        if let Some(hero) = self.board.hero_on(to) {
            self.board[hero].at = from;
            self.sink.emit(|| Event::Pushed { hero, to: from.tile() });
        }
    }

    fn hurt(&mut self, damages: Damages) {
        for (hero, damage) in CLASSES.into_iter().zip(damages).filter(|&(_, damage)| damage > 0) {
            let hp = self.board[hero].hp.saturating_sub(damage);
            self.board[hero].hp = hp;
            self.vengeance |= hero != Class::Paladin;
            self.sink.emit(|| Event::Hurt { hero, damage, hp });
        }
    }

    fn end(mut self, moved: [bool; 4], used: [Option<Ability>; 4]) -> Board {
        if !self.board.is_over() && self.board.round == self.script.last_round() {
            self.sink.emit(|| Event::Ultimate);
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
