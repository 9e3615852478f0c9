"""Made-up prose, for sizes that no corpus reaches. The same number always gives the same text."""

import random

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
WORDS = ["the", "of", "and", "a", "to", "in"] * 400 + [one + two for one in SYLLABLES for two in SYLLABLES]


def paragraphs(number: int, count: int) -> list[str]:
    chance = random.Random(number)
    return [" ".join(" ".join(chance.choices(WORDS, k=15)).capitalize() + "." for _ in range(4)) for _ in range(count)]


def article(number: int, pages: int) -> bytes:
    """About 600 words, 60 links of navigation and five to other articles."""
    navigation = "".join(f'<li><a href="/topics/{name}">{name}</a></li>' for name in SYLLABLES[:60])
    others = random.Random(number).choices(range(pages), k=5)
    related = "".join(f'<li><a href="/harbour/story-{other}">Story {other}</a></li>' for other in others)
    body = "".join(f"<p>{text}</p>" for text in paragraphs(number, 10))
    return (
        f"<html><head><title>Story {number}</title></head><body><nav><ul>{navigation}</ul></nav>"
        f"<main><article><h1>Story {number}</h1>{body}</article></main><aside><ul>{related}</ul></aside></body></html>"
    ).encode()
