//! Reads the API server's refusals of a Job or its pods.

use berth_planner::lifecycle::{Refusal, pool_unavailable};
use berth_planner::{Cause, Reason};

use crate::client::Error;

const POD_SECURITY: &str = "violates PodSecurity";

pub(crate) fn quota_refusal(words: &str) -> Option<Refusal> {
    let quota = words.get(words.find("exceeded quota")?..)?;
    Some(Refusal::Blocked(Cause::new(
        Reason::ResourceQuota,
        format!("A ResourceQuota has no room for the task: {quota}."),
    )))
}

/// None for an error that may pass by itself.
pub(crate) fn refusal(error: &Error) -> Option<Refusal> {
    let Error::Refused { code: code @ (400 | 403 | 404 | 413 | 422), message } = error else { return None };
    // Users choose volumes by name alone, so a malformed one is the pool's.
    let pools_faults = [
        "cannot create resource",
        "being terminated",
        "is invalid: spec.template.spec.volumes[",
        "[spec.template.spec.volumes[",
        // Volcano's webhook, for a queue that is closed, missing or no leaf.
        "can only submit job to",
        "unable to find job queue",
    ];
    let is_the_pools_fault = *code == 404 || pools_faults.iter().any(|it| message.contains(it));
    match quota_refusal(message) {
        None if message.contains("status unknown for quota") => None,
        None if is_the_pools_fault => Some(Refusal::Blocked(pool_unavailable(message))),
        refusal => refusal.or(Some(Refusal::Job(message.clone()))),
    }
}

/// For the words of a Job's event.
pub(crate) fn pod_refusal(words: &str) -> Refusal {
    let words = words.trim_start_matches("(combined from similar events): ").trim_start_matches("Error creating: ");
    // Pod Security judges only what the pool has put into a pod.
    if let Some(start) = words.find(POD_SECURITY) {
        return Refusal::Blocked(pool_unavailable(&format!("its pod {}", &words[start..])));
    }
    quota_refusal(words).unwrap_or_else(|| Refusal::Pods(words.to_owned()))
}

/// The words that name the policy behind a refusal, which its other refusals have too. Empty if there are none.
pub(crate) fn policy_behind(words: &str) -> &str {
    if words.contains(POD_SECURITY) {
        return POD_SECURITY;
    }
    let named = |(opening, quote): (&str, char)| {
        let start = words.find(opening)?;
        let length = opening.len() + words[start + opening.len()..].find(quote)? + 1;
        Some(&words[start..start + length])
    };
    [("admission webhook \"", '"'), ("ValidatingAdmissionPolicy '", '\'')]
        .into_iter()
        .find_map(named)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_refusal_is_known_by_its_policy() {
        for (words, policy) in [
            ("admission webhook \"images.example\" denied the request: no", "admission webhook \"images.example\""),
            ("x is forbidden: ValidatingAdmissionPolicy 'cpu' with binding 'b'", "ValidatingAdmissionPolicy 'cpu'"),
            ("x is forbidden: no PriorityClass with name absent was found", ""),
        ] {
            assert_eq!(super::policy_behind(words), policy);
        }
    }
}
