"""What a reader left out and why, for the summary at the end."""

from collections import Counter
from dataclasses import dataclass, field

EXAMPLES = 3


@dataclass
class Tally:
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    passed_over: set[str] = field(default_factory=set)  # the names of files of another kind

    def skip(self, what: str, example: str = "", count: int = 1) -> None:
        """Count something left out. `what` is a plural with its reason: "rows without a tag"."""
        if count:
            self.skipped[what] += count
            examples = self.examples.setdefault(what, [])
            if example and len(examples) < EXAMPLES and example not in examples:
                examples.append(example)

    def pass_over(self, what: str, file: str) -> None:
        self.passed_over.add(file)
        self.skip(what, file)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def lines(self) -> list[str]:
        lines = []
        for what, count in self.skipped.items():
            examples = self.examples[what]
            more = ", …" if len(examples) == EXAMPLES < count else ""
            listed = f" ({', '.join(examples)}{more})" if examples else ""
            lines.append(f"Skipped {what}: {count:,}{listed}.")
        return lines + self.notes
