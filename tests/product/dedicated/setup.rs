//! What `bds` changes in a server's folder, and takes back.

use std::fs;

use super::rig::*;
use crate::support::*;

const ENDS_AT_ONCE: &str = "echo '[T INFO] Server started.'";
const THEIRS: &str =
    r#"{ "pack_id": "11111111-2222-3333-4444-555555555555", "version": [1, 0, 0] }"#;
const OUR_ADDON: &str = "6f0b7c52-3d1e-4a89-9c47-b25e8d10a3f6";
const MANIFEST: &str = "bds/behavior_packs/mcbe-agent-server/manifest.json";

async fn bds(folder: &Folder, flags: &[&str]) -> (bool, String) {
    let _model =
        Stage::configure(folder, json!({"server": {"host": "127.0.0.1", "port": 0}})).await;
    folder.run(&[&["bds", folder.path("bds").to_str().unwrap()], flags].concat()).await
}

#[tokio::test]
async fn every_other_byte_stays_copies_are_kept_and_remove_takes_all_back() {
    // With a BOM, and a comment that an old Notepad saved as GBK.
    let properties = b"\xef\xbb\xbflevel-name = Hill Farm \r\n# \xb5\xc4\r\nallow-cheats=false\r\ncontent-log-level=error";
    let (folder, list) =
        (server_folder(ENDS_AT_ONCE, properties), format!("[\r\n  // ours\r\n  {THEIRS}\r\n]\r\n"));
    folder.write(LIST, &list);
    let (worked, said) = bds(&folder, &["--yes"]).await;
    assert!(
        worked && said.contains("Set allow-cheats=true") && said.contains("Installed the pack"),
        "{said}"
    );
    let changed = b"\xef\xbb\xbflevel-name = Hill Farm \r\n# \xb5\xc4\r\nallow-cheats=true\r\ncontent-log-level=info\r\ncontent-log-console-output-enabled=true";
    assert_eq!(fs::read(folder.path(PROPERTIES)).unwrap(), changed);
    assert!(folder.read(LIST).contains(&format!("// ours\r\n  {THEIRS},")));
    let copies = said.lines().filter_map(|it| it.strip_prefix("The file as it was: "));
    assert_eq!(
        copies.map(|it| fs::read(it).unwrap()).collect::<Vec<_>>(),
        [&properties[..], list.as_bytes()]
    );
    assert!(
        !folder.read(MANIFEST).contains("beta")
            && !folder.path("bds/behavior_packs/mcbe-agent-chat").exists()
    );

    let (installed, said) = (folder.read(LIST), bds(&folder, &[]).await.1);
    assert!(
        folder.read(LIST) == installed && !said.contains("Installed") && !said.contains("Set "),
        "{said}"
    );

    let (worked, said) = bds(&folder, &["--remove"]).await;
    assert!(worked && said.contains("achievements"), "{said}");
    assert_eq!(
        (fs::read(folder.path(PROPERTIES)).unwrap(), folder.read(LIST)),
        (properties.to_vec(), list)
    );
    assert!(!folder.path(MANIFEST).exists());
    assert!(bds(&folder, &["--remove"]).await.1.contains("nothing"));
}

#[tokio::test]
async fn cheats_stay_off_without_a_yes_and_later_edits_survive_remove() {
    let folder = server_folder(
        ENDS_AT_ONCE,
        "level-name=Hill Farm\nallow-cheats=false\ncontent-log-level=error\n",
    );
    let (worked, said) = bds(&folder, &[]).await;
    assert!(
        worked
            && said.contains("Cheats stay off")
            && folder.read(PROPERTIES).contains("cheats=false"),
        "{said}"
    );
    assert!(folder.read(LIST).contains("pack_id"));

    let edited = folder
        .read(PROPERTIES)
        .replace("=false", "=true")
        .replace("=info", "=verbose")
        .replace("Hill", "New");
    folder.write(PROPERTIES, edited);
    assert!(bds(&folder, &["--remove"]).await.0 && !folder.path(LIST).exists());
    assert_eq!(
        folder.read(PROPERTIES),
        "level-name=New Farm\nallow-cheats=true\ncontent-log-level=verbose\n"
    );
}

#[tokio::test]
async fn an_old_version_is_replaced_our_addon_gives_way_and_beta_is_only_read() {
    let folder = server_folder(ENDS_AT_ONCE, "level-name=Hill Farm\n");
    let addon = json!({"pack_id": OUR_ADDON.to_uppercase(), "version": [0, 1, 0]});
    let old = json!({"pack_id": "3a9d51c7-8e24-4b6f-a1d3-7c05e9f2b846", "version": [0, 0, 1]});
    folder.write(LIST, format!("\u{feff}{}", json!([addon, old])));
    switch_beta_on(&folder);
    let level = || fs::read(folder.path("bds/worlds/Hill Farm/level.dat")).unwrap();
    let (before, listed) =
        (level(), || serde_json::from_str::<Vec<Value>>(&folder.read(LIST)).unwrap());
    assert!(bds(&folder, &["--yes"]).await.1.contains("can summon companions"));
    assert!(
        listed().len() == 2 && !listed().contains(&addon) && !listed().contains(&old),
        "{:?}",
        listed()
    );
    assert!(folder.read(MANIFEST).contains("server-gametest") && level() == before);
    assert!(bds(&folder, &["--remove"]).await.0);
    assert_eq!(listed(), [addon]);
}

#[tokio::test]
async fn a_folder_that_cannot_be_read_is_named_and_left_alone() {
    let utf16: Vec<u8> =
        "\u{feff}level-name=Hill Farm".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (properties, list, cause) in [
        (&b"level-name=../../x"[..], "[]", "not a folder under worlds"),
        (&utf16, "[]", "not UTF-8"),
        (b"level-name=Hill Farm", "[{\"pack_id\": ", "is not valid"),
        (b"level-name=Hill Farm", "{}", "must hold a list"),
    ] {
        let folder = server_folder(ENDS_AT_ONCE, properties);
        folder.write(LIST, list);
        let (worked, said) = bds(&folder, &["--yes"]).await;
        assert!(!worked && said.contains(cause), "{said}");
        assert!(
            fs::read(folder.path(PROPERTIES)).unwrap() == properties && folder.read(LIST) == list
        );
        assert!(!folder.path(MANIFEST).exists());
    }
    let running = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let folder = server_folder(
        ENDS_AT_ONCE,
        format!("server-port={}", running.local_addr().unwrap().port()),
    );
    assert!(
        bds(&folder, &["--yes"]).await.1.contains("seems to be running")
            && !folder.path(MANIFEST).exists()
    );

    let folder = server_folder(ENDS_AT_ONCE, "");
    fs::remove_file(folder.path("bds/bedrock_server")).unwrap();
    assert!(bds(&folder, &["--yes"]).await.1.contains("There is no bedrock_server in"));
    assert!(bds(&Folder::new(), &[]).await.1.contains("There is no server.properties in"));
}
