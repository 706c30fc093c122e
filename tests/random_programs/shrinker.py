"""Cuts a failing case down, by making it again from fewer and simpler choices."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from case import Case
from dice import ITEM, Tape


@dataclass(frozen=True)
class Edit:
    """Sets one choice of a part to 0, or replaces the part. With neither, the part is dropped."""

    part: Tape
    choice: int | None = None
    replacement: Tape | None = None


def edits_of(tape: Tape) -> Iterator[Edit]:
    for part in tape.walk():
        if part.label == ITEM:
            yield Edit(part)
        if part is not tape:
            yield Edit(part, replacement=Tape(part.label))
        yield from (Edit(part, replacement=inner) for inner in part.walk()
                    if inner is not part and inner.label == part.label)
        yield from (Edit(part, index) for index, choice in enumerate(part.choices) if choice)


def edited(tape: Tape, edits: Sequence[Edit]) -> Tape:
    own = [edit for edit in edits if edit.part is tape]
    for edit in own:
        if edit.replacement:
            return edited(edit.replacement, edits)
    zeroed = {edit.choice for edit in own}
    return Tape(tape.label,
                [0 if index in zeroed else choice for index, choice in enumerate(tape.choices)],
                [edited(part, edits) for part in tape.parts if Edit(part) not in edits])


def size(case: Case) -> int:
    return len(case.text) + 20 * case.text.count("\n")


def shrink(case: Case, make: Callable[[Tape], Case], fail: Callable[[list[Case]], list[bool]],
           batch: int) -> Iterator[Case]:
    """Yields ever smaller cases that fail. `fail` judges up to `batch` at a time."""
    verdicts: dict[str, bool] = {}

    def failing(trials: list[list[Edit]]) -> list[tuple[Case, list[Edit]]]:
        made = [(make(edited(tape, trial)), trial) for trial in trials]
        new = {trial.text: trial for trial, _ in made if trial.text not in verdicts}
        verdicts.update(zip(new, fail(list(new.values()))))
        return sorted((pair for pair in made if verdicts[pair[0].text]), key=lambda p: size(p[0]))

    def size_with(edit: Edit) -> int:
        return size(make(edited(tape, [*accepted, edit])))

    while True:
        tape = case.dice.tape
        accepted: list[Edit] = []
        # This is lazy, so an edit inside a part that has gone meanwhile is never compiled.
        gains = (edit for edit in sorted(edits_of(tape), key=size_with)
                 if size_with(edit) < size(case))
        while chunk := list(itertools.islice(gains, batch)):
            found = failing([[*accepted, edit] for edit in chunk])
            good = [trial[-1] for _, trial in found]
            found += failing([accepted + good[:count] for count in range(2, len(good) + 1)])
            if found:
                case, accepted = min(found, key=lambda pair: size(pair[0]))
                yield case
        if not accepted:
            return
