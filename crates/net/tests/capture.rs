//! Captures: real ones, Wireshark's conversions of them, and ones built here byte by byte.

mod support;

use std::fs;
use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::{Compression, write::GzEncoder};
use tempfile::NamedTempFile;
use theatrum_net::capture::Capture;

use support::{data, needed};

fn data_and_wireshark() -> Option<PathBuf> {
    needed(Command::new("editcap").arg("-h").output().is_ok(), "Wireshark").and_then(|()| data())
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[derive(Debug, Default, PartialEq)]
struct Read {
    times: Vec<f64>,
    ends: Vec<(Option<SocketAddr>, Option<SocketAddr>)>,
    payloads: Vec<Vec<u8>>,
    notes: Vec<String>,
}

fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn try_read(bytes: &[u8]) -> Option<Read> {
    let file = file(bytes);
    let mut capture = Capture::open(file.path()).ok()?;
    let mut read = Read::default();
    while let Some(datagram) = capture.next_datagram() {
        read.times.push(datagram.time);
        read.ends.push((datagram.from, datagram.to));
        read.payloads.push(datagram.bytes.to_vec());
    }
    assert!(capture.next_datagram().is_none());
    assert!(read.times.is_sorted() && read.times.iter().all(|time| time.is_finite()));
    assert!(read.times.first().is_none_or(|&time| time == 0.0));
    Some(Read { notes: capture.notes(), ..read })
}

fn read(bytes: &[u8]) -> Read {
    try_read(bytes).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn payload(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

fn be(number: usize) -> [u8; 2] {
    (number as u16).to_be_bytes()
}

/// From port 4000 to 3000. Every checksum here is wrong.
fn udp(payload: &[u8]) -> Vec<u8> {
    [&be(4000)[..], &be(3000), &be(payload.len() + 8), &[1, 2], payload].concat()
}

fn ipv4(id: usize, offset: usize, more: bool, body: &[u8]) -> Vec<u8> {
    let place = be((offset / 8) | (usize::from(more) << 13));
    let rest = [64, 17, 1, 2, 192, 0, 2, 1, 192, 0, 2, 255];
    [&[0x45, 0][..], &be(body.len() + 20), &be(id), &place, &rest, body].concat()
}

/// With a hop-by-hop header and a fragment header.
fn ipv6(id: usize, offset: usize, more: bool, body: &[u8]) -> Vec<u8> {
    let head = [&[0x60, 0, 0, 0][..], &be(body.len() + 16), &[0, 64], &[1; 16], &[2; 16]].concat();
    let place = be(offset | usize::from(more));
    [&head[..], &[44, 0, 1, 4, 0, 0, 0, 0], &[17, 0], &place, &[0, 0], &be(id), body].concat()
}

fn packet(payload: &[u8]) -> Vec<u8> {
    ipv4(0, 0, false, &udp(payload))
}

type Ip = fn(usize, usize, bool, &[u8]) -> Vec<u8>;

fn fragments(ip: Ip, id: usize, payload: &[u8]) -> Vec<Vec<u8>> {
    let whole = udp(payload);
    let piece = |(n, body)| ip(id, n * 1480, (n + 1) * 1480 < whole.len(), body);
    whole.chunks(1480).enumerate().map(piece).collect()
}

/// Writes files in one byte order.
#[derive(Clone, Copy)]
struct Order {
    is_big: bool,
}

const LITTLE: Order = Order { is_big: false };
const BIG: Order = Order { is_big: true };
const RAW_IP: u32 = 101;

impl Order {
    fn words(self, words: &[u32]) -> Vec<u8> {
        let bytes = |word: &u32| if self.is_big { word.to_be_bytes() } else { word.to_le_bytes() };
        words.iter().flat_map(bytes).collect()
    }

    /// Two 16-bit fields as a word.
    fn pair(self, first: u32, second: u32) -> u32 {
        if self.is_big { first << 16 | second } else { second << 16 | first }
    }

    /// The packets are 500 units of time apart.
    fn pcap(self, magic: u32, link: u32, snap: usize, packets: &[Vec<u8>]) -> Vec<u8> {
        let mut bytes = self.words(&[magic, self.pair(2, 4), 0, 0, snap as u32, link]);
        for (packet, n) in packets.iter().zip(0..) {
            let kept = &packet[..packet.len().min(snap)];
            bytes.extend(self.words(&[1 << 31, n * 500, kept.len() as u32, packet.len() as u32]));
            bytes.extend(kept);
        }
        bytes
    }

    fn block(self, kind: u32, fields: &[u32], data: &[u8]) -> Vec<u8> {
        let mut body = [&self.words(fields), data].concat();
        body.resize(body.len().next_multiple_of(4), 0);
        let length = body.len() as u32 + 12;
        [self.words(&[kind, length]), body, self.words(&[length])].concat()
    }

    fn section(self) -> Vec<u8> {
        self.block(0x0a0d_0d0a, &[0x1a2b_3c4d, self.pair(1, 0), !0, !0], &[])
    }

    fn interface(self, link: u32, resolution: u8, offset: u32) -> Vec<u8> {
        let offset = if self.is_big { [0, offset] } else { [offset, 0] };
        let options =
            [vec![resolution, 0, 0, 0], self.words(&[self.pair(14, 8), offset[0], offset[1], 0])];
        self.block(1, &[self.pair(link, 0), 0, self.pair(9, 1)], &options.concat())
    }

    fn enhanced(self, interface: u32, ticks: u64, packet: &[u8]) -> Vec<u8> {
        let length = packet.len() as u32;
        self.block(6, &[interface, (ticks >> 32) as u32, ticks as u32, length, length], packet)
    }
}

fn pcap(link: u32, packets: &[Vec<u8>]) -> Vec<u8> {
    LITTLE.pcap(0xa1b2_c3d4, link, 65535, packets)
}

fn mixed_pcapng() -> Vec<u8> {
    let looped = [&[2, 0, 0, 0][..], &packet(b"b")].concat();
    [
        LITTLE.section(),
        LITTLE.interface(RAW_IP, 9, 0),
        LITTLE.interface(0, 0x80 | 10, 0),
        LITTLE.enhanced(0, 100_000_000_000, &packet(b"a")),
        LITTLE.block(0xbad, &[1, 2, 3], &[]),
        LITTLE.enhanced(1, 101 * 1024 + 512, &looped),
        LITTLE.block(3, &[29], &packet(b"c")),
        BIG.section(),
        BIG.interface(RAW_IP, 3, 100),
        BIG.enhanced(1, 0, &looped),
        BIG.enhanced(0, 2250, &packet(b"d")),
        BIG.block(2, &[BIG.pair(0, 9), 0, 3000, 29, 29], &packet(b"e")),
    ]
    .concat()
}

fn pdu(application: u8, seconds: f64, length: usize) -> Vec<u8> {
    let stamp = ((seconds / 3600.0 * f64::from(1u32 << 31)) as u32) << 1;
    let sender = [0, 0, 0, 1, 0, application];
    let mut bytes = [&[7, 1, 1, 1][..], &stamp.to_be_bytes(), &be(length), &sender].concat();
    bytes.resize(length.max(16), 9);
    bytes
}

#[test]
fn real_captures_read_as_tshark_reads_them() {
    let Some(data) = data_and_wireshark() else { return };
    for path in files(&data.join("dis/captures")) {
        let fields = ["frame.time_relative", "ip.src", "udp.srcport", "ip.dst", "udp.dstport"];
        let mut tshark = Command::new("tshark");
        tshark.args(["-n", "-Y", "udp && !icmp", "-T", "fields", "-r"]).arg(&path);
        tshark.args(fields.iter().chain(&["udp.payload"]).flat_map(|field| ["-e", field]));
        let text = String::from_utf8(run(&mut tshark)).unwrap();
        let rows: Vec<Vec<_>> = text.lines().map(|line| line.split('\t').collect()).collect();
        let ours = read(&fs::read(&path).unwrap());
        assert_eq!(ours.payloads.len(), rows.len(), "{path:?}");
        let mut latest = 0f64;
        for (n, row) in rows.iter().enumerate() {
            let time = row[0].parse::<f64>().unwrap() - rows[0][0].parse::<f64>().unwrap();
            latest = latest.max(time);
            assert!((ours.times[n] - latest).abs() < 1e-7, "{path:?} {n}");
            let end = |at: usize| format!("{}:{}", row[at], row[at + 1]).parse().ok();
            assert_eq!(ours.ends[n], (end(1), end(3)));
            let byte = |at| u8::from_str_radix(&row[5][at..at + 2], 16).unwrap();
            let bytes: Vec<_> = (0..row[5].len()).step_by(2).map(byte).collect();
            assert!(ours.payloads[n] == bytes, "{path:?} {n}");
        }
    }
}

#[test]
fn conversions_read_the_same() {
    let Some(data) = data_and_wireshark() else { return };
    let path = data.join("dis/captures/vrf_v7_patrol.pcap");
    let original = read(&fs::read(&path).unwrap());
    for (options, format) in [
        ("-F pcapng", "pcapng"),
        ("-F nsecpcap", "pcap"),
        ("-F modpcap", "pcap"),
        ("-F pcapng -C 14 -L -T rawip -a 1:remark", "pcapng"),
    ] {
        let bytes = run(Command::new("editcap").args(options.split(' ')).arg(&path).arg("-"));
        for bytes in [gzip(&bytes), bytes] {
            assert!(read(&bytes) == original, "{options}");
            assert_eq!(Capture::open(file(&bytes).path()).unwrap().format(), format);
        }
    }
    // The second copy starts before the first ends, and still keeps its pace.
    let twice = read(&run(Command::new("mergecap").args(["-a", "-w", "-"]).args([&path, &path])));
    assert!(twice.payloads == [&original.payloads[..], &original.payloads].concat());
    assert!((twice.times.last().unwrap() - 2.0 * original.times.last().unwrap()).abs() < 1e-6);
}

#[test]
fn only_captures_are_recognised() {
    for height in (0..3000u16).step_by(3) {
        assert!(try_read(&height.to_be_bytes().repeat(3000)).is_none(), "terrain at {height} m");
    }
    assert!(try_read(b"").is_none() && try_read(&gzip(b"format = 1\nname = 'A'\n")).is_none());
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("../data/sim");
    assert!(!Capture::recognises(&sources) && !Capture::recognises(&sources.join("missing")));
    assert!(!files(&sources).iter().any(|path| Capture::recognises(path)));
    let Some(data) = data() else { return };
    for path in files(&data) {
        let is_capture =
            ["dis/captures", "dis/pdus"].iter().any(|it| path.starts_with(data.join(it)));
        assert_eq!(Capture::recognises(&path), is_capture, "{path:?}");
    }
}

#[test]
fn pcap_has_two_byte_orders_and_two_resolutions() {
    for order in [LITTLE, BIG] {
        for (magic, step) in [(0xa1b2_c3d4, 5e-4), (0xa1b2_3c4d, 5e-7)] {
            let read = read(&order.pcap(magic, RAW_IP, 999, &[packet(b"a"), packet(b"")]));
            assert_eq!((read.times, read.payloads), (vec![0.0, step], vec![b"a".to_vec(), vec![]]));
            assert_eq!(
                read.ends[0],
                ("192.0.2.1:4000".parse().ok(), "192.0.2.255:3000".parse().ok())
            );
        }
    }
}

#[test]
fn pcapng_has_sections_interfaces_and_three_kinds_of_packet() {
    let read = read(&mixed_pcapng());
    assert_eq!(read.payloads.concat(), b"abcde");
    assert_eq!(read.times, [0.0, 1.5, 1.5, 2.25, 3.0]);
    assert_eq!(read.notes, ["1 packet was damaged and left out."]);
}

#[test]
fn every_link_type_carries_both_versions_of_ip() {
    for (ip, ether_type, own_link) in [(ipv4 as Ip, [8, 0], 228), (ipv6, [0x86, 0xdd], 229)] {
        let ethernet = |tags: &[u8]| [&[7; 12][..], tags, &ether_type].concat();
        for (link, head) in [
            (1, ethernet(&[])),
            (0x2400_0001, ethernet(&[0x81, 0, 0, 5])),
            (1, ethernet(&[0x88, 0xa8, 0, 5, 0x81, 0, 0, 6])),
            (113, [&[0; 14][..], &ether_type].concat()),
            (276, [&ether_type[..], &[0; 18]].concat()),
            (258, [LITTLE.words(&[16, 1, 1, 0]), ethernet(&[])].concat()),
            (0, vec![2, 0, 0, 0]),
            (108, vec![0, 0, 0, 24]),
            (RAW_IP, vec![]),
            (own_link, vec![]),
        ] {
            let frame = [head, ip(1, 0, false, &udp(b"abc")), vec![0xee; 9]].concat();
            let read = read(&pcap(link, &[frame]));
            assert_eq!((read.payloads, read.notes), (vec![b"abc".to_vec()], vec![]), "{link}");
        }
    }
}

#[test]
fn fragments_come_together_in_any_order() {
    for ip in [ipv4 as Ip, ipv6] {
        let (a, b) = (fragments(ip, 1, &payload(6000)), fragments(ip, 2, &payload(3000)));
        let mixed = [&a[4], &b[0], &a[1], &a[1], &b[2], &a[0], &a[3], &b[1], &a[2], &b[0]];
        let whole = read(&pcap(RAW_IP, &mixed.map(Vec::clone)));
        assert!(whole.payloads == [payload(3000), payload(6000)]);
        assert_eq!(whole.notes, ["1 datagram was left out for want of some fragments."]);

        let longest = payload(65_507);
        assert!(read(&pcap(RAW_IP, &fragments(ip, 3, &longest))).payloads == [longest]);

        // An id that is used again does not take up what is left of its last datagram.
        let again = [&a[..2], &fragments(ip, 1, &[5; 3000])].concat();
        assert!(read(&pcap(RAW_IP, &again)).payloads == [[5; 3000]]);
    }
}

#[test]
fn fragments_that_never_complete_make_way() {
    let mut packets: Vec<_> = (0..1000).map(|id| ipv4(id, 0, true, &[0; 8])).collect();
    packets.extend([ipv4(0, 8, false, &[0; 8]), ipv4(999, 8, false, &[3; 8])]);
    let read = read(&pcap(RAW_IP, &packets));
    assert_eq!(read.payloads, [[3; 8]]);
    assert_eq!(read.notes, ["1000 datagrams were left out for want of some fragments."]);
}

#[test]
fn a_snap_length_leaves_the_bytes_that_there_are() {
    let packets = [vec![packet(&payload(200))], fragments(ipv4, 1, &payload(2000))].concat();
    let read = read(&LITTLE.pcap(0xa1b2_c3d4, RAW_IP, 128, &packets));
    assert_eq!(read.payloads, [payload(100), payload(100)]);
    assert_eq!(read.notes, ["3 packets were cut short by the capture's snap length."]);
}

#[test]
fn other_traffic_is_counted() {
    let mut tcp = packet(b"a");
    tcp[9] = 6;
    assert_eq!(read(&pcap(RAW_IP, &[tcp.clone(), tcp])).notes, ["2 packets were not UDP."]);
    let notes = read(&pcap(147, &[packet(b"a")])).notes;
    assert_eq!(notes, ["1 packet was of the unknown link type 147 and left out."]);
}

#[test]
fn a_file_cut_short_gives_what_came_before() {
    let whole = pcap(RAW_IP, &[packet(b"a"), packet(b"b")]);
    let zeroed = [&whole[..69], &[0; 64]].concat();
    for bytes in (70..whole.len()).map(|length| &whole[..length]).chain([&zeroed[..]]) {
        let read = read(bytes);
        assert_eq!(read.payloads, [b"a"]);
        assert_eq!(read.notes, ["The file is cut short or damaged at byte 69."]);
    }
    let many: Vec<_> = (0..500).map(|length| packet(&payload(length))).collect();
    let packed = gzip(&pcap(RAW_IP, &many));
    for length in [packed.len() / 2, packed.len() - 3] {
        let read = read(&packed[..length]);
        assert!(
            read.payloads.len() > 100 && read.notes[0].contains("unpacked"),
            "{:?}",
            read.notes
        );
    }
}

#[test]
fn real_pdus_come_whole() {
    let Some(data) = data() else { return };
    for path in files(&data.join("dis/pdus")) {
        let bytes = fs::read(&path).unwrap();
        let read = read(&bytes);
        assert_eq!((read.payloads, read.notes), (vec![bytes], vec![]), "{path:?}");
        assert_eq!(read.ends, [(None, None)]);
    }
}

#[test]
fn raw_pdus_are_framed_by_their_lengths() {
    let (a, b) = (pdu(1, 0.0, 36), pdu(1, 0.0, 144));
    let padded = read(&[&a[..], &[0; 4], &b, &a, &b].concat());
    assert_eq!(padded.payloads, [&a[..], &b, &a, &b]);
    let unstated = [pdu(1, 0.0, 0), b.clone()].concat();
    let read_on = read(&[&a[..], &unstated].concat());
    assert_eq!((read_on.payloads, read_on.notes), (vec![a.clone(), unstated], vec![]));
    for rest in [&b[..5], &b[..100], &[9; 100_000]] {
        let read = read(&[&a[..], rest].concat());
        assert!(read.payloads == [&a[..], &rest[..rest.len().min(65_535)]]);
        assert_eq!(read.notes, ["The file is cut short or damaged at byte 36."]);
    }
}

#[test]
fn raw_pdus_keep_time_by_each_senders_clock() {
    let steps = [
        (1, 3598.0, 0.0),
        (2, 500.0, 0.0),
        (1, 3599.0, 1.0),
        (2, 501.0, 1.0),
        (1, 2.0, 4.0),
        (1, 1.5, 4.0),
        (1, 3.0, 5.0),
        (1, 900.0, 5.0),
        (1, 0.0, 5.0),
        (1, 901.0, 6.0),
        (1, 100.0, 6.0),
        (1, 102.0, 8.0),
    ];
    let times = read(&steps.map(|(sender, stamp, _)| pdu(sender, stamp, 16)).concat()).times;
    assert_eq!(times.len(), steps.len());
    assert!(times.iter().zip(steps).all(|(time, step)| (time - step.2).abs() < 1e-4), "{times:?}");
}

#[test]
fn mutated_files_never_panic() {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut below = |limit: usize| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 16) as usize % limit
    };
    let pieces =
        [ipv4 as Ip, ipv6].map(|ip| [ip(1, 0, true, &udp(&[1; 8])), ip(1, 16, false, &[2; 8])]);
    let raw = [pdu(1, 1.0, 20), pdu(2, 2.0, 16), pdu(1, 3.0, 24)].concat();
    for seed in [pcap(RAW_IP, &pieces.concat()), gzip(&mixed_pcapng()), mixed_pcapng(), raw] {
        for _ in 0..2000 {
            let mut bytes = seed.clone();
            for _ in 0..=below(5) {
                let at = below(bytes.len());
                bytes[at] = [0, 0xff, below(64) as u8, below(256) as u8][below(4)];
            }
            bytes.truncate(below(4 * bytes.len()));
            try_read(&bytes);
        }
    }
}

#[test]
fn a_capture_can_move_between_threads() {
    fn is_send<T: Send>() {}
    is_send::<Capture>();
}
