//! The text of an ACMI file, which may be zipped, and in any encoding that an editor saves.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use theatrum_core::Fault;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub(super) const SIGNATURE: &str = "FileType=text/acmi/tacview";
const MOST_UNPACKED: u64 = 1 << 30;
const UNPACK: &str = "unpack it, and give the .txt.acmi file that is in it";

pub(super) struct Text {
    /// UTF-8, or whatever other 8-bit text the file has. A zip's fails with `UnexpectedEof` where it
    /// is cut off, and with `FileTooLarge` at the limit.
    pub bytes: Box<dyn BufRead>,
    pub is_zipped: bool,
    /// The size in a zip's directory. With that there, the zip is not cut off.
    pub claimed: Option<u64>,
    has_signature: bool,
}

/// Whether a file holds ACMI text, plain or zipped.
pub fn recognises(path: &Path) -> bool {
    // Reading a pipe would take its start from whoever reads it next.
    path.is_file() && peek(path).is_ok_and(|text| text.has_signature)
}

pub(super) fn open(path: &Path) -> Result<Text, Fault> {
    let text = peek(path)?;
    if text.claimed > Some(MOST_UNPACKED) {
        return Err(too_large());
    } else if !text.has_signature {
        let cause = format!("this does not start with {SIGNATURE}, as an ACMI file does");
        let remedy =
            "copy it again if a part is missing, or open it in Tacview and save it as ACMI 2.2";
        return Err(Fault::new(cause, remedy));
    }
    Ok(text)
}

pub(super) fn too_large() -> Fault {
    Fault::new(
        "this zip unpacks to more than the limit of 1 GiB",
        format!("if you trust it, {UNPACK}"),
    )
}

/// There is no telling where the damage starts, and all that follows it unpacks to nonsense.
pub(super) fn damaged(error: io::Error) -> Fault {
    let remedy = "copy it again, or unpack what a zip tool can save of it";
    Fault::new(format!("this zip is damaged: {error}"), remedy)
}

pub(super) fn unreadable(error: io::Error) -> Fault {
    Fault::new(
        format!("cannot read it: {error}"),
        "check the path and your right to read it, or copy it again",
    )
}

fn peek(path: &Path) -> Result<Text, Fault> {
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let start = file.fill_buf().map_err(unreadable)?;
    if start.starts_with(b"7z\xbc\xaf") {
        return Err(Fault::new("this is a 7z archive, and only zips are read", UNPACK));
    }
    let (is_zipped, mut claimed) = (start.starts_with(b"PK\x03\x04"), None);
    let mut stored: Box<dyn BufRead> = if is_zipped {
        let unpacked = Unpacked::open(file)?;
        claimed = unpacked.listed.map(|(size, _)| size);
        Box::new(BufReader::new(unpacked))
    } else {
        Box::new(file)
    };
    let start = stored.fill_buf().map_err(if is_zipped { damaged } else { unreadable })?;
    let unmarked = match start {
        [0, 1..=127, ..] => Some(UTF_16BE),
        [1..=127, 0, ..] => Some(UTF_16LE),
        _ => None,
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    let mut text = decoder.encoding(unmarked).utf8_passthru(true).strip_bom(true).build(stored);
    // An error here is met again by whoever reads on.
    let mut head = Vec::new();
    drop(text.by_ref().take(256).read_to_end(&mut head));
    let first = head.trim_ascii_start().get(..SIGNATURE.len());
    let has_signature = first.is_some_and(|first| first.eq_ignore_ascii_case(SIGNATURE.as_bytes()));
    let bytes = Box::new(BufReader::with_capacity(1 << 16, io::Cursor::new(head).chain(text)));
    Ok(Text { bytes, is_zipped, has_signature, claimed })
}

/// The one entry of a zip that is read.
struct Unpacked {
    bytes: CrcReader<Box<dyn Read>>,
    count: u64,
    /// Its size and checksum in the zip's directory, which a zip that is cut off has lost.
    listed: Option<(u64, u32)>,
}

impl Unpacked {
    fn open(mut file: BufReader<File>) -> Result<Self, Fault> {
        let entry = listed_entry(&mut file);
        let (header, packed) = entry.map_or((0, u64::MAX), |(header, packed, _)| (header, packed));
        let mut bytes = [0; 30];
        file.seek(SeekFrom::Start(header))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(unreadable)?;
        let field = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let (flags, method, name, extra) = (field(6), field(8), field(26), field(28));
        file.seek_relative(i64::from(name) + i64::from(extra)).map_err(unreadable)?;
        let bytes: Box<dyn Read> = match method {
            _ if flags & 1 != 0 => return Err(Fault::new("this zip has a password", UNPACK)),
            0 => Box::new(file.take(packed)),
            8 => Box::new(DeflateDecoder::new(file.take(packed))),
            _ => {
                return Err(Fault::new(
                    "this zip is compressed by a method other than Deflate",
                    UNPACK,
                ));
            }
        };
        Ok(Self { bytes: CrcReader::new(bytes), count: 0, listed: entry.map(|entry| entry.2) })
    }
}

/// The first entry that is named as ACMI, or else the first: its header's place, its packed size, and
/// its size and checksum.
fn listed_entry(file: &mut BufReader<File>) -> Option<(u64, u64, (u64, u32))> {
    let mut archive = ZipArchive::new(file).ok()?;
    let is_acmi = |name: &[u8]| {
        name.to_ascii_lowercase().ends_with(b".acmi") && !name.starts_with(b"__MACOSX")
    };
    let index = archive.file_names_raw().position(is_acmi).unwrap_or(0);
    let entry = archive.by_index_raw(index).ok()?;
    Some((entry.header_start(), entry.compressed_size(), (entry.size(), entry.crc32())))
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.count += count as u64;
        let damaged = |why| Err(io::Error::new(ErrorKind::InvalidData, why));
        match self.listed {
            _ if self.count > MOST_UNPACKED => Err(ErrorKind::FileTooLarge.into()),
            Some((size, _)) if self.count - count as u64 > size => {
                damaged("it is longer than it claims")
            }
            _ if count > 0 || buffer.is_empty() => Ok(count),
            Some((_, sum)) if sum != self.bytes.crc().sum() => damaged("its checksum is wrong"),
            Some(_) => Ok(0),
            None => Err(ErrorKind::UnexpectedEof.into()),
        }
    }
}

/// Writes a zip with one entry, which `write` fills.
pub(crate) fn write_zipped(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut failure = None;
    let outcome = {
        let zip = ZipWriter::new_stream(FailsOnce { out, failure: &mut failure });
        fill(zip.set_auto_large_file(), write)
    };
    failure.map_or(outcome, Err)
}

fn fill(
    mut zip: ZipWriter<impl Write + Seek>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    zip.start_file("recording.txt.acmi", options)?;
    let mut entry = BufWriter::with_capacity(1 << 16, zip);
    write(&mut entry)?;
    entry.into_inner()?.finish()?;
    Ok(())
}

/// A zip that is dropped tries to end itself, and prints any error. So after the first, which is
/// kept, nothing is written and nothing fails.
struct FailsOnce<'a> {
    out: &'a mut dyn Write,
    failure: &'a mut Option<io::Error>,
}

impl Write for FailsOnce<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.failure.is_none()
            && let Err(error) = self.out.write_all(bytes)
        {
            return Err(self.failure.insert(error).kind().into());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
