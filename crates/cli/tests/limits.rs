//! Input over a limit is refused early, and with status 1.

mod run;

use std::io::Write;

use run::{command, run};
use serde_json::json;

const INT64: &str = "reports/cap-int64-blame.spv";

#[test]
fn a_file_over_its_limit_is_refused_unread() {
    // Reading all of it would pass the limit of a module, too.
    let sparse = tempfile::NamedTempFile::with_suffix(".spv").unwrap();
    sparse.as_file().set_len(1 << 30).unwrap();
    for (arguments, limit) in [
        (&["fold", "--file"][..], "limit of 1 MiB"),
        (&["intrinsics"], "is larger than the limit of"),
        (&["needs", INT64, "--profile"], "limit of 4 MiB"),
        (&["export", "--format", "c", "--grammar"], "limit of 16 MiB"),
        (&["reflect"], "limit of 512 MiB"),
        (&["needs"], "limit of 512 MiB"),
    ] {
        let mut arguments = [arguments, &[sparse.path().to_str().unwrap()]].concat();
        let done = run(&arguments, "");
        assert!(
            done.status == 1 && done.err.contains(limit),
            "{arguments:?}: {}",
            done.err
        );
        if arguments[0] != "export" {
            arguments.push("--json");
            assert_eq!(
                run(&arguments, "").json()[0]["diagnostics"][0]["severity"],
                "error"
            );
        }
    }
}

#[test]
fn a_pipe_is_left_as_soon_as_it_passes_the_limit() {
    for arguments in [
        &["fold", "--file", "-"][..],
        &["fold"],
        &["query", "-"],
        &["intrinsics", "-"],
        &["needs", INT64, "--profile", "-"],
        &["export", "--format", "c", "--grammar", "-"],
    ] {
        let mut child = command(arguments).spawn().unwrap();
        let (mut pipe, megabyte) = (child.stdin.take().unwrap(), vec![b' '; 1 << 20]);
        let is_left = (0..20).any(|_| pipe.write_all(&megabyte).is_err());
        drop(pipe);
        let status = child.wait_with_output().unwrap().status.code();
        assert_eq!((is_left, status), (true, Some(1)), "{arguments:?}");
    }
}

#[test]
fn a_profile_that_is_not_checked_fails_the_command() {
    for (count, status) in [(64, 0), (65, 1)] {
        let profile = json!({"api-version": "1.3.0", "capabilities": ["all"]});
        let profiles =
            serde_json::Map::from_iter((0..count).map(|it| (format!("VP_{it}"), profile.clone())));
        let features = json!({"features": {"VkPhysicalDeviceFeatures": {"shaderInt64": true}}});
        let file = json!({"capabilities": {"all": features}, "profiles": profiles});
        assert_eq!(
            run(&["needs", INT64, "--profile", "-"], file.to_string()).status,
            status
        );
    }
}

#[test]
fn an_array_is_explained_whole_or_with_an_error() {
    let explain = |count| {
        let text = format!("int[]({})", vec!["1"; count].join(", "));
        run(&["fold", "--json", "--explain", "--file", "-"], text)
    };
    let explanation = &explain(300).json()[0]["explanation"];
    assert_eq!(explanation["components"].as_array().unwrap().len(), 300);
    assert!(
        explanation["spirv"]
            .to_string()
            .contains("OpConstantComposite")
    );
    let refused = explain(8193);
    assert!(
        refused.status == 1 && refused.err.contains("first 8192 components"),
        "{:.200}",
        refused.err
    );
}
