"""What a chaos run prints."""

from tests.harness.audit import Finding
from tests.harness.promises import Promise

from .run import Result
from .tables import UNCHECKED


def report(result: Result) -> str:
    harm, audit, seen = result.harm, result.audit, result.audit.seen
    lines = [
        f"{seen['deals']:,} deals and {seen['matches']:,} whole matches in {result.seconds:.0f} s: "
        f"{seen['taps']:,} taps, {seen['moves']:,} acknowledged moves, "
        f"{seen['races']:,} races of two or more",
        "Deals at tables with " + "; ".join(f"{kind}: {deals:,}" for kind, deals in result.deals.items()),
        f"Deals with live players: {seen['live deals']:,}, with {seen['live moves']:,} moves on "
        f"{harm.sockets:,} sockets. Departures in mid-match: {seen['departures']:,}",
        f"Reviews held against the referee: {seen['reviews']:,}",
        f"Workers killed: {len(harm.kills)}. Deliveries cut off: {harm.deliveries[0]}. "
        f"Workers frozen: {len(harm.freezes)}, holding {seen['frozen taps']:,} taps",
        f"The store down: {len(harm.outages)} times, for at most "
        f"{max((ended - began for began, ended in harm.outages), default=0):.1f} s. "
        f"Slow: {len(harm.slow_spells)} times. Stalls of the machine: {len(harm.stalls)}. "
        f"Deliveries answered 503: {harm.deliveries[503]:,}",
        f"Telegram's faults: {dict(sorted(result.telegram.items()))}",
        f"Errors logged to say that Telegram or Redis fails: {result.alarms}",
        f"Calls that used up a group's minute: {result.at_flood_limit:,}. "
        f"429s that the bot earned: {result.earned_429s}. Stray copies of a board: {result.strays}. "
        f"Verdicts never sent: {seen['untold']} of {seen['verdicts']:,}. "
        f"Longest look in a DM: {result.longest_look:.1f} s",
        "",
        f"{'Seconds waited for':20}{'waits':>8}{'p99':>7}{'most':>7}{'most, all faults counted':>26}",
    ]
    for what in sorted({wait.what for wait in audit.waits}):
        waits = [wait for wait in audit.waits if wait.what == what]
        ours, whole = sorted(wait.ours for wait in waits), max(wait.ended - wait.began for wait in waits)
        lines.append(f"{what:20}{len(ours):8,}{ours[len(ours) * 99 // 100]:7.1f}{ours[-1]:7.1f}{whole:26.1f}")
    if failover := harm.failover:
        deals = {finding.where for finding in result.taken_back if finding.promise is not Promise.DMS}
        cards = sum(finding.promise is Promise.DMS for finding in result.taken_back)
        lines += [
            "",
            f"Replicas cut off for {failover.killed - failover.cut:.1f} s, and {result.at_risk} moves. "
            f"A new primary in {failover.healed - failover.killed:.1f} s. Deals with moves taken back: "
            f"{len(deals)}. Cards left in DMs: {cards}",
            *_examples(result.taken_back),
        ]
    lines.append("")
    for promise in Promise:
        findings = [finding for finding in audit.findings if finding.promise is promise]
        sound = "not checked" if promise in result.unchecked else "kept"
        lines += [f"{f'BROKEN {len(findings)}x' if findings else sound:12}{promise}", *_examples(findings)]
    lines += ["", "Not checked:", *(f"  - {each}" for each in UNCHECKED)]
    lines.append(f"  - The cards of {seen['unjudged']} further deals, of which the witness missed a part.")
    if first := next((finding for finding in audit.findings if finding.timeline), None):
        lines += ["", f"{first.where}, as it went:"]
        lines += [f"{at - first.timeline[0][0]:7.1f}  {event}" for at, event in first.timeline]
    return "\n".join(lines)


def _examples(findings: list[Finding]) -> list[str]:
    return [f"    {finding.where}: {finding.evidence}" for finding in findings[:5]]
