"""Seeded text with the statistics of real notes: stop words, a few common words and a long tail of rare ones."""

import random
from itertools import accumulate, product

_STOP = "the the the a a to to of in and and is for on with it that when from before after by as at"
_COMMON = """
file test run build user change branch commit config error script check release server request deploy cache review
data code path version job table query module page service client token schema log import merge queue worker image
database field value report flag package migration session timeout retry index fixture endpoint staging handler
"""
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
_RARE = ["".join(parts) for parts in product(_SYLLABLES, _SYLLABLES, ("n", "rk", "ler", "ment", "tion"))]
random.Random(0).shuffle(_RARE)

STOP_WORDS = _STOP.split()
VOCABULARY = _COMMON.split() + _RARE
_ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(VOCABULARY))))  # the commonest word is about 1%
SYMBOLS = [f"{verb}_{noun}" for verb in ("load", "parse", "send", "build", "find") for noun in _RARE[:40]]
DEFINED_SYMBOLS = [symbol for number, symbol in enumerate(SYMBOLS) if number % 10]  # notes also name others' code


class Writer(random.Random):
    def words(self, count: int) -> list[str]:
        return self.choices(VOCABULARY, cum_weights=_ZIPF, k=count)

    def title(self) -> str:
        return " ".join(self.words(self.randint(3, 5))).capitalize()

    def clause(self, shortest: int = 5, longest: int = 12) -> str:
        parts: list[str] = []
        for word in self.words(self.randint(shortest, longest)):
            if parts and self.random() < 0.6:
                parts.append(self.choice(STOP_WORDS))
            parts.append(f"`{self.choice(SYMBOLS)}`" if self.random() < 0.02 else word)
        return " ".join(parts)

    def sentence(self) -> str:
        return self.clause().capitalize() + "."

    def paragraph(self, characters: int) -> str:
        text = self.sentence()
        while len(text) < characters - 40:
            text += " " + self.sentence()
        return text

    def advice(self) -> str:
        opening = self.choice(["Always", "Never", "Do not", "Use", "Prefer", "Keep", "Check", "Run", "The", "A"])
        return f"{opening} {self.clause(7, 16)}."

    def bullets(self, count: int) -> str:
        return "".join(f"- {self.sentence()}\n" for _ in range(count))

    def module(self, number: int) -> str:
        names = [DEFINED_SYMBOLS[(number * 5 + step) % len(DEFINED_SYMBOLS)] for step in range(5)]
        return "\n\n".join(
            f"def {name}(value):\n    # {' '.join(self.words(6))}\n    return value + {self.randrange(1000)}\n"
            for name in names
        )
