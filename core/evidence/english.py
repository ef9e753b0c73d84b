"""Short lists of English words. In other languages they match nothing, and counts do the work."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NEGATIONS = _words(
    """not no never nothing none neither nor without hardly barely cannot cant dont doesnt didnt
    isnt wasnt wont arent couldnt wouldnt havent hasnt zero"""
)
CLAUSE_BREAKS = _words(
    ". , ; : ! ? ( ) 。 ， ！ ？ but although though however yet while whereas because except"
)
PRAISE = _words(
    """accurate addictive adorable adore adored affordable amazing amazingly awesome bargain
    beautiful beautifully believable best breathtaking brilliant brilliantly captivating charming
    clear clever comfortable comfy compelling convenient convincing crisp cute decent delicious
    delight delighted delightful dependable durable easy effective elegant engaging engrossing
    enjoy enjoyable enjoyed enjoying entertaining excellent exceptional exciting fabulous fantastic
    fascinating favorite favourite fine flawless flawlessly fresh friendly fun funny gem glad good
    gorgeous great gripping handy happy helpful hilarious immersive impressed impressive incredible
    inexpensive informative insightful inspiring interesting intriguing intuitive liked likable
    likeable love loved lovely loves loving marvelous masterful masterpiece memorable nice nicely
    outstanding perfect perfectly phenomenal pleasant pleased pleasure polished recommend
    recommended refreshing relaxing reliable rewarding rich riveting rugged satisfied satisfying
    smooth smoothly solid splendid stable strong stunning sturdy superb sweet tasty terrific
    thoughtful thrilling touching useful versatile vivid warm well witty wonderful wonderfully worth
    worthwhile"""
)
COMPLAINT = _words(
    """annoyed annoying avoid awful awkward bad badly bland bored boring break breaking breaks broke
    broken bug buggy bugs cheaply cheesy clumsy clunky complain complaint complaints confused
    confusing crap crappy crash crashed crashes crashing defective died difficult disappoint
    disappointed disappointing disappointment disgusting dislike disliked downside drag dragged
    drags drawback dreadful dull expensive fail failed fails failure faulty flaw flawed flaws
    flimsy forgettable fragile frustrated frustrating garbage glitches glitchy hate hated horrible
    horribly inaccurate irritating issue issues junk lack lacked lacking lacks lag laggy lame lousy
    mediocre mess misleading muddy noisy overpriced overrated pathetic pointless poor poorly
    predictable problem problems refund regret repetitive returned ridiculous rude ruined ruins
    rushed sadly shallow sloppy stale stupid suck sucked sucks tedious terrible tinny tiresome trash
    trouble ugly unbelievable uncomfortable unconvincing unfortunately uninteresting unplayable
    unreadable unrealistic unreliable unstable unusable useless waste wasted weak wobbly worse worst
    worthless wrong"""
)
