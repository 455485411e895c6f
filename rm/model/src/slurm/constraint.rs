//! The value of `--constraint`: features joined by `&` and `|`.

use berth_slurm::Refusal;

const MOST_CHARACTERS: usize = 500;

/// It is read from left to right, as in Slurm, where neither mark binds more tightly.
pub fn is_met(constraint: &str, has: impl Fn(&str) -> bool) -> Result<bool, Refusal> {
    if constraint.contains('*') {
        return Err("a count of nodes with a feature cannot be honoured, since a task runs in one pool".to_owned());
    }
    let mut rest = constraint.trim();
    let outcome = (rest.len() <= MOST_CHARACTERS).then(|| expression(&mut rest, &has)).flatten();
    outcome.filter(|_| rest.is_empty()).ok_or_else(|| "is not features joined by & or |".to_owned())
}

fn expression(rest: &mut &str, has: &impl Fn(&str) -> bool) -> Option<bool> {
    let mut is_met = term(rest, has)?;
    loop {
        if let Some(after) = rest.strip_prefix(['&', ',']) {
            *rest = after;
            is_met &= term(rest, has)?;
        } else if let Some(after) = rest.strip_prefix('|') {
            *rest = after;
            is_met |= term(rest, has)?;
        } else {
            return Some(is_met);
        }
    }
}

fn term(rest: &mut &str, has: &impl Fn(&str) -> bool) -> Option<bool> {
    if let Some(inside) = rest.strip_prefix(['(', '[']) {
        *rest = inside;
        let is_met = expression(rest, has)?;
        *rest = rest.strip_prefix([')', ']'])?;
        return Some(is_met);
    }
    let (name, after) = rest.split_at(rest.find(['&', ',', '|', ')', ']']).unwrap_or(rest.len()));
    *rest = after;
    (!name.is_empty()).then(|| has(name.trim()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn features_are_joined_from_left_to_right() {
        for (constraint, expected) in [
            ("a&b", Some(true)),
            ("a,x", Some(false)),
            ("[x|b]", Some(true)),
            ("a|b&x", Some(false)),
            ("a|(b&x)", Some(true)),
            ("a&", None),
            ("(a", None),
            ("a)", None),
            ("[a*2&b*1]", None),
        ] {
            assert_eq!(super::is_met(constraint, |name| name != "x").ok(), expected, "{constraint}");
        }
    }
}
