"""One student's way through one step, and what the lesson may say about the view in front of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from pages.drawing.text import sentence
from pages.teaching.lessons.facts import Facts, MissingFact, Value
from pages.teaching.lessons.file import LessonStep, Setup


@dataclass(frozen=True)
class Message:
    kind: Literal["ask", "explain", "astray"]
    text: str
    """Markup, or a plain string."""


@dataclass
class Visit:
    step: LessonStep
    before: Facts | None = None
    """The facts of the view that the step opens on."""
    choice: int | None = None
    is_revealed: bool = False
    explained: list[Value] | None = None
    """The values that the explanation last rested on."""

    @property
    def setup(self) -> Setup:
        """The view that belongs to this moment of the step."""
        return self.step.then if self.is_revealed else self.step.show

    def known(self, facts: Facts) -> Facts:
        return {**facts, **{f"before.{name}": value for name, value in (self.before or {}).items()}}

    def message(self, facts: Facts, off_show: Sequence[str], off_then: Sequence[str]) -> Message:
        """Decide what to say, given the settings in which the view differs from each of the step's two."""
        if not off_show and off_then:
            # As after the browser's Back.
            self.is_revealed, self.choice = False, None
        if not off_show and not self.is_revealed:
            self.before = dict(facts)
        if self.before is None:
            return Message("astray", "This is not the view that the step begins with.")
        known = self.known(facts)
        try:
            question = Message("ask", self.step.ask.html(known))
            if self.step.choices and not self.is_revealed:
                return question
            if explanation := self._explanation(known, off_then):
                self.is_revealed = True
                return Message("explain", explanation)
        except MissingFact as missing:
            return Message("astray", str(missing))
        if not self.is_revealed:
            return self._task(question, [name for name in off_then if name in off_show])
        if off_then:
            return Message(
                "astray", f"After your change ({', '.join(off_then)}), this step's explanation may not hold."
            )
        return Message("astray", "What this step claims does not hold here, so it gives no explanation.")

    def _task(self, question: Message, changed: Sequence[str]) -> Message:
        """Repeat the task, and name whatever else stands in the way of finishing it."""
        asked = dict(self.step.then.settings.items() - self.step.show.settings.items())
        if stray := [name for name in changed if name not in (*asked, *self.step.free)]:
            hint = "{} <i>You have also changed: {}. “Again” undoes that.</i>"
            return Message("ask", sentence(hint, question.text, ", ".join(stray)))
        return question

    def _explanation(self, known: Facts, changed: Sequence[str]) -> Markup | None:
        try:
            values = [reference.value(known) for reference in self.step.references]
        except MissingFact:
            if changed:
                return None
            raise
        # The words name the step's data and method, so claims that happen to hold for others are not enough.
        # A change that leaves every number as it was, such as picking another bag, does no harm.
        applies = set(changed) <= set(self.step.free) or values == self.explained
        if not applies or not all(claim.holds(known) for claim in self.step.claims):
            return None
        self.explained = values
        return self.step.explain.html(known)
