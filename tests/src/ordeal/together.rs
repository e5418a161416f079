//! Three servers, through kills, freezes, stops and restarts of NATS.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Blow {
    Kill,
    Freeze,
    Stop,
    RestartNats,
}

async fn sabotage(fleet: &mut Fleet, races: &[Race], progress: &watch::Sender<Progress>) {
    let (mut dice, mut waits) = (Dice::new("sabotage", 0, ""), BTreeMap::<_, Vec<_>>::new());
    let mut blows = [Blow::Kill, Blow::Freeze, Blow::Stop, Blow::RestartNats].repeat(sized(1, 10));
    dice.shuffle(&mut blows);
    let all_go_on = |start| {
        resumed_after(start, races.iter().map(|(id, _)| id), progress, |all| &all.acknowledged)
    };
    for blow in blows {
        all_go_on(Instant::now()).await;
        // By its size, or one that has lost all of its matches would be struck in vain.
        let (unlucky, mut victim) = (dice.pick(races).map(|(id, _)| id).unwrap(), 0);
        while victim < 2 && !fleet.matches_of(victim).await.contains(unlucky) {
            victim += 1;
        }
        let (its_matches, start) = (fleet.matches_of(victim).await, Instant::now());
        let moved = || resumed_after(start, &its_matches, progress, |all| &all.found_again);
        let server = &mut fleet.servers[victim];
        let wait = match blow {
            Blow::Kill | Blow::Stop => {
                server.signal(if blow == Blow::Kill { "KILL" } else { "TERM" }).await;
                let wait = moved().await;
                server.exit().await;
                server.start_again().await;
                wait
            }
            Blow::Freeze => {
                // Some are too short to cost it its lease.
                server.freeze().await;
                sleep(
                    Duration::from_millis(sized(4000, 1000)) + some_ms(&mut dice, sized(1, 5000)),
                )
                .await;
                server.signal("CONT").await;
                all_go_on(Instant::now()).await
            }
            Blow::RestartNats => {
                fleet.nats.kill().await;
                sleep(some_ms(&mut dice, 3000)).await;
                fleet.nats.start_again().await;
                let back = Instant::now();
                resumed_after(back, races.iter().map(|(id, _)| id), progress, |all| {
                    &all.acknowledged
                })
                .await
            }
        };
        println!("{blow:?}, server {victim} having {} matches: {wait:.2?}", its_matches.len());
        waits.entry(blow).or_default().push(wait);
        fleet.settle().await;
    }
    for (blow, waits) in waits {
        println!("{blow:?}: the matches had gone on in {}", median_and_worst(waits));
    }
    progress.send_modify(|progress| progress.is_ending = true);
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_on_three_servers() {
    let mut fleet = Fleet::of(3).await;
    let races = races(&fleet.servers[0], sized(8, 200)).await;
    let addresses = Vec::from_iter(fleet.servers.iter().map(|server| server.address.clone()));
    let progress = watch::Sender::default();
    let (all_told, ()) = tokio::join!(
        play_all(&addresses, &races, &progress),
        sabotage(&mut fleet, &races, &progress)
    );
    check(&fleet.servers[0], &races, &all_told).await;
}
