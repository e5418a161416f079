//! One server, through `kill -9` and crashes of Postgres.

use super::*;

async fn sabotage(
    server: &mut Server,
    cluster: Option<&Cluster>,
    races: &[Race],
    progress: &watch::Sender<Progress>,
) {
    let (kills, kills_between_crashes) = sized((8, 4), (200, 20));
    let (mut dice, mut waits) = (Dice::new("sabotage", 0, ""), Vec::new());
    let resumed_after = |start| {
        resumed_after(start, races.iter().map(|(id, _)| id), progress, |all| &all.acknowledged)
    };
    for kill in 1..=kills {
        server.kill().await;
        let start = Instant::now();
        server.start_again().await;
        // One in four dies while it is still taking its matches up.
        if kill % 4 != 1 {
            waits.push(resumed_after(start).await);
        }
        sleep(some_ms(&mut dice, if kill % 4 == 1 { 200 } else { 700 })).await;
        if let Some(cluster) = cluster.filter(|_| kill % kills_between_crashes == 0) {
            tokio::task::block_in_place(|| cluster.crash_and_restart());
            println!(
                "Postgres crashed, and play resumed {:.2?} after it was back",
                resumed_after(Instant::now()).await
            );
        }
    }
    println!("{kills} kills. From a start, every match had gone on in {}", median_and_worst(waits));
    progress.send_modify(|progress| progress.is_ending = true);
}

async fn ordeal(cluster: Option<Cluster>) {
    let database = Database::sqlite();
    let url = cluster.as_ref().map_or(database.url(), Cluster::url);
    let mut server =
        Server::with(database, &["--database-url", &url, "--rate-limits", "off"]).await;
    let races = races(&server, sized(5, 50)).await;
    let home = Home::new(&server);
    let mut window = home.window(&format!("watch {}", races[0].0));
    window.shows("turn 1").await;

    let (addresses, progress) = ([server.address.clone()], watch::Sender::default());
    let (all_told, ()) = tokio::join!(
        play_all(&addresses, &races, &progress),
        sabotage(&mut server, cluster.as_ref(), &races, &progress)
    );
    check(&server, &races, &all_told).await;
    window.shows("ended by resignation").await;
    assert!(window.has_shown("Connection lost. Reconnecting"));
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_on_postgres() {
    ordeal(Some(Cluster::start())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_on_sqlite() {
    ordeal(None).await;
}
