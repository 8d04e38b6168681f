//! Reading ACMI files, good and bad.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use theatrum_core::Fault;
use theatrum_record::acmi::{Contents, recognises};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const HEADER: &str = "FileType=text/acmi/tacview\nFileVersion=2.2\n";
const FLIGHT: &str = r"0,ReferenceTime=2026-06-21T08:00:00Z,ReferenceLongitude=179,ReferenceLatitude=-17
0,Title=Ferry\, by night\
and by day
// 9,T=0|0|0,Name=Not there\
#100.25
a1,T=0.5|0.25|3000|1|2|3|40|50|60,Type=Air+FixedWing,Name=Mirage\, 2000,Pilot=Zoé,Group=Red 1,Color=Blue,Coalition=Enemies
b2,T=|1|,Type=Sea+Watercraft+Warship,Coalition=Enemies,Name=First
c3,T=0|0|5|40|50,Type=Misc+Decoy+Flare
#101
A1,T=1.5|||||-10,Health=0.8
0,Event=Bookmark|a1|Over the line
0,Event=Bookmark|Feed
#102
-b2
0,Event=Destroyed|b2|
b2,T=-1|2|10,Type=Ground+Heavy+Armor+Vehicle+Tank,CallSign=Second,Color=Green
#104.5
a1,T=||3100
";

fn read(bytes: impl AsRef<[u8]>) -> Result<Contents, Fault> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    let contents = Contents::read(file.path());
    assert!(contents.is_err() || recognises(file.path()));
    contents
}

fn body(lines: &str) -> Contents {
    read(format!("{HEADER}{lines}")).unwrap()
}

fn states(contents: &Contents) -> Value {
    contents.last_states().map(|state| json!(state)).collect()
}

fn zipped(text: &str, method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("flight.txt.acmi", SimpleFileOptions::default().compression_method(method))
        .unwrap();
    zip.write_all(text.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).err().expect("it is refused").located_cause()
}

#[test]
fn every_form_of_line_adds_up_to_the_last_states() {
    let contents = body(FLIGHT);
    assert_eq!(contents.notes, [""; 0]);
    assert_eq!(contents.title.as_deref(), Some("Ferry, by night\nand by day"));
    assert_eq!(contents.start().unwrap().to_string(), "2026-06-21T08:01:40Z");
    assert_eq!(contents.seconds(), 4.5);
    assert_eq!(contents.bookmarks().collect::<Vec<_>>(), [(1.0, "Over the line"), (1.0, "Feed")]);
    let wanted = [
        json!({ "id": "a1", "name": "Mirage, 2000", "pilot": "Zoé", "group": "Red 1", "force": "friendly",
            "type": "1:2:0:1:0:0:0", "time": 4.5, "lon": -179.5, "lat": -16.75, "alt": 3100.0,
            "roll": 1.0, "pitch": 2.0, "heading": 350.0, "damage": "slight", "removed": false }),
        json!({ "id": "b2", "name": "First", "force": "opposing", "type": "1:3:0:6:0:0:0", "lon": 179.0,
            "lat": -16.0, "alt": 0.0, "heading": null, "damage": "destroyed", "removed": true }),
        json!({ "id": "c3", "type": null, "force": "other", "alt": 5.0, "roll": null }),
        json!({ "id": "b2", "name": null, "pilot": "Second", "force": "neutral", "type": "1:1:0:1:0:0:0",
            "lon": 178.0, "damage": "none", "removed": false }),
    ];
    let found = states(&contents);
    assert_eq!(found.as_array().unwrap().len(), wanted.len());
    for (index, object) in wanted.iter().enumerate() {
        for (key, value) in object.as_object().unwrap() {
            assert_eq!(&found[index][key], value, "{key} of object {index}");
        }
    }
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let text = format!("{HEADER}{FLIGHT}");
    let (clean, marked) = (read(&text).unwrap(), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let forms: [Vec<u8>; 9] = [
        marked.clone().into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
        text.replace("=2.2", "=2.0").into(),
        text.trim_end().into(),
        zipped(&marked, CompressionMethod::Deflated),
        zipped(&text, CompressionMethod::Stored),
    ];
    for (index, form) in forms.iter().enumerate() {
        let other = read(form).unwrap();
        assert_eq!((states(&other), &other.title), (states(&clean), &clean.title), "form {index}");
    }
}

#[test]
fn bad_lines_are_counted_and_change_nothing() {
    let long = format!("a1,Name={}", "x".repeat(2 << 20));
    let bad = [
        "a1,Name=No,T=1|2",
        "a1,T=nan||",
        "a1,T=|200|",
        "a1,T=1,5|2,5|3",
        "#1e99",
        "#",
        "-",
        "zz,T=||",
        "d4",
        &long,
    ];
    let contents = body(&format!("{FLIGHT}{}\n", bad.join("\r\n")));
    assert_eq!(states(&contents), states(&body(FLIGHT)));
    let note = r#"10 lines were skipped; the first is line 21, "a1,Name=No,T=1|2", because its T= has not 3, 5, 6 or 9 fields"#;
    assert_eq!(contents.notes, [note]);
}

#[test]
fn a_file_cut_anywhere_is_read_up_to_the_cut() {
    let text = format!("{HEADER}{FLIGHT}");
    for length in HEADER.len()..text.len() {
        let contents = read(&text.as_bytes()[..length]).unwrap();
        let is_between_lines = text.as_bytes()[length - 1] == b'\n';
        assert!(contents.notes.concat().contains("cut off") || is_between_lines, "{length}");
        assert_eq!(contents.skipped_lines, 0, "{length}");
    }
    let contents = read(text.trim_end().strip_suffix('0').unwrap()).unwrap();
    assert_eq!(states(&contents)[0]["alt"], 3000.0);
    assert!(contents.is_cut_off);
    assert_eq!(contents.notes, ["this file is cut off in line 20, at 4.5 s"]);

    let zip = zipped(&text, CompressionMethod::Deflated);
    let cut: Vec<Contents> =
        (0..zip.len() - 2).filter_map(|length| read(&zip[..length]).ok()).collect();
    assert!(cut.iter().all(|contents| contents.is_cut_off && contents.skipped_lines == 0));
    let mut counts: Vec<usize> = cut.iter().map(|contents| contents.last_states().len()).collect();
    counts.dedup();
    assert_eq!(counts, [0, 1, 2, 3, 4]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    assert!(refusal("").contains("does not start with FileType"));
    assert!(refusal(HEADER.replace("2.2", "3.0")).contains("version \"3.0\""));
    assert!(refusal(b"7z\xbc\xaf\x27\x1c").contains("7z"));

    let zip = zipped(&format!("{HEADER}{FLIGHT}"), CompressionMethod::Deflated);
    let directory = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    let with = |at: usize, number: u32| {
        let mut zip = zip.clone();
        zip[directory + at..][..4].copy_from_slice(&number.to_le_bytes());
        zip
    };
    assert!(refusal(with(24, (1 << 30) + 1)).contains("limit of 1 GiB"));
    assert!(refusal(with(16, 0)).contains("damaged: its checksum is wrong"));
    assert!(refusal(with(24, 9)).contains("damaged: it is longer than it claims"));
}
