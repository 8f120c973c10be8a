"""Ask a person about each fix."""

from collections.abc import Callable, Sequence

from besom.fix.plan import Proposal

_CHOICES = "[y]es, [n]o, auto (all remaining safe fixes), [q]uit"
_STORE_CHOICES = ", all (apply all store fixes), abort"


def ask(question: str) -> str:
    try:
        return input(question).strip().lower()
    except EOFError:
        return "abort"


def choose(proposals: Sequence[Proposal], describe: Callable[[Proposal], str]) -> list[Proposal] | None:
    """The accepted fixes; None to abort. `q` stops asking, and keeps the answers so far."""
    accepted: list[Proposal] = []
    all_of_store = False
    for position, proposal in enumerate(proposals):
        in_store = proposal.findings[0].hook == "store"
        answer = "y" if all_of_store and in_store else ""
        while answer not in ("y", "yes", "n", "no", "auto", "q", "quit", "abort", *("all", "apply all") * in_store):
            answer = ask(
                f"\n({position + 1}/{len(proposals)}) {describe(proposal)}\n"
                f"Apply? {_CHOICES}{_STORE_CHOICES * in_store}: "
            )
        all_of_store |= answer in ("all", "apply all")
        if answer == "abort":
            return None
        if answer in ("y", "yes", "all", "apply all"):
            accepted.append(proposal)
        elif answer == "auto":
            return accepted + [each for each in proposals[position:] if each.fix.safety == "safe"]
        elif answer in ("q", "quit"):
            break
    return accepted
