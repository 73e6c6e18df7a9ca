"""From one table to a plan. What is given is taken, what is certain is proposed, and the rest is asked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from milcore.bags import DataError, check_name
from milcore.io import names
from milcore.io.bag_role import bag_candidates, bag_question, by_position, reused_names
from milcore.io.columns import Column
from milcore.io.dates import cut_off, date_order
from milcore.io.features import features_of, find_decimal_mark
from milcore.io.joining import one_table
from milcore.io.limits import QuestionError
from milcore.io.roles import group_candidates, label_candidates, not_features
from milcore.io.sources import Tables
from milcore.io.table import Table, listing
from milcore.io.writing import POSITIVE_COLUMN
from milcore.plan import Plan

Choice: TypeAlias = str | Literal[False] | None
"""A column's name, None for a proposal, or False for no column."""

NOT_CHOSEN = "not chosen"


@dataclass
class Proposal:
    """A plan as far as it is certain, and what has to be answered before it can be applied."""

    plan: Plan
    ids: str = ""
    """The table's column of the bags' ids."""
    questions: list[QuestionError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def decide(self, **fields: Any) -> None:
        self.plan = replace(self.plan, **fields)

    @contextmanager
    def asking(self) -> Iterator[None]:
        try:
            yield
        except QuestionError as question:
            self.questions.append(question.with_traceback(None))


def plan_for(
    tables: Tables, bag: str | Sequence[str] | None = None, bag_pattern: str | None = None, **given: Any
) -> tuple[Table, Proposal]:
    """Make the one table, and propose its plan."""
    table = one_table(tables, [bag] if isinstance(bag, str) else bag or (), bag_pattern)
    return table, propose(
        table, bag_pattern=bag_pattern, part=tables.how.part, encoding=tables.how.encoding, **given
    )


def propose(
    table: Table,
    label: Choice = None,
    group: Choice = None,
    concept: Choice = None,
    features: Sequence[str] | None = None,
    transform: str | Mapping[str, str] | None = None,
    **settled: Any,
) -> Proposal:
    """Propose a plan for a table. The arguments are those of ``read_bags``; the bag is the table's own."""
    proposal = Proposal(Plan(**settled))
    plan = proposal.plan
    check_name(plan.missing, ("error", "drop", "fill"), "missing")
    check_name(plan.mixed_labels, ("error", "any"), "mixed_labels")
    check_name(plan.decimal, (".", ",", None), "decimal")
    given = {"concept": concept, "label": label, "group": group}
    roles = {role: table.find(name) if name else None for role, name in given.items() if name is not None}
    wanted = (
        None
        if features is None
        else [table.find(name) for name in ([features] if isinstance(features, str) else features)]
    )
    named_bag = table.known_roles.get("given", ())
    # A part of a bag's name may well be its group or its label too, as the patient of "patient" and "visit" is.
    taken = [*filter(None, roles.values()), *(wanted or ()), *(table.known_roles["bag"] if named_bag else ())]
    if twice := sorted(
        {name for name in taken if taken.count(name) > 1} if len(set(taken)) < len(taken) else ()
    ):
        raise DataError(f"The column {listing(twice)} is given twice. A column has one role.")
    free = {name: table[name] for name in table.names if name not in {*taken, POSITIVE_COLUMN}}
    known = dict(table.known_roles if table.has_header or "bag" in table.known_roles else {})
    if not table.has_header and (not known or (named_bag and "label" not in known)):
        known = {role: found for role, found in by_position(table).items() if found} | known

    def settle(role: str, search: Callable[[list[Column]], Sequence[Any]]) -> None:
        if role in roles:
            return
        columns = [column for name, column in free.items() if name not in table.set_aside]
        found = [name for name in known[role] if name in free] if role in known else search(columns)
        roles[role] = free.pop(found[0]).name if len(found) == 1 else None
        if len(found) > 1:
            doubt = f"Several columns could be the {role}: {listing(found, 12)}."
            if False in found:
                doubt = f"Bags with the same {listing(found[:-1])} have the same label. Is it an id that ties them together, or a measurement?"
            proposal.questions.append(QuestionError(doubt, role, found))
        elif (
            found
            and role == "label"
            and role not in table.known_roles
            and not names.names_the_label(found[0])
        ):
            proposal.notes.append(f"Took {found[0]!r} as the label column.")

    settle("concept", lambda columns: [c.name for c in columns if names.names_the_concept(c.name)][:1])
    found = list(table.known_roles["bag"]) if named_bag else bag_candidates(table, list(free.values()))
    if found:
        bag = free.pop(found[0], table[found[0]])
        settle(
            "label",
            lambda columns: label_candidates(table, [c for c in columns if c.name not in named_bag], bag),
        )
    is_labelled = bool(roles.get("label") or label is False or proposal.questions)
    if not named_bag and (question := bag_question(table, found, is_labelled)):
        return Proposal(plan, questions=[question])
    if not named_bag and "bag" not in table.known_roles and not names.names_the_bag(bag.name):
        proposal.notes.insert(0, f"Took {bag.name!r} as the bag column.")
    elif named_bag and (question := reused_names(table, bag)):
        proposal.notes.append(question.cause)
    labels = table[name] if (name := roles["label"]) else None
    settle("group", lambda columns: group_candidates(table, columns, bag, labels))

    parts = {name: free[name] for name in named_bag if name in free}
    left_out = not_features(
        table,
        [c for c in free.values() if c.name not in parts],
        bag,
        labels,
        known.get("label", ()),
        plan.encode,
    )
    if wanted is None:
        wanted = [name for name in free if name not in left_out and name not in parts]
    else:
        left_out = {name: NOT_CHOSEN for name in free if name not in parts}
    proposal.ids = bag.name
    proposal.decide(
        bag=named_bag or (bag.name,),
        left_out=tuple(left_out.items()),
        features=tuple(features_of(table, wanted, transform, plan.as_of is not None, bool(plan.encode))),
        positive=_recorded_positive(table) if plan.positive is None else str(plan.positive),
        spare_labels=_spare_labels(table, roles["label"]),
        **roles,
    )
    propose_notation(table, proposal, Plan())
    return proposal


def propose_notation(table: Table, proposal: Proposal, before: Plan) -> None:
    """Settle the cut-off, the order of dates and the decimal mark. ``before`` read the training data."""
    plan = proposal.plan
    if plan.as_of is not None:
        if not plan.dates:
            raise DataError("A cut-off needs a column of dates among the features, and there is none.")
        proposal.decide(as_of=cut_off(plan.as_of))
    with proposal.asking():
        proposal.decide(dayfirst=date_order(table, plan.dates) if plan.dayfirst is None else plan.dayfirst)
    with proposal.asking():
        proposal.decide(decimal=plan.decimal or find_decimal_mark(table, plan.features, before.decimal))
    if proposal.plan.decimal == "," and not plan.decimal:
        proposal.notes.append("Read commas in numbers as decimal marks.")


def _recorded_positive(table: Table) -> str | None:
    """Return the positive class that one of our own downloads names."""
    if not {"label", POSITIVE_COLUMN} <= set(table.names):
        return None
    return next((name for name in table[POSITIVE_COLUMN].distinct if name in table["label"].distinct), None)


def _spare_labels(table: Table, label: str | None) -> tuple[tuple[str, str], ...]:
    name = str(label).removesuffix(" (bag table)")
    sheets = [sheet for sheet in table.spare if name in sheet.names]
    pairs = (
        pair for sheet in sheets for pair in zip(sheet[sheet.names[0]].texts, sheet[name].texts, strict=True)
    )
    return tuple((bag, text) for bag, text in pairs if text is not None)
