//! Seeing a build before it is made.

use super::*;

#[tokio::test]
async fn an_approver_sees_the_outline_the_contents_and_the_picture_before_any_block() {
    let stage = Stage::new(json!({"language": "en"})).await;
    let mut options = Options::with_players(&["Alex", "Sam"]);
    options.hills = Some(15);
    let world = World::connect(&stage.address, options).await;
    world.sees("Alex", "The agent is here").await;
    stage.model.script([build(&format!("{HUT}; chest(1,1,1,{{diamond: 64}})"), None)]);
    world.chat("Sam", "@ai go");
    world.sees("Alex", "diamond ×64").await;
    eventually(|| "an outline".into(), || world.ran_by("particle").len() >= 20).await;
    assert!(world.changed_blocks().is_empty());
    world.types("Sam", "AGENT approve", "Only the host").await;

    let cookie = stage.cookie().await;
    let (_, live) = stage.in_dashboard(&cookie, "GET /dashboard/api/live", Value::Null).await;
    let [connection, id] =
        ["connection", "id"].map(|it| live["approvals"][0][it].as_str().unwrap());
    let route =
        format!("GET /dashboard/api/approval-picture?connection={connection}&id={id}&number=0");
    let picture = stage
        .request(&route)
        .header("cookie", &cookie)
        .send()
        .await
        .unwrap()
        .bytes()
        .await
        .unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(&picture)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let grass = pixels.chunks(4).filter(|it| u32::from(it[1]) > u32::from(it[0]) + 40);
    assert!(grass.count() > pixels.len() / 4 / 20);
    world.types("Alex", "AGENT approve", "Approved").await;
    world.sees("Sam", LAST_WORDS).await;
    assert_eq!(cells_of(&world, "chest").len(), 1);
}

#[tokio::test]
async fn a_member_who_asks_to_see_it_first_decides_alone_what_needs_no_admin() {
    let (stage, world) = two_players().await;
    let shown = |program: &str| Reply::call("build", json!({"program": program, "preview": true}));
    stage.model.script([shown(HUT)]);
    world.types("Sam", "@ai show me", "AGENT approve or").await;
    eventually(|| "an outline".into(), || !world.ran_by("particle").is_empty()).await;
    assert!(world.changed_blocks().is_empty() && !world.screen("Alex").contains("Approval"));
    world.types("Sam", "AGENT approve", LAST_WORDS).await;
    assert!(count(&world, "oak_planks") > 0 && stage.model.requests().len() == 2);

    stage.model.script([shown("block(0,0,0,'tnt')")]);
    world.chat("Sam", "@ai show me");
    world.sees("Alex", "tnt ×1").await;
    world.types("Sam", "AGENT approve", "Only the host").await;
}
