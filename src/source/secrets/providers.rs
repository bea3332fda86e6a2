//! Tokens that their providers give a prefix, so that they can be known wherever they stand.

use std::ops::Range;

use super::{Secret, randomness, run};

/// A prefix, then a body of letters, digits and some punctuation.
pub(super) struct Shape {
    pub kind: &'static str,
    pub prefixes: &'static [&'static str],
    punctuation: &'static str,
    shortest: usize,
    check: fn(&[u8]) -> bool,
}

const fn shape(
    kind: &'static str,
    prefixes: &'static [&'static str],
    punctuation: &'static str,
    shortest: usize,
) -> Shape {
    Shape { kind, prefixes, punctuation, shortest, check: is_not_a_name }
}

pub(super) const SHAPES: &[Shape] = &[
    shape("age-key", &["AGE-SECRET-KEY-1"], "", 50),
    shape("anthropic-key", &["sk-ant-"], "_-", 24),
    shape("atlassian-token", &["ATATT3"], "_-=", 60),
    Shape { check: is_aws_id, ..shape("aws-access-key", &["AKIA", "ASIA"], "", 16) },
    Shape { check: is_hex, ..shape("databricks-token", &["dapi"], "", 32) },
    shape("digitalocean-token", &["dop_v1_", "doo_v1_", "dor_v1_"], "", 40),
    shape("discord-webhook", &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], "/_-", 60),
    shape("docker-token", &["dckr_pat_"], "_-", 24),
    shape("doppler-token", &["dp.pt.", "dp.st."], "._-", 40),
    shape("github-token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], "", 30),
    shape("github-token", &["github_pat_"], "_", 40),
    shape("gitlab-token", &["glpat-", "glptt-", "glrt-", "gldt-"], "._-", 20),
    shape("google-api-key", &["AIza"], "_-", 33),
    shape("google-oauth-secret", &["GOCSPX-"], "_-", 24),
    shape("google-oauth-token", &["ya29."], "._-", 30),
    shape("grafana-token", &["glsa_", "glc_"], "_+/=", 32),
    shape("groq-key", &["gsk_"], "", 48),
    shape("huggingface-token", &["hf_"], "", 30),
    Shape { check: is_jwt, ..shape("jwt", &["eyJ"], "._-", 30) },
    shape("linear-key", &["lin_api_"], "", 32),
    shape("new-relic-key", &["NRAK-"], "", 27),
    shape("notion-token", &["ntn_"], "", 40),
    shape("npm-token", &["npm_"], "", 32),
    shape("openai-key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], "_-", 20),
    shape("openai-key", &["sk-"], "", 32),
    shape("openrouter-key", &["sk-or-v1-"], "", 40),
    shape("perplexity-key", &["pplx-"], "", 40),
    shape("planetscale-token", &["pscale_tkn_", "pscale_pw_"], "_-", 32),
    shape("postman-key", &["PMAK-"], "-", 50),
    shape("pulumi-token", &["pul-"], "", 40),
    shape("pypi-token", &["pypi-Ag"], "_-", 40),
    shape("rubygems-key", &["rubygems_"], "", 48),
    shape("sendgrid-key", &["SG."], "._-", 60),
    shape("sentry-token", &["sntrys_", "sntryu_"], "_+/=", 40),
    shape("shopify-token", &["shpat_", "shpss_", "shpca_", "shppa_"], "", 32),
    shape("slack-token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-"], "-", 20),
    shape("slack-webhook", &["hooks.slack.com/services/"], "/", 30),
    shape("square-token", &["sq0atp-", "sq0csp-"], "_-", 22),
    shape("stripe-key", &["sk_live_", "sk_test_", "rk_live_", "rk_test_"], "", 16),
    shape("stripe-webhook-secret", &["whsec_"], "+/=", 24),
    shape("supabase-key", &["sbp_"], "", 30),
    shape("supabase-key", &["sb_secret_"], "_-", 30),
    shape("tailscale-key", &["tskey-"], "-", 30),
    shape("vault-token", &["hvs.", "hvb."], "_-", 24),
    shape("xai-key", &["xai-"], "", 60),
];

impl Shape {
    /// The token that starts with the prefix at this place, if one does.
    pub fn token_at(&self, bytes: &[u8], prefix: Range<usize>) -> Option<Secret> {
        let in_body = |byte: u8| byte.is_ascii_alphanumeric() || self.punctuation.as_bytes().contains(&byte);
        let starts_word = match bytes[..prefix.start] {
            [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => true,
            [.., last] if last.is_ascii_alphanumeric() => false,
            [.., b'=' | b'/'] => true,
            [.., before, last] => !(in_body(before) && in_body(last)),
            _ => true,
        };
        if !starts_word {
            return None;
        }
        let rest =
            super::window(bytes, prefix.end, if self.punctuation.contains(['=', '/']) { 512 } else { bytes.len() });
        let body = &rest[..run(rest, in_body)];
        // A full stop at the end belongs to the sentence.
        let body = &body[..body.iter().rposition(|&byte| byte != b'.')? + 1];
        let is_called = rest.get(body.len()) == Some(&b'(');
        // A webhook's address stays readable up to its secret part.
        let start = if bytes[prefix.end - 1] == b'/' { prefix.end } else { prefix.start };
        (body.len() >= self.shortest && !is_called && (self.check)(body))
            .then_some((start..prefix.end + body.len(), self.kind))
    }
}

fn is_not_a_name(body: &[u8]) -> bool {
    body.iter().any(u8::is_ascii_digit) || !randomness::is_phrase(body)
}

fn is_aws_id(body: &[u8]) -> bool {
    body.len() == 16 && !body.iter().any(u8::is_ascii_lowercase)
}

fn is_hex(body: &[u8]) -> bool {
    body.iter().all(u8::is_ascii_hexdigit)
}

fn is_jwt(body: &[u8]) -> bool {
    body.split(|&byte| byte == b'.').filter(|part| part.len() >= 8).count() >= 3
}
