"""How the made-up shop's readers open and close a review. Each tuple runs from 1 to 5 stars."""

OPENINGS = {
    "anyone": (
        "This is the worst {genre} I have read in years.",
        "I wanted to like this {genre}, but it let me down.",
        "This {genre} has its ups and downs.",
        "This is a good {genre}, and I enjoyed it.",
        "This is the best {genre} I have read in years.",
    ),
    "book club": (
        "Our whole book club hated this one.",
        "Our book club was mostly disappointed.",
        "Our book club was split down the middle.",
        "Our book club had a good time with this one.",
        "Our whole book club loved this wonderful {genre}.",
    ),
    "commuter": (
        "This awful {genre} ruined my commute.",
        "This was poor company on the train.",
        "This passed the time on the train.",
        "This was good company on the train.",
        "This was so wonderful that I missed my stop.",
    ),
    "night owl": (
        "I wasted three nights on this terrible {genre}.",
        "This was a disappointing bedtime read.",
        "This was an average bedtime read.",
        "This was a pleasant bedtime read.",
        "I stayed up all night with this brilliant {genre}.",
    ),
    "blunt": (
        "Frankly, this is a dreadful book.",
        "Frankly, this is a weak book.",
        "Frankly, this is a middling book.",
        "Frankly, this is a good book.",
        "Frankly, this is a superb book.",
    ),
    "gushing": (
        "Oh dear, what a horrible mess!",
        "Oh dear, what a sad letdown!",
        "Well, what a mixed bag!",
        "Oh, what a nice surprise!",
        "Oh my, what a marvellous story!",
    ),
    "collector": (
        "I own many books, and few are this bad.",
        "I own many books, and this is one of the poorer ones.",
        "I own many books, and this one is ordinary.",
        "I own many books, and this is one of the better ones.",
        "I own many books, and this one is a perfect gem.",
    ),
}

CLOSINGS = {
    "anyone": (
        "Do not waste your money.",
        "I would not recommend it.",
        "Borrow it before you buy it.",
        "It is well worth reading.",
        "I recommend it with all my heart.",
    ),
    "book club": (
        "We all regret choosing it.",
        "We will pick another author next time.",
        "At least it gave us something to discuss.",
        "We would happily read the sequel.",
        "It is our best pick of the year.",
    ),
    "commuter": (
        "I left it on the seat.",
        "I often looked out of the window instead.",
        "It will do for a long journey.",
        "It made the journey feel shorter.",
        "I was delighted when the train was delayed.",
    ),
    "night owl": (
        "I should have gone to sleep instead.",
        "It is not worth losing sleep over.",
        "I had no trouble turning out the light.",
        "I looked forward to it every evening.",
        "It was worth every hour of lost sleep.",
    ),
    "blunt": ("Avoid it.", "Skip it.", "Take it or leave it.", "Give it a try.", "Just buy it."),
    "gushing": (
        "Never again!",
        "Such a shame!",
        "Maybe next time!",
        "Such good fun!",
        "I adored every page!",
    ),
    "collector": (
        "It went straight to the charity shop.",
        "It will not stay on my shelf.",
        "It can stay on the bottom shelf.",
        "It has earned a place on my shelf.",
        "It has the best place on my shelf.",
    ),
}

# What a reader says instead of anything specific.
VAGUE = (
    ("I just hated it.", "It was simply not for me.", "I could not wait to be rid of {hero}."),
    ("I expected more.", "It did not do much for me.", "I will not miss {hero}."),
    ("It was okay, I suppose.", "I have no strong feelings.", "I may or may not remember {hero}."),
    ("I liked it a lot.", "It was just what I wanted.", "I was glad to meet {hero}."),
    ("I just loved it.", "I cannot praise it enough.", "I already miss {hero}."),
)

# Each reader has a favourite word of emphasis.
EMPHASES = ("really", "truly", "very", "so")
