//! Checks the folders that a task wants kept.

use std::path::Path;

use crate::Invalid;

const MAX_OUTPUTS: usize = 16;
const MAX_PATH_BYTES: usize = 255;

/// Each in its plainest spelling, so that `./out/` is `out`.
pub(super) fn resolve(written: &[String]) -> Result<Vec<String>, Invalid> {
    Invalid::unless(written.len() <= MAX_OUTPUTS, "outputs", || format!("use at most {MAX_OUTPUTS} folders"))?;
    let mut folders: Vec<String> = Vec::new();
    for (index, path) in written.iter().enumerate() {
        let check = |holds: bool, fix: &str| Invalid::unless(holds, &format!("outputs[{index}]"), || fix.to_owned());
        let parts: Vec<&str> = path.trim().split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let is_inside = !path.trim().starts_with(['/', '~', '$']) && !parts.is_empty() && !parts.contains(&"..");
        check(is_inside, "must be a folder inside the working folder, such as `outputs`")?;
        check(
            !path.contains(['*', '?', '\\']),
            "must be one folder's path, with `/` between its parts and no pattern",
        )?;
        check(
            path.len() <= MAX_PATH_BYTES && !path.contains(char::is_control),
            "must be one line of at most 255 bytes",
        )?;
        let folder = parts.join("/");
        let overlaps = |other: &String| Path::new(other).starts_with(&folder) || Path::new(&folder).starts_with(other);
        check(!folders.iter().any(overlaps), "overlaps an earlier folder of the list; keep only the outer one")?;
        folders.push(folder);
    }
    Ok(folders)
}

#[cfg(test)]
mod tests {
    #[test]
    fn folders_are_spelt_plainly_or_refused() {
        let resolve = |paths: &[&str]| super::resolve(&paths.iter().map(|it| it.to_string()).collect::<Vec<_>>());
        assert_eq!(resolve(&["./out/", "runs//a b", "output"]).unwrap(), ["out", "runs/a b", "output"]);
        for wrong in [&["."][..], &["/tmp"], &["a/../.."], &["*.pt"], &["a\\b"], &["a\nb"], &["a", "a/b"], &["$OUT"]] {
            assert!(resolve(wrong).is_err(), "{wrong:?}");
        }
    }
}
