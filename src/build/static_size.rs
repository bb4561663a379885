//! How much memory a native program asks for before it starts.

use std::io::Read;
use std::path::Path;

use crate::files;

/// The start of a 64-bit, little-endian ELF file.
const MAGIC: &[u8] = b"\x7fELF\x02\x01";
/// Linkers put the table of segments right after the file's header.
const HEAD_BYTES: u64 = 4096;
const TABLE_OFFSET_AT: usize = 32;
const SEGMENT_COUNT_AT: usize = 56;
const SEGMENT_BYTES: usize = 56;
const MEMORY_SIZE_AT: usize = 40;
const LOADED: [u8; 4] = [1, 0, 0, 0];

/// The size of its code and global variables. `None` unless it is an ELF file.
pub fn of(program: &Path) -> Option<u64> {
    let mut head = Vec::new();
    files::open(program).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    if !head.starts_with(MAGIC) {
        return None;
    }
    let table = head.get(usize::from_le_bytes(bytes_at(&head, TABLE_OFFSET_AT)?)..)?;
    let count = u16::from_le_bytes(bytes_at(&head, SEGMENT_COUNT_AT)?);
    let mut loaded =
        table.chunks(SEGMENT_BYTES).take(count.into()).filter(|segment| segment.starts_with(&LOADED));
    loaded.try_fold(0, |sum, segment| u64::from_le_bytes(bytes_at(segment, MEMORY_SIZE_AT)?).checked_add(sum))
}

fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}
