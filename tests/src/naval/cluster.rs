//! Clocks, undo and the hook across a fail-over.

use serde_json::json;

use super::{OFFER, all_reach, extension::lines_of, frames_seen, stay, verify};
use crate::harness::*;

#[tokio::test]
async fn a_fail_over_is_charged_to_nobody_and_keeps_the_undo_and_the_hook() {
    let (folder, mut fleet) = (tempfile::tempdir().unwrap(), Fleet::of(0).await);
    let (naval, results) = (program("naval"), folder.path().join("results"));
    for _ in 0..2 {
        let flags = ["--results", results.to_str().unwrap()];
        fleet.add_program(&[naval.to_str().unwrap()], &flags).await;
    }
    let settings = json!({"game": "naval", "options": {"clock": "8m+1s"}});
    let (id, mut all) = fleet.race(0, [1, 1], settings).await;
    all[0].order(1, stay(&all[0])).await;
    all_reach(&mut all, 2).await;

    // Unlike a server that is killed, a frozen one keeps its matches until its lease runs out.
    let frozen_at = std::time::Instant::now();
    fleet.servers[0].freeze().await;
    for socket in &mut all {
        while socket.until("prompt|error").await["type"] == "error" {}
    }
    let (down_ms, prompt) = (frozen_at.elapsed().as_millis() as u64, all[0].last("prompt"));
    let charged_ms = 480_000 - prompt["clocks"][1]["ms_left"].as_u64().unwrap();
    assert!(charged_ms < down_ms / 2, "{charged_ms} of {down_ms} ms");
    assert_eq!(prompt["can_undo"], true);

    all[0].send(json!({"type": "undo", "turn": 2})).await;
    all_reach(&mut all, 3).await;
    assert_eq!(all.each_ref().map(frames_seen), [[true, false], [false, false]]);
    all[1].order(3, json!({"do": OFFER})).await;
    all[0].order(4, json!({"do": OFFER})).await;
    all[1].until("over").await;
    assert_eq!(lines_of(&results, 1).await, [format!("{id} draw_agreed")]);
    let survivor = &fleet.servers[1];
    assert!(verify(survivor, &survivor.replay(&id).await).await.unwrap().contains("its 4 turns"));
}
