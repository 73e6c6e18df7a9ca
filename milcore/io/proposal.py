"""From tables to a plan. What is given is taken, what is certain is proposed, and the rest is asked."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from milcore.bags import BagSet, DataError, check_name
from milcore.io import roles
from milcore.io.bag_role import bag_candidates, check_bag, known_roles, reused_names
from milcore.io.columns import Column
from milcore.io.dates import cut_off, date_order
from milcore.io.features import features_of, find_decimal_mark
from milcore.io.formats import CLOCK
from milcore.io.joining import one_table
from milcore.io.limits import Limits, QuestionError
from milcore.io.sources import Tables
from milcore.io.table import Table, listing
from milcore.io.writing import POSITIVE_COLUMN
from milcore.plan import Feature, Plan

Choice: TypeAlias = str | Literal[False] | None
"""A column's name, None for a proposal, or False for no column."""

NOT_CHOSEN = "not chosen"


@dataclass
class Proposal:
    """A table with its plan as far as that is certain, and what must be answered before it is applied."""

    table: Table
    plan: Plan
    limits: Limits
    ids: str = ""
    """The column of the bags' ids."""
    like: BagSet | None = None
    """The training data, where these are new bags."""
    questions: list[QuestionError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def decide(self, **fields: Any) -> None:
        self.plan = replace(self.plan, **fields)

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Keep a question for later, so that the decisions that do not depend on it are still made."""
        try:
            yield
        except QuestionError as question:
            self.questions.append(question.with_traceback(None))

    def settle_notation(self, usual_mark: str | None = None) -> None:
        """Settle the cut-off, the order of dates and the decimal mark."""
        plan = self.plan
        if plan.as_of is not None and not plan.dates:
            raise DataError("A cut-off needs a column of dates among the features, and there is none.")
        self.decide(as_of=plan.as_of and cut_off(plan.as_of))
        with self.asking():
            if plan.dayfirst is None:
                self.decide(dayfirst=date_order(self.table, plan.dates))
        with self.asking():
            self.decide(decimal=plan.decimal or find_decimal_mark(self.table, plan, usual_mark))
        if self.plan.decimal == "," and not plan.decimal:
            self.notes.append("Read commas in numbers as decimal marks.")


def propose(
    tables: Tables,
    bag: str | Sequence[str] | None = None,
    features: Sequence[str] | None = None,
    transform: str | Mapping[str, str] | None = None,
    **given: Any,
) -> Proposal:
    """Make the one table, and propose its plan. The arguments are those of ``read_bags``."""
    plan = Plan(part=tables.how.part, encoding=tables.how.encoding, **given)
    check_name(plan.missing, ("error", "drop", "fill"), "missing")
    check_name(plan.mixed_labels, ("error", "any"), "mixed_labels")
    check_name(plan.decimal, (".", ",", None), "decimal")
    table = one_table(tables, bag, plan.bag_pattern)
    proposal = Proposal(table, plan, tables.how.limits)
    listed = [features] if isinstance(features, str) else features
    wanted = None if listed is None else [table.find(name) for name in listed]
    free = settle_roles(proposal, wanted or [])
    if proposal.ids:
        left_out = _not_features(proposal, free) if wanted is None else dict.fromkeys(free, NOT_CHOSEN)
        wanted = [name for name in free if name not in left_out] if wanted is None else wanted
        label, marked = proposal.plan.label, table.columns.get(POSITIVE_COLUMN)
        recorded = marked.distinct[0] if marked and marked.distinct and label == "label" else None
        sheets = [sheet for sheet in table.spare if label in sheet.names]
        spare = [zip(sheet[sheet.names[0]].texts, sheet[str(label)].texts, strict=True) for sheet in sheets]
        proposal.decide(
            left_out=tuple(left_out.items()),
            features=tuple(features_of(table, wanted, transform, plan)),
            positive=recorded if plan.positive is None else str(plan.positive),
            spare_labels=tuple(pair for pairs in spare for pair in pairs if pair[1]),
        )
        proposal.settle_notation()
    return proposal


def settle_roles(proposal: Proposal, features: list[str]) -> list[str]:
    """Give the plan its bag, label, group and concept, and return the columns that still have no role."""
    table, known = proposal.table, known_roles(proposal.table)
    given = {role: getattr(proposal.plan, role) for role in ("concept", "label", "group")}
    chosen = {role: table.find(name) if name else None for role, name in given.items() if name is not None}
    taken = Counter(filter(None, [*chosen.values(), *features]))
    if twice := [name for name, count in taken.items() if count + ((name,) == known.get("bag")) > 1]:
        raise DataError(f"The column {listing(twice)} is given twice. A column has one role.")
    free = [c for c in table.columns.values() if c.name not in {*taken, *table.set_aside, POSITIVE_COLUMN}]

    def settle(role: str, found: list[Column], is_sure: bool = True) -> None:
        names = [c.name for c in free if c.name in known[role]] if role in known else [c.name for c in found]
        if role not in chosen and (len(names) > 1 or not is_sure):
            doubt = f"Several columns could be the {role}: {listing(names, 12)}."
            unsure = f"Bags with one {listing(names)} share their label. Is it an id that ties them together?"
            choices: list[Any] = names if is_sure else [*names, False]
            proposal.questions.append(QuestionError(doubt if is_sure else unsure, role, choices))
        elif role not in chosen and names:
            chosen[role] = names[0]
            free.remove(table[names[0]])
            if role == "label" and role not in table.known_roles and not table[names[0]].called("label"):
                proposal.notes.append(f"Took {names[0]!r} as the label column.")

    settle("concept", [c for c in free if c.called("concept")][:1])
    if bags := bag_candidates(table, free):
        free.remove(bag := bags[0])
        # Of the columns that name a bag together, one may well be its group, as a patient with visits is.
        columns = [c for c in free if c.name not in table.given_bag]
        settle("label", roles.label_candidates(table, columns, bag))
    with proposal.asking():
        if not table.given_bag:
            check_bag(table, bags, "label" in chosen or bool(proposal.questions))
        elif question := reused_names(table, bag):
            proposal.notes.append(question.cause)
        if "bag" not in table.known_roles and not bag.called("bag"):
            proposal.notes.insert(0, f"Took {bag.name!r} as the bag column.")
        if "group" not in chosen:
            settle("group", *roles.group_candidates(free, bag, table.columns.get(chosen.get("label") or "")))
        proposal.ids = bag.name
        proposal.decide(bag=table.given_bag or (bag.name,), **(dict.fromkeys(given) | chosen))
    if not proposal.ids:
        del proposal.questions[:-1]
    others = {c.name for c in free} | (table.set_aside.keys() - taken.keys())
    return [name for name in table.names if name in others and name not in table.given_bag]


def _not_features(proposal: Proposal, free: list[str]) -> dict[str, str]:
    """Give the reason for each column that is left out."""
    table, plan = proposal.table, proposal.plan
    bag, label = table[proposal.ids], table.columns.get(plan.label or "")
    reasons = {name: roles.why_left_out(table, table[name], bag, label, plan.encode) for name in free}
    reasons |= {name: roles.OTHER_LABEL for name in table.known_roles.get("label", ()) if name in free}
    if all(reasons.values()):  # The only feature may well separate the classes.
        reasons = {name: "" if why == roles.LABEL_COPY else why for name, why in reasons.items()}
    rest = [table[name] for name in free if not reasons[name]]
    for column in [c for c in rest if len(rest) > 1 and c.is_numeric and c.called("word", "clock")]:
        # A download's dates are meant, and a few times at which all bags were measured are a curve's axis.
        is_axis = len(rest) == 2 and 4 * len(column.distinct) <= len(column.codes)
        if is_axis or len(list(Feature.readings(column.name))) > 1 or not roles.only_rises(column, bag):
            continue
        if column.called("clock"):
            reasons[column.name] = CLOCK
        else:
            proposal.notes.append(f"{column.name!r} only rises within each bag, as a clock would.")
    return {name: why for name, why in reasons.items() if why}
