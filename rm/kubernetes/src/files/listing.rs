//! Reads the entries that `list` in `common.sh` prints.

use berth_model::api::{FileEntry, FileKind};

use super::FileError;
use super::facts::parse_time;

/// None until the listing is whole. Each entry comes with the position of its folder among those that were searched.
pub fn parse(bytes: &[u8]) -> Option<Result<Vec<(usize, FileEntry)>, FileError>> {
    if !bytes.ends_with(b"end//\n") && !bytes.ends_with(b"denied//\n") {
        return None;
    }
    let text = String::from_utf8_lossy(bytes);
    let (mut rest, mut entries) = (&*text, Vec::new());
    let mut position = 0;
    loop {
        let record;
        (record, rest) = rest.split_once("//\n")?;
        match (record, entry(record)) {
            ("end", _) => break,
            ("denied", _) => return Some(Err(FileError::Denied)),
            (_, Some(link)) if link.kind == FileKind::Link => {
                let target;
                (target, rest) = rest.split_once('\0')?;
                entries.push((position, FileEntry { target: Some(target.to_owned()), ..link }));
            }
            (_, Some(other)) => entries.push((position, other)),
            (_, None) => {
                position = record.strip_prefix("folder ").and_then(|number| number.parse().ok()).unwrap_or(position)
            }
        }
    }
    entries.sort_by(|a, b| (a.0, &a.1.path).cmp(&(b.0, &b.1.path)));
    Some(Ok(entries))
}

fn entry(record: &str) -> Option<FileEntry> {
    let (facts, path) = record.split_once('|')?;
    let mut fields = facts.splitn(3, ' ');
    let mode = u32::from_str_radix(fields.next()?, 16).ok()?;
    let kind = match mode & 0o170_000 {
        0o100_000 => FileKind::File,
        0o040_000 => FileKind::Folder,
        0o120_000 => FileKind::Link,
        _ => FileKind::Other,
    };
    Some(FileEntry {
        size: fields.next()?.parse().ok().filter(|_| kind == FileKind::File).unwrap_or(0),
        modified_at: parse_time(fields.next()?),
        path: path.strip_prefix("./")?.to_owned(),
        executable: kind == FileKind::File && mode & 0o100 != 0,
        kind,
        target: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_or_target_can_end_a_listing_or_forge_an_entry() {
        let whole = b"81ed 3 9|./the\nend//\n41ed 4096 9 1970-01-01 00:00:09.250000000 +0000|./a b//\na1ff 1 9|./link//\nx//\n81a4 1 1|./forged//\nend//\n\0end//\n";
        assert!((0..whole.len()).all(|length| parse(&whole[..length]).is_none()));
        let entries = parse(whole).unwrap().unwrap();
        let seen: Vec<_> = entries.iter().map(|(_, it)| (it.path.as_str(), it.kind, it.size, it.executable)).collect();
        assert_eq!(
            seen,
            [
                ("a b", FileKind::Folder, 0, false),
                ("link", FileKind::Link, 0, false),
                ("the\nend", FileKind::File, 3, true)
            ]
        );
        assert_eq!(entries[0].1.modified_at.as_millisecond(), 9250);
        assert!(matches!(parse(b"denied//\n"), Some(Err(FileError::Denied))));
    }
}
