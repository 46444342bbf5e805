//! The fix text for a finding whose code was looked at.

use layerlint_check::{Finding, Violation};
use layerlint_config::count;
use layerlint_config::wording::quoted_list;
use layerlint_fix::{Action, Advice, MoveRequest, Remedy};
use layerlint_syntax::Language;

use super::by_hand::{self, owners};
use super::repair;

/// Follows the rule's own `fix`, if it has one.
pub fn text(finding: &Finding, remedy: &Remedy, advice: &Advice) -> String {
    let Remedy { at, names, .. } = remedy;
    let (listed, is_one) = (quoted_list(names, "and"), names.len() == 1);
    let (is, it) = if is_one { ("is", "it") } else { ("are", "them") };
    let run = |request: &MoveRequest| format!("Run `{}`", command_line(request, &advice.way_to_root));
    let text = match &remedy.action {
        Action::Delete { is_module } => {
            let caveat = if *is_module { ", unless it is there for what loading the module does" } else { "" };
            format!("{listed} {is} never used in {}: delete the import{caveat}.", at.path)
        }
        Action::Reroute { to, line, statements, drops_module } => {
            let place = match (&to[..], line) {
                ([only], Some(line)) if is_one => format!("is really defined in {only}:{line}"),
                ([only], Some(_)) => format!("are really defined in {only}"),
                ([only], None) => format!("{is} also exported by {only}"),
                _ => format!("can be had from files that {} may import", at.path),
            };
            let usage = if *drops_module { ", and use the names without their module" } else { "" };
            format!("{listed} {place}. Write {} instead{usage}.", code_list(statements))
        }
        Action::ImportType { statements } => {
            let how = match Language::of(&at.path) {
                Some(Language::Python) => "Put the import under `if TYPE_CHECKING:`, and quote the annotations unless the file has `from __future__ import annotations`".to_owned(),
                Some(Language::TypeScript) | None => format!("Write {} instead", code_list(statements)),
            };
            format!(
                "{listed} {is} used only as {}, which the rule allows. {how}.",
                if is_one { "a type" } else { "types" }
            )
        }
        Action::UseInterface { interface, place, usage } if usage.is_only_types => format!(
            "{listed} implements `{interface}` ({}:{}), which may be imported here. Use that as the type.",
            place.path, place.line
        ),
        Action::UseInterface { interface, place, usage } => {
            let take = owners(usage, &at.path).map_or(format!("Take a `{interface}` as a parameter"), |users| {
                format!("Give {users} a parameter of type `{interface}`")
            });
            format!(
                "{listed} implements `{interface}` ({}:{}), which may be imported here. {take}, and have the code that builds the application pass it in.",
                place.path, place.line
            )
        }
        Action::UseWrapper { wrapper, place } => format!(
            "`{wrapper}` ({}:{}) wraps {listed} and may be imported here. Call that instead.",
            place.path, place.line
        ),
        Action::MoveDefinition { request, place, helpers, is_new, layer, rest, copies } => {
            let along =
                if helpers.is_empty() { String::new() } else { format!(", with {},", quoted_list(helpers, "and")) };
            let file = match (is_new, layer) {
                (true, Some(layer)) => format!("a new file in `{layer}`"),
                (false, Some(layer)) => format!("a module of `{layer}`"),
                (_, None) => "a module that both sides may import".to_owned(),
            };
            let again = if rest.is_empty() {
                String::new()
            } else {
                format!(" Then check again, for {}.", quoted_list(rest, "and"))
            };
            let needs = if is_one { "needs" } else { "need" };
            format!(
                "{listed} ({}:{}) {needs} nothing that is forbidden here. {} to move {it}{along} to {file} and rewrite the imports.{}{again}",
                place.path,
                place.line,
                run(request),
                by_hand::copy(copies, &at.path)
            )
        }
        Action::MoveInSteps { steps } => {
            let commands: Vec<_> =
                steps.iter().map(|step| format!("`{}`", command_line(step, &advice.way_to_root))).collect();
            let needed = if steps.len() > 1 { ", and so is the code of other files that must go along" } else { "" };
            format!("{listed} {is} pure{needed}. Run {}.", commands.join(", and then "))
        }
        Action::MoveUser { request, layer } => {
            let (users, (uses, them, belongs)) = (
                quoted_list(&request.names, "and"),
                if request.names.len() == 1 { ("uses", "it", "it belongs") } else { ("use", "them", "they belong") },
            );
            format!(
                "Only {users} {uses} {listed}, and only `{layer}` or above calls {them}, so {belongs} there. {}.",
                run(request)
            )
        }
        Action::MoveFile { request, layer } => {
            format!("{} is imported only from `{layer}` or above, so it belongs there. {}.", request.from, run(request))
        }
        Action::MoveFileDown { request } => format!(
            "The definitions of {} belong together, and none needs anything that is forbidden here. {} to move the whole file and rewrite the imports.",
            request.from,
            run(request)
        ),
        Action::Invert { usage, between, call, more_calls } => {
            let more =
                if *more_calls > 0 { format!(" and {}", count(*more_calls, "more call")) } else { String::new() };
            let users = owners(usage, &at.path).unwrap_or_default();
            let through = if between.is_empty() {
                String::new()
            } else {
                format!(" hand {it} on through {},", quoted_list(between, "and"))
            };
            format!(
                "Give {users} a parameter for {listed},{through} and pass {it} in at {}:{}{more}, where the import is allowed.",
                call.path, call.line
            )
        }
        Action::MoveTest { .. } if finding.own_fix.is_some() => return repair::plain(finding),
        Action::MoveTest { .. } => return by_hand::for_test(finding, remedy),
        Action::Blocked { .. } => match by_hand::text(remedy) {
            Some(text) => text,
            None if advice.blamed(finding).is_some() && finding.is_indirect() => {
                "Drop this import, which closed the chain.".to_owned()
            }
            None => return repair::plain(finding),
        },
    };
    // The rule's own text decides; what restructures the code is only another way.
    let is_alternative = finding.own_fix.is_some() && remedy.request().is_some();
    let lead = if is_alternative { "If that does not fit, here is another way. " } else { "" };
    match finding.violation {
        Violation::Import { .. } if finding.is_indirect() => {
            format!("{lead}Cut the chain at {}:{}. {text}", at.path, at.line)
        }
        Violation::Cycle(_) => format!("{lead}The cheapest import to cut is this one. {text}"),
        _ => format!("{lead}{text}"),
    }
}

fn code_list(statements: &[String]) -> String {
    statements.iter().map(|statement| format!("`{statement}`")).collect::<Vec<_>>().join(" and ")
}

/// The command as a shell must be given it. `way_to_root` leads from the reader's folder to the project.
pub fn command_line(request: &MoveRequest, way_to_root: &str) -> String {
    let is_plain = |word: &str| word.chars().all(|letter| letter.is_alphanumeric() || "_-./:,@+".contains(letter));
    let quote =
        |word: &String| if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) };
    request.command(way_to_root).iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// A few words for an editor's menu. `None` if the remedy cannot be carried out mechanically.
pub fn title(remedy: &Remedy) -> Option<String> {
    Some(match (&remedy.action, remedy.requests().last()) {
        (_, Some(request)) if request.names.is_empty() => format!("Move {} to {}", request.from, request.to),
        (_, Some(request)) => format!("Move {} to {}", request.names.join(", "), request.to),
        _ if remedy.edits.is_empty() => return None,
        (Action::Reroute { to, .. }, _) => format!("Import from {} instead", to.join(" and ")),
        (Action::ImportType { .. }, _) => "Import only the type".to_owned(),
        _ => "Delete the unused import".to_owned(),
    })
}
