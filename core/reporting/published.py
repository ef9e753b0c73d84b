"""The paper's own figures, measured on 284,545 Amazon Books reviews. Never mixed with ours."""

import pandas as pd

CAPTION = (
    "Published by the paper's authors for 284,545 Amazon Books reviews, and not measured here. "
    "The paper's “5.3% improvement” does not follow from its Table 1: the best model gains 5.7%, "
    "and the mean of the six 5.2%."
)
# What the paper reports, by a study's question.
FINDINGS = {
    "like_people": "Its six networks beat the copied reviews on BLEU-4.",
    "readable": "Its networks' reading levels are close to people's.",
    "tone": "From 0.48 to 0.80 for its networks, against 0.45 for people.",
    "ratings": "An error of 1.156 to 1.169 stars with generated text, against 1.226 with people's.",
    "helpful": "Two of three networks gain (0.51 to 0.63, 0.48 to 0.58), one loses (0.80 to 0.74).",
}


def published_tables() -> dict[str, pd.DataFrame]:
    rmse = {
        "concat-char": 1.15765,
        "concat-word": 1.15583,
        "context-char": 1.16548,
        "context-word": 1.16928,
        "attention-char": 1.15842,
        "attention-word": 1.16404,
        "human": 1.22605,
    }
    tone = [
        ("concat-char", 0.7950, 0.7411),
        ("context-char", 0.5065, 0.6342),
        ("attention-char", 0.4839, 0.5801),
        ("human", 0.4469, 0.4469),
    ]
    return {
        "Table 1: rating error": pd.DataFrame(rmse.items(), columns=["Source", "Published RMSE"]),
        "Table 2: tone against stars": pd.DataFrame(
            tone, columns=["Source", "Published, no helpfulness", "Published, with helpfulness"]
        ),
    }
