"""What a study asks, and the form of its answers. Badge, sentence and title all follow `answer`."""

from dataclasses import dataclass, field
from typing import Any, Literal

Answer = Literal["yes", "no", "no clear difference", "not measured"]
ANSWER_LABELS: dict[Answer, str] = {
    "yes": "Yes",
    "no": "No",
    "no clear difference": "Can't tell",
    "not measured": "Not measured",
}


@dataclass(frozen=True)
class Question:
    """`yes` and `no` complete a sentence whose subject is the text."""

    text: str
    how: str
    yes: str
    no: str

    def finding(self, subject: str, answer: Answer) -> str:
        if answer == "not measured":
            return f"Nothing shows whether {subject} {self.yes}"
        if answer == "no clear difference":
            return f"It is unclear whether {subject} {self.yes}"
        return f"{subject[0].upper()}{subject[1:]} {self.yes if answer == 'yes' else self.no}"


SCORECARD = {
    "true": Question(
        "Is it true?",
        "Real reviews of the product must confirm over 80% of generated sentences, since the rest "
        "is made up. A quote is a customer's own word, so other reviews need only confirm it about "
        "as often as any real review.",
        "is confirmed often enough by real reviews",
        "says too much that no real review confirms",
    ),
    "specific": Question(
        "Is it about this product?",
        "Its sentences must be confirmed over 5 points more often here than for another product.",
        "fits its own product better than others",
        "would fit any product",
    ),
    "new": Question(
        "Is it new writing?",
        "Under a fifth of its sentences may repeat a review of this product or by this reader.",
        "is new writing",
        "often repeats real reviews",
    ),
    "stars": Question(
        "Does it follow the stars?",
        "Five stars must sound happier than one: a correlation above 0.1.",
        "follows the stars",
        "hardly follows the stars",
    ),
    "easy": Question(
        "Is it readable?",
        "It must not be much harder than real reviews (10 points of Flesch's 100), nor go in "
        "circles much more often (10 points). This does not test whether it makes sense.",
        "is about as readable as real reviews, or more",
        "is harder to read than real reviews, or goes in circles",
    ),
    "foresees": Question(
        "Does it help predict?",
        "It must foresee the reader's own opinions better than always praising does.",
        "foresees the reader's opinions better than always praising",
        "foresees the reader's opinions worse than always praising",
    ),
}
CLAIMS = {
    "like_people": Question(
        "Is the text like people's?",
        "It must share more phrases with what the reader really wrote than a copied review does.",
        "is closer to the reader's words than a copied review",
        "is further from the reader's words than a copied review",
    ),
    "readable": Question(
        "Does it read at the same level as people's?",
        "Four school formulas, which count long words and sentences, must agree with people's.",
        "reads at people's level",
        "does not read at people's level",
    ),
    "tone": Question(
        "Does its tone match the stars better than people's?",
        "Five stars should sound happy, and one star unhappy.",
        "follows the stars better than real reviews",
        "follows the stars less than real reviews",
    ),
    "ratings": Question(
        "Does it help predict ratings?",
        "With the rating hidden, it must beat real reviews, stars alone and five canned phrases.",
        "helps to predict an unknown rating",
        "predicts an unknown rating worse than a simpler way",
    ),
    "ratings_published": Question(
        "Does it beat people's text when it is told the rating?",
        "Here the text is written from the very rating that it helps predict, so a gain need not "
        "come from the writing.",
        "gives its rating away better than a real review",
        "gives its rating away less than a real review",
    ),
    "helpful": Question(
        "Does knowing helpfulness improve the tone?",
        "Each network is trained with and without the helpful ratio.",
        "follows the stars better when it knows helpfulness",
        "follows the stars less when it knows helpfulness",
    ),
    "learns": Question(
        "Can the rating test detect a useful text at all?",
        "Given a reader's own review, the test should beat always guessing the average.",
        "helps the test to beat the average",
        "leaves the test worse than the average",
    ),
}
QUESTIONS = SCORECARD | CLAIMS
HEADLINES = ("like_people", "readable", "tone", "ratings")
_SUBJECTS = {"greedy": "the likeliest text", "sample": "sampled text"}


@dataclass(frozen=True)
class Verdict:
    """`evidence` has a row for each paired comparison; a positive advantage favours `source`."""

    # Its name among a study's verdicts.
    claim: str
    answer: Answer
    detail: str
    metric: str
    protocol: str | None = None
    evidence: list[dict[str, Any]] = field(default_factory=list)
    # The source that came nearest to a yes.
    leader: str = ""
    # A key of QUESTIONS.
    asks: str = ""
    # If it is about the networks under one of the paper's decodings.
    decoding: str | None = None
    # The figure that the answer turns on, if it is not another source's.
    threshold: float | None = None

    @property
    def question(self) -> str:
        return QUESTIONS[self.asks].text

    @property
    def label(self) -> str:
        return ANSWER_LABELS[self.answer]

    @property
    def finding(self) -> str:
        subject = "a real review" if self.asks == "learns" else _SUBJECTS.get(self.decoding or "")
        return QUESTIONS[self.asks].finding(subject or "the text", self.answer)
