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
PREPOSITIONS = _words("at of in on to with from for about")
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
# Words that carry no claim of their own.
FILLER = _words(
    """a about absolutely actually again ago all almost along already also always am an and another
    any anyone anything anyway are around as at away basically be because been being bit both but by
    can certainly come comes completely could definitely did do does doing done during each either
    else enough especially even ever every everyone everything exactly extremely fairly far find for
    found from get gets getting give gives go goes going got had has have having he her here highly
    him his honestly how however i if in incredibly indeed into is it its itself just kind let like
    lot lots many may maybe me might mine most mostly much must my myself now of off oh on once one
    ones only onto or other others our out over overall own per personally pretty probably quite
    rather real really said same say see seem seemed seems she should simply since so some someone
    something somewhat sort still stuff such super sure than that the their them then there these
    they thing things think this those though although through thus to too totally truly until up
    upon us very was way we were what whatever when where whereas which while who whole whom why
    will with would yet you your yourself i'm i've i'd i'll you're you'll you've you'd they're
    they've we're we've says saying themselves nonetheless"""
)
# Nouns that reviews talk about but that are no quality of a product.
NOT_ASPECTS = _words(
    """product item unit purchase review reviews reviewer reviewers star stars rating fact reason
    point problem issue truth answer question idea result results rest difference part parts time
    times day year years end beginning first second last latter former case top bottom side line
    man woman guy guys people person reader readers player players author writer novel name title
    word words world goal trick key catch deal downside upside amount number version original movie
    film copy type bad good best worst new old little ones main right left middle future past
    fuss hype heck hell joke device tool inside picture shipping shipment delivery seller company
    internet comparison highlight creator sequel trailer"""
)
